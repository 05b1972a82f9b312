// The kernel of `attention`: how it is cut into tasks, and how their tallies become results.
#include <cmath>
#include <limits>
#include <variant>

#include "plugins/cpu/attention/sweep.hpp"

namespace opdock::cpu {
namespace {

// The cuts depend on the sizes alone, and so a result does not depend on the thread count.
constexpr int64_t kWantedTasks = 16;
/// Each block packs the keys again, which takes this many rows to pay for.
constexpr int64_t kFewestRows = 96;
constexpr int64_t kFewestKeys = 1024;
/// A multiple of the rows that the products take at once.
constexpr int64_t kRowUnit = 12;

template <class Real>
class TiledAttention {
 public:
  explicit TiledAttention(Setup& setup)
      : sizes_(args::Attention(setup.args())),
        blocks_(count_blocks(sizes_)),
        block_rows_(std::min(sizes_.rows(), round_up(divide_up(sizes_.rows(), blocks_), kRowUnit))),
        block_count_(sizes_.batch * sizes_.key_heads * blocks_),
        parts_(std::clamp<int64_t>(sizes_.keys / kFewestKeys, 1,
                                   std::max<int64_t>(kWantedTasks / block_count_, 1))),
        plan_(setup, args::Attention(setup.args()), block_rows_),
        tally_size_(round_up(block_rows_ * (plan_.value_pitch + 2), 64)),
        tallies_(setup.reserve_scratch((parts_ > 1 ? block_count_ * parts_ : setup.thread_count()) *
                                       tally_size_ * sizeof(Real))) {}

  void run(const Call& call) const {
    const AttentionOperands operands{args::Attention(call.args())};
    // Reading a key from memory takes as long as its products with several rows.
    const int64_t products =
        (block_rows_ + 4) * (sizes_.keys / parts_) * (sizes_.features + sizes_.value_features + 16);
    for_tasks(call, block_count_ * parts_, products, [&](int64_t task, int worker) {
      const QueryBlock block = block_of(task);
      const Tally<Real> tally = tally_at(call, parts_ > 1 ? task : worker);
      sweep(plan_, operands, block, tally, call, worker);
      if (parts_ == 1) {
        write(call, block, tally);
      }
    });
    if (parts_ > 1) {
      for_tasks(call, block_count_, parts_ * tally_size_,
                [&](int64_t number, int /*worker*/) { join_parts(call, number * parts_); });
    }
  }

 private:
  static int64_t count_blocks(const AttentionSizes& sizes) {
    const int64_t wanted = divide_up(kWantedTasks, sizes.batch * sizes.key_heads);
    return std::max(divide_up(sizes.rows(), SweepPlan<Real>::kMostRows),
                    std::min(wanted, sizes.rows() / kFewestRows));
  }

  /// A head's last block comes first, since under a causal mask it has the most keys.
  QueryBlock block_of(int64_t task) const {
    const int64_t number = task / parts_;
    const int64_t head = number / blocks_;
    return {
        .batch = head / sizes_.key_heads,
        .key_head = head % sizes_.key_heads,
        .rows = Interval::share(sizes_.rows(), blocks_ - 1 - (number % blocks_), blocks_, kRowUnit),
        .part = task % parts_,
        .parts = parts_};
  }

  Tally<Real> tally_at(const Call& call, int64_t place) const {
    Real* totals = call.scratch<Real>(tallies_) + (place * tally_size_);
    Real* peaks = totals + (block_rows_ * plan_.value_pitch);
    return {peaks, peaks + block_rows_, {totals, plan_.value_pitch}};
  }

  void join_parts(const Call& call, int64_t first_task) const {
    const QueryBlock block = block_of(first_task);
    const Tally<Real> whole = tally_at(call, first_task);
    for (int64_t part = 1; part < parts_; ++part) {
      const Tally<Real> more = tally_at(call, first_task + part);
      for (int64_t row = 0; row < block.rows.count; ++row) {
        join(whole.from(row), more.from(row));
      }
    }
    write(call, block, whole);
  }

  /// For the first row of each.
  static void join(const Tally<Real>& whole, const Tally<Real>& more) {
    const Real peak = std::max(*whole.peaks, *more.peaks);
    const auto combine = [own = std::exp(*whole.peaks - peak),
                          other = std::exp(*more.peaks - peak)](Real left, Real right) {
      return (left * own) + (right * other);
    };
    *whole.peaks = peak;
    *whole.sums = combine(*whole.sums, *more.sums);
    Real* totals = whole.totals.data;
    std::transform(totals, totals + whole.totals.stride, more.totals.data, totals, combine);
  }

  void write(const Call& call, const QueryBlock& block, const Tally<Real>& tally) const {
    const RowTable output(call.output(0));
    const TensorView peaks = call.output(1);
    for (int64_t row = 0; row < block.rows.count; ++row) {
      const Query query = block.query(row, sizes_.group);
      const Real sum = tally.sums[row];
      plan_.query_loops.store(tally.totals.from(row, 0).data, sizes_.value_features,
                              sum == 0 ? 1 : sum, output.at(query));
      if (peaks) {
        const int64_t place =
            (query.batch * peaks.stride(0)) + (query.head * peaks.stride(1)) + query.position;
        const Real without_keys = sum == 0 ? -std::numeric_limits<Real>::infinity() : sum;
        peaks.data<Real>()[place] = sum > 0 ? tally.peaks[row] : without_keys;
        call.output(2).data<Real>()[place] = sum;
      }
    }
  }

  AttentionSizes sizes_;
  /// Of each key head's rows.
  int64_t blocks_;
  int64_t block_rows_;
  int64_t block_count_;
  /// Of each block's keys. There are several only if the blocks are few, as in decoding.
  int64_t parts_;
  SweepPlan<Real> plan_;
  int64_t tally_size_;
  size_t tallies_;
};

class Attention {
 public:
  explicit Attention(Setup& setup)
      : kernel_(setup.input(0).dtype() == float64 ? Kernel(TiledAttention<double>(setup))
                                                  : Kernel(TiledAttention<float>(setup))) {}

  void run(Call& call) const {
    std::visit([&](const auto& kernel) { kernel.run(call); }, kernel_);
  }

 private:
  using Kernel = std::variant<TiledAttention<float>, TiledAttention<double>>;

  Kernel kernel_;
};

}  // namespace

void add_attention(Kernels& kernels) { kernels.add<Attention>("attention"); }

}  // namespace opdock::cpu
