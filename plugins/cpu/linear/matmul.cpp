// The kernel of `matmul`.
#include "opdock/args/math/matmul.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cpu/linear/methods.hpp"

namespace opdock::cpu {
namespace {

Operands operands_of(const CallBase& call) {
  const args::Matmul args(call.args());
  return {.left = args.input(),
          .right = args.other(),
          .output = call.output(0),
          .bias = nullptr,
          .epilogue = args.epilogue(),
          .epilogue_inputs = args.epilogue_inputs()};
}

class Matmul {
 public:
  explicit Matmul(Setup& setup)
      : method_(prepare_product(setup, product_of(args::Matmul(setup.args()), setup.output(0)),
                                operands_of(setup))) {}

  void run(Call& call) const { method_->run(call, operands_of(call)); }

 private:
  std::unique_ptr<Method> method_;
};

}  // namespace

std::unique_ptr<Method> prepare_product(Setup& setup, const Product& product,
                                        const Operands& operands) {
  if (!is_floating(operands.left.dtype())) {
    if (!operands.epilogue.empty()) {
      decline("only products of floats take an epilogue");
    }
    return prepare_plain_product(product, operands.left.dtype());
  }
  std::unique_ptr<Method> gemv = prepare_gemv(setup, product, operands);
  return gemv ? std::move(gemv) : prepare_gemm(setup, product, operands);
}

void add_matmul(Kernels& kernels) { kernels.add<Matmul>("matmul"); }

}  // namespace opdock::cpu
