// Building kernels with NVRTC, and launching them.
#pragma once

#include "plugins/device/backend.hpp"

namespace opdock::cuda {

// As in `device::Backend`. `capability` is the device's compute capability.
std::string describe_compiler(int capability);
std::string compile(int capability, const std::string& source);
std::unique_ptr<device::Function> load(int device, const std::string& binary);

}  // namespace opdock::cuda
