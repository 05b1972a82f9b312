#include "registry/schema.hpp"

#include <algorithm>

namespace opdock {
namespace {

template <size_t kCount>
using Words = std::array<std::string_view, kCount>;

// Each list is in the order of its enum.
constexpr Words<6> kKinds{"alias", "view", "host", "formula", "composite", "primitive"};
constexpr Words<3> kStatuses{"stable", "experimental", "deprecated"};
constexpr Words<5> kPromotions{"none", "common", "wrapping", "exact", "floating"};
constexpr Words<9> kResultTypes{"tensor", "tensors",     "int", "bool", "shape",
                                "number", "one_or_many", "coo", "csr"};
constexpr Words<4> kNoticeKinds{"accuracy", "nondeterminism", "performance", "deprecated"};
constexpr Words<21> kParameterTypes{"tensor", "tensors", "operand", "operands", "scalar", "bool",
                                    "float",  "int",     "axis",    "ints",     "axes",   "shape",
                                    "dtype",  "enum",    "string",  "formula",  "graph",  "any",
                                    "coo",    "csr",     "coo_list"};

void check_identifier(const std::string& name, const Document& node) {
  const auto allowed = [](char letter) {
    return letter == '_' || std::isalnum(letter, std::locale::classic());
  };
  if (name.empty() || std::isdigit(name.front(), std::locale::classic()) ||
      !std::ranges::all_of(name, allowed)) {
    node.reject("\"", name, "\" is not a name of letters, digits and underscores");
  }
}

int small_integer(const Document& node, std::string_view key, int fallback) {
  const Document* child = node.find(key);
  if (child != nullptr && (child->integer() < 0 || child->integer() > INT16_MAX)) {
    child->reject("\"", key, "\" is out of range");
  }
  return child == nullptr ? fallback : static_cast<int>(child->integer());
}

Promotion parse_promotion(const Document& node, Promotion fallback) {
  const Document* child = node.find("promote");
  return child == nullptr ? fallback
                          : static_cast<Promotion>(child->choice("promotion", kPromotions));
}

size_t position_of(const Schema& op, const Document& name) {
  const auto position = op.find_parameter(name.string());
  if (!position) {
    name.reject("there is no parameter \"", name.scalar, "\" before this");
  }
  return *position;
}

void parse_details(const Schema& op, const Document& node, Parameter& parameter,
                   ValueArena& arena) {
  node.allow_keys({"type", "default", "doc", "keyword_only", "internal", "promote", "since",
                   "one_of", "name", "choices", "of", "extra", "length", "min", "variadic",
                   "or_one", "or_text"});
  parameter.doc = node.string_or("doc", "");
  parameter.keyword_only = node.boolean_or("keyword_only", false);
  parameter.variadic = node.boolean_or("variadic", false);
  parameter.or_one = node.boolean_or("or_one", false);
  parameter.or_text = node.boolean_or("or_text", false);
  parameter.internal = node.boolean_or("internal", false);
  parameter.promoted = node.boolean_or("promote", true);
  parameter.since = small_integer(node, "since", 1);
  parameter.extra = small_integer(node, "extra", 0);
  parameter.length = node.string_or("length", "") == "spatial" ? Parameter::kSpatial
                                                               : small_integer(node, "length", 0);
  parameter.enum_name = node.string_or("name", "");
  for (const Document& choice : node.items_at("choices")) {
    parameter.choices.push_back(choice.string());
  }
  if (const Document* dtypes = node.find("one_of")) {
    parameter.one_of = DTypeSet::parse(*dtypes);
  }
  if (const Document* owner = node.find("of")) {
    parameter.of = position_of(op, *owner);
  }
  if (const Document* minimum = node.find("min")) {
    parameter.minimum = minimum->integer();
  }
  if (const Document* value = node.find("default")) {
    parameter.default_value = parse_value(parameter, *value, arena);
  }
}

Parameter parse_parameter(const Schema& op, const Document& node, ValueArena& arena) {
  check_identifier(node.key, node);
  Parameter parameter;
  parameter.name = node.key;
  const Document& type = node.is_scalar() ? node : node.at("type");
  parameter.type = static_cast<od_parameter_type>(type.choice("type", kParameterTypes));
  if (!node.is_scalar()) {
    parse_details(op, node, parameter, arena);
  }
  if ((parameter.type == OD_PARAM_ENUM) == parameter.choices.empty()) {
    node.reject("an enum has choices, and nothing else has");
  }
  const bool names_axes = parameter.type == OD_PARAM_AXIS || parameter.type == OD_PARAM_AXES ||
                          parameter.length == Parameter::kSpatial;
  if (names_axes && (op.args.empty() || !op.args[parameter.of].takes_tensors())) {
    node.reject("an axis needs \"of\": an earlier parameter that is a tensor");
  }
  if (op.find_parameter(parameter.name)) {
    node.reject("\"", parameter.name, "\" is given twice");
  }
  return parameter;
}

std::vector<Result> parse_results(const Schema& op, const Document& node) {
  std::vector<Result> results;
  for (const Document& item : node.is_scalar() ? node.items() : node.children) {
    Result& result = results.emplace_back(Result{node.is_scalar() ? "result" : item.key});
    if (item.is_scalar()) {
      result.type = static_cast<ResultType>(item.choice("result type", kResultTypes));
    } else {
      item.allow_keys({"when"});
      result.type = ResultType::optional_tensor;
      result.when = Condition(&item.at("when"));
      result.when.check_names(op);
    }
  }
  if (results.empty() || results.size() > OD_MAX_RESULTS) {
    node.reject("an op has 1 to ", OD_MAX_RESULTS, " results");
  }
  return results;
}

FormulaChoice parse_formula(const Document& node, Promotion promotion) {
  if (node.is_scalar()) {
    return {Condition(), promotion, parse_expression(node), node.scalar};
  }
  node.allow_keys({"is", "when", "promote"});
  return {Condition(node.find("when")), parse_promotion(node, promotion),
          parse_expression(node.at("is")), node.at("is").scalar};
}

uint32_t flags_of(const Parameter& parameter) {
  return (parameter.default_value ? 0 : OD_PARAMETER_REQUIRED) |
         (parameter.keyword_only ? OD_PARAMETER_KEYWORD_ONLY : 0) |
         (parameter.variadic ? OD_PARAMETER_VARIADIC : 0) |
         (parameter.internal ? OD_PARAMETER_INTERNAL : 0);
}

}  // namespace

Notice Notice::parse(const Document& node) {
  node.allow_keys({"kind", "when", "text", "tolerance"});
  const Document& kind = node.at("kind");
  const size_t position = lower_case(kind.string()) == "deprecation"
                              ? kNoticeKinds.size() - 1
                              : kind.choice("kind", kNoticeKinds);
  Notice notice{static_cast<od_log_kind>(OD_WARN_ACCURACY + position), Condition(node.find("when")),
                node.at("text").string()};
  if (const Document* tolerance = node.find("tolerance")) {
    notice.tolerance = real_of(parse_number(tolerance->string()).value_or(to_value(0)));
    const bool is_share = notice.tolerance > 0 && notice.tolerance < 1;
    if (notice.kind != OD_WARN_ACCURACY || !is_share) {
      tolerance->reject("a tolerance is between 0 and 1, and is for a warning of accuracy");
    }
    // So that whoever reads the warning learns it too.
    notice.text += opdock::text(" The tolerance is ", tolerance->scalar, ".");
  }
  return notice;
}

std::string_view Notice::kind_name() const { return kNoticeKinds[kind - OD_WARN_ACCURACY]; }

std::string_view kind_name(od_op_kind kind) { return kKinds[kind]; }

void check_alias(const Schema& op, const Schema& target) {
  const bool same_types = op.args.size() <= target.args.size() &&
                          std::ranges::equal(op.args, std::span(target.args).first(op.args.size()),
                                             {}, &Parameter::type, &Parameter::type);
  if (target.kind == OD_KIND_ALIAS || !same_types || op.results.size() != target.results.size()) {
    op.source.reject(
        "an alias names an op that is no alias, and has its parameter types and results");
  }
}

od_value parse_value(const Parameter& parameter, const Document& node, ValueArena& arena) {
  if (node.kind == Document::Kind::null) {
    return kNone;
  }
  if (node.kind == Document::Kind::list) {
    const std::span<od_value> items = arena.make(node.children.size());
    std::ranges::transform(node.children, items.begin(), [&](const Document& item) {
      return parse_value(parameter, item, arena);
    });
    return to_value(items);
  }
  const std::string& word = node.string();
  if (parameter.type == OD_PARAM_STRING || parameter.type == OD_PARAM_GRAPH) {
    return arena.string(word);
  }
  if (parameter.type == OD_PARAM_DTYPE && is_valid(find_dtype(word))) {
    return to_value(find_dtype(word));
  }
  if (const auto choice = std::ranges::find(parameter.choices, word);
      choice != parameter.choices.end()) {
    return tagged(OD_TAG_ENUM, choice - parameter.choices.begin());
  }
  const auto number = parse_number(word);
  if (parameter.type == OD_PARAM_ANY) {
    return number ? *number : arena.string(word);
  }
  if (!number || (parameter.type > OD_PARAM_SHAPE && !parameter.takes_sparse())) {
    node.reject("\"", word, "\" is not a value for ", parameter.name, ", whose type is ",
                kParameterTypes[parameter.type]);
  }
  return parameter.type == OD_PARAM_FLOAT ? to_value(real_of(*number)) : *number;
}

Schema::Schema(const Document& spec, std::string_view family_name, size_t position)
    : od_op{}, index(position), source(spec), dtypes(DTypeSet::computable()) {
  source.allow_keys({"name",    "summary",  "description",    "args",    "returns",  "dtypes",
                     "promote", "kind",     "alias_of",       "formula", "rule",     "writes",
                     "random",  "effect",   "data_dependent", "catalog", "status",   "replacement",
                     "notices", "examples", "elsewhere",      "updates", "on_values"});
  check_identifier(source.at("name").string(), source.at("name"));
  parse_parameters();
  results = parse_results(*this, source.at("returns"));
  parse_definition();
  parse_status();
  publish(family_name);
}

std::optional<size_t> Schema::find_parameter(std::string_view wanted) const {
  const auto found = std::ranges::find(args, wanted, &Parameter::name);
  return found == args.end() ? std::nullopt : std::optional<size_t>(found - args.begin());
}

void Schema::parse_parameters() {
  const Document& list = source.at("args");
  if (list.kind != Document::Kind::map || list.children.size() > OD_MAX_PARAMETERS) {
    list.reject("\"args\" is a mapping from at most ", OD_MAX_PARAMETERS, " names to their types");
  }
  for (const Document& node : list.children) {
    args.push_back(parse_parameter(*this, node, arena_));
  }
}

void Schema::parse_definition() {
  kind = static_cast<od_op_kind>(source.at("kind").choice("kind", kKinds));
  if (const Document* listed = source.find("dtypes")) {
    dtypes = DTypeSet::parse(*listed);
  } else if (kind == OD_KIND_VIEW || kind == OD_KIND_HOST) {
    dtypes = DTypeSet::all();
  }
  promotion =
      parse_promotion(source, kind == OD_KIND_FORMULA ? Promotion::common : Promotion::none);
  rule = source.string_or("rule", source.at("name").scalar);
  on_values = source.string_or("on_values", "");
  random = source.boolean_or("random", false);
  effect = source.boolean_or("effect", false);
  data_dependent = source.boolean_or("data_dependent", false);
  if (kind == OD_KIND_ALIAS) {
    alias_of = source.at("alias_of").string();
  }
  if (kind == OD_KIND_FORMULA) {
    for (const Document& node : source.at("formula").items()) {
      formulas.push_back(parse_formula(node, promotion));
      formulas.back().when.check_names(*this);
    }
    if (formulas.empty() || !formulas.back().when.is_always()) {
      source.at("formula").reject("the last formula has no \"when\", so that one always applies");
    }
  }
  if (const Document* node = source.find("writes")) {
    writes = Write{position_of(*this, node->is_scalar() ? *node : node->at("argument")),
                   Condition(node->find("when"))};
    writes->when.check_names(*this);
  }
  if (const Document* node = source.find("updates")) {
    node->allow_keys({"arguments", "when", "from"});
    updates = Update{{}, Condition(node->find("when")), node->at("from").string()};
    updates->when.check_names(*this);
    for (const Document& name : node->at("arguments").items()) {
      updates->parameters.push_back(position_of(*this, name));
    }
  }
}

void Schema::parse_status() {
  const Document* status = source.find("status");
  stability = status == nullptr ? OD_STABLE
                                : static_cast<od_stability>(status->choice("status", kStatuses));
  if (stability == OD_DEPRECATED) {
    notices.push_back({OD_WARN_DEPRECATED, Condition(),
                       text("Use ", source.at("replacement").string(), " instead.")});
  }
  for (const Document& node : source.items_at("notices")) {
    notices.push_back(Notice::parse(node));
    notices.back().when.check_names(*this);
  }
}

void Schema::publish(std::string_view family_name) {
  published_.reserve(args.size());
  for (const Parameter& parameter : args) {
    const std::span<const char*> choices = arena_.make<const char*>(parameter.choices.size());
    std::ranges::transform(parameter.choices, choices.begin(),
                           [](const std::string& choice) { return choice.c_str(); });
    published_.push_back({.struct_size = sizeof(od_parameter),
                          .flags = flags_of(parameter),
                          .name = parameter.name.c_str(),
                          .type = parameter.type,
                          .default_value = parameter.default_value.value_or(kNone),
                          .choices = choices.data(),
                          .choice_count = choices.size()});
    published_list_.push_back(&published_.back());
  }
  struct_size = sizeof(od_op);
  in_catalog = source.boolean_or("catalog", true) ? 1 : 0;
  name = source.at("name").scalar.c_str();
  summary = source.at("summary").string().c_str();
  family = arena_.string(family_name).as.string;
  parameters = published_list_.data();
  parameter_count = published_list_.size();
  result_count = results.size();
}

}  // namespace opdock
