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
  OD_FN_TRUNC = 31,
  OD_FN_ROUND_EVEN = 32,  // To the nearest integer, and a tie to the even one.
  OD_FN_FMOD = 33,        // It has the dividend's sign. An integer divisor of zero is an error.
  OD_FN_FLOOR_MOD = 34,   // The same, with the divisor's sign.
  OD_FN_COPYSIGN = 35,
  OD_FN_NEXTAFTER = 36,
  OD_FN_LDEXP = 37,  // The exponent is a float too, and need not be whole.
  OD_FN_HYPOT = 38,
  OD_FN_SIGNBIT = 39,  // It gives bool.
  OD_FN_REAL = 40,     // These two give a real from a complex number.
  OD_FN_IMAG = 41,
  OD_FN_COMPLEX = 42,  // A complex number from two float32 or two float64.
  OD_FN_BITWISE_AND = 43,
  OD_FN_BITWISE_OR = 44,
  OD_FN_BITWISE_XOR = 45,
  OD_FN_BITWISE_LEFT_SHIFT = 46,   // A count below 0, or of the width or more, shifts all bits out.
  OD_FN_BITWISE_RIGHT_SHIFT = 47,  // It keeps the sign.
  OD_FN_POPULATION_COUNT = 48,
  OD_FN_GCD = 49,
  OD_FN_EXP2 = 50,
  OD_FN_EXPM1 = 51,
  OD_FN_LOG2 = 52,
  OD_FN_LOG10 = 53,
  OD_FN_LOG1P = 54,
  OD_FN_SIN = 55,
  OD_FN_COS = 56,
  OD_FN_TAN = 57,
  OD_FN_ASIN = 58,
  OD_FN_ACOS = 59,
  OD_FN_ATAN = 60,
  OD_FN_ATAN2 = 61,
  OD_FN_SINH = 62,
  OD_FN_COSH = 63,
  OD_FN_ASINH = 64,
  OD_FN_ACOSH = 65,
  OD_FN_ATANH = 66,
  OD_FN_ERFINV = 67,
  OD_FN_LGAMMA = 68,  // The logarithm of the absolute value of the gamma function.
  OD_FN_DIGAMMA = 69,
  OD_FN_POLYGAMMA = 70,  // The order comes first.
  OD_FN_ZETA = 71,
  OD_FN_IGAMMA = 72,  // Regularised: the lower one, and then the upper.
  OD_FN_IGAMMAC = 73,
  OD_FN_BESSEL_I0E = 74,
  OD_FN_BESSEL_I1E = 75,
  OD_FN_BESSEL_J0 = 76,
  OD_FN_BESSEL_J1 = 77,
  OD_FN_BESSEL_K0E = 78,
  OD_FN_BESSEL_K1E = 79,
  OD_FN_BESSEL_Y0 = 80,
  OD_FN_BESSEL_Y1 = 81,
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
