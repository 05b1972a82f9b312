// The kernel of `random_classes`. Whether a draw is kept depends on all before it, so one thread
// makes them.
#include <bit>
#include <cmath>
#include <utility>

#include "opdock/args/primitives/candidates.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cpu/random/philox.hpp"

namespace opdock::cpu {
namespace {

constexpr int64_t kBlocks = 32;
constexpr int64_t kVacant = -1;

/// An endless sequence of classes below a positive end.
class Classes {
 public:
  Classes(od_random state, int64_t end, bool is_zipf)
      : generator_{state.seed, state.offset, 0}, end_(end), is_zipf_(is_zipf) {}

  int64_t next() {
    uint64_t bits = next_bits();
    if (is_zipf_) {
      const double drawn = std::exp(static_cast<double>(bits >> 11) * 0x1p-53 * log_end_);
      return static_cast<int64_t>(std::min(static_cast<uint64_t>(drawn), end_)) - 1;
    }
    // Lemire's method, as in `random_integers`.
    while (bits * end_ < unfair_) {
      bits = next_bits();
    }
    return static_cast<int64_t>((static_cast<__uint128_t>(bits) * end_) >> 64);
  }

 private:
  uint64_t next_bits() {
    if (used_ == 4 * kBlocks) {
      generator_.fill(0, kBlocks, batch_++, words_.data());
      used_ = 0;
    }
    used_ += 2;
    return words_[used_ - 2] | (uint64_t{words_[used_ - 1]} << 32);
  }

  Philox generator_;
  uint64_t end_;
  bool is_zipf_;
  uint64_t unfair_ = (0 - end_) % end_;
  double log_end_ = std::log1p(static_cast<double>(end_));
  std::array<uint32_t, 4 * (kBlocks + 16)> words_{};
  int64_t used_ = 4 * kBlocks;
  uint32_t batch_ = 0;
};

/// Adds a class to a hash set of 2^n slots, some of them vacant, and says whether it was new.
bool insert(std::span<int64_t> slots, int64_t value) {
  const size_t mask = slots.size() - 1;
  size_t slot = (static_cast<uint64_t>(value) * 0x9E3779B97F4A7C15) >> std::countl_zero(mask);
  while (slots[slot] != kVacant && slots[slot] != value) {
    slot = (slot + 1) & mask;
  }
  return std::exchange(slots[slot], value) == kVacant;
}

class RandomClasses {
 public:
  explicit RandomClasses(Setup& setup)
      : slot_count_(args::RandomClasses(setup.args()).distinct()
                        ? std::bit_ceil<size_t>((2 * setup.output(0).count()) + 2)
                        : 0),
        scratch_(setup.reserve_scratch((slot_count_ + 1) * sizeof(int64_t))) {}

  void run(Call& call) const {
    const args::RandomClasses args(call.args());
    const int64_t end = *args.end().data<int64_t>();
    const std::span output = call.output<int64_t>(0);
    const std::span slots(call.scratch<int64_t>(scratch_), slot_count_);
    int64_t& draws = *call.output(1).data<int64_t>();
    draws = 0;
    std::ranges::fill(output, 0);
    if (end <= 0) {
      return;
    }
    std::ranges::fill(slots, kVacant);
    Classes classes(args.seed() ? od_random{static_cast<uint64_t>(*args.seed()), 0}
                                : api().random_reserve(call.raw().context, kBlocks),
                    end, args.zipf());
    const int64_t count = args.distinct() ? std::min(args.count(), end) : args.count();
    for (int64_t found = 0; found < count; ++draws) {
      output[found] = classes.next();
      found += slots.empty() || insert(slots, output[found]) ? 1 : 0;
    }
  }

 private:
  size_t slot_count_;
  size_t scratch_;
};

}  // namespace

void add_random_classes(Kernels& kernels) { kernels.add<RandomClasses>("random_classes"); }

}  // namespace opdock::cpu
