// Ops under the names that other libraries give them, from the specs' `elsewhere`.
#include <algorithm>
#include <ranges>

#include "core/support/queries.hpp"
#include "registry/description.hpp"
#include "registry/suggestion.hpp"

namespace opdock::core {
namespace {

struct Prefix {
  std::string_view typed;
  std::string_view library;
  std::array<std::string_view, 3>
      stated;  // What the specs may have in its place, the likeliest first.
};

// A name is tried as it was typed, and then where the library keeps the same function. No method is
// taken for one of `functional`: `Tensor.unfold` is another op.
constexpr auto kPrefixes = std::to_array<Prefix>({
    {"mindspore.ops.", "", {}},
    {"ms.ops.", "", {}},
    {"opdock.ops.", "", {}},
    {"ops.", "", {}},
    {"torch.nn.functional.", "torch", {"torch.nn.functional.", "torch."}},
    {"F.", "torch", {"torch.nn.functional.", "torch."}},
    {"torch.Tensor.", "torch", {"torch.Tensor.", "torch."}},
    {"torch.", "torch", {"torch.", "torch.nn.functional."}},
    {"aten::", "torch", {"torch.", "torch.Tensor.", "torch.nn.functional."}},
    {"tensorflow.", "tensorflow", {"tf.", "tf.math."}},
    {"tf.math.", "tensorflow", {"tf.math.", "tf."}},
    {"tf.", "tensorflow", {"tf.", "tf.math."}},
    {"ai.onnx.", "onnx", {}},
    {"onnx::", "onnx", {}},
    {"onnx.", "onnx", {}},
});

/// An op, and what its spec says of one other library.
struct Entry {
  const Schema* op;
  const Document* node;

