// Kernels for the CPU that outrank the bundled ones, and ops of its own.
#include <numeric>

#include "opdock/ops.hpp"
#include "opdock/plugin.hpp"

namespace {

using namespace opdock;

void relu(Call& call) {
  std::ranges::transform(call.input<float>(0), call.output<float>(0).begin(),
                         [](float x) { return x < 0 ? 0.0F : x; });
}

void broken(Call& /*call*/) { throw std::runtime_error("the unit is on fire"); }

/// Takes matrices with at most 4 rows, and transposes a constant right operand ahead of time.
class Matmul {
 public:
  explicit Matmul(Setup& setup)
      : inner_(setup.input(1).size(0)), columns_(setup.input(1).size(-1)) {
    const TensorView right = setup.input(1);
    if (setup.input(0).rank() != 2 || right.rank() != 2 || setup.input(0).size(0) > 4) {
      decline("it has more than 4 rows");
    }
    if (right.is_constant()) {
      packed_ = setup.pack(right, "transposed", right.count() * sizeof(float),
                           [&](TensorView packed) { transpose(right, packed.data<float>()); });
    } else {
      scratch_ = setup.reserve_scratch(right.count() * sizeof(float));
    }
  }

  void run(Call& call) const {
    if (!packed_) {
      transpose(call.input(1), call.scratch<float>(scratch_));
    }
    const float* right = packed_ ? packed_.data<float>() : call.scratch<float>(scratch_);
    call.parallel_for(call.output(0).count(), [&](int64_t index, int /*worker*/) {
      const float* row = call.input(0).data<float>() + (index / columns_ * inner_);
      call.output<float>(0)[index] =
          std::inner_product(row, row + inner_, right + (index % columns_ * inner_), 0.0F);
    });
  }

 private:
  void transpose(TensorView right, float* target) const {
    for (int64_t index = 0; index < right.count(); ++index) {
      target[(index % columns_ * inner_) + (index / columns_)] = right.data<float>()[index];
    }
  }

  int64_t inner_;
  int64_t columns_;
  TensorView packed_;
  size_t scratch_ = 0;
};

struct Reluctant {
  explicit Reluctant(Setup& /*setup*/) { decline("not today"); }
  void run(Call& /*call*/) const {}
};

std::vector<Tensor> halves(const Tensor& input) {
  const int64_t middle = input.size(0) / 2;
  return {ops::slice_axis(input, 0, {}, middle), ops::slice_axis(input, 0, middle)};
}

Tensor twice_rule(const Tensor& input) {
  return Tensor::placeholder({2 * input.count()}, input.dtype());
}

void twice(Call& call) {
  std::ranges::copy(call.input<float>(0),
                    std::ranges::copy(call.input<float>(0), call.output<float>(0).begin()).out);
}

void count(Call& call) {
  std::ranges::fill(call.output<float>(0), static_cast<float>(++call.instance<int>()));
}

void draw(Call& call) {
  const std::span<float> output = call.output<float>(0);
  const od_random random = api().random_reserve(call.raw().context, output.size());
  std::iota(output.begin(), output.end(), static_cast<float>(random.seed + random.offset));
}

}  // namespace

OPDOCK_PLUGIN(kernels) {
  kernels.emplace_instance<int>(0);
  kernels.add("relu", relu);
  kernels.add("tanh", broken);
  kernels.add<Matmul>("matmul");
  kernels.add<Reluctant>("softmax");
  kernels.define("vendor_halves", halves);
  kernels.add_rule("vendor_twice", twice_rule);
  kernels.add("vendor_twice", twice);
  kernels.add("vendor_count", count);
  kernels.add("vendor_draw", draw);
}
