// The kernel of `softmax`.
#include <cmath>

#include "opdock/args.hpp"
#include "plugins/cpu/kernels.hpp"
#include "plugins/cpu/normalization/softmax_loops.hpp"
#include "plugins/cpu/ranges.hpp"
#include "plugins/cpu/slices.hpp"
#include "plugins/cpu/tiling.hpp"

namespace opdock::cpu {
namespace {

constexpr int64_t kElementsPerTask = 4096;
constexpr int64_t kSegment = SoftmaxLoops::kLongestRow;

Mass merged(std::span<const Mass> segments) {
  Mass whole{.peak = std::ranges::max(segments, {}, &Mass::peak).peak, .sum = 0};
  for (const Mass& segment : segments) {
    whole.sum += segment.sum * std::exp(segment.peak - whole.peak);
  }
  return whole;
}

class Softmax {
 public:
  explicit Softmax(Setup& setup)
      : slices_(setup.input(0), args::Softmax(setup.args()).axis()),
        bytes_(bytes_of(setup.input(0).dtype())),
        loops_(find_softmax_loops(setup.input(0).dtype())) {
    if (slices_.inner > 1) {
      // A strip is swept three times, so it should stay in the cache.
      constexpr int64_t kStripElements = 32768;
      width_ = even_extent(slices_.inner, std::clamp<int64_t>(kStripElements / slices_.length, 128,
                                                              SoftmaxLoops::kWidestStrip));
      pieces_ = divide_up(slices_.inner, width_);
    } else if (slices_.length > kSegment) {
      pieces_ = divide_up(slices_.length, kSegment);
      scratch_ = setup.reserve_scratch(slices_.outer * pieces_ * sizeof(Mass));
    }
    grain_ =
        coarse_grain(slices_.outer * pieces_, divide_up(kElementsPerTask, slices_.length * width_));
  }

  void run(Call& call) const {
    const auto* input = call.input(0).data<const std::byte>();
    auto* output = call.output(0).data<std::byte>();
    if (slices_.inner > 1) {
      run_strips(call, input, output);
    } else if (pieces_ > 1) {
      run_segments(call, input, output);
    } else {
      for_ranges(call, slices_.outer, grain_, [&](int64_t first, int64_t last, int) {
        const int64_t offset = first * slices_.length * bytes_;
        loops_.rows(input + offset, output + offset, last - first, slices_.length);
      });
    }
  }

 private:
  /// Calls `body(slice, piece)` for each strip or segment.
  template <class Body>
  void for_pieces(const Call& call, const Body& body) const {
    for_ranges(call, slices_.outer * pieces_, grain_, [&](int64_t first, int64_t last, int) {
      for (int64_t index = first; index < last; ++index) {
        body(index / pieces_, index % pieces_);
      }
    });
  }

  void run_strips(const Call& call, const std::byte* input, std::byte* output) const {
    for_pieces(call, [&](int64_t slice, int64_t strip) {
      const int64_t offset = ((slice * slices_.length * slices_.inner) + (strip * width_)) * bytes_;
      loops_.columns(input + offset, output + offset,
                     std::min(width_, slices_.inner - (strip * width_)), slices_.length,
                     slices_.inner);
    });
  }

  void run_segments(const Call& call, const std::byte* input, std::byte* output) const {
    auto* masses = call.scratch<Mass>(scratch_);
    const auto offset_of = [&](int64_t row, int64_t segment) {
      return ((row * slices_.length) + (segment * kSegment)) * bytes_;
    };
    const auto length_of = [&](int64_t segment) {
      return std::min(kSegment, slices_.length - (segment * kSegment));
    };
    for_pieces(call, [&](int64_t row, int64_t segment) {
      masses[(row * pieces_) + segment] =
          loops_.weigh(input + offset_of(row, segment), length_of(segment));
    });
    for (int64_t row = 0; row < slices_.outer; ++row) {
      masses[row * pieces_] = merged(std::span(masses + (row * pieces_), pieces_));
    }
    for_pieces(call, [&](int64_t row, int64_t segment) {
      const int64_t offset = offset_of(row, segment);
      loops_.normalize(input + offset, output + offset, length_of(segment), masses[row * pieces_]);
    });
  }

  Slices slices_;
  int64_t bytes_;
  SoftmaxLoops loops_;
  int64_t width_ = 1;
  /// The strips of columns, or the segments of a long row, in each outer slice.
  int64_t pieces_ = 1;
  int64_t grain_ = 1;
  size_t scratch_ = 0;
};

}  // namespace

void add_softmax(Kernels& kernels) { kernels.add<Softmax>("softmax"); }

}  // namespace opdock::cpu
