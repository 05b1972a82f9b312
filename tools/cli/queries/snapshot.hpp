// A support table that was saved by `opdock ops --format json`.
#pragma once

#include <map>
#include <set>
#include <string>

namespace opdock::cli {

struct Snapshot {
  struct Way {
    std::string how = "none";
    std::set<std::string> conditions{};
    std::set<std::string> warnings{};
  };

  using Ways = std::map<std::string, Way>;  // By dtype, or under "" if the table names none.

  struct Op {
    std::map<std::string, std::string> facts;  // Its status and the like, where the file has them.
    std::map<std::string, Ways> platforms;
  };

  /// It needs no more of each cell than `how` and `dtypes`.
  static Snapshot read(const std::string& path);

  std::set<std::string> platforms;
  std::map<std::string, Op> ops;
};

/// Higher is worse.
int rank_of(const std::string& how);

}  // namespace opdock::cli
