#include "registry/catalog.hpp"

#include <algorithm>
#include <mutex>

#include "registry/suggestion.hpp"

namespace opdock {
namespace {

const Schema& builtin_at(size_t index) {
  struct Entry {
    std::once_flag once;
    std::optional<Schema> schema;
  };
  // Never freed: a program's static objects may call ops while it exits.
  static auto* const kEntries = new Entry[compiled_specs().size()];
  Entry& entry = kEntries[index];
  std::call_once(entry.once, [&] {
    const CompiledSpec& spec = compiled_specs()[index];
    entry.schema.emplace(Document::decode(spec.encoded, text(spec.family, ".yaml")), spec.family,
                         index);
    if (entry.schema->kind == OD_KIND_ALIAS) {
      entry.schema->meaning = &builtin(entry.schema->alias_of);
    }
  });
  return *entry.schema;
}

}  // namespace

const Schema* find_builtin(std::string_view name) {
  const auto index = Catalog().index_of(name);
  return index ? &builtin_at(*index) : nullptr;
}

const Schema& builtin(std::string_view name) { return Catalog().get(name); }

const Schema& Catalog::at(size_t index) const {
  if (index >= size()) {
    fail(OD_OUT_OF_RANGE, "there are ", size(), " ops, so none has index ", index);
  }
  const size_t builtins = compiled_specs().size();
  return index < builtins ? builtin_at(index) : *added_[index - builtins];
}

std::optional<size_t> Catalog::index_of(std::string_view name) const {
  const auto specs = compiled_specs();
  const auto spec = std::ranges::lower_bound(specs, name, {}, &CompiledSpec::name);
  if (spec != specs.end() && spec->name == name) {
    return spec - specs.begin();
  }
  const auto added = std::ranges::find_if(added_, [&](const auto& op) { return op->name == name; });
  return added == added_.end() ? std::nullopt : std::optional((*added)->index);
}

const Schema& Catalog::get(std::string_view name) const {
  if (const auto index = index_of(name)) {
    return at(*index);
  }
  std::vector<std::string_view> names;
  std::ranges::transform(compiled_specs(), std::back_inserter(names), &CompiledSpec::name);
  std::ranges::transform(added_, std::back_inserter(names),
                         [](const auto& op) { return op->name; });
  fail(OD_NOT_FOUND, "unknown op \"", name, "\"", suggestion(name, names));
}

void Catalog::add(const Document& spec, std::string_view family) {
  auto op = std::make_unique<Schema>(spec, family, size());
  if (index_of(op->name)) {
    spec.reject("there is already an op called ", op->name);
  }
  if (op->kind == OD_KIND_VIEW || op->kind == OD_KIND_HOST) {
    spec.reject("only the core has ops of kind ", kind_name(op->kind));
  }
  if (op->kind == OD_KIND_ALIAS) {
    op->meaning = get(op->alias_of).meaning;
    check_alias(*op, *op->meaning);
  }
  added_.push_back(std::move(op));
}

}  // namespace opdock
