#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "plugins/cuda/algorithms.hpp"

namespace opdock::cuda {

cudaError_t sort_pairs(void* temporary, size_t& bytes, const uint64_t* keys, uint64_t* sorted_keys,
                       const int64_t* values, int64_t* sorted_values, int64_t count, int bits,
                       cudaStream_t stream) {
  return cub::DeviceRadixSort::SortPairs(temporary, bytes, keys, sorted_keys, values, sorted_values,
                                         count, 0, bits, stream);
}

cudaError_t inclusive_sum(void* temporary, size_t& bytes, const int64_t* values, int64_t* sums,
                          int64_t count, cudaStream_t stream) {
  return cub::DeviceScan::InclusiveSum(temporary, bytes, values, sums, count, stream);
}

}  // namespace opdock::cuda
