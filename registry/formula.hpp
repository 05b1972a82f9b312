// Turning a formula op's expression into instructions, and joining instruction lists.
#pragma once

#include <functional>
#include <vector>

#include "registry/base_functions.hpp"
#include "registry/schema.hpp"

namespace opdock {

/// Instructions with their inputs: the arguments of `map`.
struct Formula {
  std::vector<od_instruction> code;
  std::vector<od_value> inputs;

  DType dtype() const { return code.back().dtype; }
  Values map_args(ValueArena& arena) const {
    return arena.copy(std::array{arena.formula(code), to_value(inputs)});
  }
  bool is_within_limits() const {
    return code.size() <= OD_MAX_INSTRUCTIONS && inputs.size() <= OD_MAX_FORMULA_INPUTS;
  }
};

/// A plan that serves every value of a scalar argument numbers it from 1, in its spare `count`.
constexpr bool is_variable_scalar(const od_value& value) {
  return is_scalar(value) && value.count != 0;
}

/// Appends instructions, each at most once. Each function gives its instruction's position.
class FormulaWriter {
 public:
  /// A tensor's dtype must be `dtype`. A scalar that cannot vary becomes a constant.
  int operand(const od_value& value, DType dtype);
  int cast(int position, DType dtype);
  int apply(od_function function, DType dtype, int first, int second = -1, int third = -1);
  /// All of `code`, with `input(number, dtype)` giving the position that stands for each input.
  int append(std::span<const od_instruction> code, const std::function<int(int, DType)>& input);

  DType dtype_at(int position) const { return formula_.code[position].dtype; }
  Formula finish(int result) &&;

 private:
  int add(const od_instruction& instruction);

  Formula formula_;
};

DType result_dtype(BaseFunction::Typing typing, DType operand);

/// The instructions of a formula op, for canonical arguments.
Formula build_formula(const Schema& op, Values args);

/// Requires instructions that someone else wrote to be well formed for these inputs.
void check_formula(std::span<const od_instruction> code, Values inputs);

}  // namespace opdock
