// The base functions of T, which is c64 or c128, with parts of type PART. Infinities follow C99.

typedef struct {
  PART real;
  PART imaginary;
} T;

DEVICE T OF_T(make)(PART real, PART imaginary) {
  const T z = {real, imaginary};
  return z;
}

DEVICE T NAMED(T, from_bits)(i64 real, i64 imaginary) {
  return OF_T(make)(NAMED(PART, from_bits)(real), NAMED(PART, from_bits)(imaginary));
}

DEVICE T OF_T(add)(T x, T y) { return OF_T(make)(x.real + y.real, x.imaginary + y.imaginary); }
DEVICE T OF_T(sub)(T x, T y) { return OF_T(make)(x.real - y.real, x.imaginary - y.imaginary); }
DEVICE T OF_T(neg)(T z) { return OF_T(make)(-z.real, -z.imaginary); }
DEVICE T OF_T(scale)(T z, PART by) { return OF_T(make)(z.real * by, z.imaginary * by); }
DEVICE T OF_T(shrink)(T z, PART by) { return OF_T(make)(z.real / by, z.imaginary / by); }
DEVICE T OF_T(mean)(T sum, Index count) { return OF_T(shrink)(sum, (PART)count); }
DEVICE PART OF_T(abs)(T z) { return hypot(z.real, z.imaginary); }
DEVICE b8 OF_T(equal)(T x, T y) { return x.real == y.real && x.imaginary == y.imaginary; }
DEVICE b8 OF_T(ne)(T x, T y) { return !OF_T(equal)(x, y); }
DEVICE b8 OF_T(is_infinite)(T z) { return isinf(z.real) || isinf(z.imaginary); }
DEVICE b8 OF_T(is_lost)(T z) { return z.real != z.real && z.imaginary != z.imaginary; }
DEVICE PART OF_T(size)(T z) { return fmax(fabs(z.real), fabs(z.imaginary)); }

DEVICE T OF_T(product)(T x, T y) {
  return OF_T(make)(x.real * y.real - x.imaginary * y.imaginary,
                    x.real * y.imaginary + x.imaginary * y.real);
}

DEVICE T OF_T(multiply_add)(T x, T y, T sum) { return OF_T(add)(OF_T(product)(x, y), sum); }

/// A finite number that points where z does.
DEVICE T OF_T(direction)(T z) {
  const b8 is_infinite = OF_T(is_infinite)(z);
  const PART real = is_infinite ? (isinf(z.real) ? 1 : 0) : z.real == z.real ? z.real : 0;
  const PART imaginary = is_infinite                  ? (isinf(z.imaginary) ? 1 : 0)
                         : z.imaginary == z.imaginary ? z.imaginary
                                                      : 0;
  return OF_T(make)(copysign(real, z.real), copysign(imaginary, z.imaginary));
}

DEVICE T OF_T(mul)(T x, T y) {
  const T plain = OF_T(product)(x, y);
  if (OF_T(is_lost)(plain) && (OF_T(is_infinite)(x) || OF_T(is_infinite)(y))) {
    return OF_T(scale)(OF_T(product)(OF_T(direction)(x), OF_T(direction)(y)), INFINITE);
  }
  return plain;
}

DEVICE T OF_T(times_power_of_two)(T z, int exponent) {
  return OF_T(make)(ldexp(z.real, exponent), ldexp(z.imaginary, exponent));
}

/// The exponent that brings z near 1, or 0 if nothing does.
DEVICE int OF_T(exponent)(T z) {
  return OF_T(size)(z) > 0 && isfinite(OF_T(size)(z)) ? ilogb(OF_T(size)(z)) : 0;
}

/// Both are scaled first, so that no square overflows or underflows.
DEVICE T OF_T(div)(T x, T y) {
  if (y.real == 0 && y.imaginary == 0) {
    return OF_T(shrink)(x, y.real);
  }
  const T conjugate = OF_T(make)(y.real, -y.imaginary);
  if (OF_T(is_infinite)(y) && isfinite(x.real) && isfinite(x.imaginary)) {
    return OF_T(scale)(OF_T(product)(OF_T(scale)(x, 0.25F), OF_T(direction)(conjugate)), 0);
  }
  const T top = OF_T(times_power_of_two)(x, -OF_T(exponent)(x));
  const T bottom = OF_T(times_power_of_two)(conjugate, -OF_T(exponent)(y));
  const PART norm = bottom.real * bottom.real + bottom.imaginary * bottom.imaginary;
  return OF_T(times_power_of_two)(OF_T(shrink)(OF_T(mul)(top, bottom), norm),
                                  OF_T(exponent)(x) - OF_T(exponent)(y));
}

