// Totals to which any number of terms can be added one by one without drift.
#pragma once

#include <cmath>
#include <complex>

namespace opdock::cpu {

/// A sum of doubles or of their complex numbers, and what rounding has dropped from it.
template <class T>
class Compensated {
 public:
  Compensated() = default;
  Compensated(T value) : total_(value), lost_() {}

  /// Knuth's TwoSum.
  friend Compensated operator+(Compensated left, Compensated right) {
    Compensated sum(left.total_ + right.total_);
    const T taken = sum.total_ - left.total_;
    sum.lost_ = (left.lost_ + right.lost_) +
                ((left.total_ - (sum.total_ - taken)) + (right.total_ - taken));
    return sum;
  }

  explicit operator T() const {
    if constexpr (std::is_same_v<T, double>) {
      return restored(total_, lost_);
    } else {
      return {restored(total_.real(), lost_.real()), restored(total_.imag(), lost_.imag())};
    }
  }

 private:
  /// After an infinity `lost` is NaN, and adding a zero would change the sign of -0.
  static double restored(double total, double lost) {
    return std::abs(lost) > 0 && std::isfinite(total) ? total + lost : total;
  }

  T total_;
  T lost_;
};

/// Floats of 32 bits, as floats of 64. Any other type stays as it is.
template <class T>
using Doubled = std::conditional_t<
    std::is_same_v<T, float>, double,
    std::conditional_t<std::is_same_v<T, std::complex<float>>, std::complex<double>, T>>;

template <class T>
using RunningSum = std::conditional_t<std::is_same_v<Doubled<T>, T> && !std::is_integral_v<T>,
                                      Compensated<T>, Doubled<T>>;

}  // namespace opdock::cpu
