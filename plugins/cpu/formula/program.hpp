// A formula compiled for the CPU.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "opdock/c/formula.h"
#include "plugins/cpu/formula/loop.hpp"
#include "plugins/cpu/movement/plane.hpp"

namespace opdock::cpu {

/// Where the values of one of a formula's inputs are.
struct Source {
  /// Elements of the input's dtype, `stride` elements apart. A stride of 0 repeats one.
  static Source elements(const void* first, int64_t stride = 1) { return {first, stride, false}; }
  /// A scalar argument, which must outlive the run.
  static Source scalar(const od_value& value) { return {&value, 0, true}; }

  const void* data;
  int64_t stride;
  bool is_scalar;
};

/// The instruction that reads input 0.
constexpr od_instruction first_input(DType dtype) { return {OD_FN_INPUT, dtype, {0, -1, -1}, {}}; }

/// Runs one compiled loop for each instruction, over blocks that stay in the first-level cache.
class Program {
 public:
  /// Keeps no reference to the formula. Its result is cast to `result`, if that is given.
  explicit Program(std::span<const od_instruction> formula, DType result = OD_NO_DTYPE);
  explicit Program(const od_formula& formula) : Program({formula.instructions, formula.count}) {}

  /// Writes `count` adjacent results to `output`, which may be where an input of stride 1 is.
  /// `inputs` is indexed by input number. It allocates nothing, and threads may call it at once.
  void run(const Source* inputs, Target output, int64_t count) const;
  void run(const Source* inputs, void* output, int64_t count) const {
    run(inputs, Target{output}, count);
  }

  /// The time for one element, roughly, as a multiple of an addition's.
  int64_t cost() const { return cost_; }

 private:
  static constexpr int kMaxArity = 3;
  struct alignas(16) Element : std::array<std::byte, 16> {};
  struct Frame;
  class Builder;

  /// What a step reads.
  struct Value {
    enum class Kind : uint8_t { input, constant, computed };

    Kind kind = Kind::computed;
    DType dtype = OD_NO_DTYPE;
    /// The number of an input, or the slot of a computed value.
    int index = 0;
    int element_bytes = 0;
    void (*convert_scalar)(const od_value&, Element&) = nullptr;
    PlaneCopy gather = nullptr;
    Element constant{};
  };

  struct Step {
    Loop loop = nullptr;
    int arity = 0;
    int slot = 0;
    int cost = 1;
    std::array<Value, kMaxArity> operands{};
  };

  bool run_whole(const Source* inputs, Target output, int64_t count) const;
  void run_blocks(const Source* inputs, Target output, int64_t count) const;
  Operand fetch(const Value& value, int position, Frame& frame) const;

  std::vector<Step> steps_;
  int64_t block_ = 0;
  int64_t slot_bytes_ = 0;
  int64_t result_bytes_ = 0;
  int64_t cost_ = 0;
};

}  // namespace opdock::cpu
