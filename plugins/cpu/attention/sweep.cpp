#include "plugins/cpu/attention/sweep.hpp"

#include <cmath>
#include <limits>
#include <span>

#include "plugins/cpu/linear/block.hpp"

namespace opdock::cpu {
namespace {

/// Up to this many rows read each key where it lies. More are worth packing the keys for.
constexpr int64_t kMostUnpackedRows = 24;
/// The rows whose scores are held at once.
constexpr int64_t kStripRows = 12;
/// A tile's keys and values stay in the second-level cache while the strips pass.
constexpr int64_t kTileBytes = 256 << 10;
/// A multiple of every vector's lanes.
constexpr int64_t kPitchUnit = 16;

Interval overlap(Interval left, Interval right) {
  const int64_t first = std::max(left.first, right.first);
  return {first, std::max<int64_t>(std::min(left.end(), right.end()) - first, 0)};
}

Interval hull(Interval left, Interval right) {
  if (left.count == 0 || right.count == 0) {
    return left.count == 0 ? right : left;
  }
  const int64_t first = std::min(left.first, right.first);
  return {first, std::max(left.end(), right.end()) - first};
}

template <class Real>
class Sweep {
 public:
  Sweep(const SweepPlan<Real>& plan, const AttentionOperands& operands, const QueryBlock& block,
        const Tally<Real>& tally, const Call& call, int worker)
      : plan_(plan),
        sizes_(plan.sizes),
        operands_(operands),
        block_(block),
        tally_(tally),
        queries_{plan.queries.get(call, worker), plan.key_pitch},
        scores_{plan.scores.get(call, worker), spread(plan.tile_keys)},
        staged_(plan.staged.get(call, worker)),
        key_panels_(plan.key_panels.get(call, worker)),
        value_panels_(plan.value_panels.get(call, worker)) {}

  void run() {
    const Interval rows{0, block_.rows.count};
    read_rows();
    const Interval seen = keys_of(rows);
    span_ = Interval::share(seen.count, block_.part, block_.parts);
    span_.first += seen.first;
    is_packed_ = rows.count > kMostUnpackedRows || !plan_.has_adjacent_features;
    pass(rows);
    // A weight of 0 does not cancel a hidden value that is not finite. Only packing looks for
    // those.
    if (!is_packed_ && may_be_spoiled(rows)) {
      is_packed_ = true;
      pass(rows);
    }
  }

 private:
  static constexpr Real kHidden = -std::numeric_limits<Real>::infinity();
  static constexpr int64_t kMostKeys = ScoreLoops<Real>::kMostKeys;
  using Starts = std::array<const std::byte*, kMostKeys + Tokens::kSpare>;

  /// The keys that a row sees. The constructor leaves these unset, since a block may have few rows.
  struct Sight {
    Query query;
    int64_t first;
    int64_t count;
    /// Whether the mask hides any of them.
    bool has_holes;
  };

  void read_rows() {
    const RowTable& mask = operands_.mask;
    std::array<const std::byte*, SweepPlan<Real>::kMostRows> starts;
    for (int64_t row = 0; row < block_.rows.count; ++row) {
      const Query query = block_.query(row, sizes_.group);
      Interval keys = operands_.bounds_of(query, sizes_.keys);
      const bool has_holes =
          mask && (mask.step() != 1 || plan_.score_loops.trim(mask.at<bool>(query), keys));
      sights_[row] = {query, keys.first, keys.count, has_holes};
      starts[row] = operands_.query.at(query);
    }
    plan_.query_loops.load(
        {starts.data(), block_.rows.count, sizes_.features, operands_.query.step()},
        static_cast<Real>(operands_.scale), queries_);
  }

  Interval keys_of(Interval rows) const {
    Interval keys;
    for (int64_t row = rows.first; row < rows.end(); ++row) {
      keys = hull(keys, {sights_[row].first, sights_[row].count});
    }
    return keys;
  }

  bool may_be_spoiled(Interval rows) const {
    for (int64_t row = rows.first; row < rows.end(); ++row) {
      if (!std::isnan(tally_.sums[row]) &&
          !plan_.score_loops.are_finite(tally_.totals.from(row, 0).data, tally_.totals.stride)) {
        return true;
      }
    }
    return false;
  }

  void pass(Interval rows) {
    const Tally<Real> tally = tally_.from(rows.first);
    std::fill_n(tally.peaks, rows.count, std::numeric_limits<Real>::lowest());
    std::fill_n(tally.sums, rows.count, Real{});
    std::fill_n(tally.totals.data, rows.count * tally.totals.stride, Real{});
    const Interval keys = overlap(span_, keys_of(rows));
    const int64_t tiles = divide_up(keys.count, plan_.tile_keys);
    for (int64_t number = 0; number < tiles; ++number) {
      tile_ = Interval::share(keys.count, number, tiles, plan_.panel_width);
      tile_.first += keys.first;
      list_tokens(keys.end());
      if (is_packed_) {
        pack_tile();
      }
      for (int64_t first = rows.first; first < rows.end(); first += kStripRows) {
        attend({first, std::min(kStripRows, rows.end() - first)});
      }
    }
  }

