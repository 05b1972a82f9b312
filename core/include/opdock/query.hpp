// What runs where. These are the answers of opdock/c/support.h, as values.
#pragma once

#include <algorithm>
#include <exception>
#include <map>
#include <string>
#include <vector>

#include "opdock/c/support.h"
#include "opdock/call.hpp"
#include "opdock/graph.hpp"

namespace opdock::query {

using Strings = std::vector<std::string>;

// Each list is in the order of its enum.
inline constexpr std::array kHows{"native", "composed", "fallback", "none"};
inline constexpr std::array kAvailabilities{"declared", "available", "unavailable"};
inline constexpr std::array kDynamicShapes{"any rank", "any sizes", "fixed sizes"};
inline constexpr std::array kStatuses{"stable", "experimental", "deprecated"};
inline constexpr std::array kKinds{"alias", "view", "host", "formula", "composite", "primitive"};
inline constexpr std::array kWarningKinds{"trace",          "fallback",    "accuracy",
                                          "nondeterminism", "performance", "deprecated"};

/// Calls a function of the C interface whose last parameters take a visitor of `Item`.
template <class Item, class Visitor, class Function, class... Arguments>
void visit(Visitor visitor, Function function, Arguments... arguments) {
  struct State {
    Visitor visitor;
    std::exception_ptr error;
  } state{std::move(visitor), nullptr};
  const auto forward = [](void* user, const Item* item) {
    auto& state = *static_cast<State*>(user);
    try {
      state.visitor(*item);
    } catch (...) {
      state.error = std::current_exception();
    }
  };
  opdock::check(function(arguments..., forward, &state));
  if (state.error) {
    std::rethrow_exception(state.error);
  }
}

/// The same, keeping each item as a `Kept`.
template <class Kept, class Item, class Function, class... Arguments>
std::vector<Kept> collect(Function function, Arguments... arguments) {
  std::vector<Kept> kept;
  visit<Item>([&](const Item& item) { kept.push_back(Kept::of(item)); }, function, arguments...);
  return kept;
}

inline Strings strings_of(od_strings strings) {
  return {strings.items, strings.items + strings.count};
}

inline std::vector<DType> dtypes_of(od_dtypes set) {
  std::vector<DType> dtypes;
  for (; set != 0; set &= set - 1) {
    dtypes.push_back(static_cast<DType>(std::countr_zero(set)));
  }
  return dtypes;
}

struct Platform {
  std::string name;
  od_availability availability;
  std::string reason;
  Strings variants;

  static Platform of(const od_platform_info& raw) {
    return {raw.name, raw.availability, raw.reason, strings_of(raw.variants)};
  }
};

struct Warning {
  od_log_kind kind;
  std::string text;
  std::string when;
};

struct Gap {
  std::string op;
  DType dtype;

  auto operator<=>(const Gap&) const = default;
};

struct Support {
  const od_op* op;
  std::string platform;
  od_how how;
  std::vector<DType> dtypes{};
  Strings plugins{};
  Strings conditions{};
  std::vector<Warning> warnings{};
  std::vector<Gap> gaps{};

  static Support of(const od_support& raw) {
    Support kept{raw.op,
                 raw.platform,
                 raw.how,
                 dtypes_of(raw.dtypes),
                 strings_of(raw.plugins),
                 strings_of(raw.conditions)};
    for (const od_warning& warning : std::span(raw.warnings, raw.warning_count)) {
      kept.warnings.push_back({warning.kind, warning.text, warning.when});
    }
    for (const od_gap& gap : std::span(raw.gaps, raw.gap_count)) {
      kept.gaps.push_back({gap.op, gap.dtype});
    }
    return kept;
  }
};

struct NodeSupport {
  std::string name;
  std::string type;
  std::string remark;
  Support support;

  static NodeSupport of(const od_node_support& raw) {
    return {raw.name, raw.type, raw.remark, Support::of(*raw.support)};
  }
};

struct Kernel {
  std::string plugin;
  int priority;
  bool may_decline;
  std::vector<DType> dtypes;
  Strings platforms;
  Strings limits;
};

struct Details {
  const od_op* op;
  const od_op* meaning;
  od_shape_need shape_need;
  bool data_dependent;
  std::string signature;
  Strings paragraphs;
  Strings parameters;
  Strings results;
  Strings calls;
  std::vector<Kernel> kernels{};