DEVICE T OF_T(sqrt)(T z) {
  if (isinf(z.imaginary) || (z.real == 0 && z.imaginary == 0)) {
    return OF_T(make)(fabs(z.imaginary), z.imaginary);
  }
  const int halved = OF_T(exponent)(z) / 2;
  const T scaled = OF_T(times_power_of_two)(z, -2 * halved);
  const PART large = ldexp(sqrt((fabs(scaled.real) + OF_T(abs)(scaled)) / 2), halved);
  const PART small = fabs(z.imaginary) / (2 * large);
  return OF_T(make)(z.real >= 0 ? large : small,
                    copysign(z.real >= 0 ? small : large, z.imaginary));
}

DEVICE T OF_T(exp)(T z) {
  if (z.imaginary == 0) {
    return OF_T(make)(exp(z.real), z.imaginary);
  }
  if (isinf(z.real) && !isfinite(z.imaginary)) {
    return z.real < 0 ? OF_T(make)(0, 0) : OF_T(make)(z.real, z.imaginary - z.imaginary);
  }
  const T turn = OF_T(make)(cos(z.imaginary), sin(z.imaginary));
  // In two factors where one would overflow, since the cosine or the sine may make up for it.
  const PART root = exp(z.real / 2);
  return isinf(exp(z.real)) ? OF_T(scale)(OF_T(scale)(turn, root), root)
                            : OF_T(scale)(turn, exp(z.real));
}

DEVICE T OF_T(log)(T z) {
  const PART angle = atan2(z.imaginary, z.real);
  const int exponent = OF_T(exponent)(z);
  // Near the unit circle, the modulus would lose the digits that its logarithm consists of.
  if ((exponent == 0 || exponent == -1) && OF_T(abs)(z) > 0 && isfinite(OF_T(abs)(z))) {
    const PART small = fmin(fabs(z.real), fabs(z.imaginary));
    const PART large = OF_T(size)(z);
    return OF_T(make)(log1p(fma(small, small, fma(large, large, (PART)-1))) / 2, angle);
  }
  const int scaling = exponent > 64 || exponent < -64 ? exponent : 0;
  const PART modulus = OF_T(abs)(OF_T(times_power_of_two)(z, -scaling));
  return OF_T(make)(log(modulus) + scaling * log((PART)2), angle);
}

/// Kahan's form, which subtracts nothing.
DEVICE T OF_T(tanh)(T z) {
  if (z.imaginary == 0) {
    return OF_T(make)(tanh(z.real), z.imaginary);
  }
  if (fabs(z.real) > 22 && (isinf(z.real) || isfinite(z.imaginary))) {
    const PART turn = isfinite(z.imaginary) ? sin(z.imaginary) * cos(z.imaginary) : 0;
    return OF_T(make)(copysign((PART)1, z.real), 4 * turn * exp(-2 * fabs(z.real)));
  }
  const PART tangent = tan(z.imaginary);
  const PART secant_squared = 1 + tangent * tangent;
  const PART sine = sinh(z.real);
  return OF_T(shrink)(OF_T(make)(secant_squared * sqrt(1 + sine * sine) * sine, tangent),
                      1 + secant_squared * sine * sine);
}

DEVICE T OF_T(sigmoid)(T z) {
  const T one = OF_T(make)(1, 0);
  const T decay = OF_T(exp)(z.real < 0 ? z : OF_T(neg)(z));
  return OF_T(div)(z.real < 0 ? decay : one, OF_T(add)(one, decay));
}

/// Small whole powers are multiplied out, so that i^2 is exactly -1 and 0^0 is 1.
DEVICE T OF_T(pow)(T base, T exponent) {
  const PART factors = fabs(exponent.real);
  if (exponent.imaginary != 0 || factors != floor(factors) || factors > 100) {
    return OF_T(exp)(OF_T(mul)(exponent, OF_T(log)(base)));
  }
  T result = OF_T(make)(1, 0);
  for (int rest = (int)factors; rest > 0; rest /= 2, base = OF_T(mul)(base, base)) {
    result = rest % 2 == 1 ? OF_T(mul)(result, base) : result;
  }
  return exponent.real < 0 ? OF_T(div)(OF_T(make)(1, 0), result) : result;
}
