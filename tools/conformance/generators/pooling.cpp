// `pool`: each mode and option, on windows that overlap, skip, and overhang the edges.
#include "tools/conformance/suite.hpp"

namespace opdock::conformance {
namespace {

struct Windows {
  Dims input;
  Argument window;
  Argument stride = 1;
  Argument pad_begin = 0;
  Argument pad_end = 0;
  Argument dilation = 1;
};

Case pool(const Suite& suite, const Windows& windows, bool is_mean) {
  const double most_terms =
      std::min<double>(128, static_cast<double>(product(windows.input.from(2))));
  return suite.call({{"input", suite.tensor(windows.input)},
                     {"mode", is_mean ? "mean" : "max"},
                     {"window", windows.window},
                     {"stride", windows.stride},
                     {"pad_begin", windows.pad_begin},
                     {"pad_end", windows.pad_end},
                     {"dilation", windows.dilation}},
                    is_mean ? Tolerance{Tolerance::Kind::terms, most_terms + 2}
                            : Tolerance{Tolerance::Kind::equal});
}

/// Every element is negative, so that padding which is read as zero wins.
Case below_zero(Case call) {
  Operand& input = *call.operands()[0];
  input.fill = Fill::range;
  input.low = -100;
  input.high = -1;
  return call;
}

}  // namespace

void generate_pool(Suite& suite) {
  const Windows usual{{2, 5, 13, 18}, 3, 2, 1, 1};
  const std::vector<Windows> others{
      usual,
      {{2, 16, 8, 8}, 2, 2},
      {{1, 1, 1, 1}, 1},
      {{2, 19, 7, 7}, 7},
      {{1, 2, 67, 71}, Dims{67, 71}},
      {{1, 3, 12, 15}, Dims{3, 2}, Dims{1, 3}, Dims{2, 0}, Dims{0, 1}, Dims{2, 1}},
      {{1, 32, 57, 55}, 3, 2, 1, 1},
      {{1, 1, 3}, 2, 2, 1, 1},
      {{2, 3, 131}, 4, 3, 2, 1, 2},
      {{1, 3, 5, 6, 7}, Dims{2, 3, 2}, 2, 1, 1},
      {{0, 3, 4, 4}, 2}};
  for (const bool is_mean : {false, true}) {
    const Case call = pool(suite, usual, is_mean);
    for (const Case& each : {call, call.filled(Fill::special), below_zero(call)}) {
      suite.add_essential(each);
    }
    suite.add_arrangements(call);
    for (const Windows& windows : others) {
      const Case plain = pool(suite, windows, is_mean);
      const char* option = is_mean ? "count_padding" : "return_indices";
      suite.add(plain.filled(Fill::positive));
      suite.add(plain.with("ceil_mode", true).filled(Fill::special));
      suite.add(plain.with(option, true).filled(Fill::special));
      suite.add(plain.with(option, true).with("ceil_mode", true).filled(Fill::ties));
      Case channels_last = is_mean ? plain.with("divisor", 3) : plain.filled(Fill::nans);
      channels_last.operands()[0]->arrangement = Arrangement::channels_last;
      suite.add(channels_last);
    }
  }
}

}  // namespace opdock::conformance