  static Details of(const od_op_details& raw) {
    Details kept{raw.op,
                 raw.meaning,
                 raw.shape_need,
                 raw.data_dependent != 0,
                 raw.signature,
                 strings_of(raw.paragraphs),
                 strings_of(raw.parameters),
                 strings_of(raw.results),
                 strings_of(raw.calls)};
    for (const od_kernel_info& kernel : std::span(raw.kernels, raw.kernel_count)) {
      kept.kernels.push_back({kernel.plugin, kernel.priority, kernel.may_decline != 0,
                              dtypes_of(kernel.dtypes), strings_of(kernel.platforms),
                              strings_of(kernel.limits)});
    }
    return kept;
  }
};

struct Counterpart {
  struct Match {
    std::string theirs;
    std::string ours;
    std::string difference;
  };

  const od_op* op;
  std::string library;
  std::string name;
  std::string difference;
  std::vector<Match> parameters{};

  static Counterpart of(const od_counterpart& raw) {
    Counterpart kept{raw.op, raw.library, raw.name, raw.difference};
    for (const od_parameter_match& match : std::span(raw.parameters, raw.parameter_count)) {
      kept.parameters.push_back({match.theirs, match.ours, match.difference});
    }
    return kept;
  }
};

struct Candidate {
  bool chosen;
  std::string op;
  std::string plugin;
  std::string platform;
  int priority;
  std::string reason;

  static Candidate of(const od_candidate& raw) {
    return {raw.chosen != 0, raw.op, raw.plugin, raw.platform, raw.priority, raw.reason};
  }
};

/// A missing kernel, and what it would do for a model.
struct Wanted {
  Gap gap;
  size_t nodes = 0;  // That need it.
  size_t freed = 0;  // That lack nothing else.
};

// Each of these asks the current runtime.

/// Every op, with those outside the catalog and the plugins' own.
inline std::vector<const od_op*> ops() {
  const od_context* context = Context::current().get();
  std::vector<const od_op*> all(api().op_count(context));
  for (size_t index = 0; index < all.size(); ++index) {
    opdock::check(api().op_at(context, index, &all[index]));
  }
  return all;
}

/// With `probe`, it opens their plugins to learn which are available.
inline std::vector<Platform> platforms(bool probe = false) {
  return collect<Platform, od_platform_info>(api().visit_platforms, Context::current().get(),
                                             probe ? 1 : 0);
}

/// For each op and then each platform, the ways that it runs, the best first.
inline std::vector<Support> support(const std::vector<const od_op*>& ops, const Strings& platforms,
                                    const std::vector<DType>& only = {}) {
  std::vector<const char*> names(platforms.size());
  std::ranges::transform(platforms, names.begin(), [](const auto& name) { return name.c_str(); });
  od_support_query query{sizeof(query), 0, ops.data(), ops.size(), {names.data(), names.size()}};
  std::ranges::for_each(only, [&](DType dtype) { query.dtypes |= od_dtypes{1} << dtype; });
  return collect<Support, od_support>(api().visit_support, Context::current().get(), &query);
}

inline Details describe(const od_op* op) {
  return collect<Details, od_op_details>(api().describe_op, Context::current().get(), op).front();
}

/// `name` is an op's, here or in another library.
inline std::vector<Counterpart> counterparts(const std::string& name) {
  return collect<Counterpart, od_counterpart>(api().visit_counterparts, Context::current().get(),
                                              name.c_str());
}

inline std::vector<NodeSupport> check(const Graph& graph, const std::string& platform) {
  return collect<NodeSupport, od_node_support>(api().check_graph, graph.root().get(), graph.get(),
                                               platform.c_str());
}

/// The kernels that the nodes lack, the most helpful first.
inline std::vector<Wanted> most_wanted(std::span<const NodeSupport> nodes) {
  std::map<Gap, Wanted> by_gap;
  for (const NodeSupport& node : nodes) {
    for (const Gap& gap : node.support.gaps) {
      Wanted& wanted = by_gap.try_emplace(gap, Wanted{gap}).first->second;
      ++wanted.nodes;
      wanted.freed += node.support.gaps.size() == 1 ? 1 : 0;
    }
  }
  std::vector<Wanted> ranked;
  std::ranges::transform(by_gap, std::back_inserter(ranked),
                         [](const auto& entry) { return entry.second; });
  std::ranges::stable_sort(ranked, std::greater(),
                           [](const Wanted& each) { return std::pair(each.freed, each.nodes); });
  return ranked;
}

/// Dispatches a call without running it. This opens plugins, and is exact.
inline std::vector<Candidate> explain(const od_op* op, std::span<const od_value> args) {
  return collect<Candidate, od_candidate>(api().explain, detail::context_for(args), op, args.data(),
                                          args.size());
}

/// The same from manifests alone, for a platform that need not be present.
inline std::vector<Candidate> explain(const od_op* op, std::span<const od_value> args,
                                      const std::string& platform) {
  return collect<Candidate, od_candidate>(api().explain_declared, detail::context_for(args),
                                          platform.c_str(), op, args.data(), args.size());
}

}  // namespace opdock::query
