// The kernel of `gather`.
#include <bit>
#include <cstring>
#include <optional>

#include "opdock/args/tensor/indexing.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/movement/copier.hpp"
#include "plugins/cpu/ranges.hpp"

namespace opdock::cpu {
namespace {

/// The operands of the tiling, whose columns are the indices of one batch.
enum GatherOperand : uint8_t { kOutput, kInput, kIndices };

/// The slices that indices choose among.
struct Table {
  /// For messages. With batch axes it is not named: a composite may have moved it behind them.
  std::optional<int64_t> axis;
  int64_t size;
  int64_t step;
  int64_t slice_bytes;
  /// For slices that have gaps, or that go past the cache.
  std::optional<Copier> copier;
};

/// The most indices in a tile's row.
constexpr int64_t kMostIndices = 2048;

/// Checks indices, and turns them into the byte offsets of their slices.
using Resolve = void (*)(const Table& table, const std::byte* indices, int64_t* offsets,
                         int64_t count);
using Fetch = void (*)(const Table& table, const std::byte* input, const int64_t* offsets,
                       std::byte* output, int64_t count);

template <class Index>
void resolve(const Table& table, const std::byte* indices, int64_t* offsets, int64_t count) {
  const int64_t size = table.size;
  const int64_t step = table.step;
#pragma GCC unroll 4
  for (int64_t done = 0; done < count; ++done) {
    const int64_t index = reinterpret_cast<const Index*>(indices)[done];
    const int64_t position = index + (index < 0 ? size : 0);
    if (static_cast<uint64_t>(position) >= static_cast<uint64_t>(size)) {
      fail(OD_OUT_OF_RANGE, "index ", int64_t{index}, " is out of range for ",
           table.axis ? text("axis ", *table.axis) : "an axis", " of size ", table.size);
    }
    offsets[done] = position * step;
  }
}

/// For slices of the size of T.
template <class T>
void fetch_elements(const Table& /*table*/, const std::byte* input, const int64_t* offsets,
                    std::byte* output, int64_t count) {
#pragma GCC unroll 8
  for (int64_t done = 0; done < count; ++done) {
    std::memcpy(output + (done * sizeof(T)), input + offsets[done], sizeof(T));
  }
}

void fetch_slices(const Table& table, const std::byte* input, const int64_t* offsets,
                  std::byte* output, int64_t count) {
  constexpr int64_t kLookAhead = 4;
  const int64_t prefetched = std::min<int64_t>(table.slice_bytes, 256);
  for (int64_t done = 0; done < count; ++done, output += table.slice_bytes) {
    for (int64_t line = 0; line < prefetched && done + kLookAhead < count; line += 64) {
      __builtin_prefetch(input + offsets[done + kLookAhead] + line);
    }
    if (table.copier) {
      table.copier->run_tiles(input + offsets[done], output, 0, table.copier->tile_count());
    } else {
      std::memcpy(output, input + offsets[done], table.slice_bytes);
    }
  }
}

Table table_of(TensorView input, const args::Gather& gather, TensorView output) {
  const int64_t axis = gather.axis();
  const int64_t bytes = bytes_of(input.dtype());
  if (input.rank() == 0) {
    return {.axis = 0, .size = 1, .step = 0, .slice_bytes = bytes, .copier = {}};
  }
  const Dims sizes = input.sizes().from(axis + 1);
  const Dims strides = input.strides().from(axis + 1);
  Table table{axis, input.size(axis), input.stride(axis) * bytes, product(sizes) * bytes, {}};
  if (gather.batch_dims() > 0) {
    table.axis.reset();
  }
  const bool bypass_cache = output.count() * bytes >= kUncachedBytes && table.slice_bytes >= 4096;
  if (bypass_cache || !same_layout(sizes, strides, contiguous_strides(sizes))) {
    table.copier.emplace(sizes, bytes, strides, contiguous_strides(sizes), bypass_cache);
  }
  return table;
}

Fetch find_fetch(const Table& table) {
  if (table.copier || table.slice_bytes > 16 ||
      !std::has_single_bit(static_cast<uint64_t>(table.slice_bytes))) {
    return fetch_slices;
  }
  return visit_unsigned_and<std::complex<double>>(
      bits_dtype(table.slice_bytes), []<class T>() -> Fetch { return fetch_elements<T>; });
}

Tiling tile_operands(const Setup& setup, int64_t slice_bytes) {
  const args::Gather arguments(setup.args());
  const TensorView indices = arguments.input_indices();
  const int64_t axis = arguments.axis();
  const int64_t bytes = bytes_of(setup.output(0).dtype());
  const int64_t index_bytes = bytes_of(indices.dtype());
  Nest nest(setup.input(0).sizes().slice(0, axis));
  nest.add(bytes, setup.output(0).strides().slice(0, axis));
  nest.add(bytes, setup.input(0).strides().slice(0, axis));
  nest.add(index_bytes, contiguous_strides(indices.sizes()).slice(0, arguments.batch_dims()));
  nest.simplify(kOutput);
  if (nest.axes.empty()) {
    nest.axes.emplace_back();
  }
  const int64_t capacity = divide_up(kBytesPerTask, slice_bytes);
  const int64_t count = product(indices.sizes().from(arguments.batch_dims()));
  const int64_t extent = even_extent(count, std::min(capacity, kMostIndices));
  nest.axes.back().extent = even_extent(nest.axes.back().size, capacity / extent);
  nest.axes.push_back({.size = count, .extent = extent, .strides = {slice_bytes, 0, index_bytes}});
  const auto last = static_cast<int>(nest.axes.size()) - 1;
  return {std::move(nest), last - 1, last};
}

int64_t tiles_per_task(const Tiling& tiling, const Table& table) {
  // A random read costs as much as moving this much.
  constexpr int64_t kLeastBytes = 16;
  const int64_t tile_bytes = tiling.tile_elements() * std::max(table.slice_bytes, kLeastBytes);
  return coarse_grain(tiling.count(), divide_up(kBytesPerTask, tile_bytes));
}

class Gather {
 public:
  explicit Gather(Setup& setup)
      : table_(table_of(setup.input(0), args::Gather(setup.args()), setup.output(0))),
        resolve_(setup.input(1).dtype() == int32 ? resolve<int32_t> : resolve<int64_t>),
        fetch_(find_fetch(table_)),
        tiling_(tile_operands(setup, table_.slice_bytes)),
        grain_(tiles_per_task(tiling_, table_)),
        indices_(setup, setup.input(1)) {}

