#include "tools/conformance/reference.hpp"

#include "registry/canonical.hpp"
#include "registry/formula.hpp"
#include "tools/conformance/calling.hpp"
#include "tools/conformance/guarded.hpp"

namespace opdock::conformance {
namespace {

DType widest(DType dtype) {
  if (is_complex(dtype)) {
    return complex128;
  }
  return is_floating(dtype) ? float64 : dtype;
}

std::vector<Array> in_widest(const std::vector<Array>& data, bool as_magnitudes) {
  std::vector<Array> arrays;
  for (const Array& array : data) {
    if (!is_inexact(array.dtype())) {
      arrays.push_back(array);
      continue;
    }
    Array& wide = arrays.emplace_back(widest(array.dtype()), array.sizes());
    for (int64_t index = 0; index < array.count(); ++index) {
      const Number value = array.number(index);
      // A result that is finite in spite of a NaN or an infinity owes nothing to it.
      const double size = as_magnitudes ? std::abs(value) : 0;
      wide.set_number(index, !as_magnitudes ? value : std::isfinite(size) ? size : 0);
    }
  }
  return arrays;
}

/// A dtype or a formula, in float64.
od_value widen_leaf(const od_value& leaf, ValueArena& arena) {
  if (leaf.tag == OD_TAG_DTYPE) {
    return to_value(widest(plain_of<DType>(leaf)));
  }
  if (leaf.tag != OD_TAG_FORMULA) {
    return leaf;
  }
  Code code(instructions_of(leaf).begin(), instructions_of(leaf).end());
  for (od_instruction& instruction : code) {
    instruction.dtype = widest(instruction.dtype);
  }
  return arena.formula(code);
}

/// Runs an epilogue or a prologue as a `map` of its own, since not every kernel of the reference
/// takes one.
Outputs call_unfused(Context context, const Schema& op, std::span<od_value> args,
                     ValueArena& arena) {
  const auto take = [&](std::string_view parameter) {
    const std::optional<size_t> position = op.find_parameter(parameter);
    if (!position || args[*position].tag != OD_TAG_FORMULA) {
      return std::array{kNone, kNone};
    }
    return std::array{std::exchange(args[*position], kDefault),
                      std::exchange(args[*position + 1], kDefault)};
  };
  const auto evaluate = [&](const std::array<od_value, 2>& fused, const od_value& first) {
    std::vector<od_value> inputs{first};
    std::ranges::copy(items_of(fused[1]), std::back_inserter(inputs));
    return call_op(context, "map", std::array{fused[0], arena.list(inputs)});
  };
  const auto prologue = take("prologue");
  const auto epilogue = take("epilogue");
  Outputs prepared;
  if (!is_none(prologue[0])) {
    prepared = evaluate(prologue, args[0]);
    args[0] = to_value(prepared[0]);
  }
  const Outputs outputs = call_op(context, op.name, args);
  return is_none(epilogue[0]) ? outputs : evaluate(epilogue, to_value(outputs[0]));
}

}  // namespace

std::vector<Array> Reference::results(const Case& call, const std::vector<Array>& data) const {
  // A random op draws other numbers in another dtype.
  if (may_widen_ && call.widens && !call.op->random) {
    try {
      return run(call, in_widest(data, false), true);
    } catch (const Error& error) {
      if (error.code() != OD_INVALID_TYPE && error.code() != OD_UNSUPPORTED) {
        throw;
      }
    }
  }
  return narrow_results(call, data);
}

std::vector<Array> Reference::magnitudes(const Case& call, const std::vector<Array>& data) const {
  return run(call, in_widest(data, true), true);
}

std::vector<Array> Reference::narrow_results(const Case& call,
                                             const std::vector<Array>& data) const {
  return run(call, data, false);
}

std::vector<Array> Reference::run(const Case& call, std::vector<Array> data, bool widen) const {
  std::vector<Tensor> tensors;
  tensors.reserve(data.size());
  for (Array& array : data) {
    tensors.push_back(borrow(array, context_.device("cpu")).to(context_));
  }
  ValueArena arena;
  const std::span<od_value> args = arena.copy(call.bind(tensors, arena), [&](const od_value& leaf) {
    return widen ? widen_leaf(leaf, arena) : leaf;
  });
  const Schema& op = *call.op;
  const auto instructions = [&] {
    return build_formula(op, canonicalize(op, args, arena, Knowledge::complete)).map_args(arena);
  };
  const Outputs outputs =
      as_map_ ? call_op(context_, "map", instructions()) : call_unfused(context_, op, args, arena);
  context_.synchronize();
  return {outputs.begin(), outputs.end()};
}

}  // namespace opdock::conformance
