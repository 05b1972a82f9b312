#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "registry/document.hpp"

namespace opdock {
namespace {

class Converter {
 public:
  explicit Converter(const std::string& file) : file_(std::make_shared<const std::string>(file)) {}

  Document convert(const YAML::Node& node, int depth) {
    Document result;
    result.file = file_;
    result.line = std::max(node.Mark().line, 0) + 1;
    if (depth > Document::kMaxDepth) {
      result.reject("nested more than ", Document::kMaxDepth, " levels deep");
    }
    if (++nodes_ > Document::kMaxNodes) {
      result.reject("more than ", Document::kMaxNodes, " values, with aliases expanded");
    }
    if (node.IsScalar()) {
      result.kind = node.Tag() == "!" ? Document::Kind::quoted : Document::Kind::plain;
      result.scalar = node.Scalar();
    } else if (node.IsSequence()) {
      result.kind = Document::Kind::list;
      for (const auto& item : node) {
        result.children.push_back(convert(item, depth + 1));
      }
    } else if (node.IsMap()) {
      result.kind = Document::Kind::map;
      convert_entries(node, depth, result);
    }
    return result;
  }

 private:
  void convert_entries(const YAML::Node& node, int depth, Document& map) {
    std::vector<Document> merged;
    for (const auto& entry : node) {
      Document value = convert(entry.second, depth + 1);
      value.key = entry.first.Scalar();
      value.line = entry.first.Mark().line + 1;
      (value.key == "<<" ? merged : map.children).push_back(std::move(value));
    }
    // yaml-cpp leaves merge keys to its caller. A mapping's own entries win over merged ones.
    for (const Document& sources : merged) {
      for (const Document& source : sources.items()) {
        for (const Document& entry : source.children) {
          if (map.find(lower_case(entry.key)) == nullptr) {
            map.children.push_back(entry);
          }
        }
      }
    }
  }

  std::shared_ptr<const std::string> file_;
  int nodes_ = 0;
};

}  // namespace

Document Document::from_yaml(const std::string& yaml, const std::string& file) {
  try {
    return Converter(file).convert(YAML::Load(yaml), 0);
  } catch (const YAML::Exception& error) {
    fail(OD_INVALID_ARGUMENT, file, ":", error.mark.line + 1, ": ", error.msg);
  }
}

}  // namespace opdock
