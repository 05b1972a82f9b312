// The primitives that only move elements, and so keep every bit but a NaN's payload.
#include "tools/conformance/suite.hpp"

namespace opdock::conformance {

void generate_full(Suite& suite) {
  const auto full = [&](const Dims& sizes, const Argument& value) {
    return suite.call({{"size", sizes}, {"fill_value", value}, {"dtype", suite.dtype}});
  };
  for (const Dims& sizes : {Dims{5, 7}, Dims{}, Dims{1}, Dims{2, 0}, Dims{1025}}) {
    suite.add_essential(full(sizes, 1));
  }
  Case large = full({300'007}, 100);
  large.output = Arrangement::misaligned;
  suite.add(large);
  const Argument::List values{
      true, 0,   -1,   INT32_MIN, INT64_MIN, INT64_MAX, UINT64_MAX,
      -0.0, 0.1, -2.5, 1e30,      INFINITY,  NAN,       to_value(std::complex(1.5, -0.25))};
  for (const Argument& value : values) {
    suite.add_essential(full({67}, value));
  }
}

void generate_copy(Suite& suite) {
  const auto copy = [&](const Dims& sizes, Arrangement arrangement = Arrangement::dense) {
    return suite.call({{"input", Operand{suite.dtype, sizes, Fill::edges, arrangement}}});
  };
  suite.add_essential(copy({67, 131}, Arrangement::transposed));
  suite.add(copy({1031}));
  suite.add(copy({}));
  suite.add(copy({300'007}));
  suite.add(copy({515, 259}, Arrangement::transposed));
  suite.add(copy({2, 3, 2, 3, 2, 5}, Arrangement::channels_last));
  for (const Dims& sizes : {Dims{3, 21, 37}, Dims{4, 32, 64}}) {
    suite.add_arrangements(copy(sizes));
    // This is the one kernel that the core gives an output with gaps.
    for (const Arrangement output : {Arrangement::padded, Arrangement::spaced,
                                     Arrangement::reversed, Arrangement::transposed}) {
      Case call = copy(sizes);
      call.output = output;
      suite.add(call);
    }
  }
}

void generate_cat(Suite& suite) {
  const auto cat = [&](Dims sizes, int axis, const std::vector<int64_t>& lengths) {
    Argument::List tensors;
    for (const int64_t length : lengths) {
      sizes[axis] = length;
      tensors.emplace_back(suite.tensor(sizes, Fill::edges));
    }
    return suite.call({{"tensors", tensors}, {"axis", axis}});
  };
  suite.add_essential(cat({5, 0}, 1, {7, 33, 2}));
  suite.add(cat({0}, 0, {19}));
  suite.add(cat({0}, 0, {100'003, 1, 50'001}));
  suite.add(cat({3, 0}, 1, std::vector<int64_t>(70, 3)));
  for (int axis = 0; axis < 3; ++axis) {
    suite.add(cat({4, 8, 16}, axis, {8, 16}));
    suite.add(cat({3, 5, 7}, axis, {2, 0, 1, 9}));
  }
  suite.add_arrangements(cat({3, 5, 7}, 1, {5, 3}));
}

void generate_gather(Suite& suite) {
  const auto gather = [&](const Dims& sizes, const Dims& index_sizes, int axis,
                          DType index_dtype = int64, int64_t beyond = 0) {
    const Operand indices{index_dtype,
                          index_sizes,
                          Fill::range,
                          Arrangement::dense,
                          -sizes[axis] + std::min<int64_t>(beyond, 0),
                          sizes[axis] - 1 + std::max<int64_t>(beyond, 0)};
    return suite.call({{"input_params", suite.tensor(sizes, Fill::edges)},
                       {"input_indices", indices},
                       {"axis", axis}});
  };
  suite.add_essential(gather({11, 37}, {23}, 0));
  // Just past each end, and where an index that is cut to 32 bits would be in range.
  suite.add_essential(gather({3, 37}, {230}, 0, int64, 1));
  suite.add_essential(gather({3, 37}, {230}, 0, int64, -1));
  Case wrapped = gather({3, 37}, {23}, 0);
  wrapped.operands()[1]->low = wrapped.operands()[1]->high = int64_t{1} << 32;
  suite.add_essential(wrapped);
  for (const DType index_dtype : {int32, int64}) {
    for (int axis = 0; axis < 3; ++axis) {
      suite.add(gather({5, 7, 16}, {3, 4}, axis, index_dtype));
    }
    suite.add(gather({5, 7}, {}, 1, index_dtype));
    suite.add(gather({5, 7}, {0}, 0, index_dtype));
    suite.add(gather({100}, {70'001}, 0, index_dtype));
    suite.add(gather({2}, {99}, 0, index_dtype, 1));
    suite.add(gather({3, 5, 7}, {3, 4}, 1, index_dtype).with("batch_dims", 1));
    suite.add(gather({3, 5, 7}, {3, 5, 2}, 2, index_dtype).with("batch_dims", 2));
  }
  suite.add(gather({301, 384}, {4, 77}, 0));
  suite.add_arrangements(gather({5, 7, 9}, {3, 4}, 1));
}

void generate_argwhere(Suite& suite) {
  const auto argwhere = [&](const Dims& sizes, Fill fill) {
    return suite.call({{"input", suite.tensor(sizes, fill)}});
  };
  for (const Fill fill : {Fill::ties, Fill::edges, Fill::positive, Fill::range}) {
    suite.add_essential(argwhere({19, 67}, fill));
    for (const Dims& sizes : {Dims{}, Dims{1}, Dims{4, 0}, Dims{2, 3, 1, 5}}) {
      suite.add(argwhere(sizes, fill));
    }
  }
  suite.add(argwhere({300'007}, Fill::ties));
  suite.add_arrangements(argwhere({3, 21, 37}, Fill::ties));
}

}  // namespace opdock::conformance
