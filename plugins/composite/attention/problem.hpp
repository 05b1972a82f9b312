// What the catalog's attention ops share on their way to the `attention` op.
#pragma once

#include <vector>

#include "opdock/ops.hpp"

namespace opdock::composites {

using Lengths = std::optional<std::vector<int64_t>>;

struct Span {
  friend bool operator==(Span, Span) = default;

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

Attended attend(const AttentionProblem& problem);
Attended joined(const std::vector<Attended>& parts, int64_t axis);

/// As [batch, heads, length, features]. With 0 heads, `features` gives their number.
Tensor split_heads(const Tensor& tensor, HeadLayout layout, int64_t heads, std::string_view name,
                   int64_t features = 0);
Tensor merge_heads(const Tensor& heads, HeadLayout layout);

/// The pages of each sequence, end to end. `is_used` may be null, or excuse entries of the table.
Tensor unpaged(const Tensor& pool, const Tensor& pages, const Tensor& is_used);

/// In float64 if and only if the query is. Like the rest here, it passes a null tensor through.
Tensor in_precision_of(const Tensor& query, const Tensor& tensor);
/// One sample of a tensor whose first axis is the batch or 1.
Tensor sample_of(const Tensor& tensor, int64_t sample);
void require_broadcasts(const Tensor& tensor, const Dims& sizes, std::string_view name);

template <class Optional>
void require_reserved(const Optional& argument, std::string_view name) {
  require(!argument, name, " is reserved, and must be none");
}

}  // namespace opdock::composites
