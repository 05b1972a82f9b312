// The vector loops of `cdist` and `pdist`.
#pragma once

#include <cstdint>

#include "opdock/dtype.hpp"

namespace opdock::cpu {

/// Some rows of a matrix. The strides count elements.
struct Points {
  const void* data;
  int64_t count;
  int64_t stride;
  int64_t coordinate_stride;
};

struct DistanceLoop {
  static constexpr int64_t kMostRows = 128;
  static constexpr int64_t kRowBytes = 128;

  /// Gives a row of `kRowBytes` for each point of `left`, with its distances to those of `right`.
  /// The result is false if a power may have overflowed or underflowed: those distances are NaN.
  bool (*run)(const Points& left, const Points& right, int64_t length, double order,
              void* distances);
};

DistanceLoop find_distance_loop(DType dtype, double order);

}  // namespace opdock::cpu
