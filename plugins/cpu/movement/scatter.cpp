// The kernel of `scatter_along`. No two tasks touch one element, and each element gets its updates
// in their order. All that can fail is checked first, since the output may be the input itself.

#include <atomic>

#include "opdock/plugin.hpp"
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/movement/combiners.hpp"
#include "plugins/cpu/movement/copier.hpp"
#include "plugins/cpu/ranges.hpp"
#include "plugins/cpu/running_sum.hpp"
#include "plugins/cpu/slices.hpp"

namespace opdock::cpu {
namespace {

/// So many updates of one element may be summed in their own dtype.
constexpr int64_t kShortChain = 64;
/// Rows of this many elements repay being handled whole.
constexpr int64_t kWideRow = 16;
/// The most elements that a loop takes at once.
constexpr int64_t kBatch = 512;

template <class Part>
void round_sums(const RunningSum<Part>* sums, int64_t count, Part* target) {
  std::transform(sums, sums + count, target, [](auto sum) { return static_cast<Part>(sum); });
}

/// Gives whether any index is negative.
template <class Index>
bool check_indices(const Call& call, std::span<const Index> indices, int64_t size, int64_t axis) {
  std::atomic<bool> has_negative = false;
  const int64_t count = std::ssize(indices);
  for_ranges(call, count, coarse_grain(count, 32 << 10), [&](int64_t first, int64_t last, int) {
    // Sign bits, since the baseline instruction set has no vector comparison of 64 bits.
    const std::span some = indices.subspan(first, last - first);
    uint64_t negative = 0;
    uint64_t outside = 0;
    for (const uint64_t index : some) {
      negative |= index;
      outside |= (index + size) | (size - 1 - index);
    }
    if (outside >> 63 != 0) {
      fail(OD_OUT_OF_RANGE, "index ",
           int64_t{*std::ranges::find_if(
               some, [&](int64_t index) { return index < -size || index >= size; })},
           " is out of range for axis ", axis, " of size ", size);
    }
    if (negative >> 63 != 0) {
      has_negative = true;
    }
  });
  return has_negative;
}

void check_divisors(const void* updates, int64_t count, DType dtype) {
  visit_unsigned_and<>(without_sign(dtype), [&]<class T>() {
    if (std::ranges::count(std::span(static_cast<const T*>(updates), count), T{0}) > 0) {
      fail(OD_DIVISION_BY_ZERO, "integer division by an update of zero");
    }
  });
}

/// One run, with its operands contiguous.
struct Run {
  const Call& call;
  const std::byte* indices;
  const std::byte* updates;
  bool has_narrow_indices;
  bool has_negative_indices = false;

  template <class Body>
  auto with_indices(const Body& body) const {
    return has_narrow_indices ? body(reinterpret_cast<const int32_t*>(indices))
                              : body(reinterpret_cast<const int64_t*>(indices));
  }
};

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
                setup.output(0).strides(), setup.output(0).count() * bytes_ >= kUncachedBytes),
        indices_(setup, setup.input(1)),
        updates_(setup, setup.input(2)),
        // The parts of a complex number are summed like two columns of floats.
        parts_((combination_ != Combination::add && combination_ != Combination::sub) ||
                       length_ <= kShortChain
                   ? 0
               : is_floating(dtype_) ? 1
               : is_complex(dtype_)  ? 2
                                     : 0),
        width_(std::min(target_.inner, kWideRow)),
        is_by_rows_(shares_indices_ && target_.inner >= kWideRow),
        is_dense_(parts_ > 0 && !is_by_rows_ && target_.length <= 8 * length_),
        task_bytes_(is_dense_                    ? target_.length * width_ * 2 * bytes_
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
    Run run{call, indices_.data(call, call.input(1)), updates_.data(call, call.input(2)),
            call.input(1).dtype() == int32};
    run.has_negative_indices = run.with_indices([&](const auto* indices) {
      return check_indices(call, std::span(indices, call.input(1).count()), target_.length, axis_);
    });
    if (combination_ == Combination::div && is_integer(dtype_) && length_ > 0) {
      check_divisors(run.updates, call.input(2).count(), dtype_);
    }
    if (call.input(0).data() != call.output(0).data()) {
      copier_.run(call, call.input(0).data(), call.output(0).data());
    }
    if (length_ > 0) {
      is_by_rows_ ? run_rows(run) : run_tiles(run);
    }
  }