  void run(Call& call) const {
    auto* indices = const_cast<std::byte*>(indices_.data(call, call.input(1)));
    for_ranges(call, tiling_.count(), grain_, [&](int64_t first, int64_t last, int) {
      Tile start;
      start.data[kOutput] = call.output(0).data<std::byte>();
      start.data[kInput] = call.input(0).data<std::byte>();
      start.data[kIndices] = indices;
      tiling_.for_tiles(start, first, last, [&](const Tile& tile) { run_tile(tile); });
    });
  }

 private:
  void run_tile(const Tile& tile) const {
    std::array<int64_t, kMostIndices> offsets;
    for (int64_t row = 0; row < tile.rows; ++row) {
      const auto at = [&](int operand) {
        return tile.data[operand] + (row * tiling_.steps(operand).row);
      };
      if (row == 0 || at(kIndices) != tile.data[kIndices]) {
        resolve_(table_, at(kIndices), offsets.data(), tile.columns);
      }
      fetch_(table_, at(kInput), offsets.data(), at(kOutput), tile.columns);
    }
  }

  Table table_;
  Resolve resolve_;
  Fetch fetch_;
  Tiling tiling_;
  int64_t grain_;
  Contiguous indices_;
};

}  // namespace

void add_gather(Kernels& kernels) { kernels.add<Gather>("gather"); }

}  // namespace opdock::cpu
