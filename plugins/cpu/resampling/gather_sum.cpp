// The kernel of `gather_sum`.
#include "opdock/args/primitives/resampling.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cpu/ranges.hpp"
#include "plugins/cpu/resampling/tap_loops.hpp"
#include "plugins/cpu/slices.hpp"

namespace opdock::cpu {
namespace {

/// The indices and weights of this many taps stay in the first cache while a tile's rows use them.
constexpr int64_t kTapsPerTile = 2048;
constexpr int64_t kProductsPerTile = 32768;
constexpr int64_t kWidestVector = 16;

class GatherSum {
 public:
  explicit GatherSum(Setup& setup) : GatherSum(args::GatherSum(setup.args())) {}

  void run(Call& call) const {
    const args::GatherSum arguments(call.args());
    const int64_t count = batches_ * row_tiles_ * point_tiles_;
    for_ranges(call, count, coarse_grain(count, grain_), [&](int64_t first, int64_t last, int) {
      for (int64_t number = first; number < last; ++number) {
        loop_(tile(arguments, call.output(0), number));
      }
    });
  }

 private:
  explicit GatherSum(const args::GatherSum& arguments)
      : loop_(find_tap_loop(arguments.input().dtype(), arguments.indices().dtype())),
        slices_(arguments.input(), arguments.axis()),
        taps_(arguments.indices().size(0)),
        batches_(product(arguments.input().sizes().slice(0, arguments.batch_dims()))),
        rows_(slices_.outer / batches_),
        points_(arguments.indices().count() / taps_ / batches_) {
    const int64_t work = taps_ * slices_.inner;
    const int64_t wanted = slices_.inner == 1
                               ? divide_up(kTapsPerTile, taps_ * kWidestVector) * kWidestVector
                               : divide_up(kProductsPerTile, work);
    tile_points_ = std::min(points_, wanted);
    tile_rows_ = std::min(rows_, divide_up(kProductsPerTile, tile_points_ * work));
    point_tiles_ = divide_up(points_, tile_points_);
    row_tiles_ = divide_up(rows_, tile_rows_);
    grain_ = divide_up(kProductsPerTile, tile_rows_ * tile_points_ * work);
  }

  TapTile tile(const args::GatherSum& arguments, TensorView output, int64_t number) const {
    const int64_t point = number % point_tiles_ * tile_points_;
    const int64_t row = number / point_tiles_ % row_tiles_ * tile_rows_;
    const int64_t batch = number / point_tiles_ / row_tiles_;
    const int64_t outer = (batch * rows_) + row;
    const auto at = [](TensorView tensor, int64_t element) {
      return tensor.data<std::byte>() + (element * bytes_of(tensor.dtype()));
    };
    return {.input = at(arguments.input(), outer * slices_.length * slices_.inner),
            .indices = at(arguments.indices(), (batch * points_) + point),
            .weights = at(arguments.weights(), (batch * points_) + point),
            .output = at(output, ((outer * points_) + point) * slices_.inner),
            .rows = std::min(tile_rows_, rows_ - row),
            .points = std::min(tile_points_, points_ - point),
            .taps = taps_,
            .length = slices_.length,
            .inner = slices_.inner,
            .tap_step = batches_ * points_,
            .output_step = points_ * slices_.inner};
  }

  TapLoop loop_;
  Slices slices_;
  int64_t taps_;
  int64_t batches_;
  int64_t rows_;    // Of one batch.
  int64_t points_;  // Of one batch.
  int64_t tile_points_;
  int64_t tile_rows_;
  int64_t point_tiles_;
  int64_t row_tiles_;
  int64_t grain_;
};

}  // namespace

void add_gather_sum(Kernels& kernels) { kernels.add<GatherSum>("gather_sum"); }

}  // namespace opdock::cpu
