// The cells of the support tables. No plugin is opened for them but those that define composites.
#include <algorithm>

#include "core/api/queries.hpp"
#include "core/graph/lowering.hpp"

namespace opdock::core {
namespace {

struct Cell {
  od_how how = OD_HOW_NONE;
  std::string plugin;
  std::vector<std::string> conditions;
  std::vector<std::string> warnings;
};

void add_once(std::vector<std::string>& list, const std::string& item) {
  if (std::ranges::count(list, item) == 0) {
    list.push_back(item);
  }
}

void add_warnings(std::span<const Notice> notices, const Facts& facts, Cell& cell) {
  for (const Notice& notice : notices) {
    const std::optional<bool> applies = notice.when.holds(facts);
    if (applies != false) {
      add_once(cell.warnings, text(notice.kind_name(), ": ", notice.text,
                                   applies ? "" : " (when " + notice.when.source() + ")"));
    }
  }
}

/// Notes the best of the kernels for a call, if there is one.
bool add_kernel(const Target& target, Facts facts, Cell& cell) {
  facts.variant = target.variant;
  std::vector<Verdict> viable = target.select(facts);
  std::erase_if(viable, [&](const Verdict& verdict) {
    return !verdict.is_viable() ||
           target.runtime.plugin(*verdict.candidate).state() == OD_PLUGIN_SKIPPED;
  });
  if (viable.empty()) {
    return false;
  }
  const Candidate& best = *viable.front().candidate;
  cell.plugin = best.manifest->name;
  add_warnings(best.entry->warnings, facts, cell);
  if (std::ranges::none_of(viable, [](const Verdict& verdict) {
        return verdict.conditions.empty() && !verdict.candidate->entry->may_decline;
      })) {
    std::ranges::for_each(viable.front().conditions, [&](const std::string& condition) {
      add_once(cell.conditions, condition);
    });
    if (best.entry->may_decline) {
      add_once(cell.conditions, text("plugin ", cell.plugin, " does not decline ", facts.op.name));
    }
  }
  return true;
}

/// `pieces` is the op's example, lowered.
Cell cell_for(const Target& target, const Schema& op, DType dtype, const Graph& pieces) {
  Cell cell;
  const auto has_kernel = [&](const Facts& facts) { return add_kernel(target, facts, cell); };
  const bool needs_no_kernel = op.kind == OD_KIND_VIEW || op.kind == OD_KIND_HOST;
  if (needs_no_kernel || has_kernel({.op = op, .dtype = dtype})) {
    cell.how = OD_HOW_NATIVE;
  } else if (std::ranges::all_of(pieces.nodes, [&](const Node& node) {
               return stays_on_platform(target, node, has_kernel);
             })) {
    cell.how = OD_HOW_COMPOSED;
    cell.plugin.clear();
  } else {
    const bool runs_on_cpu =
        target.platform != "cpu" &&
        cell_for(Target::of(target.runtime.cpu()), op, dtype, pieces).how != OD_HOW_NONE;
    cell = {};
    cell.how = runs_on_cpu ? OD_HOW_FALLBACK : OD_HOW_NONE;
  }
  return cell;
}

std::optional<std::string_view> variant_in(Runtime& runtime, std::string_view platform,
                                           std::string_view query) {
  const size_t colon = query.find(':');
  if (colon == std::string_view::npos) {
    return std::nullopt;
  }
  const std::string wanted = lower_case(query.substr(colon + 1));
  for (const Plugin& plugin : runtime.plugins()) {
    const auto& manifest = plugin.file().manifest;
    if (manifest && manifest->provides && manifest->provides->name == platform) {
      const auto found = std::ranges::find(manifest->provides->variants, wanted, lower_case);
      if (found != manifest->provides->variants.end()) {
        return *found;
      }
    }
  }
  fail(OD_NOT_FOUND, "platform ", platform, " has no variant \"", query.substr(colon + 1), "\"");
}

}  // namespace

void visit_support(Runtime& runtime, const Schema& called, std::string_view platform,
                   const std::function<void(const od_support&)>& visit) {
  const Schema& op = *called.meaning;
  const std::string_view name =
      runtime.table().find_platform(platform.substr(0, platform.find(':')));
  const Target target{runtime, name, variant_in(runtime, name, platform)};
  for (const DType dtype : DTypeSet::all().members()) {
    Cell cell;
    try {
      Graph pieces;
      infer_call(runtime, op, example_call(runtime.cpu(), op, dtype, pieces), pieces);
      cell = cell_for(target, op, dtype, pieces);
    } catch (const Error& error) {
      // The example is sound, so what refuses it refuses its dtype, unless a definition is missing.
      if ((error.code() != OD_UNSUPPORTED && error.code() != OD_NOT_FOUND) ||
          !op.dtypes.contains(dtype)) {
        continue;
      }
      cell.how =
          add_kernel(target, {.op = op, .dtype = dtype}, cell) && op.kind == OD_KIND_PRIMITIVE
              ? OD_HOW_NATIVE
              : OD_HOW_NONE;
    }
    add_warnings(called.notices, {.op = called, .dtype = dtype}, cell);
    visit({sizeof(od_support), dtype, cell.how, cell.plugin.c_str(),
           c_strings(cell.conditions).data(), cell.conditions.size(),
           c_strings(cell.warnings).data(), cell.warnings.size()});
  }
}

}  // namespace opdock::core
