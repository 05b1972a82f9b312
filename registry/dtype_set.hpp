#pragma once

#include <bitset>
#include <string>
#include <vector>

#include "opdock/dtype.hpp"
#include "registry/document.hpp"

namespace opdock {

class DTypeSet {
 public:
  DTypeSet() = default;
  explicit DTypeSet(std::span<const DType> dtypes);

  /// A list of dtypes and of the groups `integers`, `floats`, `complex`, `reals` (integers and
  /// floats), `numbers` (reals and complex) and `all`.
  static DTypeSet parse(const Document& node);
  static DTypeSet all();
  /// Bool and the numbers.
  static DTypeSet computable();

  bool contains(DType dtype) const { return is_valid(dtype) && bits_[dtype]; }
  std::vector<DType> members() const;
  /// The fewest words that `parse` would make it from.
  std::vector<std::string_view> words() const;

  /// As in "float16, float32 or float64".
  friend std::ostream& operator<<(std::ostream& stream, const DTypeSet& set);

 private:
  template <class Predicate>
  void add_where(Predicate predicate);

  std::bitset<kDTypes.size()> bits_;
};

/// The dtype called `name`. It throws if there is none, with a suggestion.
DType parse_dtype(std::string_view name);

}  // namespace opdock
