#include "opdock/plugin.hpp"
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/ranges.hpp"

namespace opdock::cpu {
namespace {

template <class T>
void count_up(T* output, int64_t first, int64_t last) {
  // In blocks that start exactly, and that the compiler vectorises with 32-bit counters.
  constexpr int64_t kBlock = 256;
  for (int64_t start = first; start < last; start += kBlock) {
    const auto count = static_cast<int32_t>(std::min(kBlock, last - start));
    const auto base = static_cast<T>(start);
    for (int32_t step = 0; step < count; ++step) {
      output[start + step] = base + static_cast<T>(step);
    }
  }
}

void iota(Call& call) {
  constexpr int64_t kGrain = 32 << 10;
  const TensorView output = call.output(0);
  visit_among<int64_t, int32_t, float, double>(output.dtype(), [&]<class T>() {
    for_ranges(call, output.count(), coarse_grain(output.count(), kGrain),
               [&](int64_t first, int64_t last, int) { count_up(output.data<T>(), first, last); });
  });
}

}  // namespace

void add_iota(Kernels& kernels) { kernels.add("iota", iota); }

}  // namespace opdock::cpu
