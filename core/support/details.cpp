// What there is to say of one op, whatever the platform.
#include <algorithm>

#include "core/support/queries.hpp"
#include "core/support/tracer.hpp"
#include "registry/description.hpp"
#include "registry/example.hpp"

namespace opdock::core {
namespace {

bool can_be_recorded(Runtime& runtime, const Schema& op, bool knows_rank) {
  Graph graph;
  const auto open_up = [&](od_tensor* tensor) {
    const auto sizes = Dims::filled(tensor->rank, kUnknown);
    return graph.keep(new_placeholder(
        runtime.cpu(), {tensor->dtype, knows_rank ? std::optional(sizes) : std::nullopt}));
  };
  try {
    const Values example = example_call(runtime.cpu(), op, OD_NO_DTYPE, graph);
    infer_call(runtime, op, graph.arena.replace_tensors(example, open_up), graph);
    return true;
  } catch (const Error&) {
    return false;
  }
}

od_shape_need shape_need_of(Runtime& runtime, const Schema& op) {
  // A graph leaves open what it cannot tell of a tensor. Only other results need trying.
  const bool gives_tensors = std::ranges::all_of(op.results, [](const Result& result) {
    return result.type == ResultType::tensor || result.type == ResultType::optional_tensor;
  });
  if (gives_tensors || can_be_recorded(runtime, op, /*knows_rank=*/false)) {
    return OD_NEEDS_NOTHING;
  }
  return can_be_recorded(runtime, op, /*knows_rank=*/true) ? OD_NEEDS_RANK : OD_NEEDS_SIZES;
}

std::vector<std::string_view> calls_of(Runtime& runtime, const Schema& op) {
  std::vector<std::string_view> names;
  Tracer tracer(runtime, /*fold=*/false);
  if (const auto piece =
          op.kind == OD_KIND_COMPOSITE ? tracer.trace_example(op, usual_dtype(op)) : std::nullopt) {
    for (const Piece& part : piece->parts) {
      if (std::ranges::count(names, part.op->name) == 0) {
        names.emplace_back(part.op->name);
      }
    }
  }
  return names;
}

od_kernel_info kernel_info(const Candidate& candidate, ValueArena& arena) {
  const KernelEntry& entry = *candidate.entry;
  od_dtypes dtypes = 0;
  std::ranges::for_each(entry.dtypes.members(), [&](DType dtype) { dtypes |= bit_of(dtype); });
  return {.plugin = candidate.manifest->name.c_str(),
          .priority = candidate.priority,
          .may_decline = entry.may_decline ? 1 : 0,
          .dtypes = dtypes,
          .platforms = c_strings(entry.platforms, arena),
          .limits = c_strings(entry.limits | std::views::transform(&Condition::source), arena)};
}

}  // namespace

void describe_op(Runtime& runtime, const Schema& called, const Visitor<od_op_details>& visit) {
  const Schema& op = *called.meaning;
  ValueArena arena;
  const std::span<const Candidate> candidates = runtime.table().kernels(op);
  const std::span<od_kernel_info> kernels = arena.make<od_kernel_info>(candidates.size());
  std::ranges::transform(candidates, kernels.begin(),
                         [&](const Candidate& each) { return kernel_info(each, arena); });
  const auto docs = public_parameters(called) | std::views::transform(&Parameter::doc);
  visit({.struct_size = sizeof(od_op_details),
         .shape_need = shape_need_of(runtime, op),
         .data_dependent = op.data_dependent ? 1 : 0,
         .op = &called,
         .meaning = &op,
         .signature = python_signature(called).c_str(),
         .paragraphs = c_strings(paragraphs(called), arena),
         .parameters = c_strings(docs, arena),
         .results = c_strings(called.results | std::views::transform(&Result::name), arena),
         .calls = c_strings(calls_of(runtime, op), arena),
         .kernels = kernels.data(),
         .kernel_count = kernels.size()});
}

}  // namespace opdock::core
