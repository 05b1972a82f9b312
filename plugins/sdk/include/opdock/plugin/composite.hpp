// Passing the canonical arguments of an op to a typed C++ function, and its results back.
#pragma once

#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "opdock/sparse.hpp"

namespace opdock {

/// One tensor or a list, as a composite takes it, and gives it back in the same form.
struct TensorOrList {
  std::vector<Tensor> tensors;
  bool is_list;
};

}  // namespace opdock

namespace opdock::detail {

inline int64_t known_integer(const od_value& value) {
  if (value.as.integer == kUnknown) {
    fail(OD_NOT_KNOWN, "an integer is not known until the graph runs");
  }
  return value.as.integer;
}

template <class T>
inline constexpr bool kIsOptional = false;
template <class T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

template <class T>
T unpack(const od_value& value) {
  if constexpr (kIsOptional<T>) {
    return is_none(value) ? T() : T(unpack<typename T::value_type>(value));
  } else if constexpr (std::is_same_v<T, Tensor>) {
    return Tensor::retain(is_tensor(value) ? value.as.tensor : nullptr);
  } else if constexpr (std::is_same_v<T, std::vector<Tensor>> ||
                       std::is_same_v<T, std::vector<int64_t>>) {
    T items(items_of(value).size());
    std::ranges::transform(items_of(value), items.begin(), &unpack<typename T::value_type>);
    return items;
  } else if constexpr (std::is_same_v<T, std::vector<COOTensor>>) {
    return T(items_of(value).begin(), items_of(value).end());
  } else if constexpr (std::is_same_v<T, TensorOrList>) {
    const bool is_list = value.tag == OD_TAG_LIST;
    return {unpack<std::vector<Tensor>>(is_list ? value : to_value(std::span(&value, 1))), is_list};
  } else if constexpr (std::is_same_v<T, Dims>) {
    return integers_of(value);
  } else if constexpr (std::is_same_v<T, int64_t>) {
    return known_integer(value);
  } else if constexpr (std::is_same_v<T, std::string_view>) {
    return string_of(value);
  } else if constexpr (std::is_class_v<T>) {
    return T(value);
  } else {
    return plain_of<T>(value);
  }
}

inline void give(Tensor tensor, od_value* result) { *result = to_value(tensor.release()); }

inline void give(std::vector<Tensor> tensors, od_value* result) {
  od_value* items = nullptr;
  check(api().list_new(static_cast<uint32_t>(tensors.size()), result, &items));
  for (Tensor& tensor : tensors) {
    give(std::move(tensor), items++);
  }
}

inline void give(TensorOrList given, od_value* result) {
  given.is_list ? give(std::move(given.tensors), result)
                : give(std::move(given.tensors.at(0)), result);
}

template <class Derived, od_sparse_format kFormat>
void give(const SparseTensor<Derived, kFormat>& tensor, od_value* result) {
  const od_value list = tensor.value();
  od_value* items = nullptr;
  check(api().list_new(list.count, result, &items));
  for (const od_value& item : items_of(list)) {
    *items++ = is_tensor(item) ? to_value(Tensor::retain(item.as.tensor).release()) : item;
  }
}

inline void give(const Scalar& number, od_value* result) { *result = number.value(); }

template <class... Results>
void give(std::tuple<Results...> results, od_value* next) {
  std::apply([&](auto&... result) { (give(std::move(result), next++), ...); }, results);
}

/// Describes `function`, which takes the op's parameters in order, to the host.
template <class Result, class... Parameters>
od_composite describe(const char* op, Result (*function)(Parameters...)) {
  const auto define = [](const od_context* context, const void* user, const od_value* args,
                         size_t count, od_value* results) {
    return guarded([&] {
      require(count >= sizeof...(Parameters), "the plugin expects more parameters than the op has");
      const Using scope(context);
      const auto typed = reinterpret_cast<Result (*)(Parameters...)>(const_cast<void*>(user));
      [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
        give(typed(unpack<std::decay_t<Parameters>>(args[kIndex])...), results);
      }(std::index_sequence_for<Parameters...>());
    });
  };
  return {.struct_size = sizeof(od_composite),
          .op = op,
          .user = reinterpret_cast<const void*>(function),
          .define = define};
}

}  // namespace opdock::detail
