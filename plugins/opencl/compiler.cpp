#include "plugins/opencl/compiler.hpp"

namespace opdock::opencl {
namespace {

std::string options_for(const Device& device) {
  const bool rounds_correctly = (device.property<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) &
                                 CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  return text("-cl-std=CL1.2 -w",
              rounds_correctly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
}

void build(const Device& device, const Program& program) {
  cl_device_id id = device.id();
  const cl_int status =
      clBuildProgram(program.get(), 1, &id, options_for(device).c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    fail(OD_FAILED, "a kernel does not compile: ",
         query_text("clGetProgramBuildInfo", clGetProgramBuildInfo, program.get(), id,
                    CL_PROGRAM_BUILD_LOG));
  }
  check(status, "clBuildProgram");
}

class Function final : public device::Function {
 public:
  Function(Device& device, Kernel kernel) : device_(device), kernel_(std::move(kernel)) {}

  void launch(device::Queue queue, int64_t blocks, std::span<void* const> handles,
              std::span<const int64_t> words) const override {
    const size_t local = device::kThreads;
    const size_t global = blocks * local;
    const std::scoped_lock lock(mutex_);
    for (cl_uint index = 0; index < handles.size(); ++index) {
      check(clSetKernelArg(kernel_.get(), index, sizeof(void*), &handles[index]), "clSetKernelArg");
    }
    check(clSetKernelArg(kernel_.get(), handles.size(), words.size_bytes(), words.data()),
          "clSetKernelArg");
    check(clEnqueueNDRangeKernel(device_.queue(queue.stream), kernel_.get(), 1, nullptr, &global,
                                 &local, 0, nullptr, nullptr),
          "clEnqueueNDRangeKernel");
  }

 private:
  Device& device_;
  Kernel kernel_;
  mutable std::mutex mutex_;  // The arguments are part of the kernel object.
};

}  // namespace

std::string describe_compiler(const Device& device) {
  return text(device.describe(CL_DEVICE_NAME), ", ", device.describe(CL_DEVICE_VERSION), ", ",
              device.describe(CL_DRIVER_VERSION), ", ", options_for(device));
}

std::string compile(Device& device, const std::string& source) {
  const char* start = source.c_str();
  const auto program = create<Program>("clCreateProgramWithSource", clCreateProgramWithSource,
                                       device.context(), 1, &start, nullptr);
  build(device, program);
  size_t bytes = 0;
  check(clGetProgramInfo(program.get(), CL_PROGRAM_BINARY_SIZES, sizeof(bytes), &bytes, nullptr),
        "clGetProgramInfo");
  std::string binary(bytes, '\0');
  char* target = binary.data();
  check(clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES, sizeof(target), &target, nullptr),
        "clGetProgramInfo");
  return binary;
}

std::unique_ptr<device::Function> load(Device& device, const std::string& binary) {
  cl_device_id id = device.id();
  const size_t bytes = binary.size();
  const auto* start = reinterpret_cast<const unsigned char*>(binary.data());
  const auto program = create<Program>("clCreateProgramWithBinary", clCreateProgramWithBinary,
                                       device.context(), 1, &id, &bytes, &start, nullptr);
  build(device, program);
  return std::make_unique<Function>(
      device, create<Kernel>("clCreateKernel", clCreateKernel, program.get(), "entry"));
}

}  // namespace opdock::opencl
