// The kernel of `map`.
#include <hwy/cache_control.h>

#include "opdock/args/primitives/elementwise.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cpu/formula/tile_program.hpp"
#include "plugins/cpu/ranges.hpp"

namespace opdock::cpu {
namespace {

/// The additions that are worth a task of their own.
constexpr int64_t kWorkPerTask = 16384;

Tiling tile_operands(const Setup& setup) {
  const TensorView output = setup.output(0);
  const Dims sizes = output.sizes();
  Nest nest(sizes);
  nest.add(bytes_of(output.dtype()), output.strides());
  add_inputs(nest, sizes, args::Map(setup.args()).inputs());
  const int64_t capacity = TileProgram::capacity(nest);
  return Tiling::along_output(std::move(nest), capacity);
}

class Map {
 public:
  explicit Map(Setup& setup)
      : tiling_(tile_operands(setup)),
        tiles_(Program(args::Map(setup.args()).formula()), tiling_, tiling_.nest().element_bytes[0],
               tiling_.steps(0).row),
        count_(setup.output(0).count()),
        grain_(std::max<int64_t>(4, kWorkPerTask / 256 / tiles_.program().cost()) * 256),
        is_flat_(tiling_.columns().size == count_),
        bypass_cache_(count_ * tiling_.nest().element_bytes[0] >= kUncachedBytes &&
                      tiling_.columns().extent >= 128) {
    for (int input = 1; input < tiling_.nest().operand_count; ++input) {
      const int64_t bytes = tiling_.nest().element_bytes[input];
      strides_[input - 1] = bytes == 0 ? 0 : tiling_.steps(input).column / bytes;
    }
  }

  void run(Call& call) const {
    const auto inputs = args::Map(call.args()).inputs();
    auto* output = call.output(0).data<std::byte>();
    if (is_flat_ && count_ <= grain_) {
      run_flat(inputs, output, 0, count_);
    } else {
      run_tasks(call, inputs, output);
    }
  }

 private:
  using Inputs = std::span<const od_value>;

  void run_flat(Inputs inputs, std::byte* output, int64_t first, int64_t last) const {
    std::array<Source, OD_MAX_FORMULA_INPUTS> sources;
    for (size_t index = 0; index < inputs.size(); ++index) {
      const int64_t offset = first == 0 ? 0 : first * tiling_.columns().strides[index + 1];
      sources[index] = {address_of(inputs[index]) + offset, strides_[index],
                        !is_tensor(inputs[index])};
    }
    tiles_.program().run(sources.data(),
                         Target{output + (first * tiling_.nest().element_bytes[0]), bypass_cache_},
                         last - first);
    finish_stores();
  }

  [[gnu::noinline]] void run_tasks(const Call& call, Inputs inputs, std::byte* output) const {
    if (is_flat_) {
      for_ranges(call, count_, coarse_grain(count_, grain_),
                 [&](int64_t first, int64_t last, int) { run_flat(inputs, output, first, last); });
      return;
    }
    const int64_t grain = divide_up(coarse_grain(count_, grain_), tiling_.tile_elements());
    for_ranges(call, tiling_.count(), grain, [&](int64_t first, int64_t last, int) {
      TileProgram::Workspace workspace;
      Tile start = first_tile(inputs, output);
      tiling_.for_tiles(start, first, last, [&](const Tile& tile) {
        tiles_.run(tile, workspace, {tile.data[0], bypass_cache_});
      });
      finish_stores();
    });
  }

  void finish_stores() const {
    if (bypass_cache_) {
      hwy::FlushStream();
    }
  }

  static Tile first_tile(Inputs inputs, std::byte* output) {
    Tile tile{.data = {output}, .rows = 0, .columns = 0};
    std::ranges::transform(inputs, tile.data.begin() + 1, address_of);
    return tile;
  }

  Tiling tiling_;
  TileProgram tiles_;
  int64_t count_;
  int64_t grain_;
  /// Whether every operand steps evenly from the first element to the last.
  bool is_flat_;
  bool bypass_cache_;
  std::array<int64_t, OD_MAX_FORMULA_INPUTS> strides_{};
};

}  // namespace

void add_map(Kernels& kernels) { kernels.add<Map>("map"); }

}  // namespace opdock::cpu
