#include "registry/inference.hpp"

#include <algorithm>

#include "registry/formula.hpp"
#include "registry/promotion.hpp"
#include "registry/rules/rules.hpp"

namespace opdock {
namespace {

template <class Function>
struct Named {
  std::string_view name;
  Function* function;
};

constexpr auto kRules = std::to_array<Named<rules::Rule>>({
    {"apply_reflectors", rules::apply_reflectors},
    {"arg_reduce", rules::arg_reduce},
    {"argwhere", rules::argwhere},
    {"cat", rules::cat},
    {"cdist", rules::cdist},
    {"cholesky_factor", rules::cholesky_factor},
    {"conv", rules::conv},
    {"ctc_forward", rules::ctc_forward},
    {"copy", rules::same_as_input},
    {"eigenvalues", rules::eigenvalues},
    {"elementwise", rules::elementwise},
    {"full", rules::full},
    {"gather", rules::gather},
    {"gather_sum", rules::gather_sum},
    {"group_place", rules::group_place},
    {"iota", rules::iota},
    {"lu_factor", rules::lu_factor},
    {"map", rules::map},
    {"matmul", rules::matmul},
    {"no_result", rules::no_result},
    {"pdist", rules::pdist},
    {"pool", rules::pool},
    {"qr_factor", rules::qr_factor},
    {"random_bits", rules::random_bits},
    {"random_classes", rules::random_classes},
    {"random_draw", rules::random_draw},
    {"random_integers", rules::random_integers},
    {"random_uniform", rules::random_uniform},
    {"reduce", rules::reduce},
    {"same_as_input", rules::same_as_input},
    {"scan", rules::scan},
    {"scatter_along", rules::scatter_along},
    {"search_sorted", rules::search_sorted},
    {"solve_triangular", rules::solve_triangular},
    {"sparse_dense_product", rules::sparse_dense_product},
    {"sparse_product", rules::sparse_product},
    {"sparse_sum", rules::sparse_sum},
    {"stable_sort", rules::stable_sort},
    {"svd_factor", rules::svd_factor},
    {"swap_rows", rules::swap_rows},
});

constexpr auto kViews = std::to_array<Named<rules::View>>({
    {"broadcast_to", rules::broadcast_to},
    {"diagonal", rules::diagonal},
    {"sliding_windows", rules::sliding_windows},
    {"expand_dims", rules::expand_dims},
    {"index_axis", rules::index_axis},
    {"reshape", rules::reshape},
    {"slice_axis", rules::slice_axis},
    {"squeeze", rules::squeeze},
    {"transpose", rules::transpose},
    {"view_as_real", rules::view_as_real},
});

template <class Function, size_t kCount>
Function* find(const std::array<Named<Function>, kCount>& table, std::string_view name) {
  const auto* found = std::ranges::find(table, name, &Named<Function>::name);
  return found == table.end() ? nullptr : found->function;
}

void require_ranks(Values args) {
  for_each_tensor(args, [](const od_tensor* tensor) {
    if (tensor->rank == OD_UNKNOWN_RANK) {
      fail(OD_NOT_KNOWN, "an operand's rank is not known until the graph runs");
    }
  });
}

}  // namespace

bool has_rule(const Schema& op) {
  return op.kind == OD_KIND_VIEW || op.kind == OD_KIND_FORMULA ||
         (op.kind == OD_KIND_PRIMITIVE && find(kRules, op.rule) != nullptr);
}

void infer(const Schema& op, Values args, Inference& inference) {
  inference.outputs.assign(op.results.size(), std::nullopt);
  TensorType& first = inference.outputs.front().emplace();
  if (op.kind == OD_KIND_VIEW) {
    first.dtype = view_dtype(op, tensor_of(args[0]).dtype());
    first.sizes = view_layout(op, args).sizes;
  } else if (op.kind == OD_KIND_FORMULA) {
    first.dtype = build_formula(op, args).dtype();
    require_ranks(args);
    rules::broadcast_operands(op, args, inference);
  } else {
    require_ranks(args);
    find(kRules, op.rule)(op, args, inference);
  }
}

DType view_dtype(const Schema& op, DType input) {
  return op.rule == "view_as_real" ? real_dtype(input) : input;
}

Layout view_layout(const Schema& op, Values args) {
  // These two take their rank from the shape that they are given.
  if (op.rule != "reshape" && op.rule != "broadcast_to") {
    require_ranks(args);
  }
  return find(kViews, op.rule)(args);
}

}  // namespace opdock
