// The parameter types of the op functions. Each borrows from what it was made of, as a
// std::string_view does, so it is for passing and not for keeping.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "opdock/tensor.hpp"

namespace opdock {

template <class T>
concept Number = std::is_arithmetic_v<T> || std::is_same_v<T, std::complex<float>> ||
                 std::is_same_v<T, std::complex<double>>;

/// Any one argument.
class Argument {
 public:
  Argument() = default;
  explicit Argument(const od_value& value) : value_(value) {}

  explicit operator bool() const { return !is_none(value_); }
  const od_value& value() const { return value_; }

 private:
  od_value value_{};
};

/// A number of any kind, or none.
class Scalar : public Argument {
 public:
  using Argument::Argument;
  template <Number T>
  Scalar(T number) : Argument(to_value(number)) {}
};

/// A tensor or a number, or none.
class Operand : public Argument {
 public:
  using Argument::Argument;
  template <Number T>
  Operand(T number) : Argument(to_value(number)) {}
  Operand(const Scalar& scalar) : Argument(scalar.value()) {}
  Operand(const Tensor& tensor) : Argument(to_value(tensor)) {}

  /// Null if it is not a tensor.
  Tensor tensor() const { return Tensor::retain(is_tensor(value()) ? value().as.tensor : nullptr); }
};

/// An integer, a tensor that computes one, or none.
class Int : public Argument {
 public:
  using Argument::Argument;
  template <std::integral T>
  Int(T integer) : Argument(to_value(integer)) {}
  Int(const Tensor& tensor) : Argument(to_value(tensor)) {}
};

/// A list of arguments.
class List {
 public:
  List() = default;
  /// Stands for `value`, list or not.
  explicit List(const od_value& value) : whole_(value) {}

  od_value value() const {
    if (count_ == 0) {
      return whole_;
    }
    return to_value(std::span(spilled_.empty() ? items_.data() : spilled_.data(), count_));
  }

 protected:
  template <class Range, class Convert>
  List(const Range& range, Convert convert)
      : whole_(to_value(std::span<const od_value>())), count_(std::ranges::size(range)) {
    spilled_.resize(count_ > items_.size() ? count_ : 0);
    std::ranges::transform(range, spilled_.empty() ? items_.data() : spilled_.data(), convert);
  }

 private:
  od_value whole_{};
  size_t count_ = 0;
  std::array<od_value, 8> items_{};
  std::vector<od_value> spilled_;
};

/// Sizes, axes or other integers: one, a list, or a tensor that computes them. `{}` is none.
class Ints : public List {
 public:
  using List::List;
  template <std::integral T>
  Ints(T integer) : List(to_value(integer)) {}
  Ints(const Tensor& tensor) : List(to_value(tensor)) {}
  Ints(std::initializer_list<Int> items)
      : List(items, [](const Int& item) { return item.value(); }) {}

  template <std::ranges::sized_range Range>
    requires std::convertible_to<std::ranges::range_value_t<Range>, Int>
  Ints(const Range& items) : List(items, [](const Int& item) { return item.value(); }) {}
};

/// A shape. Here `{}` is the shape of a 0-d tensor.
class Shape : public Ints {
 public:
  using Ints::Ints;
  Shape() : Ints(Dims()) {}

  /// In a composite: the sizes. Passing the shape on instead keeps what a graph knows of it.
  Dims sizes() const {
    const od_value list = value();
    const Dims sizes = integers_of(list);
    if (sizes.contains(kUnknown)) {
      fail(OD_NOT_KNOWN, "the shape is not known until the graph runs");
    }
    return sizes;
  }
};

class Operands : public List {
 public:
  Operands() : Operands(std::span<const Tensor>()) {}
  explicit Operands(const od_value& value) : List(value) {}
  Operands(std::initializer_list<Operand> items)
      : List(items, [](const Operand& item) { return item.value(); }) {}
  Operands(std::span<const Tensor> items)
      : List(items, [](const Tensor& item) { return to_value(item); }) {}
  Operands(const std::vector<Tensor>& items) : Operands(std::span(items)) {}
};

/// One tensor, or a list of them.
class OneOrMany : public Operands {
 public:
  using Operands::Operands;
  OneOrMany(const Tensor& tensor) : Operands(to_value(tensor)) {}
};

/// A number, a string, a list of those, a list of such lists, or none.
class Any : public List {
 public:
  using List::List;
  template <Number T>
  Any(T number) : List(to_value(number)) {}
  Any(const char* string) : List(to_value(std::string_view(string))) {}
  Any(std::initializer_list<Any> items)
      : List(items, [](const Any& item) { return item.value(); }) {}

  template <std::ranges::sized_range Range>
    requires Number<std::ranges::range_value_t<Range>>
  Any(const Range& items) : List(items, [](auto item) { return to_value(item); }) {}
};

inline od_value to_value(const Argument& argument) { return argument.value(); }
inline od_value to_value(const List& list) { return list.value(); }

template <class T>
od_value to_value(const std::optional<T>& optional) {
  return optional ? to_value(*optional) : kNone;
}

}  // namespace opdock
