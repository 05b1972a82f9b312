#include "plugins/cpu/tiling.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "plugins/cpu/ranges.hpp"

namespace opdock::cpu {
namespace {

/// A stride of 0 ranks above all others: an axis that repeats the operand is best walked last.
int64_t reach(const Axis& axis, int operand) {
  const int64_t stride = axis.strides[operand];
  return stride == 0 ? std::numeric_limits<int64_t>::max() : std::abs(stride);
}

bool continues(const Axis& outer, const Axis& inner) {
  return std::ranges::equal(outer.strides, inner.strides, [&](int64_t above, int64_t below) {
    return above == below * inner.size;
  });
}

/// The axis along which some input lies closer together than along the last axis, if any.
std::optional<int> crossing_axis(const Nest& nest) {
  for (int input = 1; input < nest.operand_count; ++input) {
    const auto closest = std::ranges::min_element(
        nest.axes, {}, [&](const Axis& axis) { return reach(axis, input); });
    if (nest.axes.back().strides[input] != 0 &&
        reach(*closest, input) < reach(nest.axes.back(), input)) {
      return closest - nest.axes.begin();
    }
  }
  return std::nullopt;
}

}  // namespace

Nest::Nest(const Dims& sizes) {
  axes.reserve(sizes.size() + 2);
  for (const int64_t size : sizes) {
    axes.push_back({.size = size});
  }
}

void Nest::add(int64_t bytes, const Dims& strides) {
  for (int axis = 0; axis < strides.size(); ++axis) {
    axes[axis].strides[operand_count] = strides[axis] * bytes;
  }
  element_bytes[operand_count++] = bytes;
}

void Nest::simplify(int leader) {
  std::erase_if(axes, [](const Axis& axis) { return axis.size == 1; });
  std::ranges::stable_sort(axes, std::greater(),
                           [&](const Axis& axis) { return reach(axis, leader); });
  for (auto inner = std::ssize(axes) - 1; inner > 0; --inner) {
    if (continues(axes[inner - 1], axes[inner])) {
      axes[inner].size *= axes[inner - 1].size;
      axes.erase(axes.begin() + inner - 1);
    }
  }
}

int64_t even_extent(int64_t size, int64_t limit) {
  constexpr int64_t kMultiple = 64;
  if (size <= limit || limit < kMultiple) {
    return std::max<int64_t>(1, std::min(size, limit));
  }
  const int64_t multiples = divide_up(size, kMultiple);
  return divide_up(multiples, divide_up(multiples, limit / kMultiple)) * kMultiple;
}

Tiling::Tiling(Nest nest, int row_axis, int column_axis)
    : nest_(std::move(nest)), row_axis_(row_axis), column_axis_(column_axis) {
  for (const Axis& axis : nest_.axes) {
    count_ *= divide_up(axis.size, axis.extent);
  }
}

Tiling Tiling::along_output(Nest nest, int64_t capacity) {
  const int64_t crossing_rows = capacity > 8192 ? 64 : 32;
  nest.simplify(0);
  if (nest.axes.empty()) {
    nest.axes.push_back({.strides = nest.element_bytes});
  }
  if (nest.axes.size() == 1) {
    nest.axes.insert(nest.axes.begin(), Axis());
  }
  const auto column_axis = static_cast<int>(nest.axes.size()) - 1;
  const std::optional<int> crossing = crossing_axis(nest);
  const int row_axis = crossing.value_or(column_axis - 1);
  Axis& rows = nest.axes[row_axis];
  Axis& columns = nest.axes[column_axis];
  const int64_t least_rows = crossing ? std::min(rows.size, crossing_rows) : 1;
  columns.extent = even_extent(columns.size, capacity / least_rows);
  rows.extent = even_extent(rows.size, capacity / columns.extent);
  return {std::move(nest), row_axis, column_axis};
}

void Tiling::shift(const Axis& axis, int64_t distance, Tile& tile) const {
  for (int operand = 0; operand < nest_.operand_count; ++operand) {
    tile.data[operand] += distance * axis.strides[operand];
  }
}

void Tiling::seek(int64_t index, Position& position, Tile& tile) const {
  for (auto place = std::ssize(nest_.axes) - 1; place >= 0; --place) {
    const Axis& axis = nest_.axes[place];
    position[place] = 0;
    if (index > 0) {
      const int64_t pieces = divide_up(axis.size, axis.extent);
      position[place] = index % pieces * axis.extent;
      index /= pieces;
      shift(axis, position[place], tile);
    }
  }
}

void Tiling::advance(Position& position, Tile& tile) const {
  for (auto place = std::ssize(nest_.axes) - 1; place >= 0; --place) {
    const Axis& axis = nest_.axes[place];
    if (position[place] + axis.extent < axis.size) {
      position[place] += axis.extent;
      shift(axis, axis.extent, tile);
      return;
    }
    if (position[place] > 0) {
      shift(axis, -position[place], tile);
      position[place] = 0;
    }
  }
}

}  // namespace opdock::cpu
