// The calls that dispatch makes itself: the pieces of a formula, and what adapts an operand.
#include <algorithm>

#include "core/dispatch/dispatcher.hpp"
#include "opdock/args/primitives/elementwise.hpp"
#include "registry/canonical.hpp"
#include "registry/formula.hpp"

namespace opdock::core {
namespace {

bool is_operand(const od_instruction& instruction) {
  return instruction.function == OD_FN_INPUT || instruction.function == OD_FN_CONSTANT;
}

}  // namespace

std::optional<Dispatcher::Slots> Dispatcher::try_formula(const Request& request,
                                                         Refusals& refusals) {
  const bool is_map = request.op.rule == "map";
  if (!is_map && request.op.kind != OD_KIND_FORMULA) {
    return std::nullopt;
  }
  const Values args =
      is_map ? request.args : build_formula(request.op, request.args).map_args(arena());
  Request map{builtin("map"), args, request.inference, request.device, request.label};
  map.inference.broadcasts.clear();
  if (std::optional<Slots> outputs = is_map ? std::nullopt : try_kernels(map, refusals)) {
    return outputs;
  }
  if (request.is_piece ||
      !has_kernels_for_pieces(Target::of(*request.device), args::Map(args).formula())) {
    return std::nullopt;
  }
  report(request, nullptr, true, "its formula runs, piece by piece");
  return Slots{&run_pieces(map)};
}

Slot& Dispatcher::run_pieces(const Request& map) {
  const Device& device = *map.device;
  const args::Map source(map.args);
  const auto code = source.formula();
  std::vector<od_value> values;
  // A scalar stays one only beside a tensor that gives it its dtype, and only if it fits that.
  const auto as_tensor = [&](int position) {
    od_value& value = values[position];
    return value = is_tensor(value)
                       ? value
                       : to_value(&fill(device, value, {code[position].dtype, Dims()}));
  };
  for (const od_instruction& instruction : code) {
    if (is_operand(instruction)) {
      values.push_back(instruction.function == OD_FN_INPUT
                           ? source.inputs()[instruction.operands[0]]
                           : instruction.constant);
      continue;
    }
    const BaseFunction& function = kBaseFunctions[instruction.function];
    const auto positions = std::span(instruction.operands).first(function.operands);
    const bool keeps_scalars = function.operands == 2 && is_floating(code[positions[0]].dtype) &&
                               (is_tensor(values[positions[0]]) || is_tensor(values[positions[1]]));
    std::vector<od_value> operands;
    std::ranges::transform(positions, std::back_inserter(operands), [&](int position) {
      return keeps_scalars ? values[position] : as_tensor(position);
    });
    if (instruction.function == OD_FN_CAST) {
      operands.push_back(to_value(instruction.dtype));
    }
    Request piece = request_to(device, function.name, operands);
    piece.is_piece = true;
    values.push_back(to_value(dispatch(piece).front()));
  }
  Slot& result = expand(Slot::of(as_tensor(static_cast<int>(code.size() - 1)).as.tensor),
                        *map.inference.outputs[0]->sizes);
  return is_operand(code.back()) ? copy(device, result) : result;
}

Dispatcher::Request Dispatcher::request_to(const Device& device, std::string_view name,
                                           Values args) {
  const Schema& op = builtin(name);
  Request request{op, canonicalize(op, args, arena(), Knowledge::complete), {}, &device, op.name};
  infer(op, request.args, request.inference);
  return request;
}

Slot& Dispatcher::view(const Request& request) {
  const Layout layout = view_layout(request.op, request.args);
  Slot& source = Slot::of(request.args[0].as.tensor);
  report(request, nullptr, true,
         layout.needs_copy ? "it is a view of a contiguous copy"
                           : "it is a view, which needs no kernel");
  return builder_.add_view(layout.needs_copy ? copy(*request.device, source) : source, layout,
                           view_dtype(request.op, source.dtype));
}

Slot& Dispatcher::copy(const Device& device, Slot& source, Slot* destination) {
  Request request = request_to(device, "copy", std::array{to_value(&source)});
  request.destination = destination;
  return Slot::of(dispatch(request).front());
}

Slot& Dispatcher::cast(const Device& device, Slot& source, DType dtype) {
  if (source.dtype == dtype) {
    return source;
  }
  return Slot::of(
      dispatch(request_to(device, "cast", std::array{to_value(&source), to_value(dtype)})).front());
}

Slot& Dispatcher::fill(const Device& device, const od_value& scalar, const TensorType& type) {
  // Not through the rule of `full`, which refuses the integers that wrap in a formula.
  const Schema& full = builtin("full");
  const Values args =
      arena().copy(std::array{arena().integers(*type.sizes), scalar, to_value(type.dtype)});
  Request request{full, args, {}, &device, full.name};
  request.inference.outputs = {type};
  return Slot::of(dispatch(request).front());
}

Slot& Dispatcher::expand(const Slot& source, const Dims& sizes) {
  return builder_.add_view(source, {sizes, TensorView(&source).strides_for(sizes)}, source.dtype);
}

}  // namespace opdock::core
