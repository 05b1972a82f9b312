#include "plugins/cuda/compiler.hpp"

#include <nvrtc.h>

#include "plugins/cuda/context.hpp"
#include "plugins/device/launch.hpp"

namespace opdock::cuda {
namespace {

// A product and a sum are fused only where the code says so. By default, divisions and square roots
// are correctly rounded and denormals are kept.
constexpr const char* kUnfused = "--fmad=false";

using cuda::check;

void check(nvrtcResult status, std::string_view called) {
  if (status != NVRTC_SUCCESS) {
    fail(OD_FAILED, called, ": ", nvrtcGetErrorString(status));
  }
}

/// Machine code for a chip that NVRTC knows. A newer one gets PTX, which its driver translates.
struct Architecture {
  explicit Architecture(int capability) {
    int count = 0;
    check(nvrtcGetNumSupportedArchs(&count), "nvrtcGetNumSupportedArchs");
    std::vector<int> known(count);
    check(nvrtcGetSupportedArchs(known.data()), "nvrtcGetSupportedArchs");
    const auto newer = std::ranges::upper_bound(known, capability);
    if (newer == known.begin()) {
      fail(OD_UNSUPPORTED, "the GPU is sm_", capability, ", and NVRTC needs sm_", known.front(),
           " or later");
    }
    is_native = newer[-1] == capability;
    option = text("--gpu-architecture=", is_native ? "sm_" : "compute_", newer[-1]);
  }

  bool is_native;
  std::string option;
};

std::string fetch(nvrtcProgram program, nvrtcResult (*size_of)(nvrtcProgram, size_t*),
                  nvrtcResult (*get)(nvrtcProgram, char*)) {
  size_t bytes = 0;
  check(size_of(program, &bytes), "reading NVRTC's output");
  std::string output(bytes, '\0');
  check(get(program, output.data()), "reading NVRTC's output");
  return output;
}

class Function final : public device::Function {
 public:
  Function(int device, const std::string& binary) : library_(nullptr, {device}) {
    const UsingDevice current(device);
    cudaLibrary_t library = nullptr;
    check(cudaLibraryLoadData(&library, binary.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
          "cudaLibraryLoadData");
    library_.reset(library);
    check(cudaLibraryGetKernel(&kernel_, library, "entry"), "cudaLibraryGetKernel");
  }

  void launch(device::Queue queue, int64_t blocks, std::span<void* const> handles,
              std::span<const int64_t> words) const override {
    std::array<void*, device::Launch::kMaxHandles + 1> arguments;
    for (size_t index = 0; index < handles.size(); ++index) {
      arguments[index] = const_cast<void**>(&handles[index]);
    }
    arguments[handles.size()] = const_cast<int64_t*>(words.data());
    const UsingDevice device(queue.device);
    check(cudaLaunchKernel(kernel_, dim3(blocks), dim3(device::kThreads), arguments.data(), 0,
                           work_stream(queue.stream)),
          "cudaLaunchKernel");
  }

 private:
  Owner<cudaLibrary_t, cudaLibraryUnload> library_;
  cudaKernel_t kernel_ = nullptr;
};

}  // namespace

std::string describe_compiler(int capability) {
  int major = 0;
  int minor = 0;
  check(nvrtcVersion(&major, &minor), "nvrtcVersion");
  return text("NVRTC ", major, ".", minor, " ", kUnfused, " ", Architecture(capability).option);
}

std::string compile(int capability, const std::string& source) {
  nvrtcProgram program = nullptr;
  check(nvrtcCreateProgram(&program, source.c_str(), "opdock.cu", 0, nullptr, nullptr),
        "nvrtcCreateProgram");
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                            nvrtcDestroyProgram);
  const Architecture architecture(capability);
  const std::array options{architecture.option.c_str(), kUnfused, "--disable-warnings"};
  const nvrtcResult status = nvrtcCompileProgram(program, options.size(), options.data());
  if (status != NVRTC_SUCCESS) {
    fail(OD_FAILED, "a kernel does not compile: ", nvrtcGetErrorString(status), "\n",
         fetch(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog));
  }
  return architecture.is_native ? fetch(program, nvrtcGetCUBINSize, nvrtcGetCUBIN)
                                : fetch(program, nvrtcGetPTXSize, nvrtcGetPTX);
}

std::unique_ptr<device::Function> load(int device, const std::string& binary) {
  return std::make_unique<Function>(device, binary);
}

}  // namespace opdock::cuda