  std::string_view name() const { return node->at("name").scalar; }
};

std::vector<Entry> entries_of(const Schema& op) {
  std::vector<Entry> entries;
  if (const Document* elsewhere = op.source.find("elsewhere")) {
    for (const Document& node : elsewhere->children) {
      entries.push_back({&op, &node});
    }
  }
  return entries;
}

std::vector<Entry> entries_in(const Catalog& catalog, std::string_view library) {
  std::vector<Entry> entries;
  for (size_t index = 0; index < catalog.size(); ++index) {
    std::ranges::copy_if(entries_of(catalog.at(index)), std::back_inserter(entries),
                         [&](const Entry& entry) { return entry.node->key == library; });
  }
  return entries;
}

std::string spelled(const Document& value) {
  std::string items;
  for (const Document& item : value.children) {
    items += (items.empty() ? "" : ", ") + spelled(item);
  }
  if (value.kind == Document::Kind::null) {
    return "None";
  }
  return value.is_scalar() ? value.scalar : "(" + items + ")";
}

od_parameter_match match_of(const Parameter& ours, const Document& entry, ValueArena& arena) {
  const auto stated = [&](std::string_view key) -> const Document* {
    const Document* mapping = entry.find(key);
    if (mapping == nullptr) {
      return nullptr;
    }
    const auto found = std::ranges::find(mapping->children, ours.name, &Document::key);
    return found == mapping->children.end() ? nullptr : &*found;
  };
  if (std::ranges::count(entry.items_at("extra"), ours.name, &Document::scalar) > 0) {
    return {"", ours.name.c_str(), "only here"};
  }
  const Document* renamed = stated("args");
  std::string difference = renamed != nullptr ? "renamed" : "";
  if (const Document* theirs = stated("defaults")) {
    difference +=
        text(difference.empty() ? "" : "; ", "the default is ", spelled(*theirs), " there, and ",
             ours.default_value ? python_default(ours) : "missing", " here");
  }
  return {(renamed != nullptr ? renamed->scalar : ours.name).c_str(), ours.name.c_str(),
          arena.string(difference.empty() ? "same" : difference).as.string};
}

std::string difference_in_results(const Entry& entry) {
  std::string difference = entry.node->string_or("differs", "");
  const std::span<const Document> order = entry.node->items_at("order");
  std::vector<std::string_view> theirs(order.size());
  for (size_t index = 0; index < order.size(); ++index) {
    theirs.at(order[index].integer()) = entry.op->results.at(index).name;
  }
  for (const std::string_view& result : theirs) {
    const bool is_first = &result == theirs.data();
    difference += text(is_first && !difference.empty() ? " " : "",
                       is_first ? "Its results are in the order " : ", ", result,
                       &result == &theirs.back() ? "." : "");
  }
  return difference;
}

void report(const Entry& entry, const Visitor<od_counterpart>& visit) {
  ValueArena arena;
  std::vector<od_parameter_match> matches;
  for (const Parameter& parameter : public_parameters(*entry.op)) {
    matches.push_back(match_of(parameter, *entry.node, arena));
  }
  for (const Document& lacking : entry.node->items_at("lacks")) {
    matches.push_back({lacking.scalar.c_str(), "", "only there"});
  }
  visit({sizeof(od_counterpart), entry.op, entry.node->key.c_str(), entry.name().data(),
         difference_in_results(entry).c_str(), matches.data(), matches.size()});
}

/// The catalog has MindSpore's own names and parameters.
void report_own(const Schema& op, const Visitor<od_counterpart>& visit) {
  if (op.in_catalog != 0 && find_builtin(op.name) == &op) {
    visit({sizeof(od_counterpart), &op, "mindspore", text("mindspore.ops.", op.name).c_str(), "",
           nullptr, 0});
  }
  std::ranges::for_each(entries_of(*op.meaning), [&](const Entry& entry) { report(entry, visit); });
}

std::vector<Entry> named(std::span<const Entry> entries, std::string_view name) {
  std::vector<Entry> found;
  std::ranges::copy_if(entries, std::back_inserter(found),
                       [&](const Entry& entry) { return entry.name() == name; });
  return found;
}

std::vector<Entry> find_foreign(const Catalog& catalog, const Prefix& prefix,
                                std::string_view typed) {
  const std::string rest(typed.substr(prefix.typed.size()));
  // PyTorch's functions take sparse tensors too, but their names first mean the dense ops.
  std::vector<Entry> entries = entries_in(catalog, prefix.library);
  const auto sparse = std::ranges::stable_partition(entries, [](const Entry& entry) {
    return std::ranges::none_of(entry.op->args, &Parameter::takes_sparse);
  });
  for (const auto some : {std::span(entries.begin(), sparse.begin()), std::span(sparse)}) {
    for (const std::string_view stated : prefix.stated) {
      if (std::vector<Entry> found = named(some, std::string(stated) + rest); !found.empty()) {
        return found;
      }
    }
  }
  // PyTorch has the catalog's aliases too, as in `torch.concat`.
  const Schema* alias = prefix.library == "torch" ? find_builtin(rest) : nullptr;
  for (const Entry& entry : entries) {
    if (alias != nullptr && alias->kind == OD_KIND_ALIAS && entry.op == alias->meaning) {
      return {entry};
    }
  }
  // Matched by their last part, since the long prefixes would make all names seem near.
  const auto last_part = [](std::string_view name) { return name.substr(name.rfind('.') + 1); };
  std::vector<std::string_view> parts;
  std::ranges::transform(entries, std::back_inserter(parts),
                         [&](const Entry& entry) { return last_part(entry.name()); });
  const auto near = nearest_name(last_part(rest), parts);
  fail(OD_NOT_FOUND, "no op here is a counterpart of ", typed,
       near ? text("; did you mean ", entries[*near].name(), "?") : "");
}

}  // namespace

void visit_counterparts(const Catalog& catalog, std::string_view name,
                        const Visitor<od_counterpart>& visit) {
  const auto* prefix = std::ranges::find_if(
      kPrefixes, [&](const Prefix& each) { return name.starts_with(each.typed); });
  std::vector<Entry> found;
  if (prefix == kPrefixes.end()) {
    found = catalog.index_of(name) ? found : named(entries_in(catalog, "onnx"), name);
  } else if (prefix->library.empty()) {
    name.remove_prefix(prefix->typed.size());
  } else {
    found = find_foreign(catalog, *prefix, name);
  }
  std::ranges::for_each(found, [&](const Entry& entry) { report(entry, visit); });
  if (found.empty()) {
    report_own(catalog.get(name), visit);
  }
}

}  // namespace opdock::core
