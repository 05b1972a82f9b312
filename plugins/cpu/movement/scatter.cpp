// The kernel of `scatter_along`. No two tasks touch one element, and each element gets its updates
// in their order. All that can fail is checked first, since the output may be the input itself.

#include "opdock/plugin.hpp"
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/movement/combiners.hpp"
#include "plugins/cpu/movement/copier.hpp"
#include "plugins/cpu/ranges.hpp"
#include "plugins/cpu/slices.hpp"

namespace opdock::cpu {
namespace {

/// So many float32 updates of one element may be summed in float32.
constexpr int64_t kShortChain = 64;
/// Rows of this many elements repay being handled whole.
constexpr int64_t kWideRow = 16;
/// The most elements that a loop takes at once.
constexpr int64_t kBatch = 512;

template <class Index>
void check_indices(const Call& call, int64_t size, int64_t axis) {
  const std::span indices = call.input<Index>(1);
  for_ranges(call, std::ssize(indices), coarse_grain(std::ssize(indices), 32 << 10),
             [&](int64_t first, int64_t last, int) {
               const auto is_outside = [&](int64_t index) {
                 return static_cast<uint64_t>(index) + size >= 2 * static_cast<uint64_t>(size);
               };
               const std::span some = indices.subspan(first, last - first);
               if (std::ranges::count_if(some, is_outside) > 0) {
                 fail(OD_OUT_OF_RANGE, "index ", int64_t{*std::ranges::find_if(some, is_outside)},
                      " is out of range for axis ", axis, " of size ", size);
               }
             });
}

void check_divisors(TensorView updates) {
  visit_unsigned_and<>(without_sign(updates.dtype()), [&]<class T>() {
    if (std::count(updates.data<T>(), updates.data<T>() + updates.count(), T{0}) > 0) {
      fail(OD_DIVISION_BY_ZERO, "integer division by an update of zero");
    }
  });
}

/// An update's position along the axis, and the index that it goes to.
struct Move {
  int64_t index;
  int64_t position;
};

class Scatter {
 public:
  explicit Scatter(Setup& setup)
      : axis_(args::ScatterAlong(setup.args()).axis()),
        combination_(args::ScatterAlong(setup.args()).combination()),
        dtype_(setup.output(0).dtype()),
        bytes_(bytes_of(dtype_)),
        target_(setup.output(0), axis_),
        shares_indices_(setup.input(1).rank() == 1),
        length_(setup.input(1).size(shares_indices_ ? 0 : axis_)),
        step_(setup.input(2).rank() == 0 ? 0 : 1),
        combiner_(find_combiner(combination_, dtype_)),
        copier_(setup.output(0).sizes(), bytes_, setup.input(0).strides(),
                setup.output(0).strides()),
        // The parts of a complex64 are summed like two columns of float32.
        parts_(combination_ != Combination::add || length_ <= kShortChain ? 0
               : dtype_ == float32                                        ? 1
               : dtype_ == complex64                                      ? 2
                                                                          : 0),
        width_(std::min(target_.inner, kWideRow)),
        is_by_rows_(shares_indices_ && target_.inner >= kWideRow),
        is_dense_(parts_ > 0 && !is_by_rows_ && target_.length <= 8 * length_),
        task_bytes_(is_dense_                    ? target_.length * width_ * parts_ * sizeof(double)
                    : parts_ > 0 && !is_by_rows_ ? length_ * sizeof(Move)
                                                 : 0) {
    const int64_t tiles = target_.outer * divide_up(target_.inner, width_);
    // Scratch memory is for each task, and not each worker, so that a lone tile takes it once.
    tasks_ = std::clamp<int64_t>(
        target_.outer * length_ * target_.inner / (16 << 10), 1,
        std::min<int64_t>(tiles, task_bytes_ > 0 ? setup.thread_count() : kMostTasks));
    scratch_ = setup.reserve_scratch(is_by_rows_ ? length_ * sizeof(Move) : task_bytes_ * tasks_);
  }

  void run(Call& call) const {
    (call.input(1).dtype() == int32 ? check_indices<int32_t>
                                    : check_indices<int64_t>)(call, target_.length, axis_);
    if (combination_ == Combination::div && is_integer(dtype_) && length_ > 0) {
      check_divisors(call.input(2));
    }
    if (call.input(0).data() != call.output(0).data()) {
      copier_.run(call, call.input(0).data(), call.output(0).data());
    }
    if (length_ > 0) {
      is_by_rows_ ? run_rows(call) : run_tiles(call);
    }
  }

