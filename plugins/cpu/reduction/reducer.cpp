#include "plugins/cpu/reduction/reducer.hpp"

#include <cstring>

#include "plugins/cpu/ranges.hpp"

namespace opdock::cpu {
namespace {

constexpr int64_t kVectorBytes = 64;

Nest nest_of(const Setup& setup, const ReductionRequest& request) {
  const Dims sizes = setup.input(0).sizes();
  Dims strides = Dims::filled(sizes.size(), 0);
  int64_t stride = 1;
  for (int axis = sizes.size() - 1; axis >= 0; --axis) {
    if (!request.axes.contains(axis)) {
      strides[axis] = std::exchange(stride, stride * sizes[axis]);
    }
  }
  Nest nest(sizes);
  nest.add(bytes_of(setup.output(0).dtype()), strides);
  add_inputs(nest, sizes, setup.args().first(1));
  add_inputs(nest, sizes, request.prologue_inputs);
  return nest;
}

DType folded_dtype(const Setup& setup, const ReductionRequest& request) {
  return widened(request.prologue.empty() ? setup.input(0).dtype() : request.prologue.back().dtype);
}

/// What a Euclidean norm sums, so that its float32 elements cannot overflow.
bool is_sum_of_wide_squares(const ReductionRequest& request) {
  const auto& code = request.prologue;
  return request.operation == ReduceOperation::sum && code.size() == 3 &&
         code[0].function == OD_FN_INPUT && code[0].dtype == float32 &&
         request.prologue_inputs.empty() && code[1].function == OD_FN_CAST &&
         code[1].dtype == float64 && code[2].function == OD_FN_MUL && code[2].operands[0] == 1 &&
         code[2].operands[1] == 1;
}

}  // namespace

/// The running results of one job. The folds overrun each array by up to a vector's lanes.
struct Reducer::Totals {
  alignas(64) std::array<std::byte, kKeptBytes + kVectorBytes> values;
  alignas(64) std::array<std::byte, kKeptBytes + kVectorBytes> more;
  alignas(64) std::array<std::byte, kKeptBytes + kVectorBytes> notes;
  alignas(64) std::array<int64_t, kMostKept + kVectorBytes> indices;
};

struct Reducer::Staging {
  TileProgram::Workspace workspace;
  alignas(64) std::array<std::byte, kStagedBytes> values;
};

Reducer::Reducer(Setup& setup, const ReductionRequest& request)
    : dtype_(folded_dtype(setup, request)),
      value_bytes_(bytes_of(dtype_)),
      layout_(ReductionLayout::of(nest_of(setup, request), value_bytes_,
                                  !request.prologue.empty() || dtype_ != setup.input(0).dtype())),
      folds_(find_folds(request.operation, dtype_)) {
  prepare_reading(request, setup.input(0).dtype());
  prepare_storing(request, setup.input(0), setup.output(0));
  const int64_t kept = layout_.kept().extent;
  saved_totals_bytes_ = divide_up(kept * value_bytes_, kVectorBytes) * kVectorBytes;
  saved_bytes_ = saved_totals_bytes_ + (locators_ ? kept * bytes_of(int64) : 0);
  if (layout_.part_count > 1) {
    scratch_ = setup.reserve_scratch(layout_.job_count * layout_.part_count * saved_bytes_);
  }
}

void Reducer::prepare_reading(const ReductionRequest& request, DType input) {
  const int64_t row_bytes = layout_.tiling.columns().extent * value_bytes_;
  if (is_sum_of_wide_squares(request) && !layout_.keeps_columns &&
      layout_.tiling.steps(1).column == bytes_of(float32)) {
    folds_.each_row = find_wide_squares_fold();
    folds_prologue_ = true;
  } else if (!request.prologue.empty() || input != dtype_) {
    const std::array identity{first_input(input)};
    prologue_.emplace(Program(request.prologue.empty() ? identity : request.prologue, dtype_),
                      layout_.tiling, value_bytes_, row_bytes);
  } else if (!layout_.reads_in_place) {
    pack_ = find_plane_copy(value_bytes_, layout_.tiling.steps(1), {row_bytes, value_bytes_});
  }
}

void Reducer::prepare_storing(const ReductionRequest& request, TensorView input,
                              TensorView output) {
  const int64_t bytes = bytes_of(output.dtype());
  scatter_ = find_plane_copy(bytes, {0, bytes}, {0, layout_.kept().strides[0]});
  if (request.gives_indices) {
    locators_ = find_locators(dtype_);
  } else if (request.operation == ReduceOperation::mean) {
    // The two parts of a complex number are divided as reals.
    parts_per_value_ = is_complex(dtype_) ? 2 : 1;
    const DType real = value_bytes_ / parts_per_value_ == 4 ? float32 : float64;
    const std::array<od_instruction, 3> quotient{
        {first_input(real),
         {OD_FN_CONSTANT, real, {-1, -1, -1}, to_value(input.count() / output.count())},
         {OD_FN_DIV, real, {0, 1, -1}, {}}}};
    epilogue_.emplace(quotient, is_complex(dtype_) ? real : output.dtype());
  } else if (output.dtype() != dtype_) {
    epilogue_.emplace(std::array{first_input(dtype_)}, output.dtype());
  }
}

inline Block Reducer::read(const Tile& tile, Staging& staging) const {
  if (layout_.reads_in_place || folds_prologue_) {
    return {tile.data[1], layout_.tiling.steps(1).row, tile.rows, tile.columns};
  }
  const int64_t row_bytes = layout_.tiling.columns().extent * value_bytes_;
  if (prologue_) {
    prologue_->run(tile, staging.workspace, {staging.values.data()});
  } else {
    pack_(tile.data[1], layout_.tiling.steps(1), staging.values.data(), {row_bytes, value_bytes_},
          tile.rows, tile.columns);
  }
  return {staging.values.data(), row_bytes, tile.rows, tile.columns};
}

inline void Reducer::fold(const Block& block, int64_t first_index, bool is_first,
                          Totals& totals) const {
  const bool by_column = layout_.keeps_columns;
  (by_column ? folds_.each_column : folds_.each_row)(
      block, is_first ? totals.values.data() : totals.more.data());
  if (!is_first) {
    folds_.absorb(totals.more.data(), totals.values.data(), totals.notes.data(),
                  by_column ? block.columns : block.rows);
  }
  if (locators_) {
    (by_column ? locators_->in_columns : locators_->in_rows)(
        block, totals.values.data(), is_first ? nullptr : totals.notes.data(), first_index,
        totals.indices.data());
  }
}

inline void Reducer::store(Totals& totals, const Tile& tile) const {
  const int64_t count = kept_in(tile);
  const int64_t bytes = layout_.tiling.nest().element_bytes[0];
  const int64_t step = layout_.kept().strides[0];
  const std::byte* results =
      locators_ ? reinterpret_cast<const std::byte*>(totals.indices.data()) : totals.values.data();
  if (epilogue_) {
    const Source source = Source::elements(results);
    epilogue_->run(&source, step == bytes ? tile.data[0] : totals.more.data(),
                   count * parts_per_value_);
    if (step == bytes) {
      return;
    }
    results = totals.more.data();
  }
  scatter_(results, {0, bytes}, tile.data[0], {0, step}, 1, count);
}

std::byte* Reducer::saved_part(const Call& call, int64_t part) const {
  return call.scratch(scratch_) + (part * saved_bytes_);
}

void Reducer::run_parts(const Call& call, Tile start, int64_t first, int64_t last) const {
  const auto tile_of = [&](int64_t part) {
    return (part / layout_.part_count * layout_.tiles_per_job) +
           (part % layout_.part_count * layout_.tiles_per_part);
  };
  Totals totals;
  Staging staging;
  int64_t part = first;
  int64_t in_job = tile_of(first) % layout_.tiles_per_job;
  int64_t in_part = 0;
  layout_.tiling.for_tiles(start, tile_of(first), tile_of(last), [&](const Tile& tile) {
    if (in_part == 1) {
      std::memset(totals.notes.data(), 0, saved_totals_bytes_);
    }
    fold(read(tile, staging), in_job * layout_.reduced().extent, in_part == 0, totals);
    in_job = in_job + 1 == layout_.tiles_per_job ? 0 : in_job + 1;
    in_part = in_job == 0 || in_part + 1 == layout_.tiles_per_part ? 0 : in_part + 1;
    if (in_part == 0 && layout_.part_count == 1) {
      store(totals, tile);
    } else if (in_part == 0) {
      std::byte* saved = saved_part(call, part++);
      std::memcpy(saved, totals.values.data(), saved_totals_bytes_);
      std::memcpy(saved + saved_totals_bytes_, totals.indices.data(),
                  saved_bytes_ - saved_totals_bytes_);
    }
  });
}

void Reducer::merge_parts(const Call& call, Tile start, int64_t job) const {
  const int64_t first_tile = job * layout_.tiles_per_job;
  layout_.tiling.for_tiles(start, first_tile, first_tile + 1, [&](const Tile& tile) {
    const Block parts{saved_part(call, job * layout_.part_count), saved_bytes_, layout_.part_count,
                      kept_in(tile)};
    Totals totals;
    folds_.each_column(parts, totals.values.data());
    if (locators_) {
      locators_->in_columns(parts, totals.values.data(), nullptr, 0, totals.indices.data());
      for (int64_t column = 0; column < parts.columns; ++column) {
        const std::byte* winner = parts.data + (totals.indices[column] * saved_bytes_);
        totals.indices[column] =
            reinterpret_cast<const int64_t*>(winner + saved_totals_bytes_)[column];
      }
    }
    store(totals, tile);
  });
}

void Reducer::run(const Call& call, std::span<const od_value> prologue_inputs) const {
  Tile start{.data = {call.output(0).data<std::byte>(), call.input(0).data<std::byte>()},
             .rows = layout_.tiling.rows().size,
             .columns = layout_.tiling.columns().size};
  std::ranges::transform(prologue_inputs, start.data.begin() + 2, address_of);
  if (layout_.tiling.count() == 1) {
    Totals totals;
    Staging staging;
    fold(read(start, staging), 0, true, totals);
    store(totals, start);
    return;
  }
  for_ranges(call, layout_.job_count * layout_.part_count, layout_.grain,
             [&](int64_t first, int64_t last, int) { run_parts(call, start, first, last); });
  if (layout_.part_count > 1) {
    call.parallel_for(layout_.job_count, [&](int64_t job, int) { merge_parts(call, start, job); });
  }
}

}  // namespace opdock::cpu
