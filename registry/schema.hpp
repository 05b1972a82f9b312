// An op as its spec declares it. docs/specs.md describes the format.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "opdock/c/query.h"
#include "registry/condition.hpp"
#include "registry/document.hpp"
#include "registry/dtype_set.hpp"
#include "registry/value_arena.hpp"

namespace opdock {

/// The opset of the built-in specs. A parameter's `since` is at most this.
inline constexpr int kOpset = 1;

/// How an op brings its operands to one dtype. A scalar takes a tensor's dtype of its own class.
enum class Promotion : uint8_t {
  none,
  common,    // An integer scalar that does not fit is an error.
  wrapping,  // It wraps, as the result would.
  exact,     // It widens the dtype.
  floating,  // Integers and bools become float32.
};

enum class ResultType : uint8_t {
  tensor,
  tensors,
  integer,
  boolean,
  shape,
  number,
  one_or_many,
  coo,
  csr,
  optional_tensor
};

struct Parameter {
  /// As a length: one entry for each axis of `of` after the batch and the channels.
  static constexpr int kSpatial = -1;

  std::string name;
  std::string doc;
  od_parameter_type type = OD_PARAM_TENSOR;
  std::optional<od_value> default_value;
  bool keyword_only = false;
  bool variadic = false;
  bool or_one = false;   // Of `tensors`: one tensor may stand in place of the list.
  bool or_text = false;  // Of `operands`: an item may be a string.
  bool internal = false;
  bool promoted = true;
  int since = 1;
  std::optional<DTypeSet> one_of;
  std::string enum_name;
  std::vector<std::string> choices;
  size_t of = 0;   // The parameter whose axes an `axis` or `axes` names.
  int extra = 0;   // Added to that rank, for an op that inserts an axis.
  int length = 0;  // Of `ints`: 0 for any, or kSpatial.
  std::optional<int64_t> minimum;

  bool takes_none() const { return default_value && is_none(*default_value); }
  bool takes_tensors() const { return type <= OD_PARAM_OPERANDS; }
  bool takes_sparse() const { return type >= OD_PARAM_COO; }
  bool takes_scalars() const { return type >= OD_PARAM_OPERAND && type <= OD_PARAM_SCALAR; }
  bool takes_integers() const { return type >= OD_PARAM_INT && type <= OD_PARAM_SHAPE; }
};

struct Result {
  std::string name;
  ResultType type = ResultType::tensor;
  Condition when{};  // An optional tensor is there.
};

/// A spec's notice or a kernel's warning.
struct Notice {
  od_log_kind kind = OD_WARN_DEPRECATED;
  Condition when;
  std::string text;
  double tolerance = 0;  // The relative error that a kernel's accuracy warning admits to.

  static Notice parse(const Document& node);
  std::string_view kind_name() const;
};

struct FormulaChoice {
  Condition when;
  Promotion promotion = Promotion::common;
  Expression expression;
  std::string source;
};

struct Write {
  size_t parameter = 0;
  Condition when;
};

/// Arguments that receive the results of another op, which has the same parameters.
struct Update {
  std::vector<size_t> parameters;
  Condition when;
  std::string from;
};

/// A schema never moves: its `od_op` points into it.
class Schema : public od_op {
 public:
  Schema(const Document& spec, std::string_view family_name, size_t position);
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;

  static const Schema& of(const od_op& op) { return static_cast<const Schema&>(op); }

  std::optional<size_t> find_parameter(std::string_view wanted) const;
  /// Whether calls must keep their order and run each time.
  bool is_ordered() const { return random || effect; }

  size_t index;  // In the catalog.
  Document source;
  std::vector<Parameter> args;
  std::vector<Result> results;
  DTypeSet dtypes;  // That the op runs in, after promotion.
  Promotion promotion = Promotion::none;
  std::string alias_of;
  std::string on_values;  // For a sparse op: the dense op that it applies to the stored values.
  const Schema* meaning = this;  // For an alias in a catalog, the op that it names.
  std::string rule;
  std::vector<FormulaChoice> formulas;
  std::optional<Write> writes;
  std::optional<Update> updates;
  bool random = false;
  bool effect = false;
  bool data_dependent = false;
  std::vector<Notice> notices;

 private:
  void parse_parameters();
  void parse_definition();
  void parse_status();
  void publish(std::string_view family_name);

  ValueArena arena_;
  std::vector<od_parameter> published_;
  std::vector<const od_parameter*> published_list_;
};

/// A default or an example's argument, as a value of the parameter's type.
od_value parse_value(const Parameter& parameter, const Document& node, ValueArena& arena);

/// Requires an alias to have the parameter types and the results of the op that it names.
void check_alias(const Schema& op, const Schema& target);

std::string_view kind_name(od_op_kind kind);

}  // namespace opdock
