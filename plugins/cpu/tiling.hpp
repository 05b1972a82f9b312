// Walking several strided operands together, one two-dimensional tile at a time.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "opdock/value.hpp"

namespace opdock::cpu {

/// Operand 0 is the output, and the inputs follow.
inline constexpr int kMaxOperands = OD_MAX_FORMULA_INPUTS + 1;
using Addresses = std::array<std::byte*, kMaxOperands>;

struct Axis {
  int64_t size = 1;
  /// How much of the axis one tile covers.
  int64_t extent = 1;
  /// In bytes, for each operand.
  std::array<int64_t, kMaxOperands> strides{};
};

/// The axes that some operands share, outermost first.
struct Nest {
  explicit Nest(const Dims& sizes);

  /// Adds an operand. One without strides has the same address everywhere.
  void add(int64_t element_bytes, const Dims& strides = {});
  /// Orders the axes as the operand `leader` lies in memory, drops those of size 1, and joins the
  /// neighbours that every operand steps through evenly.
  void simplify(int leader);

  std::vector<Axis> axes;
  int operand_count = 0;
  std::array<int64_t, kMaxOperands> element_bytes{};
};

/// The bytes from one row of a tile to the next, and from one column to the next.
struct Steps {
  int64_t row;
  int64_t column;
};

struct Tile {
  Addresses data;
  int64_t rows;
  int64_t columns;
};

/// A nest cut into tiles, which are numbered in the row-major order of its axes.
class Tiling {
 public:
  /// Every axis but `row_axis` and `column_axis` must have an extent of 1.
  Tiling(Nest nest, int row_axis, int column_axis);

  /// Tiles of at most `capacity` elements whose columns run along the output's memory. Where an
  /// input runs the other way, the tiles are tall enough to use its cache lines whole.
  static Tiling along_output(Nest nest, int64_t capacity);

  int64_t count() const { return count_; }
  const Nest& nest() const { return nest_; }
  const Axis& rows() const { return nest_.axes[row_axis_]; }
  const Axis& columns() const { return nest_.axes[column_axis_]; }
  int64_t tile_elements() const { return rows().extent * columns().extent; }
  Steps steps(int operand) const { return {rows().strides[operand], columns().strides[operand]}; }

  /// Calls `body(tile)` for the tiles in [first, last). `tile.data` comes in as the operands'
  /// first addresses.
  template <class Body>
  void for_tiles(Tile& tile, int64_t first, int64_t last, const Body& body) const {
    if (count_ == 1) {
      tile.rows = rows().size;
      tile.columns = columns().size;
      body(tile);
      return;
    }
    Position position;
    seek(first, position, tile);
    for (int64_t index = first; index < last; ++index) {
      tile.rows = std::min(rows().extent, rows().size - position[row_axis_]);
      tile.columns = std::min(columns().extent, columns().size - position[column_axis_]);
      body(tile);
      if (index + 1 < last) {
        advance(position, tile);
      }
    }
  }

 private:
  // A tiling may add two axes of size 1 to a tensor's.
  using Position = std::array<int64_t, OD_MAX_RANK + 2>;

  void seek(int64_t index, Position& position, Tile& tile) const;
  void advance(Position& position, Tile& tile) const;
  void shift(const Axis& axis, int64_t distance, Tile& tile) const;

  Nest nest_;
  int row_axis_;
  int column_axis_;
  int64_t count_ = 1;
};

/// An extent of at most `limit` that cuts `size` into nearly equal pieces of whole cache lines.
int64_t even_extent(int64_t size, int64_t limit);

}  // namespace opdock::cpu
