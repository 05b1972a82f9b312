#include "plugins/composite/attention/bounds.hpp"

#include <algorithm>
#include <bit>

#include "opdock/operators.hpp"
#include "plugins/composite/tables.hpp"

namespace opdock::composites {
namespace {

/// One end of the keys that a sequence's queries see. It moves with the query, between two limits.
struct KeyEdge {
  int64_t at(int64_t query) const { return std::clamp(query + lead, lowest, highest); }

  int64_t lead;
  int64_t lowest;
  int64_t highest;
};

/// Side 0 is the first key, and side 1 is the end.
KeyEdge edge_of(const Sequence& sequence, const Band& band, int64_t side) {
  const auto [queries, keys, prefix] = sequence;
  const int64_t lead = band.is_from_end ? keys.end() - queries.end() : keys.first - queries.first;
  return side == 0 ? KeyEdge{lead - band.before, keys.first, keys.end()}
                   : KeyEdge{lead + band.after + 1, keys.first + prefix, keys.end()};
}

/// [2, sequences], of a function of a sequence and a side.
template <class Function>
Tensor by_side(std::span<const Sequence> sequences, Function function) {
  const int64_t count = std::ssize(sequences);
  const auto entry = [&](int64_t index) {
    return function(sequences[index % count], index / count);
  };
  return ops::reshape(table(2 * count, entry), {2, count});
}

/// [2, samples, queries]. `spread` brings a table `by_side` to a shape that broadcasts to that.
template <class Spread>
Tensor edges_at(const Tensor& positions, std::span<const Sequence> sequences, const Band& band,
                Spread spread) {
  const auto field = [&](int64_t KeyEdge::* member) {
    return spread(by_side(sequences, [&](const Sequence& sequence, int64_t side) {
      return edge_of(sequence, band, side).*member;
    }));
  };
  return ops::clamp(positions + field(&KeyEdge::lead), field(&KeyEdge::lowest),
                    field(&KeyEdge::highest));
}

/// The last sequence that starts at or before each position. It bisects with `gather`, since
/// `search_sorted` would take the call off a GPU.
Tensor owners_of(const Tensor& positions, std::span<const Sequence> sequences) {
  const int64_t count = std::ssize(sequences);
  const Tensor firsts = table(count, [&](int64_t index) { return sequences[index].queries.first; });
  Tensor owners = ops::zeros({1}, int64);
  for (auto step = static_cast<int64_t>(std::bit_floor(sequences.size() - 1)); step > 0;
       step /= 2) {
    const Tensor later = ops::minimum(owners + step, count - 1);
    owners = ops::where(ops::gather(firsts, later, 0) <= positions, later, owners);
  }
  return owners;
}

/// For two or more sequences that lie side by side, and fill their one sample.
Tensor packed_edges(std::span<const Sequence> sequences, const Band& band, int64_t queries) {
  const Tensor positions = ops::iota(queries);
  const Tensor owners = ops::expand_dims(owners_of(positions, sequences), 0);
  return edges_at(positions, sequences, band,
                  [&](const Tensor& values) { return ops::gather(values, owners, 1); });
}

/// For a sequence in each sample. The queries that pad it see nothing.
Tensor padded_edges(std::span<const Sequence> sequences, const Band& band, int64_t queries) {
  const auto spread = [](const Tensor& values) { return ops::expand_dims(values, 2); };
  if (queries == 1) {
    // Decoding needs a new plan for each token, so this one has nothing to compute.
    return spread(by_side(sequences, [&](const Sequence& sequence, int64_t side) {
      return sequence.queries.count == 0 ? 0 : edge_of(sequence, band, side).at(0);
    }));
  }
  const Tensor positions = ops::iota(queries);
  Tensor edges = edges_at(positions, sequences, band, spread);
  const auto is_full = [&](const Sequence& each) { return each.queries.count == queries; };
  if (std::ranges::all_of(sequences, is_full)) {
    return edges;
  }
  const Tensor used = spread(by_side(sequences, [](const Sequence& sequence, int64_t side) {
    return side == 0 ? sequence.queries.first : sequence.queries.end();
  }));
  return ops::where(ops::logical_and(positions >= ops::index_axis(used, 0, 0),
                                     positions < ops::index_axis(used, 0, 1)),
                    edges, 0);
}

}  // namespace

bool is_unbounded(const Sequence& sequence, const Band& band) {
  return edge_of(sequence, band, 0).at(sequence.queries.end() - 1) == sequence.keys.first &&
         edge_of(sequence, band, 1).at(sequence.queries.first) == sequence.keys.end();
}

Tensor bounds_of(const AttentionProblem& problem) {
  std::span<const Sequence> sequences = problem.sequences;
  const int64_t queries = problem.query.size(2);
  const int64_t keys = problem.key_count();
  const auto sees_all = [&](const Sequence& each) {
    return each.queries.count == queries && each.keys.count == keys &&
           is_unbounded(each, problem.band);
  };
  if (queries == 0 || keys == 0 || std::ranges::all_of(sequences, sees_all)) {
    return {};
  }
  if (std::ranges::adjacent_find(sequences, std::not_equal_to()) == sequences.end()) {
    sequences = sequences.first(1);
  }
  const bool is_packed = std::ssize(sequences) > problem.query.size(0);
  // The queries are the last axis of the arithmetic, which is then in whole vectors.
  return ops::transpose((is_packed ? packed_edges : padded_edges)(sequences, problem.band, queries),
                        {1, 2, 0});
}

}  // namespace opdock::composites
