#include "plugins/opencl/devices.hpp"

#include <CL/cl_ext.h>

#include "plugins/device/backend.hpp"

namespace opdock::opencl {
namespace {

bool is_suitable(cl_device_id id) {
  const Device device(id);
  return device.property<cl_bool>(CL_DEVICE_AVAILABLE) == CL_TRUE &&
         device.property<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE) == CL_TRUE &&
         device.property<cl_bool>(CL_DEVICE_ENDIAN_LITTLE) == CL_TRUE &&
         device.property<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE) >= device::kThreads;
}

/// A driver without its hardware fails here, which must not hide the other drivers' devices.
std::vector<cl_device_id> devices_of(cl_platform_id vendor) {
  cl_uint count = 0;
  if (clGetDeviceIDs(vendor, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS || count == 0) {
    return {};
  }
  std::vector<cl_device_id> devices(count);
  check(clGetDeviceIDs(vendor, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr),
        "clGetDeviceIDs");
  return devices;
}

}  // namespace

std::vector<cl_device_id> find_devices() {
  cl_uint count = 0;
  const cl_int status = clGetPlatformIDs(0, nullptr, &count);
  if (status == CL_PLATFORM_NOT_FOUND_KHR || (status == CL_SUCCESS && count == 0)) {
    fail(OD_NOT_FOUND, "no OpenCL driver is installed");
  }
  check(status, "clGetPlatformIDs");
  std::vector<cl_platform_id> vendors(count);
  check(clGetPlatformIDs(count, vendors.data(), nullptr), "clGetPlatformIDs");
  std::vector<cl_device_id> devices;
  for (cl_platform_id vendor : vendors) {
    std::ranges::copy_if(devices_of(vendor), std::back_inserter(devices), is_suitable);
  }
  if (devices.empty()) {
    fail(OD_NOT_FOUND, "no OpenCL device has a compiler and work-groups of ", device::kThreads);
  }
  std::ranges::stable_partition(devices, [](cl_device_id id) {
    return (Device(id).property<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
  });
  return devices;
}

cl_context Device::context() {
  std::call_once(has_context_, [this] {
    const std::array<cl_context_properties, 3> vendor{
        CL_CONTEXT_PLATFORM, property<cl_context_properties>(CL_DEVICE_PLATFORM), 0};
    context_ = create<Context>("clCreateContext", clCreateContext, vendor.data(), 1, &id_, nullptr,
                               nullptr);
  });
  return context_.get();
}

cl_command_queue Device::queue(void* stream) {
  if (stream != nullptr) {
    return static_cast<cl_command_queue>(stream);
  }
  std::call_once(has_queue_, [this] { queue_ = new_queue(); });
  return queue_.get();
}

CommandQueue Device::new_queue() {
  return create<CommandQueue>("clCreateCommandQueue", clCreateCommandQueue, context(), id_, 0);
}

}  // namespace opdock::opencl
