#include "plugins/composite/algebra/terms.hpp"

#include <bit>

#include "composites.hpp"
#include "plugins/composite/algebra/matrices.hpp"

namespace opdock::composites {
namespace {

Dims labels_among(const Dims& labels, const LabelSet& wanted) {
  Dims found;
  std::ranges::copy_if(labels, std::back_inserter(found),
                       [&](int64_t label) { return wanted[label]; });
  return found;
}

Dims axes_of(const Term& term, const Dims& labels) {
  return labels | std::views::transform([&](int64_t label) {
           return std::ranges::find(term.labels, label) - term.labels.begin();
         });
}

Dims sizes_of(const Term& term, const Dims& labels) {
  const Dims axes = axes_of(term, labels);
  return axes | std::views::transform([&](int64_t axis) { return term.tensor.size(axis); });
}

/// With size 1 for each of `labels` that the term lacks.
Tensor spread_over(const Term& term, const Dims& labels) {
  Tensor spread = arranged(term, labels_among(labels, set_of(term.labels)));
  for (int axis = 0; axis < labels.size(); ++axis) {
    spread = term.labels.contains(labels[axis]) ? spread : ops::expand_dims(spread, axis);
  }
  return spread;
}

Tensor as_matrices(const Term& term, const Dims& batch, const Dims& rows, const Dims& columns) {
  const Dims sides{product(sizes_of(term, rows)), product(sizes_of(term, columns))};
  return ops::reshape(arranged(term, Dims(batch).append(rows).append(columns)),
                      sizes_of(term, batch).append(sides));
}

Term summed_to(const Term& term, const LabelSet& kept) {
  const Dims axes = axes_of(term, labels_among(term.labels, ~kept));
  if (axes.empty()) {
    return term;
  }
  return {ops::reduce(widen(term.tensor), ReduceOperation::sum, axes),
          labels_among(term.labels, kept)};
}

/// Chooses the order of a product by the multiplications that it needs.
class Contraction {
 public:
  Contraction(std::vector<Term> terms, const LabelSet& kept)
      : terms_(std::move(terms)), kept_(kept) {
    for (const Term& term : terms_) {
      count_uses(term, 1);
      for (int axis = 0; axis < term.labels.size(); ++axis) {
        sizes_[term.labels[axis]] = static_cast<double>(term.tensor.size(axis));
      }
    }
    for (Term& term : terms_) {
      term = summed_to(term, needed_beyond(set_of(term.labels), {}));
    }
  }

  Term result() {
    // The search takes 3^n steps.
    constexpr size_t kMostSearched = 10;
    while (terms_.size() > kMostSearched) {
      contract_last_greedily();
    }
    search();
    return product_of(subsets_.size() - 1);
  }

 private:
  /// The product of the terms whose bits are in its index.
  struct Subset {
    LabelSet labels;
    double cost = 0;
    size_t left = 0;  // One of the two subsets that it is best made from.
  };

  void count_uses(const Term& term, int change) {
    std::ranges::for_each(term.labels, [&](int64_t label) { uses_[label] += change; });
  }

  /// The labels of two terms that the result or another term has.
  LabelSet needed_beyond(const LabelSet& first, const LabelSet& second) const {
    LabelSet needed;
    for (int64_t label = 0; label < kLabelCount; ++label) {
      needed[label] =
          kept_[label] || uses_[label] > (first[label] ? 1 : 0) + (second[label] ? 1 : 0);
    }
    return needed & (first | second);
  }

  double volume(const LabelSet& labels) const {
    double count = 1;
    for (int64_t label = 0; label < kLabelCount; ++label) {
      count *= labels[label] ? sizes_[label] : 1;
    }
    return count;
  }