 private:
  std::byte* target_at(const Run& run, int64_t outer, int64_t index, int64_t column) const {
    return run.call.output(0).data<std::byte>() +
           (((((outer * target_.length) + index) * target_.inner) + column) * bytes_);
  }

  double sign() const { return combination_ == Combination::sub ? -1 : 1; }

  int64_t element_number(int64_t outer, int64_t position, int64_t column) const {
    return (((outer * length_) + position) * target_.inner) + column;
  }

  const std::byte* update_at(const Run& run, int64_t outer, int64_t position,
                             int64_t column) const {
    return run.updates + (element_number(outer, position, column) * step_ * bytes_);
  }

  int64_t index_at(const Run& run, int64_t outer, int64_t position, int64_t column) const {
    const int64_t number = shares_indices_ ? position : element_number(outer, position, column);
    const int64_t index =
        run.with_indices([&](const auto* indices) -> int64_t { return indices[number]; });
    return index < 0 ? index + target_.length : index;
  }

  /// One slice's updates, with those of an index together and in their order.
  std::span<Move> sorted_moves(const Run& run, int64_t outer, int64_t column, Move* memory) const {
    const std::span moves(memory, length_);
    for (int64_t position = 0; position < length_; ++position) {
      moves[position] = {index_at(run, outer, position, column), position};
    }
    std::ranges::sort(moves, {},
                      [](const Move& move) { return std::pair(move.index, move.position); });
    return moves;
  }

  /// Applies the moves of one index to `count` neighbouring columns.
  void apply_chain(const Run& run, std::span<const Move> chain, int64_t outer, int64_t column,
                   int64_t count) const {
    std::byte* target = target_at(run, outer, chain[0].index, column);
    if (parts_ == 0 || std::ssize(chain) <= kShortChain) {
      for (const Move& move : combination_ == Combination::assign ? chain.last(1) : chain) {
        combiner_.row(target, target, update_at(run, outer, move.position, column), step_, count);
      }
      return;
    }
    with_part([&]<class Part>() { sum_chain<Part>(run, chain, outer, column, count); });
  }

  /// A running sum has twice the bytes of its part.
  template <class Body>
  void with_part(const Body& body) const {
    visit_among<float, double>(bytes_ == 4 * parts_ ? float32 : float64, body);
  }

  template <class Part>
  void sum_chain(const Run& run, std::span<const Move> chain, int64_t outer, int64_t column,
                 int64_t count) const {
    std::byte* target = target_at(run, outer, chain[0].index, column);
    std::array<RunningSum<Part>, 2 * kBatch> sums;
    for (int64_t done = 0; done < count; done += kBatch) {
      const int64_t parts = std::min(kBatch, count - done) * parts_;
      auto* floats = reinterpret_cast<Part*>(target + (done * bytes_));
      std::copy_n(floats, parts, sums.begin());
      for (const Move& move : chain) {
        const auto* update =
            reinterpret_cast<const Part*>(update_at(run, outer, move.position, column + done));
        for (int64_t part = 0; part < parts; ++part) {
          sums[part] = sums[part] + (sign() * update[step_ == 0 ? part % parts_ : part]);
        }
      }
      round_sums(sums.data(), parts, floats);
    }
  }

  /// Applies the chains that start among the moves from `first` to before `last`.
  void apply_chains(const Run& run, std::span<const Move> moves, int64_t first, int64_t last,
                    int64_t outer, int64_t column, int64_t count) const {
    for (int64_t start = first, end = 0; start < last; start = std::max(end, start + 1)) {
      if (start == 0 || moves[start].index != moves[start - 1].index) {
        for (end = start + 1; end < length_ && moves[end].index == moves[start].index; ++end) {
        }
        apply_chain(run, moves.subspan(start, end - start), outer, column, count);
      }
    }
  }