  /// Lists the tile's keys and values, and those that follow up to `end`, and then the last again.
  void list_tokens(int64_t end) {
    const int64_t length = tile_.count + Tokens::kSpare;
    const int64_t count = std::min(length, end - tile_.first);
    int64_t page = tile_.first / operands_.page_length;
    Query token{0, block_.key_head, tile_.first % operands_.page_length};
    for (int64_t index = 0; index < count; token.position = 0) {
      token.batch = operands_.find_page(block_.batch, page++);
      for (; index < count && token.position < operands_.page_length; ++index, ++token.position) {
        key_starts_[index] = operands_.key.at(token);
        value_starts_[index] = operands_.value.at(token);
      }
    }
    std::fill(&key_starts_[count - 1] + 1, key_starts_.data() + length, key_starts_[count - 1]);
    std::fill(&value_starts_[count - 1] + 1, value_starts_.data() + length,
              value_starts_[count - 1]);
  }

  Tokens keys(Interval part) const {
    return {&key_starts_[part.first], part.count, sizes_.features, operands_.key.step()};
  }

  Tokens values(Interval part) const {
    return {&value_starts_[part.first], part.count, sizes_.value_features, operands_.value.step()};
  }

  void pack_tile() {
    const int64_t width = plan_.panel_width;
    const Rows<Real> staged_keys{staged_, plan_.key_pitch};
    const Rows<Real> staged_values{staged_, plan_.value_pitch};
    aside_count_ = 0;
    for (int64_t first = 0; first < tile_.count; first += width) {
      const Interval part{first, std::min(width, tile_.count - first)};
      plan_.key_loops.load(keys(part), 1, staged_keys);
      pack_panels(staged_keys.matrix().transposed(), sizes_.features, part.count,
                  key_panels_ + (first * sizes_.features), 0);
      plan_.value_loops.load(values(part), 1, staged_values);
      set_aside_non_finite(part, staged_values);
      pack_panels(staged_values.matrix(), part.count, sizes_.value_features,
                  value_panels_ + (first * width), tile_.count * width);
    }
  }

  /// Lists the tokens whose values are not all finite, and leaves zeros for them in the product.
  void set_aside_non_finite(Interval part, Rows<Real> staged) {
    if (plan_.score_loops.are_finite(staged.data, part.count * staged.stride)) {
      return;
    }
    for (int64_t index = 0; index < part.count; ++index) {
      const std::span<Real> value(staged.from(index, 0).data, sizes_.value_features);
      if (!std::ranges::all_of(value, [](Real each) { return std::isfinite(each); })) {
        std::ranges::fill(value, Real{});
        aside_[aside_count_++] = part.first + index;
      }
    }
  }

  /// Adds the tile to the tallies of a strip of rows.
  void attend(Interval rows) {
    const Interval seen = overlap(tile_, keys_of(rows));
    if (seen.count == 0) {
      return;
    }
    const int64_t skipped = (seen.first - tile_.first) / plan_.panel_width * plan_.panel_width;
    const Interval part{skipped, seen.end() - tile_.first - skipped};
    const Interval window{tile_.first + part.first, part.count};
    score(rows, part);
    for (int64_t row = 0; row < rows.count; ++row) {
      adjust(sights_[rows.first + row], window, scores_.from(row, 0).data);
    }
    if (aside_count_ > 0) {
      find_seen_aside(rows, part);
    }
    plan_.score_loops.weigh(scores_, rows.count, part.count, tally_.from(rows.first));
    if (const RowTable& bits = operands_.kept_bits) {
      for (int64_t row = 0; row < rows.count; ++row) {
        plan_.score_loops.drop(bits.at<uint8_t>(sights_[rows.first + row].query), bits.step(),
                               window, scores_.from(row, 0).data);
      }
    }
    mix(rows, part);
    mix_aside(rows, part);
  }

  void score(Interval rows, Interval part) const {
    const Matrix<Real> queries = queries_.from(rows.first, 0).matrix();
    if (is_packed_) {
      multiply_deep<Real>({.rows = rows.count,
                           .columns = part.count,
                           .left = queries,
                           .panels = key_panels_ + (part.first * sizes_.features),
                           .panel_stride = plan_.panel_width * sizes_.features,
                           .output = scores_},
                          sizes_.features);
    } else {
      plan_.key_loops.dot(queries, rows.count, keys(part), scores_);
    }
  }

  /// Applies the bias, the mask and the bounds to a row's scores for the keys of `window`.
  void adjust(const Sight& sight, Interval window, Real* scores) const {
    const Interval seen = overlap(window, {sight.first, sight.count});
    Real* first = scores + std::min(seen.first - window.first, window.count);
    std::fill(scores, first, kHidden);
    std::fill(first + seen.count, scores + window.count, kHidden);
    if (seen.count == 0) {
      return;
    }
    if (const RowTable& bias = operands_.bias) {
      plan_.bias_loops.add(bias.at(sight.query, seen.first), bias.step(), seen.count, first);
    }
    if (sight.has_holes) {
      const RowTable& mask = operands_.mask;
      plan_.score_loops.hide(mask.at<bool>(sight.query, seen.first), mask.step(), seen.count,
                             first);
    }
  }

