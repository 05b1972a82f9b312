// Making and reading the C interface's tensors and tagged values, without owning anything.
#pragma once

#include <bit>
#include <complex>
#include <cstdint>
#include <cstring>
#include <optional>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>

#include "opdock/c/formula.h"
#include "opdock/c/types.h"
#include "opdock/dims.hpp"
#include "opdock/dtype.hpp"
#include "opdock/list_view.hpp"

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

/// Its first 16 bytes are stored at once. A value is copied in loads of that width, which stall on
/// narrower stores: made field by field, the arguments were a third of the time of a small call.
template <class Payload>
od_value tagged(od_tag tag, Payload payload, size_t count = 0, double imaginary = 0) {
  static_assert(std::endian::native == std::endian::little);
  using Words [[gnu::vector_size(16)]] = uint64_t;
  const Words head{(uint64_t{count} << 32) | static_cast<uint32_t>(tag),
                   std::bit_cast<uint64_t>(payload)};
  od_value value;
  std::memcpy(&value, &head, sizeof(head));
  value.as.parts[1] = imaginary;
  return value;
}

template <class T>
od_value tagged_or_none(od_tag tag, T* pointer) {
  return tagged(pointer == nullptr ? OD_TAG_NONE : tag, pointer);
}

template <std::integral T>
od_value to_value(T value) {
  const auto bits = static_cast<int64_t>(value);
  if constexpr (std::is_same_v<T, bool>) {
    return tagged(OD_TAG_BOOL, bits);
  } else {
    return tagged(std::is_unsigned_v<T> && bits < 0 ? OD_TAG_UINT : OD_TAG_INT, bits);
  }
}

template <std::floating_point T>
od_value to_value(T value) {
  return tagged(OD_TAG_FLOAT, static_cast<double>(value));
}

template <class T>
od_value to_value(std::complex<T> value) {
  return tagged(OD_TAG_COMPLEX, static_cast<double>(value.real()), 0, value.imag());
}

template <class T>
  requires std::is_enum_v<T>
od_value to_value(T value) {
  return tagged(std::is_same_v<T, DType> ? OD_TAG_DTYPE : OD_TAG_ENUM, static_cast<int64_t>(value));
}

inline od_value to_value(std::string_view string) {
  return tagged(OD_TAG_STRING, string.data(), string.size());
}
inline od_value to_value(std::span<const od_value> items) {
  return tagged(OD_TAG_LIST, items.data(), items.size());
}
inline od_value to_value(od_tensor* tensor) { return tagged_or_none(OD_TAG_TENSOR, tensor); }
inline od_value to_value(const od_formula* formula) {
  return tagged_or_none(OD_TAG_FORMULA, formula);
}
inline od_value to_value(const od_graph* graph) { return tagged_or_none(OD_TAG_GRAPH, graph); }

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

/// A canonical bool, integer, float, dtype or enum.
template <class T>
T plain_of(const od_value& value) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(real_of(value));
  } else {
    return static_cast<T>(value.as.integer);
  }
}

/// The integers of a canonical list, as a range that converts to `Dims`.
inline auto integers_of(const od_value& list) {
  return ListView<int64_t, plain_of<int64_t>>(items_of(list));
}

/// The tensors of a canonical list.
inline auto tensors_of(const od_value& list) {
  return ListView<TensorView, tensor_of>(items_of(list));
}

template <class T>
std::optional<T> optional_of(const od_value& value) {
  return is_none(value) ? std::nullopt : std::optional(plain_of<T>(value));
}

}  // namespace opdock
