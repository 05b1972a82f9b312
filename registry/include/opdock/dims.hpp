#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <ostream>
#include <ranges>
#include <span>

#include "opdock/c/types.h"
#include "opdock/error.hpp"

namespace opdock {

inline constexpr int64_t kUnknown = OD_UNKNOWN_SIZE;

/// One integer for each axis of a tensor: its sizes, its strides, or some of its axes.
class Dims {
 public:
  using value_type = int64_t;
  using iterator = int64_t*;
  using const_iterator = const int64_t*;

  Dims() = default;
  Dims(std::initializer_list<int64_t> values) { append(values); }

  template <std::ranges::input_range Range>
    requires std::convertible_to<std::ranges::range_value_t<Range>, int64_t>
  Dims(const Range& values) {
    append(values);
  }

  static Dims filled(int64_t size, int64_t value) {
    Dims dims;
    while (dims.size() < size) {
      dims.push_back(value);
    }
    return dims;
  }

  /// `first`, `first + 1`, and so on below `last`.
  static Dims range(int64_t first, int64_t last) {
    Dims numbers;
    for (int64_t number = first; number < last; ++number) {
      numbers.push_back(number);
    }
    return numbers;
  }

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  int64_t* data() { return values_.data(); }
  const int64_t* data() const { return values_.data(); }
  iterator begin() { return data(); }
  iterator end() { return data() + size_; }
  const_iterator begin() const { return data(); }
  const_iterator end() const { return data() + size_; }
  int64_t& operator[](int64_t index) { return values_[index]; }
  int64_t operator[](int64_t index) const { return values_[index]; }
  int64_t& back() { return values_[size_ - 1]; }
  int64_t back() const { return values_[size_ - 1]; }

  bool contains(int64_t value) const { return std::find(begin(), end(), value) != end(); }
  Dims slice(int64_t first, int64_t last) const {
    return std::span(begin() + first, begin() + last);
  }
  Dims from(int64_t first) const { return slice(first, size_); }

  void push_back(int64_t value) {
    require(size_ < OD_MAX_RANK, "a tensor has at most ", OD_MAX_RANK, " axes");
    values_[size_++] = value;
  }

  template <class Range>
  Dims& append(const Range& values) {
    for (const int64_t value : values) {
      push_back(value);
    }
    return *this;
  }

  void insert(int64_t index, int64_t value) {
    push_back(value);
    std::rotate(begin() + index, end() - 1, end());
  }

  void erase(int64_t index) {
    std::rotate(begin() + index, begin() + index + 1, end());
    --size_;
  }

  friend bool operator==(const Dims& left, const Dims& right) {
    return std::equal(left.begin(), left.end(), right.begin(), right.end());
  }

  friend std::ostream& operator<<(std::ostream& stream, const Dims& dims) {
    stream << '[';
    for (int index = 0; index < dims.size(); ++index) {
      stream << (index > 0 ? ", " : "") << (dims[index] == kUnknown ? "?" : text(dims[index]));
    }
    return stream << ']';
  }

 private:
  std::array<int64_t, OD_MAX_RANK> values_{};
  int size_ = 0;
};

/// The number of elements in a tensor of these sizes, or kUnknown. It throws if that overflows.
inline int64_t product(const Dims& sizes) {
  int64_t count = 1;
  for (const int64_t size : sizes) {
    // Zeros are left out so that the strides of an empty tensor cannot overflow either.
    if (size > 0 && __builtin_mul_overflow(count, size, &count)) {
      fail(OD_INVALID_ARGUMENT, "a tensor of shape ", sizes, " has too many elements");
    }
  }
  if (sizes.contains(0)) {
    return 0;
  }
  return sizes.contains(kUnknown) ? kUnknown : count;
}

/// The shape that two shapes broadcast to. Either may have unknown sizes.
inline Dims broadcast(const Dims& left, const Dims& right) {
  Dims sizes = left.size() >= right.size() ? left : right;
  const Dims& shorter = left.size() >= right.size() ? right : left;
  for (int axis = 0; axis < shorter.size(); ++axis) {
    int64_t& size = sizes[sizes.size() - shorter.size() + axis];
    const int64_t other = shorter[axis];
    if (size == 1 || (size == kUnknown && other != 1)) {
      size = other;
    }
    require(other == size || other == 1 || other == kUnknown, "shapes ", left, " and ", right,
            " do not broadcast");
  }
  return sizes;
}

/// The strides of a tensor without gaps whose axes lie in `order`, outermost first.
inline Dims dense_strides(const Dims& sizes, const Dims& order) {
  Dims strides = Dims::filled(sizes.size(), 0);
  int64_t stride = 1;
  for (int position = order.size() - 1; position >= 0; --position) {
    const int64_t axis = order[position];
    strides[axis] = stride;
    stride *= std::max<int64_t>(sizes[axis], 1);
  }
  return strides;
}

inline Dims contiguous_strides(const Dims& sizes) {
  return dense_strides(sizes, Dims::range(0, sizes.size()));
}

/// The order of axes that puts axis 1 innermost.
inline Dims channels_last_order(int rank) {
  return Dims{0}.append(Dims::range(2, rank)).append(Dims{1});
}

/// Whether two sets of strides reach the same addresses. Those of axes of size 1 do not matter.
inline bool same_layout(const Dims& sizes, const Dims& left, const Dims& right) {
  return sizes.contains(0) || std::ranges::all_of(Dims::range(0, sizes.size()), [&](int64_t axis) {
           return sizes[axis] == 1 || left[axis] == right[axis];
         });
}

}  // namespace opdock
