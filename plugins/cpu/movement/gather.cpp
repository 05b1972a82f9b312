// The kernel of `gather`.
#include <bit>
#include <cstring>
#include <optional>

#include "opdock/args.hpp"
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/kernels.hpp"
#include "plugins/cpu/movement/copier.hpp"
#include "plugins/cpu/ranges.hpp"

namespace opdock::cpu {
namespace {

/// The operands of the tiling, whose columns are the indices of one batch.
enum GatherOperand : uint8_t { kOutput, kInput, kIndices };

/// The slices that indices choose among.
struct Table {
  int64_t axis;
  int64_t size;
  int64_t step;
  int64_t slice_bytes;
  /// For slices that have gaps.
  std::optional<Copier> copier;
};

using RowLoop = void (*)(const Table& table, const std::byte* input, const std::byte* indices,
                         std::byte* output, int64_t count);

[[noreturn]] void refuse(int64_t index, const Table& table) {
  fail(OD_OUT_OF_RANGE, "index ", index, " is out of range for axis ", table.axis, " of size ",
       table.size);
}

inline int64_t position_of(int64_t index, int64_t size, const Table& table) {
  const int64_t position = index + (index < 0 ? size : 0);
  if (static_cast<uint64_t>(position) >= static_cast<uint64_t>(size)) {
    refuse(index, table);
  }
  return position;
}

/// For slices of the size of T.
template <class Index, class T>
void gather_elements(const Table& table, const std::byte* input, const std::byte* indices,
                     std::byte* output, int64_t count) {
  const int64_t size = table.size;
  const int64_t step = table.step;
#pragma GCC unroll 4
  for (int64_t done = 0; done < count; ++done) {
    const int64_t position =
        position_of(reinterpret_cast<const Index*>(indices)[done], size, table);
    std::memcpy(output + (done * sizeof(T)), input + (position * step), sizeof(T));
  }
}

template <class Index>
void gather_slices(const Table& table, const std::byte* input, const std::byte* indices,
                   std::byte* output, int64_t count) {
  constexpr int64_t kLookAhead = 4;
  constexpr int64_t kPrefetchedBytes = 256;
  const auto slice = [&](int64_t done) {
    const int64_t index = reinterpret_cast<const Index*>(indices)[done];
    return input + (position_of(index, table.size, table) * table.step);
  };
  for (int64_t done = 0; done < count; ++done, output += table.slice_bytes) {
    const std::byte* source = slice(done);
    if (table.copier) {
      table.copier->run_tiles(source, output, 0, table.copier->tile_count());
      continue;
    }
    const std::byte* coming = slice(std::min(done + kLookAhead, count - 1));
    for (int64_t line = 0; line < std::min(table.slice_bytes, kPrefetchedBytes); line += 64) {
      __builtin_prefetch(coming + line);
    }
    std::memcpy(output, source, table.slice_bytes);
  }
}

Table table_of(TensorView input, int64_t axis) {
  const int64_t bytes = bytes_of(input.dtype());
  if (input.rank() == 0) {
    return {.axis = 0, .size = 1, .step = 0, .slice_bytes = bytes, .copier = {}};
  }
  const Dims sizes = input.sizes().from(axis + 1);
  const Dims strides = input.strides().from(axis + 1);
  Table table{axis, input.size(axis), input.stride(axis) * bytes, product(sizes) * bytes, {}};
  if (!same_layout(sizes, strides, contiguous_strides(sizes))) {
    table.copier.emplace(sizes, bytes, strides, contiguous_strides(sizes));
  }
  return table;
}

RowLoop find_row_loop(const Table& table, DType index_dtype) {
  return visit_among<int32_t, int64_t>(index_dtype, [&]<class Index>() -> RowLoop {
    if (table.copier || table.slice_bytes > 16 ||
        !std::has_single_bit(static_cast<uint64_t>(table.slice_bytes))) {
      return gather_slices<Index>;
    }
    return visit_unsigned_and<std::complex<double>>(
        bits_dtype(table.slice_bytes),
        []<class T>() -> RowLoop { return gather_elements<Index, T>; });
  });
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
  // A random read costs as much as moving many bytes.
  const int64_t capacity = divide_up(kBytesPerTask, std::max<int64_t>(slice_bytes, 16));
  const int64_t count = product(indices.sizes().from(arguments.batch_dims()));
  const int64_t extent = even_extent(count, capacity);
  nest.axes.back().extent = even_extent(nest.axes.back().size, capacity / extent);
  nest.axes.push_back({.size = count, .extent = extent, .strides = {slice_bytes, 0, index_bytes}});
  const auto last = static_cast<int>(nest.axes.size()) - 1;
  return {std::move(nest), last - 1, last};
}

class Gather {
 public:
  explicit Gather(Setup& setup)
      : table_(table_of(setup.input(0), args::Gather(setup.args()).axis())),
        loop_(find_row_loop(table_, setup.input(1).dtype())),
        tiling_(tile_operands(setup, table_.slice_bytes)),
        grain_(coarse_grain(tiling_.count(),
                            divide_up(kBytesPerTask / 16, tiling_.tile_elements() *
                                                              divide_up(table_.slice_bytes, 16)))) {
    if (const TensorView indices = setup.input(1); !indices.is_contiguous()) {
      const int64_t bytes = bytes_of(indices.dtype());
      index_copier_.emplace(indices.sizes(), bytes, indices.strides(),
                            contiguous_strides(indices.sizes()));
      scratch_ = setup.reserve_scratch(indices.count() * bytes);
    }
  }

  void run(Call& call) const {
    auto* indices = call.input(1).data<std::byte>();
    if (index_copier_) {
      index_copier_->run(call, indices, call.scratch(scratch_));
      indices = call.scratch(scratch_);
    }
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
    for (int64_t row = 0; row < tile.rows; ++row) {
      const auto at = [&](int operand) {
        return tile.data[operand] + (row * tiling_.steps(operand).row);
      };
      loop_(table_, at(kInput), at(kIndices), at(kOutput), tile.columns);
    }
  }

  Table table_;
  RowLoop loop_;
  Tiling tiling_;
  int64_t grain_;
  std::optional<Copier> index_copier_;
  size_t scratch_ = 0;
};

}  // namespace

void add_gather(Kernels& kernels) { kernels.add<Gather>("gather"); }

}  // namespace opdock::cpu
