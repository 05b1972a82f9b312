#include "registry/document.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "registry/suggestion.hpp"

namespace opdock {
namespace {

// Each node is its kind, then its line, key, scalar and count of children. A number ends with a
// space, and a string is its length and its bytes.
class Decoder {
 public:
  Decoder(std::string_view encoded, const std::string& file)
      : rest_(encoded), file_(std::make_shared<const std::string>(file)) {}

  Document node() {
    Document result;
    result.kind = static_cast<Document::Kind>(take(1).front());
    result.file = file_;
    result.line = static_cast<int>(number());
    result.key = take(number());
    result.scalar = take(number());
    result.children.resize(number());
    std::ranges::generate(result.children, [this] { return node(); });
    return result;
  }

 private:
  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  size_t number() {
    const std::string_view digits = take(rest_.find(' ') + 1);
    size_t value = 0;
    std::from_chars(digits.begin(), digits.end(), value);
    return value;
  }

  std::string_view rest_;
  std::shared_ptr<const std::string> file_;
};

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') {
      letter = static_cast<char>(letter - 'A' + 'a');
    }
  }
  return lower;
}

std::string Document::encode() const {
  std::string encoded = text(static_cast<char>(kind), line, ' ', key.size(), ' ', key,
                             scalar.size(), ' ', scalar, children.size(), ' ');
  for (const Document& child : children) {
    encoded += child.encode();
  }
  return encoded;
}

Document Document::decode(std::string_view encoded, const std::string& file) {
  return Decoder(encoded, file).node();
}

const Document* Document::find(std::string_view name) const {
  const auto found = std::ranges::find_if(
      children, [&](const Document& child) { return lower_case(child.key) == name; });
  return found == children.end() ? nullptr : &*found;
}

const Document& Document::at(std::string_view name) const {
  const Document* child = find(name);
  if (child == nullptr) {
    reject("\"", name, "\" is missing");
  }
  return *child;
}

void Document::allow_keys(std::initializer_list<std::string_view> known) const {
  if (kind != Kind::map) {
    reject("expected a mapping with keys such as \"", *known.begin(), "\"");
  }
  std::set<std::string> seen;
  for (const Document& child : children) {
    const std::string name = lower_case(child.key);
    if (std::ranges::find(known, name) == known.end()) {
      child.reject("unknown key \"", child.key, "\"", suggestion(name, known));
    }
    if (!seen.insert(name).second) {
      child.reject("\"", child.key, "\" is given twice");
    }
  }
}

const std::string& Document::string() const {
  if (!is_scalar()) {
    reject("expected a single value", key.empty() ? "" : text(" for \"", key, "\""));
  }
  return scalar;
}

int64_t Document::integer() const {
  const std::string_view digits = string();
  int64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc() || end != digits.end()) {
    reject("expected an integer, not \"", digits, "\"");
  }
  return value;
}

bool Document::boolean() const {
  static constexpr std::array<std::string_view, 6> kWords{"false", "true", "no",
                                                          "yes",   "off",  "on"};
  return choice("truth value", kWords) % 2 == 1;
}

size_t Document::choice(std::string_view what, std::span<const std::string_view> words) const {
  const std::string word = lower_case(string());
  const auto found = std::ranges::find(words, word);
  if (found == words.end()) {
    reject("unknown ", what, " \"", scalar, "\"", suggestion(word, words));
  }
  return found - words.begin();
}

std::span<const Document> Document::items() const {
  if (kind == Kind::list || kind == Kind::null) {
    return children;
  }
  return {this, 1};
}

std::string Document::string_or(std::string_view name, std::string_view fallback) const {
  const Document* child = find(name);
  return child == nullptr ? std::string(fallback) : child->string();
}

bool Document::boolean_or(std::string_view name, bool fallback) const {
  const Document* child = find(name);
  return child == nullptr ? fallback : child->boolean();
}

std::span<const Document> Document::items_at(std::string_view name) const {
  const Document* child = find(name);
  return child == nullptr ? std::span<const Document>() : child->items();
}

}  // namespace opdock
