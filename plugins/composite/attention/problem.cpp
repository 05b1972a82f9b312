#include "plugins/composite/attention/problem.hpp"

#include <algorithm>

#include "opdock/operators.hpp"
#include "plugins/composite/attention/bounds.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {
namespace {

/// A view of the layout's four axes as [batch, heads, length, features].
Dims order_of(HeadLayout layout) {
  if (layout == HeadLayout::BNSD || layout == HeadLayout::BNSD_BSND) {
    return {0, 1, 2, 3};
  }
  return layout == HeadLayout::SBH ? Dims{1, 2, 0, 3} : Dims{0, 2, 1, 3};
}

}  // namespace

Band Sparsity::band(int64_t last_mode) const {
  require(mode <= last_mode, "sparse_mode must be from 0 to ", last_mode, ", not ", mode);
  if (mode == 4 || (mode == 0 && mask)) {
    const int64_t before = std::clamp(pre_tokens, -Band::kAll, Band::kAll);
    const int64_t after = std::clamp(next_tokens, -Band::kAll, Band::kAll);
    require(before + after >= 0, "pre_tokens is ", pre_tokens, " and next_tokens is ", next_tokens,
            ", which leaves no key between them");
    return {before, after, mode == 4};
  }
  return mode <= 1 ? Band() : Band{Band::kAll, 0, mode != 2};
}

Tensor Sparsity::hidden() const {
  constexpr int64_t kTriangleSide = 2048;
  require(mask || mode != 1, "sparse_mode 1 needs a mask");
  if (mask && mode >= 2 && mode <= 4) {
    require(mask.rank() >= 2 && mask.size(-1) == kTriangleSide && mask.size(-2) == kTriangleSide,
            "in sparse_mode ", mode,
            " the mask must be none or the 2048 x 2048 triangle, and it is ", mask.sizes());
    return {};
  }
  return mask ? as(mask, bool_) : mask;
}

void AttentionProblem::keep_keys(Span kept) {
  if (kept.count == key_count()) {
    return;
  }
  Span tokens = kept;
  if (pages) {
    tokens.count = std::clamp<int64_t>(kept.count, 1, key.size(2));
    pages = part_of(pages, 1, {0, (kept.count + tokens.count - 1) / tokens.count});
  }
  key = part_of(key, 2, tokens);
  value = part_of(value, 2, tokens);
  bias = broadcast_part_of(bias, 3, {kept.first, key_count()});
  mask = broadcast_part_of(mask, 3, {kept.first, key_count()});
  for (Sequence& sequence : sequences) {
    sequence.keys.first = sequence.keys.count == 0 ? 0 : sequence.keys.first - kept.first;
  }
}

Span AttentionProblem::used_keys() const {
  int64_t first = key_count();
  int64_t end = 0;
  for (const Sequence& sequence : sequences) {
    if (sequence.keys.count > 0) {
      first = std::min(first, sequence.keys.first);
      end = std::max(end, sequence.keys.end());
    }
  }
  return end == 0 ? Span{0, 0} : Span{first, end - first};
}

Attended attend(const AttentionProblem& problem) {
  return attend_within(problem, bounds_of(problem));
}

Attended attend_within(const AttentionProblem& problem, const Tensor& bounds) {
  const Tensor& query = problem.query;
  const auto [output, peaks, sums] = ops::attention(
      query, in_precision_of(query, problem.key), in_precision_of(query, problem.value),
      in_precision_of(query, problem.bias), problem.scale, problem.mask, bounds, problem.pages,
      problem.kept_bits, problem.wants_statistics);
  return {output, peaks, sums};
}

Attended joined(const std::vector<Attended>& parts, int64_t axis) {
  const auto join = [&](Tensor Attended::* result) {
    std::vector<Tensor> pieces(parts.size());
    std::ranges::transform(parts, pieces.begin(), result);
    return pieces.size() == 1 || !pieces.front() ? pieces.front() : ops::cat(pieces, axis);
  };
  return {join(&Attended::output), join(&Attended::peaks), join(&Attended::sums)};
}

Tensor split_heads(const Tensor& tensor, HeadLayout layout, int64_t heads, std::string_view name,
                   int64_t features) {
  const bool has_hidden_axis = layout == HeadLayout::BSH || layout == HeadLayout::SBH;
  require_exact_rank(tensor, has_hidden_axis || layout == HeadLayout::TND ? 3 : 4,
                     text("in this input_layout, ", name));
  Tensor spread = layout == HeadLayout::TND ? ops::expand_dims(tensor, 0) : tensor;
  if (has_hidden_axis) {
    const int64_t width = tensor.size(2);
    const int64_t count =
        heads > 0 ? heads : std::max<int64_t>(width / std::max<int64_t>(features, 1), 1);
    require(width % count == 0, name, " is ", tensor.sizes(), ", whose last axis is not ", count,
            " equal heads");
    spread = ops::reshape(tensor, {tensor.size(0), tensor.size(1), count, width / count});
  }
  const Tensor split = ops::transpose(spread, order_of(layout));
  require(heads == 0 || split.size(1) == heads, name, " is ", tensor.sizes(), ", which has ",
          split.size(1), " heads where the call says ", heads);
  return split;
}

Tensor merge_heads(const Tensor& heads, HeadLayout layout) {
  if (layout == HeadLayout::BNSD) {
    return heads;
  }
  const Tensor spread =
      ops::transpose(heads, layout == HeadLayout::SBH ? Dims{2, 0, 1, 3} : Dims{0, 2, 1, 3});
  if (layout == HeadLayout::BSH || layout == HeadLayout::SBH) {
    return ops::reshape(spread, {spread.size(0), spread.size(1), spread.size(2) * spread.size(3)});
  }
  return ops::copy(layout == HeadLayout::TND ? ops::squeeze(spread, 0) : spread);
}

Tensor unpaged(const Tensor& pool, const Tensor& pages, const Tensor& is_used) {
  // `gather` would count a negative index from the end.
  const Tensor checked = ops::where(pages < 0, pool.size(0), pages);
  const Tensor chosen = ops::gather(pool, is_used ? ops::where(is_used, checked, 0) : checked, 0);
  return ops::reshape(ops::transpose(chosen, {0, 2, 1, 3, 4}),
                      {pages.size(0), pool.size(1), pages.size(1) * pool.size(2), pool.size(3)});
}

Tensor in_precision_of(const Tensor& query, const Tensor& tensor) {
  const bool differs = tensor && (tensor.dtype() == float64) != (query.dtype() == float64);
  return differs ? ops::cast(tensor, widened(query.dtype())) : tensor;
}

Tensor part_of(const Tensor& tensor, int64_t axis, Span span) {
  return tensor ? ops::slice_axis(tensor, axis, span.first, span.end()) : tensor;
}

Tensor broadcast_part_of(const Tensor& tensor, int64_t axis, Span span) {
  return tensor && tensor.size(axis) != 1 ? part_of(tensor, axis, span) : tensor;
}

void require_broadcasts(const Tensor& tensor, const Dims& sizes, std::string_view name) {
  if (tensor) {
    const auto fits = [&](int64_t axis) {
      return tensor.size(-axis) == 1 || tensor.size(-axis) == sizes[sizes.size() - axis];
    };
    require(tensor.rank() <= sizes.size() &&
                std::ranges::all_of(Dims::range(1, tensor.rank() + 1), fits),
            name, " is ", tensor.sizes(), ", which does not broadcast to ", sizes);
  }
}

}  // namespace opdock::composites
