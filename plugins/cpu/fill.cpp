// The kernel of `full`.
#include <array>
#include <cstring>

#include "opdock/args.hpp"
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/kernels.hpp"
#include "plugins/cpu/ranges.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/fill.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Repeats the 16 bytes of `pattern`, which must be aligned to 16.
void fill_bytes(const uint8_t* pattern, uint8_t* target, size_t count) {
  const hn::ScalableTag<uint8_t> tag;
  const auto repeated = hn::LoadDup128(tag, pattern);
  size_t done = 0;
  for (; done + hn::Lanes(tag) <= count; done += hn::Lanes(tag)) {
    hn::StoreU(repeated, tag, target + done);
  }
  hn::StoreN(repeated, tag, target + done, count - done);
}

}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {
namespace {

HWY_EXPORT(fill_bytes);

void full(Call& call) {
  constexpr int64_t kBytesPerTask = 128 << 10;
  const TensorView output = call.output(0);
  alignas(16) std::array<uint8_t, 16> pattern{};
  visit_dtype(output.dtype(), [&]<class T>() {
    const T value = element_of<T>(args::Full(call.args()).fill_value());
    for (size_t offset = 0; offset < pattern.size(); offset += sizeof(T)) {
      std::memcpy(&pattern[offset], &value, sizeof(T));
    }
  });
  for_ranges(call, output.count() * bytes_of(output.dtype()), kBytesPerTask,
             [&](int64_t first, int64_t last, int /*worker*/) {
               HWY_DYNAMIC_DISPATCH(fill_bytes)(pattern.data(), output.data<uint8_t>() + first,
                                                last - first);
             });
}

}  // namespace

void add_fill(Kernels& kernels) { kernels.add("full", full); }

}  // namespace opdock::cpu
#endif
