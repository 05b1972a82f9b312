#include "tools/conformance/formulas.hpp"

#include "registry/canonical.hpp"
#include "registry/catalog.hpp"
#include "registry/formula.hpp"

namespace opdock::conformance {

Chain Chain::from(const Operand& first) {
  return {{{OD_FN_INPUT, first.dtype, {0, -1, -1}, kNone}}, {first}};
}

Chain Chain::of(const Case& call) {
  ValueArena arena;
  const std::vector<Tensor> tensors = call.placeholders(Context::current());
  const std::span<od_value> args =
      canonicalize(*call.op, call.bind(tensors, arena), arena, Knowledge::complete);
  for (uint32_t index = 0; index < args.size(); ++index) {
    // A numbered scalar becomes an input, as it does in an eager call.
    if (is_scalar(args[index]) && call.op->args[index].takes_tensors()) {
      args[index].count = index + 1;
    }
  }
  const Formula formula = build_formula(*call.op, args);
  Chain chain{formula.code, {}, 1};
  for (od_value input : formula.inputs) {
    input.count = 0;
    chain.inputs.push_back(argument_of(input, [&](TensorView tensor) {
      return *call.operands()[std::ranges::find(tensors, tensor.get(), &Tensor::get) -
                              tensors.begin()];
    }));
  }
  return chain;
}

Chain Chain::then(std::string_view op, const Argument::List& other) const {
  Case call{&builtin(op), {Operand{code.back().dtype, {}}}};
  call.args.insert(call.args.end(), other.begin(), other.end());
  const Chain next = of(call);

  FormulaWriter writer;
  const int result = writer.append(
      code, [&](int number, DType dtype) { return writer.apply(OD_FN_INPUT, dtype, number); });
  const int shift = static_cast<int>(inputs.size()) - 1;
  const int last = writer.append(next.code, [&](int number, DType dtype) {
    return number == 0 ? result : writer.apply(OD_FN_INPUT, dtype, number + shift);
  });
  Chain joined{std::move(writer).finish(last).code, inputs, steps + 1};
  joined.inputs.insert(joined.inputs.end(), next.inputs.begin() + 1, next.inputs.end());
  return joined;
}

Case Chain::as_map(const Tolerance& tolerance) const {
  return {&builtin("map"), {code, inputs}, tolerance};
}

Case Chain::fused_into(const Case& call, const std::string& parameter) const {
  Case fused = call.with(parameter, code);
  fused[parameter + "_inputs"] = Argument::List(inputs.begin() + 1, inputs.end());
  fused.tolerance.factor += 8 * steps;
  fused.tolerance.half_roundings += steps;
  return fused;
}

Argument scalar_for(DType dtype) {
  if (dtype == bool_) {
    return true;
  }
  return is_integer(dtype) ? Argument(3) : Argument(1.5);
}

std::vector<Chain> usual_chains(const Operand& first, const Dims& bias_sizes) {
  const DType dtype = first.dtype;
  const Chain start = Chain::from(first);
  const Chain biased = start.then("add", {Operand{dtype, bias_sizes}});
  std::vector<Chain> chains{biased, start.then("mul", {scalar_for(dtype)})};
  if (builtin("relu").dtypes.contains(dtype)) {
    chains.insert(chains.begin(), biased.then("relu"));
    chains.push_back(start.then("relu"));
    chains.push_back(start.then("add", {Operand{dtype, first.sizes}}).then("relu"));
  }
  if (is_floating(dtype)) {
    chains.push_back(biased.then("gelu"));
    chains.push_back(start.then("silu"));
  }
  return chains;
}

}  // namespace opdock::conformance
