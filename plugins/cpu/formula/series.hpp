#pragma once

#include <array>
#include <cstddef>

namespace opdock::cpu {

/// A polynomial in `u - centre`. Its coefficients run from the constant term up.
template <class T, size_t kCount>
struct Series {
  T centre;
  std::array<T, kCount> coefficients;
};

}  // namespace opdock::cpu
