#include "core/api/queries.hpp"

#include <set>

#include "core/dispatch/arguments.hpp"
#include "core/dispatch/eager.hpp"
#include "core/graph/lowering.hpp"
#include "core/support/queries.hpp"
#include "registry/catalog.hpp"

namespace opdock::core {
namespace {

std::vector<std::string> platforms_of(const Manifest& manifest) {
  std::set<std::string> names;
  for (const KernelEntry& entry : manifest.kernels) {
    names.insert(entry.platforms.begin(), entry.platforms.end());
  }
  if (manifest.provides) {
    names.insert(manifest.provides->name);
  }
  if (manifest.claims) {
    names.insert(manifest.claims->platform);
  }
  return {names.begin(), names.end()};
}

size_t op_count_of(const Manifest& manifest) {
  std::set<std::string> names;
  const auto insert = [&](const std::vector<Document>& ops) {
    std::ranges::transform(ops, std::inserter(names, names.end()), &Document::scalar);
  };
  std::ranges::for_each(manifest.kernels, insert, &KernelEntry::ops);
  insert(manifest.composites);
  return names.size();
}

}  // namespace

void visit_plugins(Runtime& runtime, bool open,
                   const std::function<void(const od_plugin_info&)>& visit) {
  const Manifest unread;
  for (Plugin& plugin : runtime.plugins()) {
    if (open) {
      plugin.open();
    }
    const Manifest& manifest = plugin.file().manifest ? *plugin.file().manifest : unread;
    ValueArena arena;
    const od_strings platforms = c_strings(platforms_of(manifest), arena);
    visit({sizeof(od_plugin_info), plugin.state(), manifest.name.c_str(), manifest.version.c_str(),
           plugin.file().path.c_str(), plugin.problem().c_str(), platforms.items, platforms.count,
           op_count_of(manifest)});
  }
}

void explain(const od_context& context, const Schema& called, Values args, const Reporter& visit) {
  const Schema& op = *called.meaning;
  ValueArena arena;
  const Values canonical = check_arguments(called, args, arena, Knowledge::complete);
  std::vector<od_tensor*> operands;
  for_each_tensor(canonical, [&](od_tensor* operand) {
    require(operand->rank != OD_UNKNOWN_RANK && !TensorView(operand).sizes().contains(kUnknown),
            "dispatch needs the sizes of each operand");
    operands.push_back(operand);
  });
  if (updates_arguments(op, canonical)) {
    explain(context, builtin(op.updates->from), canonical, visit);
  }
  const Device& device = device_for(context, operands);
  const auto say = [&](const char* plugin, const char* reason) {
    visit({sizeof(od_candidate), 1, 0, op.name, plugin, device.platform().c_str(), reason});
  };
  if (op.kind == OD_KIND_HOST) {
    say("", "the core answers it from the tensor's description");
    return;
  }
  if (op.kind == OD_KIND_COMPOSITE) {
    Graph scratch;
    const Values results = infer_call(device.runtime(), op, canonical, scratch);
    const Target target = Target::of(device);
    // Lowering expands a composite that no kernel takes, before dispatch could report on it.
    if (op.data_dependent || !target.best_priority(op, canonical, results)) {
      for (const Verdict& verdict : target.select(op, canonical, results)) {
        const Candidate& lost = *verdict.candidate;
        const std::string reason = verdict.is_viable() ? "the plugin is skipped: " +
                                                             device.runtime().plugin(lost).problem()
                                                       : verdict.refusal;
        visit({sizeof(od_candidate), 0, lost.priority, op.name, lost.manifest->name.c_str(),
               device.platform().c_str(), reason.c_str()});
      }
      say(device.runtime().table().definitions(op).front().manifest->name.c_str(),
          op.data_dependent ? "its definition runs step by step, since a size depends on data"
                            : "its definition runs, piece by piece");
    }
  }
  if (!is_stepwise(op)) {
    plan_call(device, op, canonical, arena.make(op.result_count), Writing::none, visit);
  }
}

}  // namespace opdock::core
