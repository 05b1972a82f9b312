// An element-wise expression, as a typed instruction list.
#ifndef OPDOCK_C_FORMULA_H
#define OPDOCK_C_FORMULA_H

#include "opdock/c/types.h"

// The base functions. Each but the first two is also the op of the same name, and a manifest lists
// by that name those that a kernel evaluates. Unless noted, operands have the result's dtype.
// Half types appear only in inputs, constants, casts and `where`: arithmetic is in float32.
OD_ENUM(od_function) {
  OD_FN_INPUT = 0,     // Input number `operands[0]`. A scalar input is converted to `dtype`.
  OD_FN_CONSTANT = 1,  // `constant`, converted to `dtype`.
  // From any dtype. Floats become integers by truncation and saturate, and NaN becomes 0.
  // Integers wrap. Anything but zero is true. A complex number loses its imaginary part.
  OD_FN_CAST = 2,
  OD_FN_WHERE = 3,  // The first operand is bool.
  OD_FN_ADD = 4,    // Integers wrap, here and below. Bools are never operands of arithmetic.
  OD_FN_SUB = 5,
  OD_FN_MUL = 6,
  OD_FN_DIV = 7,           // Floats and complex numbers only.
  OD_FN_TRUNCATE_DIV = 8,  // An integer division by zero is an error, here and below.
  OD_FN_FLOOR_DIVIDE = 9,  // Python's `//`.
  OD_FN_POW = 10,          // An integer to a negative power truncates toward zero.
  OD_FN_MAXIMUM = 11,      // NaN if either operand is, and +0 is above -0.
  OD_FN_MINIMUM = 12,
  OD_FN_NEG = 13,
  OD_FN_ABS = 14,  // Of a complex number, the result is real.
  OD_FN_FLOOR = 15,
  OD_FN_CEIL = 16,
  OD_FN_SQRT = 17,
  OD_FN_EXP = 18,
  OD_FN_LOG = 19,
  OD_FN_TANH = 20,
  OD_FN_SIGMOID = 21,
  OD_FN_ERF = 22,
  OD_FN_ERFC = 23,
  OD_FN_EQUAL = 24,  // Comparisons take two operands of one dtype, and give bool.
  OD_FN_NE = 25,
  OD_FN_LESS = 26,
  OD_FN_LESS_EQUAL = 27,
  OD_FN_LOGICAL_AND = 28,
  OD_FN_LOGICAL_OR = 29,
  OD_FN_LOGICAL_NOT = 30,
};

// The host never makes a formula larger than this.
#define OD_MAX_INSTRUCTIONS 128
#define OD_MAX_FORMULA_INPUTS 12

// Its layout is fixed, since instructions lie in an array.
typedef struct od_instruction {
  od_function function;
  od_dtype dtype;       // Of the result.
  int32_t operands[3];  // Positions of earlier instructions; -1 where there is none.
  od_value constant;
} od_instruction;

// The last instruction's value is the result.
struct od_formula {
  uint32_t struct_size;
  uint32_t count;
  const od_instruction* instructions;
};

#endif
