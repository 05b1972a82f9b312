// Elements as unsigned integers in the order of `stable_sort`.
#pragma once

#include <bit>

#include "plugins/cpu/elements.hpp"

namespace opdock::cpu {

template <class T>
using Key = hwy::UnsignedFromSize<sizeof(T)>;

template <class T>
inline constexpr Key<T> kTopBit = Key<T>{1} << ((8 * sizeof(T)) - 1);

/// Both zeros have one key, and every NaN has the largest.
template <class T>
Key<T> key_of(T value) {
  const auto bits = hwy::BitCastScalar<Key<T>>(value);
  if constexpr (is_floating(dtype_of<T>)) {
    const auto magnitude = static_cast<Key<T>>(bits & ~kTopBit<T>);
    const auto sign = static_cast<Key<T>>(0 - (bits >> ((8 * sizeof(T)) - 1)));
    const auto key = static_cast<Key<T>>(kTopBit<T> + ((magnitude ^ sign) - sign));
    return magnitude > hwy::ExponentMask<T>() ? std::numeric_limits<Key<T>>::max() : key;
  } else {
    return std::is_signed_v<T> ? bits ^ kTopBit<T> : bits;
  }
}

/// Whether only one value has this key.
template <class T>
bool is_unique(Key<T> key) {
  return !is_floating(dtype_of<T>) ||
         (key != kTopBit<T> && key != std::numeric_limits<Key<T>>::max());
}

/// The value that has a unique key.
template <class T>
T value_of(Key<T> key) {
  if constexpr (is_floating(dtype_of<T>)) {
    const auto offset = static_cast<Key<T>>(key - kTopBit<T>);
    const auto sign = static_cast<Key<T>>(0 - (offset >> ((8 * sizeof(T)) - 1)));
    return hwy::BitCastScalar<T>(
        static_cast<Key<T>>(((offset ^ sign) - sign) | (sign & kTopBit<T>)));
  } else {
    return static_cast<T>(std::is_signed_v<T> ? key ^ kTopBit<T> : key);
  }
}

}  // namespace opdock::cpu
