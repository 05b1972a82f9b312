// The ways to compute a convolution. In their operands, the input is on the left.
#pragma once

#include <memory>

#include "plugins/cpu/linear/methods.hpp"
#include "plugins/cpu/windows/geometry.hpp"

namespace opdock::cpu {

struct Convolution {
  Region region(int64_t image, Interval pixels, Interval filters) const {
    return geometry.is_planar ? Region{image, filters, pixels} : Region{image, pixels, filters};
  }

  /// Writes a box from `sums`, which has a row for each pixel, and `pitch` for each row of the box.
  template <class T>
  void complete(const Result<T>& result, const Operands& operands, const Box& box, Interval filters,
                const Matrix<T>& sums, int64_t pitch) const {
    box.for_stretches(geometry, pitch, [&](Interval pixels, int64_t row) {
      const Matrix<T> stretch = sums.from(row * pitch, 0);
      result.complete(operands, region(box.image, pixels, filters),
                      geometry.is_planar ? stretch.transposed() : stretch);
    });
  }

  Geometry geometry;
  int64_t groups;
  /// The output, with a matrix for each image: [filters, pixels] if planar, else the transpose.
  Product product;
};

/// Any convolution, as products of staged inputs and packed filters.
std::unique_ptr<Method> prepare_direct(Setup& setup, const Convolution& convolution,
                                       const Operands& operands);

/// Null unless each group has one input channel.
std::unique_ptr<Method> prepare_depthwise(Setup& setup, const Convolution& convolution,
                                          const Operands& operands);

/// Null unless Winograd's algorithm applies and is faster.
std::unique_ptr<Method> prepare_winograd(Setup& setup, const Convolution& convolution,
                                         const Operands& operands);

/// Into how many parts to cut `units` of filters, so that `tasks` for each part are balanced.
inline int64_t filter_parts(const CallBase& call, int64_t tasks, int64_t units,
                            int64_t products_per_task) {
  int64_t parts = 1;
  while (!is_balanced(tasks * parts, call) && parts < units &&
         products_per_task / parts >= 2 * kMinTaskProducts) {
    ++parts;
  }
  return parts;
}

}  // namespace opdock::cpu
