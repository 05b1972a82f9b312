// Calling an op by its handle. The generated functions of `opdock::ops` are built on this.
#pragma once

#include <array>
#include <string>
#include <tuple>
#include <vector>

#include "opdock/arguments.hpp"

namespace opdock {

/// An owned result of any kind.
class Value {
 public:
  Value() = default;
  /// Takes over `value`.
  explicit Value(const od_value& value) : value_(value) {}
  Value(Value&& other) noexcept : value_(other.release()) {}
  Value& operator=(Value&& other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~Value() {
    if (!is_none(value_)) {
      api().value_release(&value_);
    }
  }

  const od_value& get() const { return value_; }
  [[nodiscard]] od_value release() { return std::exchange(value_, kNone); }

 private:
  od_value value_{};
};

/// A shape as a result. In a graph, the sizes that are not known yet are symbolic tensors.
class ShapeValue : public Value {
 public:
  using Value::Value;
  operator Shape() const { return Shape(get()); }
  Int operator[](size_t axis) const { return Int(items_of(get())[axis]); }
  size_t size() const { return get().count; }
};

namespace detail {

inline const od_op* builtin_op(const char* name) {
  const od_op* op = nullptr;
  check(api().find_op(nullptr, name, &op));
  return op;
}

inline const od_context* context_among(std::span<const od_value> args) {
  for (const od_value& arg : args) {
    if (is_tensor(arg)) {
      return arg.as.tensor->context;
    }
    if (const od_context* context =
            arg.tag == OD_TAG_LIST ? context_among(items_of(arg)) : nullptr) {
      return context;
    }
  }
  return nullptr;
}

/// The context in use on this thread, or else that of the first tensor, or else the default.
inline const od_context* context_for(std::span<const od_value> args) {
  if (current_context != nullptr) {
    return current_context;
  }
  if (!args.empty() && is_tensor(args[0])) [[likely]] {
    return args[0].as.tensor->context;
  }
  const od_context* context = context_among(args);
  return context != nullptr ? context : Context::current().get();
}

/// Takes over a result, as the C++ type that its spec declares.
template <class T>
T take(const od_value& result) {
  if constexpr (std::is_same_v<T, Tensor>) {
    return Tensor::adopt(is_tensor(result) ? result.as.tensor : nullptr);
  } else if constexpr (std::is_same_v<T, std::vector<Tensor>>) {
    const Value list(result);
    std::vector<Tensor> tensors;
    for (const od_value& item : is_tensor(result) ? std::span(&result, 1) : items_of(result)) {
      tensors.push_back(Tensor::retain(item.as.tensor));
    }
    return tensors;
  } else if constexpr (std::is_base_of_v<Value, T>) {
    return T(result);
  } else if constexpr (std::is_class_v<T>) {
    return T(Value(result).get());
  } else {
    return plain_of<T>(result);
  }
}

/// Gives one result as itself, and several as a tuple.
template <class... Results, class... Arguments>
auto invoke(const od_op* op, const Arguments&... arguments) {
  const std::array<od_value, sizeof...(Arguments)> args{to_value(arguments)...};
  std::array<od_value, sizeof...(Results)> results{};
  check(api().call(context_for(args), op, args.data(), args.size(), results.data()));
  if constexpr (sizeof...(Results) == 1) {
    return take<Results...>(results[0]);
  } else {
    return std::apply([](const auto&... result) { return std::tuple(take<Results>(result)...); },
                      results);
  }
}

}  // namespace detail

/// An op that is found by name, such as a plugin's own.
class Op {
 public:
  explicit Op(const std::string& name, Context context = Context::current()) {
    check(api().find_op(context.get(), name.c_str(), &op_));
  }

  const od_op* get() const { return op_; }
  const od_op* operator->() const { return op_; }

  /// Calls an op whose one result is a tensor.
  template <class... Arguments>
  Tensor operator()(const Arguments&... arguments) const {
    require(op_->result_count == 1, op_->name, " has several results: use Op::call");
    return detail::invoke<Tensor>(op_, arguments...);
  }

  /// Writes the one result into `target`.
  template <class... Arguments>
  void into(const Tensor& target, const Arguments&... arguments) const {
    require(op_->result_count == 1 && target, op_->name, ": into needs one result and a target");
    const std::array<od_value, sizeof...(Arguments)> args{to_value(arguments)...};
    od_value result = to_value(target);
    const od_context* context = detail::current_context;
    check(api().call(context != nullptr ? context : target.context().get(), op_, args.data(),
                     args.size(), &result));
  }

  std::vector<Value> call(std::span<const od_value> args) const {
    return results_of(api().call, args);
  }

  /// Checks a call and gives placeholders for its results, without running it.
  std::vector<Value> infer(std::span<const od_value> args) const {
    return results_of(api().infer, args);
  }

 private:
  std::vector<Value> results_of(decltype(od_api::call) function,
                                std::span<const od_value> args) const {
    std::array<od_value, OD_MAX_RESULTS> results{};
    check(function(detail::context_for(args), op_, args.data(), args.size(), results.data()));
    return {results.begin(), results.begin() + static_cast<ptrdiff_t>(op_->result_count)};
  }

  const od_op* op_ = nullptr;
};

}  // namespace opdock
