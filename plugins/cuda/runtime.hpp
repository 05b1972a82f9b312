// What every plugin of the cuda platform needs of CUDA's runtime library. A tensor's handle is a
// device address, and a context's stream is a cudaStream_t.
#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

#include "opdock/plugin/kernel.hpp"

namespace opdock::cuda {

/// Throws unless the function `called` succeeded.
inline void check(cudaError_t status, std::string_view called) {
  if (status != cudaSuccess) {
    // The runtime also keeps the error for whoever asks next, who may be the embedder.
    cudaGetLastError();
    fail(status == cudaErrorMemoryAllocation ? OD_OUT_OF_MEMORY : OD_FAILED, called, ": ",
         cudaGetErrorString(status));
  }
}

/// The number of GPUs. It throws, with the reason, if there is none.
inline int count_devices() {
  int version = 0;
  check(cudaDriverGetVersion(&version), "cudaDriverGetVersion");
  if (version == 0) {
    fail(OD_NOT_FOUND, "no NVIDIA driver is installed");
  }
  int count = 0;
  check(cudaGetDeviceCount(&count), "cudaGetDeviceCount");
  return count;
}

/// As in 90 for sm_90.
inline int compute_capability(int device) {
  int major = 0;
  int minor = 0;
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device),
        "cudaDeviceGetAttribute");
  check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device),
        "cudaDeviceGetAttribute");
  return (10 * major) + minor;
}

inline int device_of(const CallBase& call) {
  return api().device_index(call.raw().context->device);
}

/// A stream that work may be given to.
inline cudaStream_t work_stream(void* handle) {
  require(handle != cudaStreamPerThread,
          "cudaStreamPerThread is another stream in each thread, so no tensor can belong to it");
  return static_cast<cudaStream_t>(handle);
}

inline cudaStream_t stream_of(const CallBase& call) {
  return work_stream(call.raw().context->stream);
}

inline void* address_of(od_memory memory) {
  return static_cast<std::byte*>(memory.handle) + memory.offset;
}

/// Null for an absent tensor. Only the elements' own alignment is certain, except in scratch memory
/// and packed constants, which start at a multiple of 256 bytes.
inline void* address_of(TensorView tensor, int64_t shift = 0) {
  return tensor ? address_of(od_memory{tensor.get()->data, tensor.get()->offset + shift}) : nullptr;
}

}  // namespace opdock::cuda
