#include "plugins/cpu/random/philox.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/random/philox.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

/// Each lane is a block.
void fill_blocks(const Philox& generator, uint64_t first, int64_t blocks, uint32_t attempt,
                 uint32_t* words) {
  const Tag<uint32_t> tag;
  const auto left_factor = hn::Set(tag, 0xD2511F53);
  const auto right_factor = hn::Set(tag, 0xCD9E8D57);
  for (int64_t done = 0; done < blocks; done += kLanes<uint32_t>) {
    const uint64_t position = generator.offset + first + done;
    const auto start = hn::Set(tag, static_cast<uint32_t>(position));
    auto word0 = hn::Add(start, hn::Iota(tag, 0));
    auto word1 = hn::Sub(hn::Set(tag, static_cast<uint32_t>(position >> 32)),
                         hn::VecFromMask(tag, hn::Lt(word0, start)));
    auto word2 = hn::Set(tag, attempt);
    auto word3 = hn::Set(tag, generator.stream);
#pragma GCC unroll 10
    for (uint32_t round = 0; round < 10; ++round) {
      const auto key0 = hn::Set(tag, static_cast<uint32_t>(generator.seed) + (round * 0x9E3779B9));
      const auto key1 =
          hn::Set(tag, static_cast<uint32_t>(generator.seed >> 32) + (round * 0xBB67AE85));
      const auto next0 = hn::Xor3(hn::MulHigh(word2, right_factor), word1, key0);
      const auto next2 = hn::Xor3(hn::MulHigh(word0, left_factor), word3, key1);
      word1 = hn::Mul(word2, right_factor);
      word3 = hn::Mul(word0, left_factor);
      word0 = next0;
      word2 = next2;
    }
    hn::StoreInterleaved4(word0, word1, word2, word3, tag, words + (4 * done));
  }
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

HWY_EXPORT(fill_blocks);

void Philox::fill(uint64_t first, int64_t blocks, uint32_t attempt, uint32_t* words) const {
  HWY_DYNAMIC_DISPATCH(fill_blocks)(*this, first, blocks, attempt, words);
}

}  // namespace opdock::cpu
#endif
