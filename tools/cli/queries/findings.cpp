#include "tools/cli/queries/findings.hpp"

#include <filesystem>
#include <set>

#include "opdock/onnx.hpp"
#include "registry/dtype_set.hpp"
#include "tools/cli/queries/documented.hpp"
#include "tools/cli/queries/text_files.hpp"
#include "tools/cli/queries/wording.hpp"
#include "tools/cli/table.hpp"

namespace opdock::cli {
namespace {

bool is_model(const std::string& subject) { return folded(subject).ends_with(".onnx"); }

/// The ops that a name stands for. If there are none, `problem` says why.
std::vector<const od_op*> ops_named(const std::string& name, std::string& problem) {
  std::vector<const od_op*> ops;
  try {
    for (const query::Counterpart& counterpart : query::counterparts(name)) {
      ops.push_back(counterpart.op);
      if (counterpart.library == "mindspore") {
        break;  // The others are the counterparts of this one.
      }
    }
    ops.erase(std::ranges::unique(ops).begin(), ops.end());
    return ops.empty() ? std::vector{Op(name).get()} : ops;
  } catch (const Error& error) {
    problem = error.what();
    return {};
  }
}

/// A word is a name, unless it is no op's and is a file's or looks like one.
bool is_list_file(const std::string& subject) {
  std::string problem;
  const std::string extension = folded(std::filesystem::path(subject).extension());
  const bool looks_like_one = subject == "-" || subject.find('/') != std::string::npos ||
                              extension == ".txt" || extension == ".csv" || extension == ".json";
  std::error_code ignored;
  return looks_like_one ||
         (std::filesystem::exists(subject, ignored) && ops_named(subject, problem).empty());
}

Strings names_in(const Strings& subjects) {
  Strings names;
  std::set<std::string> seen;
  for (const std::string& subject : subjects) {
    const bool is_file = is_list_file(subject);
    std::ranges::copy_if(
        parse_op_list(is_file ? read_text(subject) : subject, is_file ? subject : "an argument"),
        std::back_inserter(names),
        [&](const std::string& name) { return seen.insert(name).second; });
  }
  return names;
}

Route no_route(const od_op* op, const Column& column) {
  return {{op, column.name, OD_HOW_NONE}, "none"};
}

/// Without a dtype, float32 speaks for the op, or else its best dtype if it does not take that.
Finding finding_for(const std::string& name, const od_op* op, const Column& column, DType given) {
  const DType dtype = is_valid(given) ? given : float32;
  Cell cell = survey({op}, {&column, 1}, {dtype})[0][0];
  if (cell.empty() && !is_valid(given)) {
    cell = survey({op}, {&column, 1})[0][0];
  }
  if (cell.empty()) {
    return {name, op->name, text("it does not take ", dtype), no_route(op, column)};
  }
  return {name, op->name, "", cell.front()};
}

std::vector<Finding> findings_for_list(const CheckOptions& options, const Column& column) {
  const DType dtype = options.dtype.empty() ? OD_NO_DTYPE : parse_dtype(options.dtype);
  std::vector<Finding> findings;
  for (const std::string& name : names_in(options.subjects)) {
    std::string problem;
    for (const od_op* op : ops_named(name, problem)) {
      findings.push_back(finding_for(name, op, column, dtype));
    }
    if (!problem.empty()) {
      findings.push_back({name, "", problem, no_route(nullptr, column)});
    }
  }
  return findings;
}

/// Of the catalog's ops that do what the node does, the one that is best documented.
Finding documented_finding(const query::NodeSupport& node, const Column& column) {
  std::string problem;
  const od_op* own = node.support.op;
  std::vector<Route> routes;
  for (const od_op* op : own != nullptr && own->in_catalog != 0
                             ? std::vector{own}
                             : ops_named("onnx." + node.type, problem)) {
    routes.push_back(documented_route(op, column));
  }
  if (routes.empty()) {
    return {node.name, node.type, "no op of the catalog is its counterpart",
            documented_route(nullptr, column)};
  }
  const Route best = std::ranges::min(routes, {}, &Route::how);
  Strings names;
  for (const Route& route : routes) {
    if (route.how == best.how) {
      names.emplace_back(route.op->name);
    }
  }
  return {node.name, node.type, "as " + joined(names, " or "), best};
}

std::vector<Finding> findings_for_model(const std::string& path, const Column& column) {
  std::vector<Finding> findings;
  for (const auto& node : onnx::check(path, column.is_documented ? "cpu" : column.name)) {
    findings.push_back(column.is_documented
                           ? documented_finding(node, column)
                           : Finding{node.name,
                                     node.type,
                                     node.remark,
                                     {node.support, query::kHows[node.support.how]}});
  }
  return findings;
}

}  // namespace

std::vector<Finding> find_support(const CheckOptions& options, const Column& column) {
  if (std::ranges::none_of(options.subjects, is_model)) {
    return findings_for_list(options, column);
  }
  require(options.subjects.size() == 1, "check takes one model, or only names and lists of ops");
  require(options.dtype.empty(), "--dtype is for a list of ops: a model states its own dtypes");
  return findings_for_model(options.subjects.front(), column);
}

}  // namespace opdock::cli
