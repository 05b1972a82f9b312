// The cases of one declared kernel, and the generators that write them.
#pragma once

#include "registry/manifest.hpp"
#include "tools/conformance/case.hpp"

namespace opdock::conformance {

/// One op of a manifest's entry, in one dtype on one platform.
struct Declared {
  const KernelEntry* entry;
  const Schema* op;
  DType dtype;
  std::string platform;
  bool is_first_dtype;  // It gets every case, where the other dtypes get a sample.
};

/// A generator may offer any case. Those that the op or the manifest's entry rules out are dropped.
class Suite {
 public:
  using Named = std::initializer_list<std::pair<std::string_view, Argument>>;

  /// `context` is that of a runtime that knows the op.
  Suite(const Declared& declared, Context context);

  const Schema& op;
  const KernelEntry& entry;
  const DType dtype;

  const std::vector<Case>& cases() const { return cases_; }
  /// Why the first case that was dropped could not be used.
  const std::string& first_objection() const { return first_objection_; }
  /// For the strings that cases point to.
  ValueArena& arena() { return arena_; }

  Operand tensor(const Dims& sizes, Fill fill = Fill::ordinary) const {
    return {dtype, sizes, fill};
  }
  Case call(Named args, const Tolerance& tolerance = {}) const;

  /// Whether the result of a valid case has the dtype and the shape of its first operand.
  bool keeps_type(const Case& call) const;
  /// Whether the case was kept.
  bool add(Case call);
  /// A case that every dtype runs. On a device each may cost a compilation, so they are few.
  bool add_essential(Case call);
  /// The case in each arrangement of all its operands, and of each end one alone.
  void add_arrangements(const Case& call);

 private:
  /// Whether the op takes the case's arguments, and they are of a size that runs in a moment.
  bool is_valid(const Case& call);
  bool suits_entry(const Case& call) const;

  Context context_;
  ValueArena arena_;
  std::vector<Case> cases_;
  std::string first_objection_;
};

/// For any op, from its spec's examples and the types of its parameters.
void generate_from_spec(Suite& suite);
/// The values that try a base function, in a call of its op.
std::vector<Case> function_cases(const Schema& op, DType dtype);

// Each of these knows one primitive. suite.cpp lists them.
void generate_apply_reflectors(Suite& suite);
void generate_arg_reduce(Suite& suite);
void generate_argwhere(Suite& suite);
void generate_attention(Suite& suite);
void generate_cat(Suite& suite);
void generate_cdist(Suite& suite);
void generate_cholesky_factor(Suite& suite);
void generate_conv(Suite& suite);
void generate_copy(Suite& suite);
void generate_ctc_forward(Suite& suite);
void generate_eigenvalues(Suite& suite);
void generate_full(Suite& suite);
void generate_gather(Suite& suite);
void generate_gather_sum(Suite& suite);
void generate_lu_factor(Suite& suite);
void generate_map(Suite& suite);
void generate_matmul(Suite& suite);
void generate_pdist(Suite& suite);
void generate_pool(Suite& suite);
void generate_qr_factor(Suite& suite);
void generate_reduce(Suite& suite);
void generate_solve_triangular(Suite& suite);
void generate_sparse_dense_product(Suite& suite);
void generate_sparse_pair(Suite& suite);
void generate_stable_sort(Suite& suite);
void generate_svd_factor(Suite& suite);
void generate_swap_rows(Suite& suite);

}  // namespace opdock::conformance
