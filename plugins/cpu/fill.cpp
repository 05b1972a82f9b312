// The kernel of `full`.
#include <hwy/cache_control.h>

#include <array>
#include <cstring>

#include "opdock/args/tensor/creation.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/ranges.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/fill.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

/// Repeats the 16 bytes of `pattern`, which must be aligned to 16.
void fill_bytes(const uint8_t* pattern, uint8_t* target, int64_t count, bool bypass_cache) {
  const Tag<uint8_t> tag;
  const auto repeated = hn::LoadDup128(tag, pattern);
  int64_t done = 0;
  if (bypass_cache && hn::IsAligned(tag, target)) {
    for (; done + kLanes<uint8_t> <= count; done += kLanes<uint8_t>) {
      hn::Stream(repeated, tag, target + done);
    }
    hwy::FlushStream();
  } else if (count > 4096 && hn::AllTrue(tag, hn::Eq(repeated, hn::Set(tag, pattern[0])))) {
    // The string instructions behind memset write a cache line without reading it first.
    std::memset(target, pattern[0], count);
    return;
  }
  for_vectors<uint8_t>(done, count, [&](int64_t index, auto extent) OPDOCK_VECTOR_BODY {
    store(repeated, tag, target + index, extent);
  });
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

namespace {

HWY_EXPORT(fill_bytes);

using Pattern = std::array<uint8_t, 16>;

template <class T>
void repeat_element(const od_value& scalar, Pattern& pattern) {
  const T value = element_of<T>(scalar);
  for (size_t offset = 0; offset < pattern.size(); offset += sizeof(T)) {
    std::memcpy(&pattern[offset], &value, sizeof(T));
  }
}

class Full {
 public:
  explicit Full(Setup& setup)
      : bytes_(setup.output(0).count() * bytes_of(setup.output(0).dtype())),
        make_pattern_(
            visit_dtype(setup.output(0).dtype(), []<class T>() { return &repeat_element<T>; })) {}

  void run(Call& call) const {
    constexpr int64_t kGrain = 64 << 10;
    alignas(16) Pattern pattern;
    make_pattern_(args::Full(call.args()).fill_value(), pattern);
    for_ranges(call, bytes_, coarse_grain(bytes_, kGrain), [&](int64_t first, int64_t last, int) {
      HWY_DYNAMIC_DISPATCH(fill_bytes)(pattern.data(), call.output(0).data<uint8_t>() + first,
                                       last - first, bytes_ >= kUncachedBytes);
    });
  }

 private:
  int64_t bytes_;
  void (*make_pattern_)(const od_value&, Pattern&);
};

}  // namespace

void add_fill(Kernels& kernels) { kernels.add<Full>("full"); }

}  // namespace opdock::cpu
#endif
