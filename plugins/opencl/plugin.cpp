// The opencl platform. A tensor's handle is a cl_mem, and a stream is an in-order cl_command_queue.
#include <deque>

#include "opencl_sources.hpp"
#include "plugins/device/platform.hpp"
#include "plugins/device/program.hpp"
#include "plugins/opencl/compiler.hpp"

namespace opdock::opencl {
namespace {

using device::Alternating;
using device::Queue;
using device::Steps;

class Backend final : public device::Backend {
 public:
  Backend() {
    for (cl_device_id id : find_devices()) {
      devices_.emplace_back(id);
    }
  }

  int device_count() const override { return static_cast<int>(devices_.size()); }
  const char* variant(int /*device*/) const override { return nullptr; }
  bool has_float64(int device) const override {
    return devices_[device].property<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
  }

  size_t memory_bytes(int device) override {
    return devices_[device].property<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  }

  void* allocate(int device, size_t bytes) override {
    cl_int status = CL_SUCCESS;
    cl_mem buffer =
        clCreateBuffer(devices_[device].context(), CL_MEM_READ_WRITE, bytes, nullptr, &status);
    if (status != CL_INVALID_BUFFER_SIZE && status != CL_MEM_OBJECT_ALLOCATION_FAILURE) {
      check(status, "clCreateBuffer");
    }
    return buffer;
  }

  // OpenCL keeps a buffer until the commands that use it have finished.
  void release(int /*device*/, std::span<void* const> handles) override {
    for (void* handle : handles) {
      check(clReleaseMemObject(static_cast<cl_mem>(handle)), "clReleaseMemObject");
    }
  }

  void copy(Queue queue, od_direction direction, od_memory target, od_memory source,
            size_t bytes) override {
    const auto buffer = [](od_memory memory) { return static_cast<cl_mem>(memory.handle); };
    const auto address = [](od_memory memory) {
      return static_cast<char*>(memory.handle) + memory.offset;
    };
    if (direction == OD_HOST_TO_DEVICE) {
      check(clEnqueueWriteBuffer(queue_of(queue), buffer(target), CL_TRUE, target.offset, bytes,
                                 address(source), 0, nullptr, nullptr),
            "clEnqueueWriteBuffer");
    } else if (direction == OD_DEVICE_TO_HOST) {
      check(clEnqueueReadBuffer(queue_of(queue), buffer(source), CL_TRUE, source.offset, bytes,
                                address(target), 0, nullptr, nullptr),
            "clEnqueueReadBuffer");
    } else {
      check(clEnqueueCopyBuffer(queue_of(queue), buffer(source), buffer(target), source.offset,
                                target.offset, bytes, 0, nullptr, nullptr),
            "clEnqueueCopyBuffer");
    }
  }

  void finish(Queue queue) override { check(clFinish(queue_of(queue)), "clFinish"); }
  void* new_stream(int device) override { return devices_[device].new_queue().release(); }
  void release_stream(Queue queue) override {
    const CommandQueue owner(queue_of(queue));
    finish(queue);
  }

  void* record_event(Queue queue) override {
    cl_event event = nullptr;
    check(clEnqueueMarkerWithWaitList(queue_of(queue), 0, nullptr, &event),
          "clEnqueueMarkerWithWaitList");
    Owner<cl_event, clReleaseEvent> owner(event);
    // Another queue may wait only for commands that have been sent to the device.
    check(clFlush(queue_of(queue)), "clFlush");
    return owner.release();
  }
  void wait_for_event(Queue queue, void* event) override {
    auto* const awaited = static_cast<cl_event>(event);
    check(clEnqueueBarrierWithWaitList(queue_of(queue), 1, &awaited, nullptr),
          "clEnqueueBarrierWithWaitList");
  }
  void release_event(int /*device*/, void* event) override {
    check(clReleaseEvent(static_cast<cl_event>(event)), "clReleaseEvent");
  }

  std::string_view dialect() const override { return sources::kDialect.text; }
  std::string compiler(int device) override { return describe_compiler(devices_[device]); }
  std::string compile(int device, const std::string& source) override {
    return opencl::compile(devices_[device], source);
  }
  std::unique_ptr<device::Function> load(int device, const std::string& binary) override {
    return opencl::load(devices_[device], binary);
  }

  void add_sort(Setup& setup, Steps& steps, int64_t count, int /*bits*/, Alternating& keys,
                Alternating& values) override {
    for (int64_t length = 1; length < count; length *= 2, keys.swap(), values.swap()) {
      device::Program program(setup);
      program.scratch("keys", keys.current, "u64");
      program.scratch("values", values.current, "i64");
      program.scratch("merged_keys", keys.spare, "u64");
      program.scratch("merged_values", values.spare, "i64");
      program.index("run_length", length);
      steps.emplace_back(program.finish_for_each(sources::kMerge, count));
    }
  }

  void add_scan(Setup& setup, Steps& steps, int64_t count, Alternating& values) override {
    constexpr int64_t kRadix = 8;
    for (int64_t span = 1; span < count; span *= kRadix, values.swap()) {
      device::Program program(setup);
      program.define("RADIX", kRadix);
      program.scratch("values", values.current, "i64");
      program.scratch("sums", values.spare, "i64");
      program.index("span", span);
      steps.emplace_back(program.finish_for_each(sources::kScan, count));
    }
  }

 private:
  cl_command_queue queue_of(Queue queue) { return devices_[queue.device].queue(queue.stream); }

  std::deque<Device> devices_;
};

}  // namespace
}  // namespace opdock::opencl

// Without a DLPack type: a buffer is valid only in its own context, which no other library has.
OPDOCK_PLUGIN(kernels) {
  opdock::device::add_platform(kernels, "opencl", 0, std::make_unique<opdock::opencl::Backend>());
}
