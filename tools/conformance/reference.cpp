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
      wide.set_number(index, as_magnitudes ? std::abs(array.number(index)) : array.number(index));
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
  Values args = arena.copy(call.bind(tensors, arena), [&](const od_value& leaf) {
    return widen ? widen_leaf(leaf, arena) : leaf;
  });
  if (as_map_) {
    args = build_formula(*call.op, canonicalize(*call.op, args, arena, Knowledge::complete))
               .map_args(arena);
  }
  const Outputs outputs = call_op(context_, as_map_ ? "map" : call.op->name, args);
  context_.synchronize();
  return {outputs.begin(), outputs.end()};
}

}  // namespace opdock::conformance
