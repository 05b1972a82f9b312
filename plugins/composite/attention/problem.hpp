// What the catalog's attention ops share on their way to the `attention` op.
#pragma once

#include <vector>

#include "opdock/ops.hpp"

namespace opdock::composites {

using Lengths = std::optional<std::vector<int64_t>>;

struct Span {
  friend bool operator==(Span, Span) = default;
  int64_t end() const { return first + count; }

  int64_t first;
  int64_t count;
};

/// Where a sequence lies along the axes of queries and of keys.
struct Sequence {
  friend bool operator==(const Sequence&, const Sequence&) = default;

  Span queries;
  Span keys;
  /// Every query also sees this many of the first keys.
  int64_t prefix = 0;
};

/// The keys that a query sees, around the one on its diagonal.
struct Band {
  /// Beyond any length, and far from overflow.
  static constexpr int64_t kAll = int64_t{1} << 60;

  int64_t before = kAll;
  int64_t after = kAll;
  /// The diagonal passes through the last query and key, and otherwise through the first.
  bool is_from_end = false;
};

/// MindSpore's `sparse_mode` and the arguments that it gives a meaning to.
struct Sparsity {
  /// Refuses a mode above `last_mode`.
  Band band(int64_t last_mode) const;
  /// The mask as bools, or null if it only stands for the band.
  Tensor hidden() const;

  int64_t mode = 0;
  int64_t pre_tokens = Band::kAll;
  int64_t next_tokens = Band::kAll;
  Tensor mask{};
};

/// The tensors have four axes, as `attention` takes them.
struct AttentionProblem {
  int64_t key_count() const { return key.size(2) * (pages ? pages.size(1) : 1); }
  /// From the first key of any sequence to the last.
  Span used_keys() const;
  /// Drops the other keys, which no sequence may use. Of pages, it keeps whole ones from the first.
  void keep_keys(Span kept);

  Tensor query;
  Tensor key{};
  Tensor value{};
  double scale = 1;
  Band band{};
  /// One for each sample of the batch. If it has one sample, they may lie side by side in that.
  std::vector<Sequence> sequences{};
  bool wants_statistics = false;
  Tensor bias{};
  Tensor mask{};
  Tensor pages{};
  Tensor kept_bits{};
};

struct Attended {
  Tensor output;
  Tensor peaks;
  Tensor sums;
};

/// Checks that the operands suit each other, and gives the shape of the scores.
Dims check_heads(const Tensor& query, const Tensor& key, const Tensor& value, const Tensor& pages);

Attended attend(const AttentionProblem& problem);
/// `bounds` may be null, and takes the place of the problem's band and sequences.
Attended attend_within(const AttentionProblem& problem, const Tensor& bounds);
Attended joined(const std::vector<Attended>& parts, int64_t axis);

/// As [batch, heads, length, features]. With 0 heads, `features` gives their number.
Tensor split_heads(const Tensor& tensor, HeadLayout layout, int64_t heads, std::string_view name,
                   int64_t features = 0);
Tensor merge_heads(const Tensor& heads, HeadLayout layout);

/// The pages of each sequence, end to end. `is_used` may be null, or excuse entries of the table.
Tensor unpaged(const Tensor& pool, const Tensor& pages, const Tensor& is_used);

/// In float64 if and only if the query is. Like the rest here, it passes a null tensor through.
Tensor in_precision_of(const Tensor& query, const Tensor& tensor);
Tensor part_of(const Tensor& tensor, int64_t axis, Span span);
/// The same, but an axis of size 1 stays, to broadcast.
Tensor broadcast_part_of(const Tensor& tensor, int64_t axis, Span span);
void require_broadcasts(const Tensor& tensor, const Dims& sizes, std::string_view name);

template <class Optional>
void require_reserved(const Optional& argument, std::string_view name) {
  require(!argument, name, " is reserved, and must be none");
}

}  // namespace opdock::composites
