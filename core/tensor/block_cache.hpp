// CPU memory for tensors. Freed blocks are kept for reuse, since a fresh page costs a fault.
#pragma once

#include <cstddef>

namespace opdock::core {

/// The most free memory that the process keeps: 1 GiB, or an eighth of the machine's if that is
/// less.
size_t block_cache_limit();
size_t cached_block_bytes();

/// Aligned to 64 bytes, and on huge pages if it is large. Null if there is no memory.
/// A block that the cache has costs no lock.
void* allocate_block(size_t bytes);
void free_block(void* block, size_t bytes);

}  // namespace opdock::core
