// The kernel of `softmax`, for which cuDNN has a function and no graph operation.
#include "opdock/args/nn/activation.hpp"
#include "plugins/cudnn/kernels.hpp"
#include "plugins/cudnn/library.hpp"
#include "plugins/cudnn/operands.hpp"

namespace opdock::cudnn {
namespace {

class Softmax {
 public:
  explicit Softmax(Setup& setup) : dtype_(setup.output(0).dtype()) {
    const TensorView input = setup.input(0);
    const int64_t count = check_operands({setup.output(0), input});
    if (input.rank() == 0) {
      decline("the input has no axis");
    }
    const int64_t axis = args::Softmax(setup.args()).axis();
    const int inner = static_cast<int>(product(input.sizes().from(axis + 1)));
    const int length = static_cast<int>(input.size(axis));
    mode_ = inner == 1 ? CUDNN_SOFTMAX_MODE_INSTANCE : CUDNN_SOFTMAX_MODE_CHANNEL;
    or_decline([&] {
      cudnnTensorDescriptor_t created = nullptr;
      check(cudnnCreateTensorDescriptor(&created), "cudnnCreateTensorDescriptor");
      layout_.reset(created);
      check(cudnnSetTensor4dDescriptor(created, CUDNN_TENSOR_NCHW, data_type_of(dtype_),
                                       static_cast<int>(count / length / inner), length, inner, 1),
            "cudnnSetTensor4dDescriptor");
      if (!setup.instance<Instance>().findings().find(
              setup, text("softmax ", dtype_, " ", mode_),
              [&] { return passes_trials(setup, count); })) {
        decline("cuDNN's softmax loses NaN, or does not make it of a row of -inf");
      }
    });
  }

  void run(Call& call) const {
    const AlignedOperands operands(call, {call.output(0), call.input(0)});
    launch(call, operands.addresses()[1], operands.addresses()[kOutput]);
    operands.deliver_output();
  }

 private:
  bool passes_trials(const Setup& setup, int64_t count) const {
    using enum cuda::Special;
    const std::array<cuda::Trial, 2> trials{
        {{nan, zero, nan}, {minus_infinity, minus_infinity, nan}}};
    return std::ranges::all_of(trials, [&](cuda::Trial trial) {
      return cuda::passes(setup, dtype_, count, trial,
                          [&](void* input, void* output) { launch(setup, input, output); });
    });
  }

  void launch(const CallBase& call, const void* input, void* output) const {
    const UsingHandle handle(call, Purpose::running);
    const auto scaled_by = [&](auto one, decltype(one) zero) {
      return cudnnSoftmaxForward(handle.get(), CUDNN_SOFTMAX_ACCURATE, mode_, &one, layout_.get(),
                                 input, &zero, layout_.get(), output);
    };
    check(dtype_ == float64 ? scaled_by(1.0, 0) : scaled_by(1.0F, 0), "cudnnSoftmaxForward");
  }

  struct Destroy {
    void operator()(cudnnTensorDescriptor_t layout) const { cudnnDestroyTensorDescriptor(layout); }
  };

  DType dtype_;
  cudnnSoftmaxMode_t mode_{};
  std::unique_ptr<cudnnTensorStruct, Destroy> layout_;
};

}  // namespace

void add_softmax(Kernels& kernels) { kernels.add<Softmax>("softmax"); }

}  // namespace opdock::cudnn
