// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), as op-yaml/primitives/random.yaml lays it
// out.
#pragma once

#include <cstdint>

namespace opdock::cpu {

struct Philox {
  uint64_t seed;
  uint64_t offset;  // The position of block 0.
  uint32_t stream;

  /// The four words of each block from `first` on. `words` needs room for 16 blocks more.
  void fill(uint64_t first, int64_t blocks, uint32_t attempt, uint32_t* words) const;
};

}  // namespace opdock::cpu
