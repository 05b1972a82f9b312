// cuDNN's statuses, dtypes and handles, and the plugin's state for one runtime.
#pragma once

#include <cudnn.h>

#include <memory>
#include <vector>

#include "plugins/cuda/probe.hpp"

namespace opdock::cudnn {

/// Throws unless the function `called` succeeded. What cuDNN does not support is OD_UNSUPPORTED.
void check(cudnnStatus_t status, std::string_view called);

/// For preparing: it declines where cuDNN does not support what `body` asks of it.
template <class Body>
auto or_decline(const Body& body) {
  try {
    return body();
  } catch (const Error& error) {
    fail(error.code() == OD_UNSUPPORTED ? OD_DECLINED : error.code(), error.what());
  }
}

cudnnDataType_t data_type_of(DType dtype);

/// Planning may compile a kernel, so it has a handle of its own and holds up no run.
enum class Purpose : uint8_t { planning, running };

class Instance {
 public:
  cuda::Findings& findings() { return findings_; }

 private:
  friend class UsingHandle;

  struct Slot {
    std::mutex mutex;
    cuda::Owner<cudnnHandle_t, cudnnDestroy> handle;
  };
  using Slots = std::array<Slot, 2>;  // One for each purpose.

  std::vector<Slots> devices_ = std::vector<Slots>(cuda::count_devices());
  cuda::Findings findings_;
};

/// While it lives, the call's device is current, and this thread alone has a handle that is set to
/// the call's stream. Neither a handle nor a plan may be used by two threads at once.
class [[nodiscard]] UsingHandle {
 public:
  UsingHandle(const CallBase& call, Purpose purpose);

  cudnnHandle_t get() const { return slot_.handle.get(); }

 private:
  cuda::UsingDevice device_;
  Instance::Slot& slot_;
  std::scoped_lock<std::mutex> lock_;
};

}  // namespace opdock::cudnn
