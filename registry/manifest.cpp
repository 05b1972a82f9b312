#include "registry/manifest.hpp"

#include <algorithm>

namespace opdock {
namespace {

constexpr int kDefaultPriority = 60;

/// Names appear in options, messages and "platform:variant", so they are kept plain.
const std::string& plain_name(const Document& node) {
  const auto allowed = [](char letter) {
    return std::isalnum(letter, std::locale::classic()) || letter == '_' || letter == '-' ||
           letter == '.';
  };
  if (node.string().empty() || !std::ranges::all_of(node.scalar, allowed)) {
    node.reject("\"", node.scalar, "\" is not a name of letters, digits, \"_\", \"-\" and \".\"");
  }
  return node.scalar;
}

int parse_priority(const Document& entry) {
  const Document* node = entry.find("priority");
  if (node != nullptr && (node->integer() < 0 || node->integer() > Manifest::kMaxPriority)) {
    node->reject("a priority is from 0 to ", Manifest::kMaxPriority);
  }
  return node == nullptr ? kDefaultPriority : static_cast<int>(node->integer());
}

Takes parse_takes(std::span<const Document> nodes) {
  static constexpr std::array<std::string_view, 4> kWords{"strided", "broadcast", "empty",
                                                          "overlapping"};
  std::array<bool, kWords.size()> given{};
  for (const Document& node : nodes) {
    given[node.choice("kind of operand", kWords)] = true;
  }
  return {given[0], given[1], given[2], given[3]};
}

std::bitset<kBaseFunctions.size()> parse_functions(std::span<const Document> nodes) {
  std::vector<std::string_view> words;
  std::ranges::transform(kBaseFunctions, std::back_inserter(words), &BaseFunction::name);
  words.emplace_back("all");
  std::bitset<kBaseFunctions.size()> functions;
  for (const Document& node : nodes) {
    const size_t index = node.choice("base function", words);
    functions = index < functions.size() ? functions.set(index) : functions.set();
    functions.set(OD_FN_INPUT).set(OD_FN_CONSTANT);
  }
  return functions;
}

KernelEntry parse_entry(const Document& node) {
  static constexpr std::array<std::string_view, 1> kLayouts{"channels_last"};
  node.allow_keys({"ops", "platforms", "dtypes", "priority", "takes", "functions", "may_decline",
                   "prefers", "limits", "warnings"});
  KernelEntry entry;
  std::ranges::copy(node.at("ops").items(), std::back_inserter(entry.ops));
  for (const Document& platform : node.at("platforms").items()) {
    entry.platforms.push_back(platform_name(plain_name(platform)));
  }
  entry.dtypes = DTypeSet::parse(node.at("dtypes"));
  entry.priority = parse_priority(node);
  entry.takes = parse_takes(node.items_at("takes"));
  entry.functions = parse_functions(node.items_at("functions"));
  entry.may_decline = node.boolean_or("may_decline", false);
  for (const Document& layout : node.items_at("prefers")) {
    entry.prefers_channels_last = layout.choice("layout", kLayouts) == 0;
  }
  for (const Document& limit : node.items_at("limits")) {
    entry.limits.emplace_back(&limit);
  }
  std::ranges::transform(node.items_at("warnings"), std::back_inserter(entry.warnings),
                         &Notice::parse);
  return entry;
}

Manifest::Platform parse_platform(const Document& node) {
  node.allow_keys({"platform", "variants"});
  Manifest::Platform platform{platform_name(plain_name(node.at("platform"))), {}};
  if (platform.name == "cpu") {
    node.reject("the core provides the platform cpu");
  }
  std::ranges::transform(node.items_at("variants"), std::back_inserter(platform.variants),
                         plain_name);
  return platform;
}

}  // namespace

Manifest Manifest::parse(const std::string& yaml, const std::string& file) {
  require(yaml.size() <= kMaxBytes, file, ": a manifest has at most ", kMaxBytes, " bytes");
  const Document root = Document::from_yaml(yaml, file);
  root.allow_keys(
      {"plugin", "version", "opset", "provides", "claims", "kernels", "composites", "specs"});
  Manifest manifest;
  manifest.name = plain_name(root.at("plugin"));
  manifest.version = root.at("version").string();
  manifest.opset = root.at("opset").integer();
  if (manifest.opset < 1) {
    root.at("opset").reject("the first opset is 1");
  }
  if (const Document* node = root.find("provides")) {
    manifest.provides = parse_platform(*node);
  }
  if (const Document* node = root.find("claims")) {
    node->allow_keys({"platform", "priority"});
    manifest.claims = {platform_name(plain_name(node->at("platform"))), parse_priority(*node)};
  }
  std::ranges::transform(root.items_at("kernels"), std::back_inserter(manifest.kernels),
                         parse_entry);
  std::ranges::copy(root.items_at("composites"), std::back_inserter(manifest.composites));
  std::ranges::copy(root.items_at("specs"), std::back_inserter(manifest.specs));
  return manifest;
}

std::string platform_name(std::string_view given) {
  std::string name = lower_case(given);
  return name == "gpu" ? "cuda" : name;
}

}  // namespace opdock
