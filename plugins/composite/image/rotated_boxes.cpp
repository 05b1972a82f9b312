// The overlap of rotated rectangles. In the frame of one, it is the integral of y dx around the
// other, with both coordinates clamped to the first. That is continuous in every corner, so edges
// that touch or coincide need no special case.
#include <array>
#include <numbers>

#include "composites.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {
namespace {

struct Point {
  Tensor x;
  Tensor y;
};

struct Rectangles {
  /// The boxes are [..., 5]. They are taken in float64, as a small overlap is a difference of
  /// areas.
  Rectangles(const Tensor& boxes, bool by_corners) {
    const auto column = [&](int64_t index) {
      return as(ops::index_axis(boxes, -1, index), float64);
    };
    const auto half = [&](int64_t axis) {
      return ops::relu(by_corners ? column(axis + 2) - column(axis) : column(axis + 2)) * 0.5;
    };
    const auto middle = [&](int64_t axis) {
      return by_corners ? (column(axis) + column(axis + 2)) * 0.5 : column(axis);
    };
    centre = {middle(0), middle(1)};
    reach = {half(0), half(1)};
    const Tensor angle = column(4) * (std::numbers::pi / 180);
    direction = {ops::cos(angle), ops::sin(angle)};
  }

  Tensor area() const { return reach.x * reach.y * 4; }

  /// A vector's coordinates along the rectangles' own axes.
  Point aligned(const Point& vector) const {
    return {(vector.x * direction.x) + (vector.y * direction.y),
            (vector.y * direction.x) - (vector.x * direction.y)};
  }

  Point centre;
  Point reach;  // Half the width and half the height.
  Point direction;
};

Tensor within(const Tensor& value, const Tensor& reach) { return ops::clamp(value, -reach, reach); }

/// The mean of a line from `first` to `last` that is clamped to [-reach, reach].
Tensor clamped_mean(const Tensor& first, const Tensor& last, const Tensor& reach) {
  const Tensor start = within(first, reach);
  const Tensor end = within(last, reach);
  const Tensor middle = (start + end) * 0.5;
  // The share of the line that is flat at each end lifts or lowers the middle.
  const Tensor shift = ((start - first) - (last - end)) * (start - end) * 0.5 / (last - first);
  return ops::where(ops::equal(start, end), middle, middle + shift);
}

Tensor edge_integral(const Point& from, const Point& to, const Point& reach) {
  const Tensor start = within(from.x, reach.x);
  const Tensor end = within(to.x, reach.x);
  const Tensor slope = (to.y - from.y) / (to.x - from.x);
  const Tensor mean =
      clamped_mean(from.y + ((start - from.x) * slope), to.y + ((end - to.x) * slope), reach.y);
  return ops::where(ops::equal(start, end), 0, (end - start) * mean);
}

/// Whether an axis of `frame` parts the two. `turn` is the direction of either in the other's
/// frame.
Tensor are_parted(const Rectangles& frame, const Rectangles& other, const Point& turn) {
  const Point offset =
      frame.aligned({other.centre.x - frame.centre.x, other.centre.y - frame.centre.y});
  const auto parts = [&](const Tensor& distance, const Tensor& own, const Tensor& along,
                         const Tensor& across) {
    return ops::abs(distance) >= own + ops::abs(along * turn.x) + ops::abs(across * turn.y);
  };
  return ops::logical_or(parts(offset.x, frame.reach.x, other.reach.x, other.reach.y),
                         parts(offset.y, frame.reach.y, other.reach.y, other.reach.x));
}

Tensor shared_area(const Rectangles& boxes, const Rectangles& frame) {
  const Point turn = frame.aligned(boxes.direction);
  const Point centre =
      frame.aligned({boxes.centre.x - frame.centre.x, boxes.centre.y - frame.centre.y});
  const auto corner = [&](const Tensor& x, const Tensor& y) {
    return Point{centre.x + (x * turn.x) - (y * turn.y), centre.y + (x * turn.y) + (y * turn.x)};
  };
  const auto& [x, y] = boxes.reach;
  const std::array corners{corner(-x, y), corner(x, y), corner(x, -y), corner(-x, -y)};
  Tensor area = edge_integral(corners.back(), corners.front(), frame.reach);
  for (size_t index = 1; index < corners.size(); ++index) {
    area = area + edge_integral(corners[index - 1], corners[index], frame.reach);
  }
  // Rounding would leave a trace where there is no overlap, or more than a whole rectangle.
  const Tensor is_apart =
      ops::logical_or(are_parted(frame, boxes, turn), are_parted(boxes, frame, turn));
  return ops::where(is_apart, 0, ops::clamp(area, 0, ops::minimum(boxes.area(), frame.area())));
}

}  // namespace

Tensor rotated_iou(const Tensor& boxes, const Tensor& query_boxes, bool trans, int64_t mode,
                   bool is_cross, double v_threshold, double e_threshold) {
  require(mode <= 1, "mode must be 0 or 1, not ", mode);
  require(v_threshold >= 0 && e_threshold >= 0, "a threshold must not be negative");
  const auto holds_boxes = [](const Tensor& tensor) {
    return tensor.rank() == 3 && tensor.size(2) == 5;
  };
  require(holds_boxes(boxes) && holds_boxes(query_boxes) && boxes.size(0) == query_boxes.size(0),
          "boxes and query_boxes must be [batch, n, 5] and [batch, k, 5], not ",
          boxes.view().sizes(), " and ", query_boxes.view().sizes());
  require(is_cross || boxes.size(1) == query_boxes.size(1),
          "without is_cross, each box needs one query, and there are ", boxes.size(1),
          " boxes and ", query_boxes.size(1), " queries");
  const Rectangles own(is_cross ? ops::expand_dims(boxes, 2) : boxes, trans);
  const Rectangles queries(is_cross ? ops::expand_dims(query_boxes, 1) : query_boxes, trans);
  const Tensor shared = shared_area(own, queries);
  const Tensor whole = mode == 1 ? queries.area() : own.area() + queries.area() - shared;
  return as(ops::where(ops::equal(shared, 0), 0, shared / whole), boxes.dtype());
}

}  // namespace opdock::composites
