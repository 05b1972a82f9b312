#include "registry/kernel_table.hpp"

#include <algorithm>

#include "registry/suggestion.hpp"

namespace opdock {
namespace {

void insert(std::vector<Candidate>& row, const Candidate& candidate) {
  const auto rank = [](const Candidate& each) {
    return std::pair<int, std::string_view>(-each.priority, each.manifest->name);
  };
  row.insert(std::ranges::upper_bound(row, rank(candidate), {}, rank), candidate);
}

}  // namespace

void KernelTable::add(const Manifest& manifest, size_t plugin, int bonus) {
  const size_t size_before = catalog_.size();
  try {
    for (const Document& spec : manifest.specs) {
      catalog_.add(spec, manifest.name);
    }
    check(manifest);
  } catch (const Error&) {
    catalog_.truncate(size_before);
    throw;
  }

  kernels_.resize(catalog_.size());
  definitions_.resize(catalog_.size());
  const auto offer = [&](Rows& rows, const Document& name, const KernelEntry* entry, int priority) {
    if (const auto index = catalog_.index_of(name.scalar)) {
      insert(rows[*index], {plugin, &manifest, entry, priority + bonus});
    }
  };
  for (const KernelEntry& entry : manifest.kernels) {
    std::ranges::for_each(
        entry.ops, [&](const Document& name) { offer(kernels_, name, &entry, entry.priority); });
    std::ranges::for_each(entry.platforms, [&](const std::string& name) { add_platform(name); });
  }
  std::ranges::for_each(manifest.composites,
                        [&](const Document& name) { offer(definitions_, name, nullptr, 0); });
  if (manifest.claims) {
    insert(compilers_, {plugin, &manifest, nullptr, manifest.claims->priority + bonus});
  }
  if (manifest.provides) {
    add_platform(manifest.provides->name);
  }
}

std::string_view KernelTable::find_platform(std::string_view given) const {
  const auto found = std::ranges::find(platforms_, platform_name(given));
  if (found == platforms_.end()) {
    std::string names;
    for (const std::string& name : platforms_) {
      names += (names.empty() ? "" : ", ") + name;
    }
    const std::vector<std::string_view> known(platforms_.begin(), platforms_.end());
    fail(OD_NOT_FOUND, "unknown platform \"", given, "\": the plugins here have ", names,
         suggestion(platform_name(given), known));
  }
  return *found;
}

void KernelTable::check(const Manifest& manifest) const {
  for (const KernelEntry& entry : manifest.kernels) {
    for (const Document& name : entry.ops) {
      check_name(manifest, name, &entry);
    }
  }
  for (const Document& name : manifest.composites) {
    check_name(manifest, name, nullptr);
  }
}

void KernelTable::check_name(const Manifest& manifest, const Document& name,
                             const KernelEntry* entry) const {
  // A newer plugin may name ops that this release lacks. Its other kernels still serve.
  const bool is_known = catalog_.index_of(name.string()).has_value();
  if (is_known ? entry == nullptr : manifest.opset > kOpset) {
    return;
  }
  const Schema* op = nullptr;
  try {
    op = &catalog_.get(name.scalar);
  } catch (const Error& error) {
    name.reject(error.what());
  }
  if (op->kind == OD_KIND_ALIAS) {
    name.reject(op->name, " is an alias: name ", op->alias_of, " instead");
  }
  if (op->kind == OD_KIND_VIEW || op->kind == OD_KIND_HOST) {
    name.reject(op->name, " is a ", kind_name(op->kind), " op, which has no kernel");
  }
  std::ranges::for_each(entry->limits, [&](const Condition& limit) { limit.check_names(*op); });
  std::ranges::for_each(entry->warnings,
                        [&](const Notice& warning) { warning.when.check_names(*op); });
}

void KernelTable::add_platform(const std::string& name) {
  if (std::ranges::find(platforms_, name) == platforms_.end()) {
    platforms_.push_back(name);
  }
}

}  // namespace opdock
