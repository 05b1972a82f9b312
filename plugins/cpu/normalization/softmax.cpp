// The kernel of `softmax`.
#include <cmath>

#include "opdock/args/nn/activation.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cpu/movement/plane.hpp"
#include "plugins/cpu/normalization/softmax_loops.hpp"
#include "plugins/cpu/ranges.hpp"
#include "plugins/cpu/slices.hpp"

namespace opdock::cpu {
namespace {

constexpr int64_t kElementsPerTask = 4096;
constexpr int64_t kSegment = SoftmaxLoops::kLongestRow;
/// Rows this short would leave lanes idle, so they are transposed in groups.
constexpr int64_t kShortRow = 12;
constexpr int64_t kTransposedRows = 128;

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
      // Columns are independent, so their grouping may follow the thread count.
      const int64_t strips = setup.input(0).count() > kElementsPerTask
                                 ? divide_up(setup.thread_count(), slices_.outer)
                                 : 1;
      width_ =
          even_extent(slices_.inner, std::clamp<int64_t>(divide_up(slices_.inner, 64 * strips) * 64,
                                                         64, SoftmaxLoops::kWidestStrip));
      pieces_ = divide_up(slices_.inner, width_);
    } else if (slices_.length > kSegment) {
      pieces_ = divide_up(slices_.length, kSegment);
      scratch_ = setup.reserve_scratch(slices_.outer * pieces_ * sizeof(Mass));
    } else if (slices_.length <= kShortRow && slices_.outer >= kTransposedRows / 8) {
      to_columns_ =
          find_plane_copy(bytes_, {bytes_, row_bytes()}, {kTransposedRows * bytes_, bytes_});
      to_rows_ = find_plane_copy(bytes_, {bytes_, kTransposedRows * bytes_}, {row_bytes(), bytes_});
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
        const int64_t offset = first * row_bytes();
        if (to_columns_ != nullptr) {
          run_transposed(input + offset, output + offset, last - first);
        } else {
          loops_.rows(input + offset, output + offset, last - first, slices_.length);
        }
      });
    }
  }

 private:
  int64_t row_bytes() const { return slices_.length * bytes_; }

  void run_transposed(const std::byte* input, std::byte* output, int64_t count) const {
    alignas(64) std::array<std::byte, kShortRow * kTransposedRows * sizeof(double)> buffer;
    const int64_t pitch = kTransposedRows * bytes_;
    for (int64_t first = 0; first < count; first += kTransposedRows) {
      const int64_t rows = std::min(kTransposedRows, count - first);
      const int64_t offset = first * row_bytes();
      to_columns_(input + offset, {bytes_, row_bytes()}, buffer.data(), {pitch, bytes_},
                  slices_.length, rows);
      loops_.columns(buffer.data(), buffer.data(), rows, slices_.length, kTransposedRows);
      to_rows_(buffer.data(), {bytes_, pitch}, output + offset, {row_bytes(), bytes_}, rows,
               slices_.length);
    }
  }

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
  PlaneCopy to_columns_ = nullptr;
  PlaneCopy to_rows_ = nullptr;
};

}  // namespace

void add_softmax(Kernels& kernels) { kernels.add<Softmax>("softmax"); }

}  // namespace opdock::cpu
