// `matmul` and `conv`: sizes on both sides of any tile, constants, and epilogues.
#include "tools/conformance/formulas.hpp"
#include "tools/conformance/suite.hpp"

namespace opdock::conformance {
namespace {

/// The bound of docs/products.md for a sum of `terms` products. While they are few, it is far below
/// the error of TF32.
Tolerance bound_for(int64_t terms, DType dtype) {
  const auto count = static_cast<double>(terms + 1);
  return {Tolerance::Kind::terms,
          std::min(count, 1100 + (count / 512)) + (is_complex(dtype) ? 4 : 1)};
}

Case with_constant_weights(Case call) {
  const std::vector<Operand*> operands = call.operands();
  std::for_each(operands.begin() + 1, operands.end(),
                [](Operand* each) { each->is_constant = true; });
  return call;
}

/// Some libraries have fast kernels for no other layout, and decline the rest.
Case with_channels_last(Case call) {
  const int rank = call.operands()[0]->sizes.size();
  for (Operand* operand : call.operands()) {
    if (operand->sizes.size() == rank) {
      operand->arrangement = Arrangement::channels_last;
    }
  }
  return call;
}

Case with_first(Case call, Fill fill) {
  call.operands()[0]->fill = fill;
  return call;
}

/// Each epilogue, with a NaN to carry through it.
void add_epilogues(Suite& suite, const Case& call, const Dims& result, const Dims& bias) {
  for (const Chain& chain : usual_chains(suite.tensor(result), bias)) {
    const Case fused = chain.fused_into(with_first(call, Fill::nans), "epilogue");
    suite.add(fused);
    suite.add(with_constant_weights(result.size() > 2 ? with_channels_last(fused) : fused));
  }
}

struct Convolution {
  Dims input;
  Dims weight;
  Argument stride = 1;
  Argument pad_begin = 0;
  Argument pad_end = 0;
  Argument dilation = 1;
};

Case convolve(const Suite& suite, const Convolution& shape) {
  return suite.call({{"input", suite.tensor(shape.input)},
                     {"weight", suite.tensor(shape.weight)},
                     {"stride", shape.stride},
                     {"pad_begin", shape.pad_begin},
                     {"pad_end", shape.pad_end},
                     {"dilation", shape.dilation},
                     {"groups", shape.weight[1] == 0 ? 1 : shape.input[1] / shape.weight[1]}},
                    bound_for(product(shape.weight.from(1)), suite.dtype));
}

}  // namespace

void generate_matmul(Suite& suite) {
  const auto multiply = [&](const Dims& left, const Dims& right) {
    return suite.call({{"input", suite.tensor(left)}, {"other", suite.tensor(right)}},
                      bound_for(left.back(), suite.dtype));
  };
  const Case odd = multiply({37, 19}, {19, 45});
  const Case round = multiply({64, 32}, {32, 128});
  for (const Case& call : {odd, round, multiply({3, 2051}, {2051, 5}).filled(Fill::positive),
                           with_first(odd, Fill::special), round.filled(Fill::special)}) {
    suite.add_essential(call);
  }
  const std::vector<std::pair<Dims, Dims>> shapes{
      {{1, 1}, {1, 1}},           {{67}, {67}},           {{67}, {67, 131}},
      {{131, 67}, {67}},          {{1, 515}, {515, 33}},  {{5, 0}, {0, 7}},
      {{0, 5}, {5, 7}},           {{33, 1}, {1, 65}},     {{3, 17, 9}, {3, 9, 21}},
      {{3, 17, 9}, {9, 21}},      {{17, 9}, {3, 9, 21}},  {{2, 1, 5, 8}, {3, 8, 16}},
      {{4, 32, 16}, {4, 16, 64}}, {{256, 16}, {16, 256}}, {{131, 521}, {521, 259}},
      {{2, 20'011}, {20'011, 3}}};
  for (const auto& [left, right] : shapes) {
    suite.add(multiply(left, right));
    suite.add(with_constant_weights(multiply(left, right)));
  }
  suite.add(odd.filled(Fill::large));
  suite.add_arrangements(odd);
  suite.add_arrangements(multiply({2, 16, 24}, {2, 24, 32}));
  Case packed = with_constant_weights(odd);
  packed.operands()[1]->arrangement = Arrangement::transposed;
  suite.add(packed);
  add_epilogues(suite, odd, {37, 45}, {45});
  add_epilogues(suite, round, {64, 128}, {128});
  add_epilogues(suite, multiply({5, 0}, {0, 7}), {5, 7}, {7});
}

void generate_conv(Suite& suite) {
  const auto with_bias = [&](const Case& call) {
    return call.with("bias", suite.tensor({call.operands()[1]->sizes[0]}));
  };
  const Case odd = convolve(suite, {{2, 3, 11, 13}, {5, 3, 3, 2}, 1, 1, 1});
  const Case round = convolve(suite, {{2, 16, 14, 14}, {32, 16, 3, 3}, 1, 1, 1});
  for (const Case& call : {odd, round, with_first(odd, Fill::special),
                           with_first(round, Fill::special), round.filled(Fill::positive)}) {
    suite.add_essential(call);
    suite.add_essential(with_constant_weights(with_channels_last(call)));
  }
  const std::vector<Convolution> shapes{
      {{1, 1, 1, 1}, {1, 1, 1, 1}},
      {{2, 32, 16, 16}, {64, 32, 1, 1}},
      {{1, 19, 9, 9}, {21, 19, 1, 1}, 2},
      {{1, 3, 37, 41}, {16, 3, 7, 7}, 2, 3, 3},
      {{1, 5, 12, 15}, {7, 5, 3, 3}, Dims{2, 1}, Dims{0, 2}, Dims{1, 0}, Dims{1, 3}},
      {{1, 2, 3, 3}, {3, 2, 2, 2}, 1, 4, 4},
      {{2, 12, 9, 10}, {18, 4, 3, 3}, 1, 1, 1},
      {{1, 19, 30, 31}, {19, 1, 3, 3}, 1, 1, 1},
      {{2, 8, 11, 9}, {16, 1, 5, 5}, 2, 2, 2},
      {{1, 64, 29, 27}, {48, 64, 3, 3}, 1, 1, 1},
      {{2, 5, 67}, {6, 5, 4}, 3, 2, 1, 2},
      {{1, 3, 5, 6, 7}, {4, 3, 2, 3, 2}, Dims{1, 2, 1}, 1, 1},
      {{0, 3, 5, 5}, {4, 3, 3, 3}},
      {{2, 0, 5, 5}, {4, 0, 3, 3}}};
  for (const Convolution& shape : shapes) {
    const Case call = convolve(suite, shape);
    const Case in_model = with_constant_weights(with_first(with_bias(call), Fill::nans));
    for (const Case& each : {call, in_model}) {
      suite.add(each);
      suite.add(with_channels_last(each));
    }
  }
  suite.add_arrangements(with_bias(odd));
  suite.add_arrangements(round);
  add_epilogues(suite, with_bias(odd), {2, 5, 11, 14}, {5, 1, 1});
  add_epilogues(suite, with_bias(round), {2, 32, 14, 14}, {32, 1, 1});
}

}  // namespace opdock::conformance
