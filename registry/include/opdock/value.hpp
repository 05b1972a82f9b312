// Making and reading the C interface's tensors and tagged values, without owning anything.
#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>

#include "opdock/c/formula.h"
#include "opdock/c/types.h"
#include "opdock/dims.hpp"
#include "opdock/dtype.hpp"

namespace opdock {

/// A borrowed tensor, as kernels and shape rules see it. A null one is an absent argument.
class TensorView {
 public:
  TensorView() = default;
  TensorView(const od_tensor* tensor) : tensor_(tensor) {}

  explicit operator bool() const { return tensor_ != nullptr; }
  const od_tensor* get() const { return tensor_; }

  DType dtype() const { return tensor_->dtype; }
  int rank() const { return tensor_->rank; }
  int64_t count() const { return tensor_->count; }
  Dims sizes() const { return std::span(tensor_->sizes, std::max(rank(), 0)); }
  Dims strides() const { return std::span(tensor_->strides, std::max(rank(), 0)); }
  /// A negative axis counts from the last.
  int64_t size(int64_t axis) const { return tensor_->sizes[axis < 0 ? axis + rank() : axis]; }
  int64_t stride(int64_t axis) const { return tensor_->strides[axis < 0 ? axis + rank() : axis]; }

  bool is_contiguous() const { return (tensor_->flags & OD_TENSOR_CONTIGUOUS) != 0; }
  bool is_constant() const { return (tensor_->flags & OD_TENSOR_CONSTANT) != 0; }
  bool is_symbolic() const { return (tensor_->flags & OD_TENSOR_SYMBOLIC) != 0; }

  /// The strides that read this tensor as if it had the broadcast shape `target`.
  Dims strides_for(const Dims& target) const {
    Dims strides = Dims::filled(target.size(), 0);
    for (int axis = 1; axis <= rank(); ++axis) {
      strides[target.size() - axis] = size(-axis) == 1 ? 0 : stride(-axis);
    }
    return strides;
  }

  /// The first element of a CPU tensor.
  template <class T = void>
  T* data() const {
    return static_cast<T*>(tensor_->data);
  }

 private:
  const od_tensor* tensor_ = nullptr;
};

inline constexpr od_value kNone{};
inline constexpr od_value kDefault{.tag = OD_TAG_DEFAULT, .count = 0, .as = {}};

constexpr od_value tagged(od_tag tag, int64_t integer) {
  return {.tag = tag, .count = 0, .as = {.integer = integer}};
}

template <std::integral T>
constexpr od_value to_value(T value) {
  if constexpr (std::is_same_v<T, bool>) {
    return tagged(OD_TAG_BOOL, value ? 1 : 0);
  } else {
    const auto bits = static_cast<int64_t>(value);
    return tagged(std::is_unsigned_v<T> && bits < 0 ? OD_TAG_UINT : OD_TAG_INT, bits);
  }
}

template <std::floating_point T>
constexpr od_value to_value(T value) {
  return {.tag = OD_TAG_FLOAT, .count = 0, .as = {.real = static_cast<double>(value)}};
}

template <class T>
constexpr od_value to_value(std::complex<T> value) {
  return {.tag = OD_TAG_COMPLEX, .count = 0, .as = {.parts = {value.real(), value.imag()}}};
}

template <class T>
  requires std::is_enum_v<T>
constexpr od_value to_value(T value) {
  return tagged(std::is_same_v<T, DType> ? OD_TAG_DTYPE : OD_TAG_ENUM, static_cast<int64_t>(value));
}

inline od_value to_value(std::string_view string) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size goes with it
  return {.tag = OD_TAG_STRING,
          .count = static_cast<uint32_t>(string.size()),
          .as = {.string = string.data()}};
}

inline od_value to_value(od_tensor* tensor) {
  return tensor == nullptr ? kNone
                           : od_value{.tag = OD_TAG_TENSOR, .count = 0, .as = {.tensor = tensor}};
}

inline od_value to_value(std::span<const od_value> items) {
  return {.tag = OD_TAG_LIST,
          .count = static_cast<uint32_t>(items.size()),
          .as = {.items = items.data()}};
}

inline od_value to_value(const od_formula* formula) {
  return formula == nullptr
             ? kNone
             : od_value{.tag = OD_TAG_FORMULA, .count = 0, .as = {.formula = formula}};
}

inline od_value to_value(const od_graph* graph) {
  return graph == nullptr ? kNone
                          : od_value{.tag = OD_TAG_GRAPH, .count = 0, .as = {.graph = graph}};
}

constexpr bool is_none(const od_value& value) { return value.tag == OD_TAG_NONE; }
constexpr bool is_tensor(const od_value& value) { return value.tag == OD_TAG_TENSOR; }
constexpr bool is_scalar(const od_value& value) {
  return value.tag >= OD_TAG_BOOL && value.tag <= OD_TAG_COMPLEX;
}

/// Null unless the value is a tensor.
inline TensorView tensor_of(const od_value& value) {
  return is_tensor(value) ? value.as.tensor : nullptr;
}

/// Empty unless the value is a list.
inline std::span<const od_value> items_of(const od_value& value) {
  return value.tag == OD_TAG_LIST ? std::span(value.as.items, value.count)
                                  : std::span<const od_value>();
}

inline std::string_view string_of(const od_value& value) { return {value.as.string, value.count}; }

/// Empty unless the value is a formula.
inline std::span<const od_instruction> instructions_of(const od_value& value) {
  if (value.tag != OD_TAG_FORMULA) {
    return {};
  }
  return {value.as.formula->instructions, value.as.formula->count};
}

/// A scalar as a double. A complex one loses its imaginary part.
inline double real_of(const od_value& value) {
  switch (value.tag) {
    case OD_TAG_FLOAT:
      return value.as.real;
    case OD_TAG_COMPLEX:
      return value.as.parts[0];
    case OD_TAG_UINT:
      return static_cast<double>(static_cast<uint64_t>(value.as.integer));
    default:
      return static_cast<double>(value.as.integer);
  }
}

/// The integers of a canonical list, as a range that converts to `Dims`.
inline auto integers_of(const od_value& list) {
  return items_of(list) |
         std::views::transform([](const od_value& item) { return item.as.integer; });
}

/// The tensors of a canonical list, as a range of `TensorView`.
inline auto tensors_of(const od_value& list) {
  return items_of(list) | std::views::transform(&tensor_of);
}

/// A canonical bool, integer, float, dtype or enum.
template <class T>
T plain_of(const od_value& value) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(real_of(value));
  } else {
    return static_cast<T>(value.as.integer);
  }
}

template <class T>
std::optional<T> optional_of(const od_value& value) {
  return is_none(value) ? std::nullopt : std::optional(plain_of<T>(value));
}

}  // namespace opdock
