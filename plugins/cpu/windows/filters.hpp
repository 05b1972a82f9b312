// A convolution's weights as the right operand of a product: [channels * taps, filters].
#pragma once

#include <functional>
#include <optional>

#include "opdock/plugin/product.hpp"
#include "plugins/cpu/linear/matrix.hpp"
#include "plugins/cpu/linear/workspace.hpp"

namespace opdock::cpu {

/// Reads weights of any strides.
template <class T>
class Filters {
 public:
  explicit Filters(TensorView weights)
      : depth_(product(weights.sizes().from(1))),
        depth_stride_(merged_stride(weights.sizes(), weights.strides(), 1)) {}

  int64_t depth() const { return depth_; }

  /// Writes one panel, of at most `panel_width` filters.
  void pack(TensorView weights, Interval filters, Interval depth, T* panel) const {
    const T* first = weights.data<T>() + (filters.first * weights.stride(0));
    if (depth_stride_) {
      const Matrix<T> matrix{first, *depth_stride_, weights.stride(0)};
      pack_panels(matrix.from(depth.first, 0), depth.count, filters.count, panel, 0);
      return;
    }
    const int64_t width = panel_width<T>();
    for (int64_t row = 0; row < depth.count; ++row) {
      const T* source = first;
      int64_t rest = depth.first + row;
      for (int axis = weights.rank() - 1; rest > 0; --axis) {
        source += rest % weights.size(axis) * weights.stride(axis);
        rest /= weights.size(axis);
      }
      pack_panels<T>({source, 0, weights.stride(0)}, 1, filters.count, panel + (row * width), 0);
    }
  }

 private:
  int64_t depth_;
  std::optional<int64_t> depth_stride_;
};

/// A key that tells a layout of these weights from all others.
inline std::string packing_key(std::string_view layout, int64_t variant, TensorView weights) {
  return text(layout, variant, weights.sizes(), weights.strides());
}

/// All the weights as panels, group after group.
template <class T>
class FilterPanels {
 public:
  FilterPanels(Setup& setup, TensorView weights, int64_t groups)
      : filters_(weights),
        width_(panel_width<T>()),
        groups_(groups),
        group_filters_(weights.size(0) / groups),
        group_panels_(divide_up(group_filters_, width_)),
        packed_(setup, weights, packing_key("filters", groups, weights), groups * group_stride(),
                std::bind_front(&FilterPanels::pack, this)) {}

  int64_t depth() const { return filters_.depth(); }
  int64_t width() const { return width_; }
  int64_t panel_stride() const { return depth() * width_; }
  int64_t group_stride() const { return group_panels_ * panel_stride(); }

  const T* get(const Call& call, TensorView weights) const {
    return packed_.get(call, weights, std::bind_front(&FilterPanels::pack, this));
  }

 private:
  void pack(const CallBase& call, TensorView weights, T* packed) const {
    for_tasks(call, groups_ * group_panels_, 8 * panel_stride(), [&](int64_t panel, int) {
      const int64_t first = panel % group_panels_ * width_;
      const Interval filters{(panel / group_panels_ * group_filters_) + first,
                             std::min(width_, group_filters_ - first)};
      filters_.pack(weights, filters, {0, depth()}, packed + (panel * panel_stride()));
    });
  }

  Filters<T> filters_;
  int64_t width_;
  int64_t groups_;
  int64_t group_filters_;
  int64_t group_panels_;
  PackedWeights<T> packed_;
};

}  // namespace opdock::cpu