  /// With the partner that leaves the fewest elements in all.
  void contract_last_greedily() {
    const Term last = terms_.back();
    terms_.pop_back();
    const LabelSet own = set_of(last.labels);
    Term& partner = *std::ranges::min_element(terms_, {}, [&](const Term& term) {
      const LabelSet other = set_of(term.labels);
      return volume(needed_beyond(own, other)) - volume(other);
    });
    const LabelSet needed = needed_beyond(own, set_of(partner.labels));
    count_uses(last, -1);
    count_uses(partner, -1);
    partner = contract(partner, last, needed);
    count_uses(partner, 1);
  }

  void search() {
    subsets_.resize(size_t{1} << terms_.size());
    const size_t all = subsets_.size() - 1;
    std::vector<LabelSet> unions(subsets_.size());
    for (size_t set = 1; set <= all; ++set) {
      unions[set] = unions[set & (set - 1)] | set_of(terms_[std::countr_zero(set)].labels);
    }
    for (size_t set = 1; set <= all; ++set) {
      Subset& subset = subsets_[set];
      subset.labels = unions[set] & (kept_ | unions[all ^ set]);
      // The earliest term stays on the left.
      const size_t later = set & (set - 1);
      for (size_t right = later; right != 0; right = (right - 1) & later) {
        const Subset& first = subsets_[set ^ right];
        const Subset& second = subsets_[right];
        const double cost = first.cost + second.cost + volume(first.labels | second.labels);
        if (subset.left == 0 || cost < subset.cost) {
          subset = {subset.labels, cost, set ^ right};
        }
      }
      if (subset.labels.count() > OD_MAX_RANK) {
        subset.cost = kInfinity;
      }
    }
  }

  Term product_of(size_t set) const {
    const Subset& subset = subsets_[set];
    if (subset.left == 0) {
      return terms_[std::countr_zero(set)];
    }
    const Term left = product_of(subset.left);
    return contract(left, product_of(set ^ subset.left), subset.labels);
  }

  std::vector<Term> terms_;
  LabelSet kept_;
  std::array<int, kLabelCount> uses_{};
  std::array<double, kLabelCount> sizes_{};
  std::vector<Subset> subsets_;
};

}  // namespace

LabelSet set_of(const Dims& labels) {
  LabelSet set;
  std::ranges::for_each(labels, [&](int64_t label) { set.set(label); });
  return set;
}

Tensor arranged(const Term& term, const Dims& labels) {
  return labels == term.labels ? term.tensor : ops::transpose(term.tensor, axes_of(term, labels));
}

Term contract(const Term& left, const Term& right, const LabelSet& kept) {
  const LabelSet shared = set_of(left.labels) & set_of(right.labels);
  const Dims batch = labels_among(left.labels, shared & kept);
  const Dims rows = labels_among(left.labels, ~shared);
  const Dims columns = labels_among(right.labels, ~shared);
  const Dims labels = Dims(batch).append(rows).append(columns);
  // In the larger operand's order, so that it is the smaller that may need a copy.
  const Term& larger = left.tensor.count() >= right.tensor.count() ? left : right;
  const Dims summed = labels_among(larger.labels, shared & ~kept);
  if (summed.empty()) {
    return {spread_over(left, labels) * spread_over(right, labels), labels};
  }
  if (rows.empty() && columns.empty()) {
    const Tensor products = widen(left.tensor) * widen(arranged(right, left.labels));
    return summed_to({products, left.labels}, kept);
  }
  const Tensor products = ops::matmul(as_matrices(left, batch, rows, summed),
                                      as_matrices(right, batch, summed, columns));
  const Dims sizes = sizes_of(left, Dims(batch).append(rows)).append(sizes_of(right, columns));
  return {ops::reshape(products, sizes), labels};
}

Term contract_all(std::vector<Term> terms, const LabelSet& kept) {
  // One product of a half type accumulates in float32. A chain of them would round.
  if (terms.size() > 2) {
    std::ranges::for_each(terms, [](Term& term) { term.tensor = widen(term.tensor); });
  }
  return Contraction(std::move(terms), kept).result();
}

}  // namespace opdock::composites
