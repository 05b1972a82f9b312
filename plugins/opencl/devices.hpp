#pragma once

#include <mutex>
#include <vector>

#include "plugins/opencl/objects.hpp"

namespace opdock::opencl {

/// The devices of all vendors that can run the kernels, GPUs first. It throws if there is none.
std::vector<cl_device_id> find_devices();

/// One device, with a context of its own that is made when it is first needed.
class Device {
 public:
  explicit Device(cl_device_id id) : id_(id) {}

  cl_device_id id() const { return id_; }
  cl_context context();
  /// The device's default if `stream` is null.
  cl_command_queue queue(void* stream);
  CommandQueue new_queue();

  template <class T>
  T property(cl_device_info name) const {
    T value{};
    check(clGetDeviceInfo(id_, name, sizeof(T), &value, nullptr), "clGetDeviceInfo");
    return value;
  }
  std::string describe(cl_device_info name) const {
    return query_text("clGetDeviceInfo", clGetDeviceInfo, id_, name);
  }

 private:
  cl_device_id id_;
  std::once_flag has_context_;
  std::once_flag has_queue_;
  Context context_;
  CommandQueue queue_;
};

}  // namespace opdock::opencl
