// Weighted sums of slices.
#include "tools/conformance/suite.hpp"

namespace opdock::conformance {

void generate_gather_sum(Suite& suite) {
  const auto sum = [&](const Dims& sizes, const Dims& taps, int axis, DType index_dtype = int32) {
    const Operand indices{index_dtype, taps, Fill::range, Arrangement::dense, 0, sizes[axis] - 1};
    Case call = suite.call({{"input", suite.tensor(sizes)},
                            {"indices", indices},
                            {"weights", suite.tensor(taps)},
                            {"axis", axis}});
    call.tolerance = {Tolerance::Kind::terms, static_cast<double>(taps[0] + 1)};
    return call;
  };
  suite.add_essential(sum({11, 37}, {2, 23}, 0));
  suite.add_essential(sum({11, 37}, {4, 23}, 1));
  for (const int64_t outside : {int64_t{-1}, int64_t{37}, int64_t{1} << 32}) {
    Case call = sum({3, 37}, {2, 23}, 1, int64);
    call.operands()[1]->low = call.operands()[1]->high = outside;
    suite.add_essential(call);
  }
  for (const DType index_dtype : {int32, int64}) {
    for (int axis = 0; axis < 3; ++axis) {
      const Case call = sum({5, 7, 19}, {3, 4, 5}, axis, index_dtype);
      suite.add(call);
      Case special = call;
      special.operands()[0]->fill = Fill::special;
      special.operands()[2]->fill = Fill::ties;
      suite.add(special);
      suite.add(sum({5, 7, 19}, {150, 9}, axis, index_dtype));
    }
    suite.add(sum({5, 7}, {1}, 1, index_dtype));
    suite.add(sum({5, 7}, {2, 0}, 0, index_dtype));
    suite.add(sum({3, 100}, {2, 30'001}, 1, index_dtype));
    suite.add(sum({3, 5, 7}, {4, 3, 21}, 2, index_dtype).with("batch_dims", 1));
    suite.add(sum({3, 5, 7}, {4, 3, 21}, 1, index_dtype).with("batch_dims", 1));
  }
  suite.add(sum({301, 384}, {2, 177}, 0));
  suite.add_arrangements(sum({5, 7, 9}, {3, 4}, 1));
}

}  // namespace opdock::conformance
