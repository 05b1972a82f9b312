// Upright boxes. They are worked on as [4, n], so that loops run along the boxes.
#include <cmath>

#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/lists.hpp"
#include "plugins/composite/tables.hpp"

namespace opdock::composites {
namespace {

Tensor box_columns(const Tensor& boxes, std::string_view name) {
  require(boxes.rank() == 2 && boxes.size(1) == 4, name, " must have shape [n, 4], not ",
          boxes.view().sizes());
  return widen(ops::copy(ops::transpose(boxes, {1, 0})));
}

Tensor box_rows(const Tensor& columns, DType dtype) {
  return ops::copy(ops::transpose(as(columns, dtype), {1, 0}));
}

/// Each member has a row for x and a row for y.
struct Corners {
  explicit Corners(const Tensor& columns)
      : low(ops::slice_axis(columns, 0, 0, 2)), high(ops::slice_axis(columns, 0, 2, 4)) {}

  Tensor centre() const { return (low + high) * 0.5; }
  Tensor sides() const { return high - low + 1; }
  Tensor area() const {
    const Tensor both = sides();
    return ops::index_axis(both, 0, 0) * ops::index_axis(both, 0, 1);
  }

  Tensor low;
  Tensor high;
};

/// One number for each of the four deltas, as a column.
Tensor per_delta(const Any& numbers, DType dtype, std::string_view name) {
  const od_value list = numbers.value();
  const auto items = reals_in(list, name);
  require(items.size() == 4, name, " must have 4 numbers, not ", items.size());
  const Tensor values = table(4, [&](int64_t index) { return real_of(items[index]); });
  return as(ops::expand_dims(values, 1), widened(dtype));
}

}  // namespace

Tensor iou(const Tensor& anchor_boxes, const Tensor& gt_boxes, OverlapMode mode) {
  const Corners anchors(box_columns(anchor_boxes, "anchor_boxes"));
  const Corners truths(ops::expand_dims(box_columns(gt_boxes, "gt_boxes"), 2));
  const auto shared_side = [&](int64_t axis) {
    const auto along = [&](const Tensor& corner) { return ops::index_axis(corner, 0, axis); };
    const Tensor side = ops::minimum(along(anchors.high), along(truths.high)) -
                        ops::maximum(along(anchors.low), along(truths.low));
    return ops::relu(side + 1);
  };
  const Tensor shared = shared_side(0) * shared_side(1);
  const Tensor whole =
      mode == OverlapMode::iof ? truths.area() : anchors.area() + truths.area() - shared;
  return as(ops::where(ops::equal(shared, 0), 0, shared / whole), anchor_boxes.dtype());
}

Tensor bounding_box_encode(const Tensor& anchor_box, const Tensor& groundtruth_box,
                           const Any& means, const Any& stds) {
  const DType dtype = anchor_box.dtype();
  const Corners anchors(box_columns(anchor_box, "anchor_box"));
  require_shape(groundtruth_box, anchor_box.sizes(), "groundtruth_box");
  const Corners truths(box_columns(groundtruth_box, "groundtruth_box"));
  const Tensor deltas = ops::cat({(truths.centre() - anchors.centre()) / anchors.sides(),
                                  ops::log(truths.sides() / anchors.sides())});
  return box_rows((deltas - per_delta(means, dtype, "means")) / per_delta(stds, dtype, "stds"),
                  dtype);
}

Tensor bounding_box_decode(const Tensor& anchor_box, const Tensor& deltas,
                           const std::vector<int64_t>& max_shape, const Any& means, const Any& stds,
                           double wh_ratio_clip) {
  require(wh_ratio_clip > 0, "wh_ratio_clip must be positive, not ", wh_ratio_clip);
  const DType dtype = anchor_box.dtype();
  const Corners anchors(box_columns(anchor_box, "anchor_box"));
  require_shape(deltas, anchor_box.sizes(), "deltas");
  const Tensor changes = (box_columns(deltas, "deltas") * per_delta(stds, dtype, "stds")) +
                         per_delta(means, dtype, "means");
  const double limit = std::abs(std::log(wh_ratio_clip));
  const Tensor growth = ops::exp(ops::clamp(ops::slice_axis(changes, 0, 2, 4), -limit, limit));
  const Tensor centre = anchors.centre() + (anchors.sides() * ops::slice_axis(changes, 0, 0, 2));
  const Tensor reach = ((anchors.sides() * growth) - 1) * 0.5;
  const Tensor bounds =
      per_delta({max_shape[1], max_shape[0], max_shape[1], max_shape[0]}, dtype, "max_shape");
  return box_rows(ops::clamp(ops::cat({centre - reach, centre + reach}), 0, bounds), dtype);
}

Tensor check_valid(const Tensor& bboxes, const Tensor& img_metas) {
  const Corners boxes(box_columns(bboxes, "bboxes"));
  require_shape(img_metas, {3}, "img_metas");
  // The size of a scaled image may not fit a narrow integer.
  const Tensor image = is_integer(img_metas.dtype()) ? as(img_metas, float64) : widen(img_metas);
  const auto fits = [&](int64_t axis) {
    const Tensor last = (ops::index_axis(image, 0, 1 - axis) * ops::index_axis(image, 0, 2)) - 1;
    return ops::logical_and(ops::index_axis(boxes.low, 0, axis) >= 0,
                            ops::index_axis(boxes.high, 0, axis) <= last);
  };
  return ops::logical_and(fits(0), fits(1));
}

}  // namespace opdock::composites
