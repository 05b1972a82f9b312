// A formula evaluated over the tiles of strided, broadcast operands.
#pragma once

#include "plugins/cpu/formula/program.hpp"
#include "plugins/cpu/tiling.hpp"

namespace opdock::cpu {

/// Adds a formula's inputs to a nest of these sizes. A scalar has elements of 0 bytes.
void add_inputs(Nest& nest, const Dims& sizes, std::span<const od_value> inputs);

/// The first address of an operand that `add_inputs` added.
inline std::byte* address_of(const od_value& input) {
  return static_cast<std::byte*>(is_tensor(input) ? input.as.tensor->data
                                                  : const_cast<od_value*>(&input));
}

/// Inputs that a program cannot read where they lie are first packed into a buffer. Short rows are
/// packed as well, so that one run of the program covers the whole tile.
class TileProgram {
 public:
  static constexpr int64_t kPackedBytes = 32 << 10;

  /// For one thread's tiles in turn.
  class Workspace {
    friend TileProgram;

    /// The tile that each input's buffer holds. A per-channel input is the same for every tile.
    Tile packed_{};
    alignas(64) std::array<std::byte, kPackedBytes> buffers_;

   public:
    // NOLINTNEXTLINE(modernize-use-equals-default): that would allow zeroing the buffers
    Workspace() {}
  };

  /// The most elements that a tile of this nest may have.
  static int64_t capacity(const Nest& nest);

  /// The rows of results are to lie `result_row_bytes` apart.
  TileProgram(Program program, const Tiling& tiling, int64_t result_bytes,
              int64_t result_row_bytes);

  const Program& program() const { return program_; }
  void run(const Tile& tile, Workspace& workspace, Target results) const;

 private:
  struct Input {
    int64_t element_bytes;
    Steps steps;
    /// Null for an input that is read in place.
    PlaneCopy pack;
    int64_t buffer_offset;
    /// As the program reads it: in elements within a row, and in bytes between rows.
    int64_t stride;
    int64_t row_bytes;
  };

  const std::byte* packed(int operand, const Tile& tile, Workspace& workspace) const;

  Program program_;
  std::vector<Input> inputs_;
  int64_t result_row_bytes_;
  bool joins_rows_;
};

}  // namespace opdock::cpu
