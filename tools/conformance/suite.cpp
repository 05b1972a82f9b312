#include "tools/conformance/suite.hpp"

#include "tools/conformance/calling.hpp"

namespace opdock::conformance {
namespace {

constexpr int64_t kMostElements = 1 << 22;

struct Generator {
  std::string_view op;
  void (*generate)(Suite&);
};

constexpr auto kGenerators = std::to_array<Generator>({
    {"apply_reflectors", generate_apply_reflectors},
    {"arg_reduce", generate_arg_reduce},
    {"argwhere", generate_argwhere},
    {"attention", generate_attention},
    {"cat", generate_cat},
    {"cdist", generate_cdist},
    {"cholesky_factor", generate_cholesky_factor},
    {"conv", generate_conv},
    {"copy", generate_copy},
    {"ctc_forward", generate_ctc_forward},
    {"eigenvalues", generate_eigenvalues},
    {"full", generate_full},
    {"gather", generate_gather},
    {"gather_sum", generate_gather_sum},
    {"lu_factor", generate_lu_factor},
    {"map", generate_map},
    {"matmul", generate_matmul},
    {"pdist", generate_pdist},
    {"pool", generate_pool},
    {"qr_factor", generate_qr_factor},
    {"reduce", generate_reduce},
    {"solve_triangular", generate_solve_triangular},
    {"sparse_dense_product", generate_sparse_dense_product},
    {"sparse_product", generate_sparse_pair},
    {"sparse_sum", generate_sparse_pair},
    {"stable_sort", generate_stable_sort},
    {"svd_factor", generate_svd_factor},
    {"swap_rows", generate_swap_rows},
});

std::vector<Value> infer_case(const Case& call, Context context) {
  ValueArena arena;
  const std::vector<Tensor> tensors = call.placeholders(context);
  return infer_op(context, call.op->name, call.bind(tensors, arena));
}

}  // namespace

Suite::Suite(const Declared& declared, Context context)
    : op(*declared.op), entry(*declared.entry), dtype(declared.dtype), context_(context) {
  const auto* own = std::ranges::find(kGenerators, std::string_view(op.name), &Generator::op);
  (own != kGenerators.end() ? own->generate : generate_from_spec)(*this);
}

Case Suite::call(Named args, const Tolerance& tolerance) const {
  Case made{&op, Argument::List(op.args.size()), tolerance};
  for (const auto& [parameter, argument] : args) {
    made[parameter] = argument;
  }
  return made;
}

bool Suite::keeps_type(const Case& call) const {
  const std::vector<Value> results = infer_case(call, context_);
  const TensorView result = tensor_of(results.front().get());
  const Operand& first = *call.operands().front();
  return result && result.dtype() == first.dtype && result.sizes() == first.sizes;
}

bool Suite::is_valid(const Case& call) {
  try {
    int64_t count = call.element_count();
    for (const Value& result : infer_case(call, context_)) {
      for_each_tensor({&result.get(), 1},
                      [&](TensorView tensor) { count += std::max<int64_t>(tensor.count(), 0); });
    }
    return count <= kMostElements;
  } catch (const Error& error) {
    first_objection_ = first_objection_.empty() ? error.what() : first_objection_;
    return error.code() == OD_NOT_KNOWN;
  }
}

bool Suite::suits_entry(const Case& call) const {
  const auto is_strided = [](Arrangement each) { return each > Arrangement::misaligned; };
  const bool has_strided = is_strided(call.output) ||
                           std::ranges::any_of(call.operands(), is_strided, &Operand::arrangement);
  if ((has_strided && !entry.takes.strided) || (call.in_place && !entry.takes.overlapping)) {
    return false;
  }
  const auto is_declared = [&](const od_instruction& instruction) {
    return entry.functions[instruction.function] && entry.dtypes.contains(instruction.dtype);
  };
  return std::ranges::all_of(call.args, [&](const Argument& argument) {
    return argument.as<Code>() == nullptr || std::ranges::all_of(*argument.as<Code>(), is_declared);
  });
}

bool Suite::add(Case call) {
  const bool is_kept = suits_entry(call) && is_valid(call);
  if (is_kept) {
    cases_.push_back(std::move(call));
  }
  return is_kept;
}

bool Suite::add_essential(Case call) {
  call.is_essential = true;
  return add(std::move(call));
}

void Suite::add_arrangements(const Case& call) {
  using enum Arrangement;
  const size_t count = call.operands().size();
  for (const Arrangement arrangement :
       {misaligned, transposed, channels_last, reversed, padded, spaced, repeated}) {
    Case all = call;
    all.output = arrangement == misaligned ? misaligned : all.output;
    std::ranges::for_each(all.operands(), [&](Operand* each) { each->arrangement = arrangement; });
    add(all);
    for (const size_t position : {size_t{0}, count - 1}) {
      if (count > 1) {
        Case one = call;
        one.operands()[position]->arrangement = arrangement;
        add(one);
      }
    }
  }
}

}  // namespace opdock::conformance
