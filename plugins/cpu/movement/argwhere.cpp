// The kernel of `argwhere`.
#include <bit>
#include <numeric>

#include "opdock/plugin.hpp"
#include "plugins/cpu/formula/program.hpp"
#include "plugins/cpu/ranges.hpp"

namespace opdock::cpu {
namespace {

constexpr int64_t kBlock = 8192;
constexpr int64_t kElementsPerTask = 4 * kBlock;

/// The index along each axis of a position that only grows.
class Coordinates {
 public:
  explicit Coordinates(const Dims& sizes) : sizes_(sizes), values_(Dims::filled(sizes.size(), 0)) {}

  int64_t* write(int64_t position, int64_t* output) {
    int axis = sizes_.size() - 1;
    values_[axis] += position - std::exchange(position_, position);
    for (; values_[axis] >= sizes_[axis]; --axis) {
      values_[axis - 1] += values_[axis] / sizes_[axis];
      values_[axis] %= sizes_[axis];
    }
    for (const int64_t value : values_) {
      *output++ = value;
    }
    return output;
  }

 private:
  Dims sizes_;
  Dims values_;
  int64_t position_ = 0;
};

/// One pass counts the nonzero elements of each task, and a second writes their indices.
class Argwhere {
 public:
  explicit Argwhere(Setup& setup)
      : to_bool_(std::array{first_input(setup.input(0).dtype())}, bool_),
        grain_(coarse_grain(setup.input(0).count(), kElementsPerTask)) {}

  void run(Call& call) const {
    const TensorView input = call.input(0);
    std::array<int64_t, kMostTasks + 1> starts{};
    for_ranges(call, input.count(), grain_, [&](int64_t first, int64_t last, int) {
      int64_t found = 0;
      for_words(input, first, last, [&](int64_t, uint64_t flags) {
        // The product adds up the bytes in the top one.
        found += static_cast<int64_t>((flags * 0x0101010101010101) >> 56);
      });
      starts[(first / grain_) + 1] = found;
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    const TensorView output = call.allocate_output(0, {starts.back(), input.rank()});
    if (output.count() == 0) {
      return;
    }
    for_ranges(call, input.count(), grain_, [&](int64_t first, int64_t last, int) {
      Coordinates coordinates(input.sizes());
      int64_t* next = output.data<int64_t>() + (starts[first / grain_] * input.rank());
      for_words(input, first, last, [&](int64_t position, uint64_t flags) {
        for (; flags != 0; flags &= flags - 1) {
          next = coordinates.write(position + (std::countr_zero(flags) / 8), next);
        }
      });
    });
  }

 private:
  /// Calls `body(position, flags)` for each eight elements, with a byte of 0 or 1 for each.
  template <class Body>
  void for_words(TensorView input, int64_t first, int64_t last, const Body& body) const {
    static_assert(std::endian::native == std::endian::little);
    std::array<uint64_t, kBlock / 8> words;
    for (; first < last; first += kBlock) {
      const int64_t count = std::min(kBlock, last - first);
      const Source source =
          Source::elements(input.data<std::byte>() + (first * bytes_of(input.dtype())));
      words[(count - 1) / 8] = 0;
      to_bool_.run(&source, words.data(), count);
      for (int64_t word = 0; word < divide_up(count, 8); ++word) {
        body(first + (8 * word), words[word]);
      }
    }
  }

  Program to_bool_;
  int64_t grain_;
};

}  // namespace

void add_argwhere(Kernels& kernels) { kernels.add<Argwhere>("argwhere"); }

}  // namespace opdock::cpu
