#pragma once

#include "plugins/device/program.hpp"

namespace opdock::device {

/// A formula and its inputs, as an op's arguments give them.
struct Formula {
  std::span<const od_instruction> code;
  std::vector<const od_value*> inputs;  // Null for a value that the kernel computes.

  /// With `first` as input 0, and `rest` after it. Without code, the result is input 0.
  static Formula after(const od_value* first, std::span<const od_instruction> code,
                       std::span<const od_value> rest);

  /// The strides of each input that is a tensor, broadcast to `sizes`.
  Axes axes(const Dims& sizes) const;

  /// Defines `formula(call, inputs)`, the struct `Inputs`, and the macro `EACH_INPUT(DO)`, which is
  /// `DO(number, type)` for each tensor. Tensor n is `call->input##n`, and its element goes into
  /// `inputs.element##n`. A computed value goes into `inputs.computed`. Input 0 has dtype `first`
  /// if there is no code.
  void write(Program& program, DType first) const;
};

}  // namespace opdock::device