 private:
  std::byte* target_at(const Call& call, int64_t outer, int64_t index, int64_t column) const {
    return call.output(0).data<std::byte>() +
           (((((outer * target_.length) + index) * target_.inner) + column) * bytes_);
  }

  int64_t element_number(int64_t outer, int64_t position, int64_t column) const {
    return (((outer * length_) + position) * target_.inner) + column;
  }

  const std::byte* update_at(const Call& call, int64_t outer, int64_t position,
                             int64_t column) const {
    return call.input(2).data<std::byte>() +
           (element_number(outer, position, column) * step_ * bytes_);
  }

  int64_t index_at(const Call& call, int64_t outer, int64_t position, int64_t column) const {
    const TensorView indices = call.input(1);
    const int64_t number = shares_indices_ ? position : element_number(outer, position, column);
    const int64_t index = indices.dtype() == int32 ? indices.data<int32_t>()[number]
                                                   : indices.data<int64_t>()[number];
    return index < 0 ? index + target_.length : index;
  }

  /// One slice's updates, with those of an index together and in their order.
  std::span<Move> sorted_moves(const Call& call, int64_t outer, int64_t column,
                               Move* memory) const {
    const std::span moves(memory, length_);
    for (int64_t position = 0; position < length_; ++position) {
      moves[position] = {index_at(call, outer, position, column), position};
    }
    std::ranges::sort(moves, {},
                      [](const Move& move) { return std::pair(move.index, move.position); });
    return moves;
  }

  /// Applies the moves of one index to `count` neighbouring columns.
  void apply_chain(const Call& call, std::span<const Move> chain, int64_t outer, int64_t column,
                   int64_t count) const {
    std::byte* target = target_at(call, outer, chain[0].index, column);
    if (parts_ == 0 || std::ssize(chain) <= kShortChain) {
      for (const Move& move : combination_ == Combination::assign ? chain.last(1) : chain) {
        combiner_.row(target, target, update_at(call, outer, move.position, column), step_, count);
      }
      return;
    }
    std::array<double, 2 * kBatch> sums;
    for (int64_t done = 0; done < count; done += kBatch) {
      const int64_t parts = std::min(kBatch, count - done) * parts_;
      auto* floats = reinterpret_cast<float*>(target + (done * bytes_));
      std::copy_n(floats, parts, sums.begin());
      for (const Move& move : chain) {
        const auto* update =
            reinterpret_cast<const float*>(update_at(call, outer, move.position, column + done));
        for (int64_t part = 0; part < parts; ++part) {
          sums[part] += update[step_ == 0 ? part % parts_ : part];
        }
      }
      std::copy_n(sums.begin(), parts, floats);
    }
  }

  /// Applies the chains that start among the moves from `first` to before `last`.
  void apply_chains(const Call& call, std::span<const Move> moves, int64_t first, int64_t last,
                    int64_t outer, int64_t column, int64_t count) const {
    for (int64_t start = first, end = 0; start < last; start = std::max(end, start + 1)) {
      if (start == 0 || moves[start].index != moves[start - 1].index) {
        for (end = start + 1; end < length_ && moves[end].index == moves[start].index; ++end) {
        }
        apply_chain(call, moves.subspan(start, end - start), outer, column, count);
      }
    }
  }

  void run_rows(const Call& call) const {
    const std::span moves = sorted_moves(call, 0, 0, call.scratch<Move>(scratch_));
    const int64_t rows = target_.outer * length_;
    const int64_t grain = coarse_grain(rows, divide_up(kBytesPerTask, target_.inner * bytes_));
    for_ranges(call, rows, grain, [&](int64_t first, int64_t last, int) {
      for (int64_t outer = first / length_; outer * length_ < last; ++outer) {
        apply_chains(call, moves, std::max<int64_t>(first - (outer * length_), 0),
                     std::min(last - (outer * length_), length_), outer, 0, target_.inner);
      }
    });
  }

