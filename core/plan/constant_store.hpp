#pragma once

#include <functional>
#include <map>
#include <string>
#include <unordered_set>

#include "core/tensor/handle.hpp"

namespace opdock::core {

/// What a model has derived from its weights: packed forms, and copies on its device. These outlive
/// plans, so that a new input shape is cheap.
class ConstantStore {
 public:
  /// The store then keeps what is derived from this tensor's memory. The caller keeps the tensor.
  void adopt(const od_tensor* weight) { owners_.insert(&Handle::of(weight).owner()); }
  bool has_adopted(const od_tensor* tensor) const {
    return owners_.contains(&Handle::of(tensor).owner());
  }

  /// `make()`, once for each `purpose` and each `view` of an adopted tensor `whole`.
  Tensor derive(const od_tensor* whole, TensorView view, std::string_view purpose,
                const std::function<Tensor()>& make) {
    if (!has_adopted(whole)) {
      return make();
    }
    Tensor& derived = derived_[text(view.data(), ' ', view.get()->offset, view.dtype(),
                                    view.sizes(), view.strides(), purpose)];
    if (!derived) {
      derived = make();
      adopt(derived.get());
    }
    return derived;
  }

 private:
  std::unordered_set<const Handle*> owners_;
  std::map<std::string, Tensor> derived_;
};

}  // namespace opdock::core
