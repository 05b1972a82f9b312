// A formula compiled for the CPU.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "opdock/c/formula.h"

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

class Program {
 public:
  /// Keeps no reference to `formula`.
  explicit Program(const od_formula& formula);

  /// Writes `count` adjacent results to `output`, which may be where an input of stride 1 is.
  /// `inputs` is indexed by input number. It allocates nothing, and threads may call it at once.
  void run(const Source* inputs, void* output, int64_t count) const;
};

}  // namespace opdock::cpu
