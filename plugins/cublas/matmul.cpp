// The kernel of `matmul`, and the plugin's entry point.
#include "opdock/args/math/matmul.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cublas/gemm.hpp"
#include "plugins/cuda/probe.hpp"

namespace opdock::cublas {
namespace {

/// The plugin's state for one runtime.
class Instance {
 public:
  /// A handle serves all threads and streams of one device, which must be current.
  cublasLtHandle_t handle(int device) {
    const std::scoped_lock lock(mutex_);
    Handle& handle = handles_.at(device);
    if (!handle) {
      cublasLtHandle_t created = nullptr;
      check(cublasLtCreate(&created), "cublasLtCreate");
      handle = Handle(created, {device});
    }
    return handle.get();
  }

  cuda::Findings& findings() { return findings_; }

 private:
  using Handle = cuda::Owner<cublasLtHandle_t, cublasLtDestroy>;

  std::mutex mutex_;
  std::vector<Handle> handles_ = std::vector<Handle>(cuda::count_devices());
  cuda::Findings findings_;
};

/// cuBLAS does not say what its ReLU makes of NaN. A small product shows it, at both alignments.
bool relu_keeps_nan(const Setup& setup, cublasLtHandle_t handle, const Problem& problem) {
  constexpr int64_t kSide = 64;
  const Matrices square{.rows = kSide, .columns = kSide, .leading = kSide};
  const Gemm gemm(handle,
                  {.dtype = problem.dtype,
                   .a = square,
                   .b = square,
                   .d = square,
                   .bias = problem.bias,
                   .rectifies = true},
                  0);
  return std::ranges::all_of(std::array{int64_t{0}, bytes_of(problem.dtype)}, [&](int64_t shift) {
    return cuda::passes(setup, problem.dtype, (kSide * kSide) + 1, {}, [&](void* input, void* d) {
      const void* nans = static_cast<std::byte*>(input) + shift;
      gemm.run({.a = nans, .b = nans, .bias = nans, .d = d}, nullptr, cuda::stream_of(setup));
    });
  });
}

Gemm gemm_for(const Setup& setup) {
  const Problem problem = problem_of(setup);
  const int device = cuda::device_of(setup);
  const cuda::UsingDevice current(device);
  auto& instance = setup.instance<Instance>();
  cublasLtHandle_t handle = instance.handle(device);
  if (problem.rectifies &&
      !instance.findings().find(setup, text(problem.dtype, problem.bias.has_value()),
                                [&] { return relu_keeps_nan(setup, handle, problem); })) {
    decline("cuBLAS's ReLU loses NaN on this device");
  }
  // The sizes that NVIDIA recommends.
  const size_t workspace_limit = cuda::compute_capability(device) >= 90 ? 32 << 20 : 4 << 20;
  return {handle, problem, workspace_limit};
}

class Matmul {
 public:
  explicit Matmul(Setup& setup)
      : gemm_(gemm_for(setup)), launch_count_(product(gemm_.problem().launches)) {
    setup.reserve_scratch(gemm_.workspace_bytes());
  }

  void run(Call& call) const {
    const cuda::UsingDevice current(cuda::device_of(call));
    const args::Matmul args(call.args());
    const Problem& problem = gemm_.problem();
    const auto extra = [&](std::optional<int> position) {
      return position ? tensor_of(args.epilogue_inputs()[*position]) : nullptr;
    };
    for (int64_t launch = 0; launch < launch_count_; ++launch) {
      const int64_t result_shift = shift_of(problem.d, launch);
      gemm_.run({.a = cuda::address_of(args.other(), shift_of(problem.a, launch)),
                 .b = cuda::address_of(args.input(), shift_of(problem.b, launch)),
                 .c = cuda::address_of(extra(problem.c), result_shift),
                 .bias = cuda::address_of(extra(problem.bias)),
                 .d = cuda::address_of(call.output(0), result_shift)},
                cuda::address_of(call.raw().scratch), cuda::stream_of(call));
    }
  }

 private:
  /// In bytes.
  int64_t shift_of(const Matrices& matrices, int64_t launch) const {
    const Problem& problem = gemm_.problem();
    int64_t elements = 0;
    for (int axis = 0; launch > 0; ++axis) {
      elements += launch % problem.launches[axis] * matrices.launch_strides[axis];
      launch /= problem.launches[axis];
    }
    return elements * bytes_of(problem.dtype);
  }

  Gemm gemm_;
  int64_t launch_count_;
};

}  // namespace
}  // namespace opdock::cublas

OPDOCK_PLUGIN(kernels) {
  kernels.emplace_instance<opdock::cublas::Instance>();
  kernels.add<opdock::cublas::Matmul>("matmul");
}
