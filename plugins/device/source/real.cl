// The base functions of T, which is f32 or f64.

DEVICE T OF_T(add)(T x, T y) { return x + y; }
DEVICE T OF_T(sub)(T x, T y) { return x - y; }
DEVICE T OF_T(mul)(T x, T y) { return x * y; }
DEVICE T OF_T(multiply_add)(T x, T y, T sum) { return fma(x, y, sum); }
DEVICE T OF_T(div)(T x, T y) { return x / y; }
DEVICE T OF_T(mean)(T sum, Index count) { return sum / (T)count; }
DEVICE T OF_T(truncate_div)(T x, T y) { return trunc(x / y); }
DEVICE T OF_T(pow)(T x, T y) { return y == 2 ? x * x : pow(x, y); }
DEVICE T OF_T(neg)(T x) { return -x; }
DEVICE T OF_T(abs)(T x) { return fabs(x); }
DEVICE T OF_T(floor)(T x) { return floor(x); }
DEVICE T OF_T(ceil)(T x) { return ceil(x); }
DEVICE T OF_T(sqrt)(T x) { return sqrt(x); }
DEVICE T OF_T(exp)(T x) { return exp(x); }
DEVICE T OF_T(log)(T x) { return log(x); }
DEVICE T OF_T(tanh)(T x) { return tanh(x); }
DEVICE T OF_T(erf)(T x) { return erf(x); }
DEVICE T OF_T(erfc)(T x) { return erfc(x); }
DEVICE b8 OF_T(equal)(T x, T y) { return x == y; }
DEVICE b8 OF_T(ne)(T x, T y) { return x != y; }
DEVICE b8 OF_T(less)(T x, T y) { return x < y; }
DEVICE b8 OF_T(less_equal)(T x, T y) { return x <= y; }

DEVICE b8 OF_T(has_sign)(T x) { return (b8)(OF_T(bits)(x) >> (8 * sizeof(T) - 1)); }
DEVICE T OF_T(maximum)(T x, T y) {
  return x != x || x > y || (x == y && OF_T(has_sign)(y)) ? x : y;
}
DEVICE T OF_T(minimum)(T x, T y) {
  return x != x || x < y || (x == y && OF_T(has_sign)(x)) ? x : y;
}

/// An unsigned number that is ordered as x is, in no more bits. Zeros are equal, and NaN is last.
DEVICE u64 OF_T(key)(T x) {
  const u64 middle = (u64)1 << (8 * sizeof(T) - 1);
  const u64 magnitude = OF_T(bits)(fabs(x));
  return x != x ? middle + (middle - 1) : x < 0 ? middle - magnitude : middle + magnitude;
}

/// The exponential never overflows, so the result is accurate where it is tiny too.
DEVICE T OF_T(sigmoid)(T x) {
  const T decay = exp(-fabs(x));
  return (x < 0 ? decay : (T)1) / (1 + decay);
}

/// Goes by the exact remainder, since x / y may round up to an integer: 1 // 0.1 is 9.
DEVICE T OF_T(floor_divide)(T x, T y) {
  const T rest = fmod(x, y);
  const T nearly = (x - rest) / y - (rest != 0 && (rest < 0) != (y < 0) ? 1 : 0);
  const T whole = floor(nearly) + (nearly - floor(nearly) > 0.5F ? 1 : 0);
  return y == 0 ? x / y : nearly == 0 ? copysign((T)0, x / y) : whole;
}
