// What a case should give.
#pragma once

#include <optional>

#include "tools/conformance/array.hpp"
#include "tools/conformance/case.hpp"

namespace opdock::conformance {

/// Runs cases where their results are trusted, on dense operands.
class Reference {
 public:
  /// With `as_map`, a formula op runs as its instructions, so `context` need not know the op.
  Reference(Context context, bool may_widen, bool as_map)
      : context_(context), may_widen_(may_widen), as_map_(as_map) {}

  /// The results in float64, if the case and the op allow that. It throws what the call does.
  std::vector<Array> results(const Case& call, const std::vector<Array>& data) const;
  /// The same for the magnitudes of the operands: for a product, the sum of its terms' sizes.
  std::vector<Array> magnitudes(const Case& call, const std::vector<Array>& data) const;
  /// The results in the case's own dtypes.
  std::vector<Array> narrow_results(const Case& call, const std::vector<Array>& data) const;

 private:
  std::vector<Array> run(const Case& call, std::vector<Array> data, bool widen) const;

  Context context_;
  bool may_widen_;
  bool as_map_;
};

}  // namespace opdock::conformance
