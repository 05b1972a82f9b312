#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "opdock/context.hpp"
#include "opdock/value.hpp"

namespace opdock {

/// A counted reference to a strided tensor. A null one stands for an absent argument or result.
///
/// A symbolic tensor may not know its dtype, rank or sizes yet. Asking for one of those throws
/// OD_NOT_KNOWN; `view()` shows what is known.
class Tensor {
 public:
  Tensor() = default;
  Tensor(const Tensor& other) : tensor_(other.tensor_) {
    if (tensor_ != nullptr) {
      api().tensor_retain(tensor_);
    }
  }
  Tensor(Tensor&& other) noexcept : tensor_(other.release()) {}
  Tensor& operator=(Tensor other) noexcept {
    std::swap(tensor_, other.tensor_);
    return *this;
  }
  ~Tensor() {
    if (tensor_ != nullptr) {
      api().tensor_release(tensor_);
    }
  }

  /// Takes over a reference that the C interface gave.
  static Tensor adopt(od_tensor* tensor) {
    Tensor result;
    result.tensor_ = tensor;
    return result;
  }

  /// Adds a reference to a borrowed handle.
  static Tensor retain(od_tensor* tensor) {
    if (tensor != nullptr) {
      api().tensor_retain(tensor);
    }
    return adopt(tensor);
  }

  /// Contiguous, with whatever its memory held.
  static Tensor empty(const Dims& sizes, DType dtype, Context context = Context::current()) {
    return made_by(api().tensor_new, context.get(), dtype, sizes.data(), sizes.size());
  }

  /// A tensor without data, for inference and `explain`.
  static Tensor placeholder(const Dims& sizes, DType dtype, Context context = Context::current()) {
    return made_by(api().placeholder, context.get(), dtype, sizes.data(), sizes.size());
  }

  /// Uses the caller's memory without a copy.
  static Tensor wrap(const od_buffer& buffer, Context context = Context::current()) {
    return made_by(api().tensor_wrap, context.get(), &buffer);
  }

  /// Takes over `managed`, without a copy.
  static Tensor from_dlpack(DLManagedTensorVersioned* managed,
                            Context context = Context::current()) {
    return made_by(api().from_dlpack, context.get(), managed);
  }

  /// A copy of `values` on the CPU.
  template <std::ranges::sized_range Range>
  static Tensor from(const Range& values, const Dims& sizes) {
    using T = std::ranges::range_value_t<Range>;
    require(std::ssize(values) == product(sizes), std::ssize(values), " values do not fill shape ",
            sizes);
    Tensor tensor = empty(sizes, dtype_of<T>, Context::current().device("cpu"));
    std::ranges::copy(values, tensor.view().template data<T>());
    return tensor;
  }

  template <class T>
  static Tensor from(std::initializer_list<T> values, const Dims& sizes) {
    return from(std::span(values), sizes);
  }

  template <class T>
  static Tensor from(std::initializer_list<T> values) {
    return from(values, {std::ssize(values)});
  }

  /// Calls a function of the table whose last parameter receives a tensor.
  template <class Function, class... Arguments>
  static Tensor made_by(Function function, Arguments... arguments) {
    Tensor tensor;
    check(function(arguments..., &tensor.tensor_));
    return tensor;
  }

  explicit operator bool() const { return tensor_ != nullptr; }
  od_tensor* get() const { return tensor_; }
  [[nodiscard]] od_tensor* release() { return std::exchange(tensor_, nullptr); }

  TensorView view() const {
    require(tensor_ != nullptr, "the tensor is null");
    return tensor_;
  }

  Context context() const { return view().get()->context; }
  bool is_symbolic() const { return view().is_symbolic(); }
  bool is_contiguous() const { return view().is_contiguous(); }
  DType dtype() const { return known(view().dtype(), OD_NO_DTYPE, "dtype"); }
  int rank() const { return known(view().rank(), OD_UNKNOWN_RANK, "rank"); }
  int64_t count() const { return known(view().count(), kUnknown, "size"); }
  Dims strides() const { return view().strides(); }

  /// A negative axis counts from the last.
  int64_t size(int64_t axis) const {
    if (axis < -rank() || axis >= rank()) {
      fail(OD_OUT_OF_RANGE, "axis ", axis, " is out of range for shape ", view().sizes());
    }
    return known(view().size(axis), kUnknown, "size");
  }

  Dims sizes() const {
    Dims sizes;
    for (int axis = 0; axis < rank(); ++axis) {
      sizes.push_back(size(axis));
    }
    return sizes;
  }

  /// The elements of a contiguous CPU tensor.
  template <class T>
  std::span<T> values() const {
    check_readable(dtype_of<std::remove_const_t<T>>);
    require(is_contiguous(), "the tensor is not contiguous: use to_vector, or ops::copy");
    require(std::is_const_v<T> || (tensor_->flags & OD_TENSOR_READ_ONLY) == 0,
            "the tensor is read-only: ask for const values");
    return {view().data<T>(), static_cast<size_t>(count())};
  }

  /// The elements in row-major order, from any layout and device.
  template <class T>
  std::vector<T> to_vector() const {
    const Tensor host = to("cpu");
    host.check_readable(dtype_of<T>);
    const TensorView source = host.view();
    std::vector<T> elements(source.count());
    for (int64_t index = 0; index < source.count(); ++index) {
      int64_t offset = 0;
      int64_t rest = index;
      for (int axis = source.rank() - 1; axis >= 0; --axis) {
        offset += rest % source.size(axis) * source.stride(axis);
        rest /= source.size(axis);
      }
      elements[index] = source.data<T>()[offset];
    }
    return elements;
  }

  template <class T>
  T item() const {
    require(count() == 1, "item needs one element, and the shape is ", sizes());
    return to_vector<T>().front();
  }

  Tensor to(Context device) const { return made_by(api().tensor_to, device.get(), get()); }
  Tensor to(const std::string& device) const {
    return to(context().device(device).on_current_stream());
  }

  /// Promises that the data never changes, so that graphs share it and kernels may pack it.
  Tensor as_constant() const { return made_by(api().tensor_mark, get(), OD_TENSOR_CONSTANT); }
  /// The same data as a parameter: graphs read it at each run, and store their writes to it.
  Tensor as_parameter() const { return made_by(api().tensor_mark, get(), OD_TENSOR_PARAMETER); }

  /// The op and the name of the node that a graph's value comes from.
  od_symbol symbol() const {
    od_symbol symbol{};
    check(api().tensor_symbol(get(), &symbol));
    return symbol;
  }

  /// The receiver calls the result's deleter.
  [[nodiscard]] DLManagedTensorVersioned* to_dlpack() const {
    DLManagedTensorVersioned* managed = nullptr;
    check(api().to_dlpack(get(), &managed));
    return managed;
  }

 private:
  template <class T>
  static T known(T value, std::type_identity_t<T> unknown, const char* what) {
    if (value == unknown) {
      fail(OD_NOT_KNOWN, "the ", what, " is not known until the graph runs");
    }
    return value;
  }

  void check_readable(DType wanted) const {
    require(!is_symbolic(), "a symbolic tensor has no data");
    require(context().platform() == "cpu", "the tensor is on ", context().platform(),
            ", not on the CPU");
    if (dtype() != wanted) {
      fail(OD_INVALID_TYPE, "the tensor is ", dtype(), ", not ", wanted);
    }
  }

  od_tensor* tensor_ = nullptr;
};

inline od_value to_value(const Tensor& tensor) { return to_value(tensor.get()); }

}  // namespace opdock