  void run_rows(const Run& run) const {
    const std::span moves = sorted_moves(run, 0, 0, run.call.scratch<Move>(scratch_));
    const int64_t rows = target_.outer * length_;
    const int64_t grain = coarse_grain(rows, divide_up(kBytesPerTask, target_.inner * bytes_));
    for_ranges(run.call, rows, grain, [&](int64_t first, int64_t last, int) {
      for (int64_t outer = first / length_; outer * length_ < last; ++outer) {
        apply_chains(run, moves, std::max<int64_t>(first - (outer * length_), 0),
                     std::min(last - (outer * length_), length_), outer, 0, target_.inner);
      }
    });
  }

  /// A tile is a few neighbouring columns of one outer index, so that it uses whole cache lines.
  void run_tiles(const Run& run) const {
    const int64_t across = divide_up(target_.inner, width_);
    const int64_t tiles = target_.outer * across;
    run.call.parallel_for(tasks_, [&](int64_t task, int) {
      std::byte* memory =
          task_bytes_ > 0 ? run.call.scratch(scratch_ + (task * task_bytes_)) : nullptr;
      for (int64_t tile = tiles * task / tasks_; tile < tiles * (task + 1) / tasks_; ++tile) {
        const int64_t outer = tile / across;
        const int64_t column = tile % across * width_;
        const int64_t count = std::min(width_, target_.inner - column);
        if (is_dense_) {
          with_part([&]<class Part>() {
            sum_tile<Part>(run, outer, column, count, reinterpret_cast<RunningSum<Part>*>(memory));
          });
        } else if (parts_ > 0) {
          for (int64_t each = column; each < column + count; ++each) {
            apply_chains(run, sorted_moves(run, outer, each, reinterpret_cast<Move*>(memory)), 0,
                         length_, outer, each, 1);
          }
        } else {
          std::byte* target = target_at(run, outer, 0, column);
          for_batches(run, outer, column, count, target_.inner,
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
  void for_batches(const Run& run, int64_t outer, int64_t column, int64_t count, int64_t pitch,
                   const Body& body) const {
    std::array<int64_t, kBatch> places;
    const int64_t together = count == target_.inner ? kBatch / count : 1;
    for (int64_t first = 0; first < length_; first += together) {
      const int64_t rows = std::min(together, length_ - first);
      const int64_t number = shares_indices_ ? first : element_number(outer, first, column);
      const int64_t* ready = reinterpret_cast<const int64_t*>(run.indices) + number;
      if (run.has_narrow_indices || run.has_negative_indices || target_.inner > 1) {
        run.with_indices([&](const auto* indices) {
          find_places(indices + number, rows, count, pitch, places.data());
        });
        ready = places.data();
      }
      body(ready, update_at(run, outer, first, column), rows * count);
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

  /// Adds a tile's updates to a copy of it as running sums.
  template <class Part>
  void sum_tile(const Run& run, int64_t outer, int64_t column, int64_t count,
                RunningSum<Part>* sums) const {
    // Where the tile has whole rows, they are one run.
    const int64_t runs = count == target_.inner ? 1 : target_.length;
    const int64_t run_parts = target_.length / runs * count * parts_;
    const auto floats = [&](int64_t index) {
      return reinterpret_cast<Part*>(target_at(run, outer, index, column));
    };
    for (int64_t index = 0; index < runs; ++index) {
      std::copy_n(floats(index), run_parts, sums + (index * run_parts));
    }
    for_batches(run, outer, column, count, count,
                [&](const int64_t* places, const void* updates, int64_t size) {
                  for (int64_t part = 0; part < parts_; ++part) {
                    for (int64_t done = 0; done < size; ++done) {
                      RunningSum<Part>& sum = sums[(places[done] * parts_) + part];
                      sum = sum + (sign() * static_cast<const Part*>(
                                                updates)[(done * step_ * parts_) + part]);
                    }
                  }
                });
    for (int64_t index = 0; index < runs; ++index) {
      round_sums(sums + (index * run_parts), run_parts, floats(index));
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
  Contiguous indices_;
  Contiguous updates_;
  int64_t parts_;  // The floats in an element, if long sums of them must not drift; otherwise 0.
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
