// The cuda platform. It uses each device's primary context, as PyTorch does, and its default stream
// is CUDA's legacy one.
#include <dlpack/dlpack.h>

#include <deque>

#include "cuda_sources.hpp"
#include "plugins/cuda/algorithms.hpp"
#include "plugins/cuda/compiler.hpp"
#include "plugins/cuda/staging.hpp"
#include "plugins/device/platform.hpp"

namespace opdock::cuda {
namespace {

using device::Alternating;
using device::Queue;
using device::Steps;

cudaStream_t stream_in(Queue queue) { return static_cast<cudaStream_t>(queue.stream); }

/// Adds `algorithm(temporary, bytes, at, stream)`, where `at(offset)` is a place in scratch memory.
template <class Algorithm>
void add_algorithm(Setup& setup, Steps& steps, const char* name, Algorithm algorithm) {
  size_t bytes = 0;
  const UsingDevice device(device_of(setup));
  check(
      algorithm(nullptr, bytes, [](size_t /*offset*/) -> void* { return nullptr; }, nullptr), name);
  steps.emplace_back([=, temporary = setup.reserve_scratch(bytes)](Call& call) {
    const auto at = [&](size_t offset) { return address_of(call.raw().scratch, offset); };
    const UsingDevice running(device_of(call));
    size_t room = bytes;
    check(algorithm(at(temporary), room, at, stream_of(call)), name);
  });
}

class Backend final : public device::Backend {
 public:
  Backend() {
    for (int device = 0, count = count_devices(); device < count; ++device) {
      gpus_.emplace_back(device);
    }
  }

  int device_count() const override { return static_cast<int>(gpus_.size()); }
  const char* variant(int device) const override { return gpus_[device].variant.c_str(); }
  bool has_float64(int /*device*/) const override { return true; }

  size_t memory_bytes(int device) override {
    const UsingDevice current(device);
    size_t free = 0;
    size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
    return total;
  }

  void* allocate(int device, size_t bytes) override {
    const UsingDevice current(device);
    void* address = nullptr;
    const cudaError_t status = cudaMalloc(&address, bytes);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      return nullptr;
    }
    check(status, "cudaMalloc");
    return address;
  }

  void release(int device, std::span<void* const> handles) override {
    const UsingDevice current(device);
    check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
    for (void* handle : handles) {
      check(cudaFree(handle), "cudaFree");
    }
  }

  void copy(Queue queue, od_direction direction, od_memory target, od_memory source,
            size_t bytes) override {
    const UsingDevice current(queue.device);
    cudaStream_t stream = work_stream(queue.stream);
    Staging& staging = gpus_[queue.device].staging;
    if (direction == OD_HOST_TO_DEVICE) {
      staging.to_device(address_of(target), address_of(source), bytes, stream);
    } else if (direction == OD_DEVICE_TO_HOST) {
      staging.to_host(address_of(target), address_of(source), bytes, stream);
    } else {
      check(cudaMemcpyAsync(address_of(target), address_of(source), bytes, cudaMemcpyDeviceToDevice,
                            stream),
            "cudaMemcpyAsync");
    }
  }

  void finish(Queue queue) override {
    const UsingDevice current(queue.device);
    check(cudaStreamSynchronize(stream_in(queue)), "cudaStreamSynchronize");
  }

  void* new_stream(int device) override {
    const UsingDevice current(device);
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
    return stream;
  }

  void release_stream(Queue queue) override {
    const UsingDevice current(queue.device);
    check(cudaStreamDestroy(stream_in(queue)), "cudaStreamDestroy");
  }

  void* record_event(Queue queue) override {
    const UsingDevice current(queue.device);
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "cudaEventCreateWithFlags");
    Owner<cudaEvent_t, cudaEventDestroy> owner(event, {queue.device});
    check(cudaEventRecord(event, stream_in(queue)), "cudaEventRecord");
    return owner.release();
  }

  void wait_for_event(Queue queue, void* event) override {
    const UsingDevice current(queue.device);
    check(cudaStreamWaitEvent(stream_in(queue), static_cast<cudaEvent_t>(event),
                              cudaEventWaitDefault),
          "cudaStreamWaitEvent");
  }

  void release_event(int device, void* event) override {
    const UsingDevice current(device);
    check(cudaEventDestroy(static_cast<cudaEvent_t>(event)), "cudaEventDestroy");
  }

  std::string_view dialect() const override { return sources::kDialect.text; }
  std::string compiler(int device) override { return describe_compiler(gpus_[device].capability); }
  std::string compile(int device, const std::string& source) override {
    return cuda::compile(gpus_[device].capability, source);
  }
  std::unique_ptr<device::Function> load(int device, const std::string& binary) override {
    return cuda::load(device, binary);
  }

  void add_sort(Setup& setup, Steps& steps, int64_t count, int bits, Alternating& keys,
                Alternating& values) override {
    add_algorithm(setup, steps, "CUB's sort",
                  [=](void* temporary, size_t& bytes, auto at, cudaStream_t stream) {
                    return sort_pairs(temporary, bytes, static_cast<uint64_t*>(at(keys.current)),
                                      static_cast<uint64_t*>(at(keys.spare)),
                                      static_cast<int64_t*>(at(values.current)),
                                      static_cast<int64_t*>(at(values.spare)), count, bits, stream);
                  });
    keys.swap();
    values.swap();
  }

  void add_scan(Setup& setup, Steps& steps, int64_t count, Alternating& values) override {
    add_algorithm(setup, steps, "CUB's scan",
                  [=](void* temporary, size_t& bytes, auto at, cudaStream_t stream) {
                    return inclusive_sum(temporary, bytes,
                                         static_cast<int64_t*>(at(values.current)),
                                         static_cast<int64_t*>(at(values.spare)), count, stream);
                  });
    values.swap();
  }

 private:
  struct Gpu {
    explicit Gpu(int device)
        : capability(compute_capability(device)),
          variant(text("sm_", capability)),
          staging(device) {}

    int capability;
    std::string variant;
    Staging staging;
  };

  std::deque<Gpu> gpus_;
};

}  // namespace
}  // namespace opdock::cuda

OPDOCK_PLUGIN(kernels) {
  opdock::device::add_platform(kernels, "cuda", kDLCUDA, std::make_unique<opdock::cuda::Backend>());
}