  /// A tile is a few neighbouring columns of one outer index, so that it uses whole cache lines.
  void run_tiles(const Call& call) const {
    const int64_t across = divide_up(target_.inner, width_);
    const int64_t tiles = target_.outer * across;
    call.parallel_for(tasks_, [&](int64_t task, int) {
      std::byte* memory = task_bytes_ > 0 ? call.scratch(scratch_ + (task * task_bytes_)) : nullptr;
      for (int64_t tile = tiles * task / tasks_; tile < tiles * (task + 1) / tasks_; ++tile) {
        const int64_t outer = tile / across;
        const int64_t column = tile % across * width_;
        const int64_t count = std::min(width_, target_.inner - column);
        if (is_dense_) {
          sum_tile(call, outer, column, count, reinterpret_cast<double*>(memory));
        } else if (parts_ > 0) {
          for (int64_t each = column; each < column + count; ++each) {
            apply_chains(call, sorted_moves(call, outer, each, reinterpret_cast<Move*>(memory)), 0,
                         length_, outer, each, 1);
          }
        } else {
          std::byte* target = target_at(call, outer, 0, column);
          for_batches(call, outer, column, count, target_.inner,
                      [&](const int64_t* places, const void* updates, int64_t size) {
                        combiner_.scattered(target, places, updates, step_, size);
                      });
        }
      }
    });
  }

  /// Calls `body(places, updates, size)` for runs of a tile's updates that are adjacent in memory.
  /// A place is an index times `pitch`, plus the column within the tile.
  template <class Body>
  void for_batches(const Call& call, int64_t outer, int64_t column, int64_t count, int64_t pitch,
                   const Body& body) const {
    std::array<int64_t, kBatch> places;
    const int64_t together = count == target_.inner ? kBatch / count : 1;
    for (int64_t first = 0; first < length_; first += together) {
      const int64_t rows = std::min(together, length_ - first);
      const int64_t number = shares_indices_ ? first : element_number(outer, first, column);
      if (call.input(1).dtype() == int32) {
        find_places(call.input(1).data<int32_t>() + number, rows, count, pitch, places.data());
      } else {
        find_places(call.input(1).data<int64_t>() + number, rows, count, pitch, places.data());
      }
      body(places.data(), update_at(call, outer, first, column), rows * count);
    }
  }

  template <class Index>
  void find_places(const Index* indices, int64_t rows, int64_t count, int64_t pitch,
                   int64_t* places) const {
    const int64_t size = target_.length;
    const auto wrapped = [size](int64_t index) { return index + (index < 0 ? size : 0); };
    if (target_.inner == 1) {
      std::transform(indices, indices + rows, places, wrapped);
      return;
    }
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t each = 0; each < count; ++each) {
        *places++ = (wrapped(indices[shares_indices_ ? row : (row * count) + each]) * pitch) + each;
      }
    }
  }

  /// Adds a tile's updates to a copy of it in float64.
  void sum_tile(const Call& call, int64_t outer, int64_t column, int64_t count,
                double* sums) const {
    // Where the tile has whole rows, they are one run.
    const int64_t runs = count == target_.inner ? 1 : target_.length;
    const int64_t run_parts = target_.length / runs * count * parts_;
    const auto floats = [&](int64_t index) {
      return reinterpret_cast<float*>(target_at(call, outer, index, column));
    };
    for (int64_t index = 0; index < runs; ++index) {
      std::copy_n(floats(index), run_parts, sums + (index * run_parts));
    }
    for_batches(call, outer, column, count, count,
                [&](const int64_t* places, const void* updates, int64_t size) {
                  for (int64_t part = 0; part < parts_; ++part) {
                    for (int64_t done = 0; done < size; ++done) {
                      sums[(places[done] * parts_) + part] +=
                          static_cast<const float*>(updates)[(done * step_ * parts_) + part];
                    }
                  }
                });
    for (int64_t index = 0; index < runs; ++index) {
      std::copy_n(sums + (index * run_parts), run_parts, floats(index));
    }
  }

  int64_t axis_;
  Combination combination_;
  DType dtype_;
  int64_t bytes_;
  Slices target_;
  bool shares_indices_;
  int64_t length_;  // Of the updates, along the axis.
  int64_t step_;    // From one update to the next.
  Combiner combiner_;
  Copier copier_;
  int64_t parts_;  // The float32 in an element, if long sums of them must not drift; otherwise 0.
  int64_t width_;  // Of a tile.
  bool is_by_rows_;
  bool is_dense_;
  int64_t task_bytes_;
  int64_t tasks_ = 1;
  size_t scratch_ = 0;
};

}  // namespace

void add_scatter(Kernels& kernels) { kernels.add<Scatter>("scatter_along"); }

}  // namespace opdock::cpu
