// Tensors whose axes have labels, and their sums of products.
#pragma once

#include <bitset>
#include <vector>

#include "opdock/ops.hpp"

namespace opdock::composites {

/// The 52 letters, and then the axes of an ellipsis.
inline constexpr int64_t kLetterCount = 52;
inline constexpr int64_t kLabelCount = kLetterCount + OD_MAX_RANK;

using LabelSet = std::bitset<kLabelCount>;

struct Term {
  Tensor tensor;
  Dims labels;  // One for each axis. Axes that share one have the same size.
};

LabelSet set_of(const Dims& labels);

/// The term's axes in the order of `labels`.
Tensor arranged(const Term& term, const Dims& labels);

/// The product, summed over the shared labels that are not `kept`. Its labels are the other shared
/// ones, then the left's own, then the right's.
Term contract(const Term& left, const Term& right, const LabelSet& kept);

/// The product of all the terms, summed over what is not `kept`, in a cheap order. None repeats a
/// label.
Term contract_all(std::vector<Term> terms, const LabelSet& kept);

}  // namespace opdock::composites
