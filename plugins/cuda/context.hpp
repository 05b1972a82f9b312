// Binding a device's context to a thread. cudaSetDevice will not do: a new thread is on device 0
// with no context, which cuBLAS and cuDNN need, and setting it back there would make one, with its
// memory, on a GPU that may be somebody else's.
#pragma once

#include <cudaTypedefs.h>

#include <atomic>
#include <memory>
#include <vector>

#include "plugins/cuda/runtime.hpp"

namespace opdock::cuda {

/// The driver's functions come through the runtime, so that a plugin loads without a driver.
class Contexts {
 public:
  /// It is never destroyed, since a runtime may be released while the process exits.
  static Contexts& get() {
    static auto* const kContexts = new Contexts;
    return *kContexts;
  }

  /// Null if this thread has none.
  CUcontext current() const {
    CUcontext context = nullptr;
    check(get_current_(&context), "cuCtxGetCurrent");
    return context;
  }

  void bind(CUcontext context) const { check(set_current_(context), "cuCtxSetCurrent"); }
  void restore(CUcontext context) const noexcept { set_current_(context); }

  /// It is retained for good, as the runtime library retains it.
  CUcontext primary(int device) {
    CUcontext context = primaries_[device];
    if (context == nullptr) {
      CUdevice handle = 0;
      check(get_device_(&handle, device), "cuDeviceGet");
      check(retain_(&context, handle), "cuDevicePrimaryCtxRetain");
      primaries_[device] = context;
    }
    return context;
  }

 private:
  static void check(CUresult status, std::string_view called) {
    if (status != CUDA_SUCCESS) {
      fail(status == CUDA_ERROR_OUT_OF_MEMORY ? OD_OUT_OF_MEMORY : OD_FAILED, called,
           " failed with CUresult ", static_cast<int>(status));
    }
  }

  template <class Pointer>
  static Pointer find(const char* name) {
    constexpr unsigned kVersion = 12000;
    void* address = nullptr;
    cuda::check(cudaGetDriverEntryPointByVersion(name, &address, kVersion, cudaEnableDefault),
                "cudaGetDriverEntryPointByVersion");
    if (address == nullptr) {
      fail(OD_NOT_FOUND, "the NVIDIA driver lacks ", name);
    }
    return reinterpret_cast<Pointer>(address);
  }

  PFN_cuCtxGetCurrent_v4000 get_current_ = find<PFN_cuCtxGetCurrent_v4000>("cuCtxGetCurrent");
  PFN_cuCtxSetCurrent_v4000 set_current_ = find<PFN_cuCtxSetCurrent_v4000>("cuCtxSetCurrent");
  PFN_cuDeviceGet_v2000 get_device_ = find<PFN_cuDeviceGet_v2000>("cuDeviceGet");
  PFN_cuDevicePrimaryCtxRetain_v7000 retain_ =
      find<PFN_cuDevicePrimaryCtxRetain_v7000>("cuDevicePrimaryCtxRetain");
  std::vector<std::atomic<CUcontext>> primaries_ =
      std::vector<std::atomic<CUcontext>>(count_devices());
};

/// While it lives, this thread's CUDA calls go to `device`. The embedder's choice then returns.
class [[nodiscard]] UsingDevice {
 public:
  explicit UsingDevice(int device) : previous_(contexts_.current()) {
    if (CUcontext wanted = contexts_.primary(device); wanted != previous_) {
      contexts_.bind(wanted);
      // To the runtime library, no context means device 0, so that one can stay for the next call.
      restores_ = previous_ != nullptr || device != 0;
    }
  }
  ~UsingDevice() {
    if (restores_) {
      contexts_.restore(previous_);
    }
  }
  UsingDevice(const UsingDevice&) = delete;
  UsingDevice& operator=(const UsingDevice&) = delete;

 private:
  Contexts& contexts_ = Contexts::get();
  CUcontext previous_;
  bool restores_ = false;
};

/// It leaves the object alone if the driver has shut down, as it does while the process exits.
template <auto kRelease>
struct ReleaseOn {
  void operator()(auto* object) const {
    api().error_release(guarded([&] {
      const UsingDevice current(device);
      kRelease(object);
    }));
  }

  int device = 0;
};

/// Owns an object of one device, as in `Owner<cudaEvent_t, cudaEventDestroy>(event, {device})`.
template <class Handle, auto kRelease>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, ReleaseOn<kRelease>>;

}  // namespace opdock::cuda
