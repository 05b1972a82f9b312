#include "plugins/cpu/formula/tile_program.hpp"

namespace opdock::cpu {
namespace {

constexpr int64_t kLargestTile = 8192;
/// Below this, starting the program for each row costs more than packing does.
constexpr int64_t kShortRow = 128;

}  // namespace

void add_inputs(Nest& nest, const Dims& sizes, std::span<const od_value> inputs) {
  for (const od_value& input : inputs) {
    if (const TensorView tensor = tensor_of(input)) {
      nest.add(bytes_of(tensor.dtype()), tensor.strides_for(sizes));
    } else {
      nest.add(0);
    }
  }
}

int64_t TileProgram::capacity(const Nest& nest) {
  int64_t bytes = 0;
  for (int input = 1; input < nest.operand_count; ++input) {
    bytes += nest.element_bytes[input];
  }
  return std::min(kLargestTile, kPackedBytes / std::max<int64_t>(bytes, 1));
}

TileProgram::TileProgram(Program program, const Tiling& tiling, int64_t result_bytes,
                         int64_t result_row_bytes)
    : program_(std::move(program)), result_row_bytes_(result_row_bytes) {
  const int64_t columns = tiling.columns().extent;
  joins_rows_ = tiling.rows().extent > 1 && columns < kShortRow &&
                columns == tiling.columns().size && result_row_bytes == columns * result_bytes;
  int64_t offset = 0;
  for (int operand = 1; operand < tiling.nest().operand_count; ++operand) {
    const int64_t bytes = tiling.nest().element_bytes[operand];
    const Steps steps = tiling.steps(operand);
    const bool in_place = (steps.column == 0 || steps.column == bytes) &&
                          (!joins_rows_ || steps.row == steps.column * columns);
    if (in_place) {
      inputs_.push_back({bytes, steps, nullptr, 0, steps.column == 0 ? 0 : 1, steps.row});
    } else {
      const PlaneCopy pack = find_plane_copy(bytes, steps, {columns * bytes, bytes});
      inputs_.push_back({bytes, steps, pack, offset, 1, columns * bytes});
      offset += tiling.tile_elements() * bytes;
    }
  }
}

const std::byte* TileProgram::packed(int operand, const Tile& tile, Workspace& workspace) const {
  const Input& input = inputs_[operand - 1];
  const Tile& held = workspace.packed_;
  std::byte* buffer = &workspace.buffers_[input.buffer_offset];
  if (held.data[operand] != tile.data[operand] || held.rows < tile.rows ||
      held.columns < tile.columns) {
    input.pack(tile.data[operand], input.steps, buffer, {input.row_bytes, input.element_bytes},
               tile.rows, tile.columns);
  }
  return buffer;
}

void TileProgram::run(const Tile& tile, Workspace& workspace, Target results) const {
  std::array<Source, OD_MAX_FORMULA_INPUTS> sources;
  const auto count = static_cast<int>(inputs_.size());
  for (int index = 0; index < count; ++index) {
    const Input& input = inputs_[index];
    sources[index] = {
        input.pack == nullptr ? tile.data[index + 1] : packed(index + 1, tile, workspace),
        input.stride, input.element_bytes == 0};
  }
  workspace.packed_ = tile;
  if (joins_rows_) {
    program_.run(sources.data(), results, tile.rows * tile.columns);
    return;
  }
  for (int64_t row = 0; row < tile.rows; ++row) {
    program_.run(sources.data(), results, tile.columns);
    results.data = static_cast<std::byte*>(results.data) + result_row_bytes_;
    for (int index = 0; index < count; ++index) {
      sources[index].data =
          static_cast<const std::byte*>(sources[index].data) + inputs_[index].row_bytes;
    }
  }
}

}  // namespace opdock::cpu
