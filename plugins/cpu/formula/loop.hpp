// The compiled loops of the base functions, of which programs are made.
#pragma once

#include <cstdint>

#include "opdock/c/formula.h"
#include "opdock/dtype.hpp"

namespace opdock::cpu {

/// Adjacent elements, or one element that repeats.
struct Operand {
  const void* data;
  bool repeats;
};

struct Target {
  void* data;
  /// Allows stores that skip the cache. The thread must then call `hwy::FlushStream`.
  bool bypass_cache = false;
};

/// Writes `count` adjacent results. The output may be where an operand of its dtype is.
using Loop = void (*)(const Operand* operands, Target output, int64_t count);

// `dtype` is that of the function's last operand. Each of these gives null if it has no such loop.
Loop find_arithmetic_loop(od_function function, DType dtype);
Loop find_bitwise_loop(od_function function, DType dtype);
Loop find_complex_vector_loop(od_function function, DType dtype);
Loop find_division_loop(od_function function, DType dtype);
Loop find_elementary_loop(od_function function, DType dtype);
Loop find_special_loop(od_function function, DType dtype);
Loop find_complex_loop(od_function function, DType dtype);
Loop find_scalar_loop(od_function function, DType dtype);

/// There is one for every pair of bool and the numbers.
Loop find_cast_loop(DType to, DType from);
Loop find_scalar_cast_loop(DType to, DType from);

}  // namespace opdock::cpu
