// What the kernels of the collective primitives know of groups, whatever carries their messages.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <optional>

#include "opdock/plugin.hpp"

namespace opdock::collective {

/// The number in the first of these environment variables that holds one.
inline std::optional<unsigned> rank_from(std::initializer_list<const char*> variables) {
  for (const char* name : variables) {
    const char* value = std::getenv(name);
    const std::string_view digits = value != nullptr ? value : "";
    unsigned rank = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), rank).ec == std::errc()) {
      return rank;
    }
  }
  return std::nullopt;
}

/// The rank that mpiexec or another MPI launcher gave this process. Asking waits for no peer.
inline std::optional<unsigned> launched_rank() {
  return rank_from({"PMI_RANK", "PMI_ID", "PMIX_RANK", "OMPI_COMM_WORLD_RANK"});
}

inline void require_world(std::string_view group) {
  constexpr std::array<std::string_view, 4> kNames{"world", "hccl_world_group", "mccl_world_group",
                                                   "nccl_world_group"};
  require(std::ranges::count(kNames, group) > 0, "there is no group \"", group,
          R"(": the group of all ranks is "world")");
}

struct Place {
  int rank = 0;
  int size = 1;

  int ahead(int64_t distance) const { return static_cast<int>((rank + (distance % size)) % size); }
  int behind(int64_t distance) const { return ahead(size - (distance % size)); }
};

/// Gives the result of `group_place` and `group_agree`.
inline void give_place(Call& call, Place place) {
  require_world(string_of(call.args()[0]));
  std::ranges::copy(std::array{place.rank, place.size}, call.output<int64_t>(0).begin());
}

/// A kernel that is for a launched process alone, or for any other alone.
template <bool kLaunched, void (*kRun)(Call&)>
struct IfLaunched {
  explicit IfLaunched(Setup& /*setup*/) {
    if (launched_rank().has_value() != kLaunched) {
      decline(kLaunched ? "no launcher started this process"
                        : "a launcher started this process, so it needs the mpi plugin");
    }
  }

  void run(Call& call) const { kRun(call); }
};

}  // namespace opdock::collective
