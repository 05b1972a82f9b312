// Building kernels with the device's own compiler, and launching them.
#pragma once

#include "plugins/device/backend.hpp"
#include "plugins/opencl/devices.hpp"

namespace opdock::opencl {

// As in `device::Backend`.
std::string describe_compiler(const Device& device);
std::string compile(Device& device, const std::string& source);
std::unique_ptr<device::Function> load(Device& device, const std::string& binary);

}  // namespace opdock::opencl
