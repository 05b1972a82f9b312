// Kernels with one fault each, for the conformance runner to find. Only `square` is right.
#include <cmath>
#include <numeric>

#include "opdock/plugin.hpp"

template <>
inline constexpr opdock::DType opdock::dtype_of<_Float16> = opdock::float16;

namespace {

using namespace opdock;

template <class Function>
void each(Call& call, Function function) {
  const float* input = call.input(0).data<float>();
  std::transform(input, input + call.input(0).count(), call.output(0).data<float>(), function);
}

void neg_with_a_wrong_tail(Call& call) {
  each(call, std::negate());
  call.output<float>(0).back() *= 1.000002F;
}

void abs_past_the_end(Call& call) {
  each(call, [](float x) { return std::abs(x); });
  call.output(0).data<float>()[call.output(0).count()] = 0;
}

void floor_that_clears_its_input(Call& call) {
  each(call, [](float x) { return std::floor(x); });
  *call.input(0).data<float>() = 0.5F;
}

void ceil_that_ignores_strides(Call& call) {
  const TensorView input = call.input(0);
  // It stays within the operand's memory, so that the fault is a wrong value and not a crash.
  const bool is_within =
      std::ranges::all_of(input.strides(), [](int64_t each) { return each > 0; });
  std::fill_n(call.output(0).data<float>(), input.count(), 0);
  if (is_within) {
    each(call, [](float x) { return std::ceil(x); });
  }
}

void add_that_clears_first(Call& call) {
  const std::span<float> sums = call.output<float>(0);
  std::ranges::fill(sums, -0.0F);
  for (const size_t operand : {0, 1}) {
    std::ranges::transform(sums, call.input<float>(operand), sums.begin(), std::plus());
  }
}

void mul_without_negative_zero(Call& call) {
  std::ranges::transform(call.input<float>(0), call.input<float>(1), call.output<float>(0).begin(),
                         [](float x, float y) { return (x * y) + 0.0F; });
}

void copy_that_fills_gaps(Call& call) {
  const auto place = [](TensorView tensor, int64_t index) {
    auto* element = tensor.data<int32_t>();
    for (int axis = tensor.rank() - 1; axis >= 0; index /= tensor.size(axis--)) {
      element += index % tensor.size(axis) * tensor.stride(axis);
    }
    return element;
  };
  const TensorView output = call.output(0);
  for (int64_t index = 0; index < output.count(); ++index) {
    *place(output, index) = *place(call.input(0), index);
  }
  if (output.rank() > 0 && output.stride(-1) == 2) {
    output.data<int32_t>()[1] = 0;
  }
}

/// Right for int64 indices of the first axis, except that it wraps those that are out of range.
void gather_without_a_check(Call& call) {
  const int64_t rows = call.input(0).size(0);
  const int64_t width = call.input(0).count() / rows;
  float* output = call.output<float>(0).data();
  for (const int64_t index : call.input<int64_t>(1)) {
    const int64_t row = ((index % rows) + rows) % rows;
    output = std::copy_n(&call.input<float>(0)[row * width], width, output);
  }
}

void softmax_without_a_shift(Call& call) {
  const TensorView input = call.input(0);
  const int64_t axis = call.args()[1].as.integer;
  const int64_t length = input.rank() == 0 ? 1 : input.size(axis);
  const int64_t inner = input.rank() == 0 ? 1 : product(input.sizes().from(axis + 1));
  const auto slice_of = [&](int64_t index) {
    return (index / (length * inner) * inner) + (index % inner);
  };
  each(call, [](float x) { return std::exp(x); });
  const std::span<float> output = call.output<float>(0);
  std::vector<double> sums(output.size() / length);
  for (int64_t index = 0; index < input.count(); ++index) {
    sums[slice_of(index)] += output[index];
  }
  for (int64_t index = 0; index < input.count(); ++index) {
    output[index] = static_cast<float>(output[index] / sums[slice_of(index)]);
  }
}

struct Declining {
  explicit Declining(Setup& /*setup*/) { decline("never"); }
  void run(Call& /*call*/) const {}
};

struct OnlyNeg {
  explicit OnlyNeg(Setup& setup) {
    if (instructions_of(setup.args()[0]).back().function != OD_FN_NEG) {
      decline("it is not a negation");
    }
  }

  void run(Call& call) const {
    const float* input = tensor_of(items_of(call.args()[1])[0]).data<float>();
    std::transform(input, input + call.output(0).count(), call.output<float>(0).begin(),
                   std::negate());
  }
};

struct DriftingSum {
  explicit DriftingSum(Setup& setup) {
    if (setup.input(0).rank() != 1 || setup.args()[1].as.integer != 0) {
      decline("it is not the sum of a vector");
    }
  }

  void run(Call& call) const {
    const std::span<const float> terms = call.input<float>(0);
    call.output<float>(0)[0] = std::accumulate(terms.begin(), terms.end(), 0.0F);
  }
};

/// In float32 it is TF32, in float16 it sums in float16, and in float64 it doubles a constant.
class Matmul {
 public:
  explicit Matmul(Setup& setup) : is_constant_(setup.input(1).is_constant()) {
    if (setup.input(0).rank() != 2 || setup.input(1).rank() != 2) {
      decline("they are not matrices");
    }
  }

  void run(Call& call) const {
    if (call.input(0).dtype() == float32) {
      multiply<float>(call, [](float x) {
        return std::bit_cast<float>((std::bit_cast<uint32_t>(x) + 0x1000) & ~0x1FFFU);
      });
    } else if (call.input(0).dtype() == float16) {
      multiply<_Float16>(call, std::identity());
    } else {
      multiply<double>(call, [&](double x) { return is_constant_ ? 2 * x : x; });
    }
  }

 private:
  template <class T, class Read>
  static void multiply(Call& call, Read read) {
    const int64_t inner = call.input(1).size(0);
    const int64_t columns = call.input(1).size(1);
    const T* left = call.input(0).data<T>();
    const T* right = call.input(1).data<T>();
    for (int64_t index = 0; index < call.output(0).count(); ++index) {
      T sum = 0;
      for (int64_t term = 0; term < inner; ++term) {
        sum += left[(index / columns * inner) + term] *
               read(right[(term * columns) + (index % columns)]);
      }
      call.output(0).data<T>()[index] = sum;
    }
  }

  bool is_constant_;
};

}  // namespace

OPDOCK_PLUGIN(kernels) {
  kernels.add("square", [](Call& call) { each(call, [](float x) { return x * x; }); });
  kernels.add("neg", neg_with_a_wrong_tail);
  kernels.add("relu", [](Call& call) { each(call, [](float x) { return x > 0 ? x : 0; }); });
  kernels.add("abs", abs_past_the_end);
  kernels.add("floor", floor_that_clears_its_input);
  kernels.add("ceil", ceil_that_ignores_strides);
  kernels.add("sqrt", [](Call& /*call*/) { std::abort(); });
  kernels.add("add", add_that_clears_first);
  kernels.add("mul", mul_without_negative_zero);
  kernels.add("copy", copy_that_fills_gaps);
  kernels.add("gather", gather_without_a_check);
  kernels.add("softmax", softmax_without_a_shift);
  kernels.add("faulty_double", [](Call& call) { each(call, [](float x) { return x + x + 1; }); });
  kernels.add<Declining>("log");
  kernels.add<OnlyNeg>("map");
  kernels.add<DriftingSum>("reduce");
  kernels.add<Matmul>("matmul");
}