  void mix(Interval rows, Interval part) const {
    const Rows<Real> totals = tally_.totals.from(rows.first, 0);
    if (is_packed_) {
      multiply_block<Real>({.rows = rows.count,
                            .columns = sizes_.value_features,
                            .depth = part.count,
                            .left = scores_.matrix(),
                            .panels = value_panels_ + (part.first * plan_.panel_width),
                            .panel_stride = tile_.count * plan_.panel_width,
                            .output = totals,
                            .accumulates = true});
    } else {
      plan_.value_loops.mix(scores_.matrix(), rows.count, values(part), totals);
    }
  }

  /// From the scores, since the weight of a key that is seen may be 0 too.
  void find_seen_aside(Interval rows, Interval part) {
    for (int64_t number = 0; number < aside_count_; ++number) {
      const int64_t column = aside_[number] - part.first;
      for (int64_t row = 0; row < rows.count; ++row) {
        seers_[number][row] =
            column >= 0 && column < part.count && *scores_.from(row, column).data != kHidden;
      }
    }
  }

  /// Adds each value that was set aside to the rows that see it.
  void mix_aside(Interval rows, Interval part) const {
    for (int64_t number = 0; number < aside_count_; ++number) {
      plan_.value_loops.load(values({aside_[number], 1}), 1, {staged_});
      for (int64_t row = 0; row < rows.count; ++row) {
        if (seers_[number][row]) {
          const Real weight = *scores_.from(row, aside_[number] - part.first).data;
          Real* totals = tally_.totals.from(rows.first + row, 0).data;
          std::transform(totals, totals + sizes_.value_features, staged_, totals,
                         [weight](Real total, Real value) { return total + (weight * value); });
        }
      }
    }
  }

  const SweepPlan<Real>& plan_;
  const AttentionSizes& sizes_;
  const AttentionOperands& operands_;
  QueryBlock block_;
  Tally<Real> tally_;
  Rows<Real> queries_;
  Rows<Real> scores_;
  Real* staged_;
  Real* key_panels_;
  Real* value_panels_;

  std::array<Sight, SweepPlan<Real>::kMostRows> sights_;
  /// The block's part of the keys, and the current tile of that.
  Interval span_;
  Interval tile_;
  bool is_packed_ = false;
  Starts key_starts_;
  Starts value_starts_;
  /// The tile's tokens that are set aside, and for each, which rows of the strip see it.
  int64_t aside_count_ = 0;
  std::array<int64_t, kMostKeys> aside_;
  std::array<std::array<bool, kStripRows>, kMostKeys> seers_;
};

}  // namespace

template <class Real>
SweepPlan<Real>::SweepPlan(Setup& setup, const args::Attention& args, int64_t block_rows)
    : sizes(args),
      query_loops(find_element_loops<Real>(args.query().dtype())),
      key_loops(find_element_loops<Real>(args.key().dtype())),
      value_loops(find_element_loops<Real>(args.value().dtype())),
      bias_loops(args.bias() ? find_element_loops<Real>(args.bias().dtype()) : query_loops),
      score_loops(find_score_loops<Real>()),
      panel_width(cpu::panel_width<Real>()),
      key_pitch(round_up(sizes.features, kPitchUnit)),
      value_pitch(round_up(sizes.value_features, kPitchUnit)),
      has_adjacent_features(args.key().stride(3) == 1 && args.value().stride(3) == 1) {
  const int64_t key_bytes = (key_pitch + value_pitch + 1) * sizeof(Real);
  const int64_t fitting = std::min({sizes.keys, kTileBytes / key_bytes, score_loops.kMostKeys});
  tile_keys = round_up(std::max<int64_t>(fitting, 1), panel_width);
  queries = {setup, block_rows * key_pitch};
  scores = {setup, kStripRows * spread(tile_keys)};
  staged = {setup, panel_width * std::max(key_pitch, value_pitch)};
  key_panels = {setup, tile_keys * sizes.features};
  value_panels = {setup, tile_keys * round_up(sizes.value_features, panel_width)};
}

template <class Real>
void sweep(const SweepPlan<Real>& plan, const AttentionOperands& operands, const QueryBlock& block,
           const Tally<Real>& tally, const Call& call, int worker) {
  Sweep<Real>(plan, operands, block, tally, call, worker).run();
}

template struct SweepPlan<float>;
template struct SweepPlan<double>;
template void sweep(const SweepPlan<float>&, const AttentionOperands&, const QueryBlock&,
                    const Tally<float>&, const Call&, int);
template void sweep(const SweepPlan<double>&, const AttentionOperands&, const QueryBlock&,
                    const Tally<double>&, const Call&, int);

}  // namespace opdock::cpu
