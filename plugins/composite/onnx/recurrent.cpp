#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {
namespace {

struct CellState {
  Tensor hidden;
  Tensor memory;
};

struct Cell {
  /// `count` gates' worth of the last axis, from gate `first`.
  Tensor gates(const Tensor& all, int64_t first, int64_t count = 1) const {
    return ops::slice_axis(all, -1, first * size, (first + count) * size);
  }

  Tensor activated(size_t which, const Tensor& sum, bool is_clipped = true) const {
    const Tensor input = clip && is_clipped ? ops::clamp(sum, -*clip, *clip) : sum;
    const std::string_view name = string_of(activations[which]);
    require(name == "Relu" || name == "Tanh" || name == "Sigmoid", "there is no activation ", name);
    return name == "Relu"   ? ops::relu(input)
           : name == "Tanh" ? ops::tanh(input)
                            : ops::sigmoid(input);
  }

  /// The state's share of some gates.
  Tensor recurrent(const Tensor& hidden, int64_t first, int64_t count) const {
    const Tensor product = ops::matmul(hidden, gates(recurrence, first, count));
    return bias ? product + gates(bias, first, count) : product;
  }

  CellState gru_step(const Tensor& given, const Tensor& hidden) const {
    const Tensor both = activated(0, gates(given, 0, 2) + recurrent(hidden, 0, 2));
    const Tensor update = gates(both, 0);
    const Tensor reset = gates(both, 1);
    const Tensor echo = variant ? reset * recurrent(hidden, 2, 1) : recurrent(reset * hidden, 2, 1);
    return {((1 - update) * activated(1, gates(given, 2) + echo)) + (update * hidden), {}};
  }

  CellState lstm_step(const Tensor& given, const CellState& state) const {
    const Tensor sums = given + recurrent(state.hidden, 0, 4);
    const auto gate = [&](int64_t which, const Tensor& memory) {
      return activated(0, peepholes ? gates(sums, which) + (gates(peepholes, which) * memory)
                                    : gates(sums, which));
    };
    const Tensor admitted = gate(0, state.memory);
    const Tensor kept = variant ? 1 - admitted : gate(2, state.memory);
    const Tensor memory = (kept * state.memory) + (admitted * activated(1, gates(sums, 3)));
    return {gate(1, memory) * activated(2, memory, false), memory};
  }

  /// `given` is the input's share of all gates.
  CellState step(const Tensor& given, const CellState& state) const {
    if (kind == OnnxCell::rnn) {
      return {activated(0, given + recurrent(state.hidden, 0, 1)), {}};
    }
    return kind == OnnxCell::gru ? gru_step(given, state.hidden) : lstm_step(given, state);
  }

  OnnxCell kind;
  int64_t size;
  Tensor recurrence;  // [hidden, gates * hidden]
  Tensor bias;
  Tensor peepholes;
  std::span<const od_value> activations;
  std::optional<double> clip;
  bool variant;
};

/// An optional operand of a known shape, in the dtype of the computation.
Tensor checked(const Tensor& operand, const Dims& sizes, std::string_view name) {
  if (operand) {
    require_shape(operand, sizes, name);
  }
  return operand ? widen(operand) : operand;
}

}  // namespace

std::tuple<Tensor, Tensor, Tensor> onnx_recurrent(const Tensor& input, const Tensor& weight,
                                                  const Tensor& recurrence, OnnxCell cell,
                                                  const Any& activations, const Tensor& bias,
                                                  const Tensor& lengths, const Tensor& hidden,
                                                  const Tensor& memory, const Tensor& peepholes,
                                                  bool backward, std::optional<double> clip,
                                                  bool variant) {
  require_exact_rank(input, 3, "X");
  const int64_t size = recurrence.size(-1);
  const int64_t width = size * (cell == OnnxCell::rnn ? 1 : cell == OnnxCell::gru ? 3 : 4);
  const od_value names = activations.value();
  require(std::ranges::count(items_of(names), OD_TAG_STRING, &od_value::tag) ==
                  static_cast<int>(cell) + 1 &&
              items_of(names).size() == static_cast<size_t>(cell) + 1,
          "activations needs ", static_cast<int>(cell) + 1, " names");
  const Tensor biases = checked(bias, {2 * width}, "B");
  const Cell rule{cell,
                  size,
                  ops::t(checked(recurrence, {width, size}, "R")),
                  bias ? ops::slice_axis(biases, 0, width) : Tensor(),
                  checked(peepholes, {3 * size}, "P"),
                  items_of(names),
                  clip,
                  variant};
  Tensor given = ops::matmul(widen(input), ops::t(checked(weight, {width, input.size(2)}, "W")));
  given = bias ? given + ops::slice_axis(biases, 0, 0, width) : given;
  const Tensor zeros = ops::zeros({input.size(1), size}, given.dtype());
  CellState state{checked(hidden ? hidden : zeros, zeros.sizes(), "initial_h"),
                  checked(memory ? memory : zeros, zeros.sizes(), "initial_c")};
  const Tensor ends =
      lengths ? ops::expand_dims(checked(lengths, {input.size(1)}, "sequence_lens"), 1) : Tensor();
  if (ends) {
    ops::require_all(ops::logical_and(ends >= 0, ends <= input.size(0)),
                     text("sequence_lens must be from 0 to ", input.size(0)));
  }
  std::vector<Tensor> outputs(input.size(0));
  for (int64_t done = 0; done < input.size(0); ++done) {
    const int64_t time = backward ? input.size(0) - 1 - done : done;
    const CellState next = rule.step(ops::index_axis(given, 0, time), state);
    const auto while_running = [&](const Tensor& fresh, const Tensor& other) {
      return !fresh ? other : ends ? ops::where(ends > time, fresh, other) : fresh;
    };
    outputs[time] = while_running(next.hidden, zeros);
    state = {while_running(next.hidden, state.hidden), while_running(next.memory, state.memory)};
  }
  const Tensor all = outputs.empty() ? ops::zeros({0, input.size(1), size}) : ops::stack(outputs);
  return {as(all, input.dtype()), as(state.hidden, input.dtype()), as(state.memory, input.dtype())};
}

}  // namespace opdock::composites
