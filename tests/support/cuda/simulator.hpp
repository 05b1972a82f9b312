// A stand-in for CUDA's runtime library, with two sm_90 devices whose memory is the host's. A
// program that links it, or preloads it, runs the cuda plugins' host logic without a GPU.
//
// It is as lazy as CUDA allows: a stream's work is done only when something waits for it. It checks
// each launch against the kernel's compiled parameters, and runs no kernel.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace opdock::test::simulator {

inline constexpr int kDevices = 2;
inline constexpr size_t kDeviceBytes = size_t{4} << 30;

struct Launch {
  int device;
  cudaStream_t stream;
  unsigned blocks;
};

struct History {
  std::vector<Launch> launches;
  /// Each stream that was made to wait, and the one that it waits for.
  std::vector<std::pair<cudaStream_t, cudaStream_t>> waits;
  int allocations = 0;
  int frees = 0;
  int synchronizations = 0;
};

/// What has happened since the last call.
History take_history();

/// The device whose context this thread has, which cuBLAS and cuDNN need. A new thread gives -1.
int bound_device();

/// The bytes that are allocated on the current device, and the most that it may hold.
size_t used_bytes();
void limit_bytes(size_t bytes);

/// Whether these bytes lie within one allocation of the current device.
bool is_allocated(const void* address, size_t bytes);

/// Adds work to a stream of the current device, as a library's kernel would.
void enqueue(cudaStream_t stream, std::function<void()> work);

}  // namespace opdock::test::simulator
#pragma GCC visibility pop
