// The base functions of bool or an integer dtype T. Signed overflow is undefined in C, so
// arithmetic is done in the unsigned type WRAPPING.

DEVICE T OF_T(add)(T x, T y) { return (T)((WRAPPING)x + (WRAPPING)y); }
DEVICE T OF_T(sub)(T x, T y) { return (T)((WRAPPING)x - (WRAPPING)y); }
DEVICE T OF_T(mul)(T x, T y) { return (T)((WRAPPING)x * (WRAPPING)y); }
DEVICE T OF_T(multiply_add)(T x, T y, T sum) { return OF_T(add)(OF_T(mul)(x, y), sum); }
DEVICE T OF_T(neg)(T x) { return OF_T(sub)(0, x); }
DEVICE b8 OF_T(is_negative)(T x) { return IS_SIGNED && (i64)x < 0; }
DEVICE T OF_T(abs)(T x) { return OF_T(is_negative)(x) ? OF_T(neg)(x) : x; }
DEVICE T OF_T(floor)(T x) { return x; }
DEVICE T OF_T(ceil)(T x) { return x; }
DEVICE T OF_T(maximum)(T x, T y) { return x < y ? y : x; }
DEVICE T OF_T(minimum)(T x, T y) { return y < x ? y : x; }
DEVICE b8 OF_T(equal)(T x, T y) { return x == y; }
DEVICE b8 OF_T(ne)(T x, T y) { return x != y; }
DEVICE b8 OF_T(less)(T x, T y) { return x < y; }
DEVICE b8 OF_T(less_equal)(T x, T y) { return x <= y; }
DEVICE b8 OF_T(logical_and)(T x, T y) { return x && y; }
DEVICE b8 OF_T(logical_or)(T x, T y) { return x || y; }
DEVICE b8 OF_T(logical_not)(T x) { return !x; }

/// An unsigned number that is ordered as x is, in no more bits.
DEVICE u64 OF_T(key)(T x) { return (u64)x + ((u64)IS_SIGNED << (8 * sizeof(T) - 1)); }

DEVICE T OF_T(quotient)(T x, T y, GLOBAL Fault* fault, i64 kind) {
  if (y == 0) {
    report(fault, kind, 0, 0);
    return 0;
  }
  return IS_SIGNED && y == (T)-1 ? OF_T(neg)(x) : (T)(x / y);
}

DEVICE T OF_T(truncate_div)(T x, T y, GLOBAL Fault* fault) {
  return OF_T(quotient)(x, y, fault, FAULT_TRUNCATE_DIV);
}

DEVICE T OF_T(floor_divide)(T x, T y, GLOBAL Fault* fault) {
  const T quotient = OF_T(quotient)(x, y, fault, FAULT_FLOOR_DIVIDE);
  const b8 overshoots = OF_T(is_negative)(x) != OF_T(is_negative)(y) && OF_T(mul)(quotient, y) != x;
  return overshoots ? OF_T(sub)(quotient, 1) : quotient;
}

DEVICE T OF_T(pow)(T base, T exponent, GLOBAL Fault* fault) {
  if (OF_T(is_negative)(exponent) && OF_T(abs)(base) != 1) {
    if (base == 0) {
      report(fault, FAULT_POW, (i64)exponent, 0);
    }
    return 0;
  }
  T result = 1;
  for (WRAPPING rest = (WRAPPING)exponent; rest > 0; rest /= 2, base = OF_T(mul)(base, base)) {
    result = rest % 2 == 1 ? OF_T(mul)(result, base) : result;
  }
  return result;
}
