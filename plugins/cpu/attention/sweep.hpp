// One worker's pass of a block of queries over their keys, a tile at a time.
#pragma once

#include "plugins/cpu/attention/operands.hpp"
#include "plugins/cpu/attention/score_loops.hpp"
#include "plugins/cpu/linear/workspace.hpp"

namespace opdock::cpu {

/// Some rows of one key head, and the part of their keys to pass over.
struct QueryBlock {
  Query query(int64_t row, int64_t group) const {
    return {batch, (key_head * group) + ((rows.first + row) % group), (rows.first + row) / group};
  }

  int64_t batch;
  int64_t key_head;
  Interval rows;
  int64_t part;
  int64_t parts;
};

/// What the sweeps of one signature share.
template <class Real>
struct SweepPlan {
  static constexpr int64_t kMostRows = 480;

  SweepPlan(Setup& setup, const args::Attention& args, int64_t block_rows);

  AttentionSizes sizes;
  ElementLoops<Real> query_loops;
  ElementLoops<Real> key_loops;
  ElementLoops<Real> value_loops;
  ElementLoops<Real> bias_loops;
  ScoreLoops<Real> score_loops;
  int64_t panel_width;
  int64_t tile_keys;
  /// The strides of rows of features.
  int64_t key_pitch;
  int64_t value_pitch;
  /// Whether the products can read keys and values where they lie.
  bool has_adjacent_features;

  WorkerBuffer<Real> queries;
  WorkerBuffer<Real> scores;
  WorkerBuffer<Real> staged;
  WorkerBuffer<Real> key_panels;
  WorkerBuffer<Real> value_panels;
};

/// Fills a row of the tally for each of the block.
template <class Real>
void sweep(const SweepPlan<Real>& plan, const AttentionOperands& operands, const QueryBlock& block,
           const Tally<Real>& tally, const Call& call, int worker);

}  // namespace opdock::cpu
