// CUB's sort and scan. With null `temporary`, each only sets `bytes` to the room that it needs.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace opdock::cuda {

/// It is stable, and looks only at the low `bits` of each key.
cudaError_t sort_pairs(void* temporary, size_t& bytes, const uint64_t* keys, uint64_t* sorted_keys,
                       const int64_t* values, int64_t* sorted_values, int64_t count, int bits,
                       cudaStream_t stream);

cudaError_t inclusive_sum(void* temporary, size_t& bytes, const int64_t* values, int64_t* sums,
                          int64_t count, cudaStream_t stream);

}  // namespace opdock::cuda
