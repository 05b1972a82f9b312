// The platforms that a command asks about, and how ops run on each.
#pragma once

#include <optional>

#include "opdock/query.hpp"
#include "opdock/runtime.hpp"
#include "tools/cli/queries/commands.hpp"

namespace opdock::cli {

using query::Strings;

/// While it lives, queries go to a runtime that has the given manifests too.
class UsingSources {
 public:
  explicit UsingSources(const Sources& sources);

 private:
  Runtime runtime_;
  Using using_;
};

/// A platform of opdock's, or one of MindSpore's as its documentation has it.
struct Column {
  std::string name;  // With its variant, if one is named.
  std::string availability;
  std::string reason{};
  Strings variants{};
  bool is_documented = false;
};

struct Route : query::Support {
  std::string_view word;  // For `how`: documentation has words of its own.
};

using Cell = std::vector<Route>;  // The best first. Empty if the op takes none of the dtypes.

/// Without names, every platform of opdock's.
std::vector<Column> columns_for(const Strings& names, bool probe);

/// For each op, a cell for each column. Without dtypes, for all of them.
std::vector<std::vector<Cell>> survey(const std::vector<const od_op*>& ops,
                                      std::span<const Column> columns,
                                      const std::vector<DType>& dtypes = {});

}  // namespace opdock::cli
