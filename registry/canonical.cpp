#include "registry/canonical.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "registry/promotion.hpp"
#include "registry/sparse.hpp"
#include "registry/suggestion.hpp"

namespace opdock {
namespace {

using Integers = boost::container::small_vector<int64_t, OD_MAX_RANK>;

[[noreturn]] void not_known(std::string_view name) {
  fail(OD_NOT_KNOWN, name, " is not known until the graph runs");
}

template <class Signed>
int64_t read_as(TensorView tensor, int64_t offset) {
  return is_signed(tensor.dtype())
             ? tensor.data<Signed>()[offset]
             : static_cast<int64_t>(std::min<uint64_t>(
                   tensor.data<std::make_unsigned_t<Signed>>()[offset], INT64_MAX));
}

int64_t read_integer(TensorView tensor, int64_t index) {
  const int64_t offset = tensor.rank() == 0 ? 0 : index * tensor.stride(0);
  switch (bits_of(tensor.dtype())) {
    case 8:
      return read_as<int8_t>(tensor, offset);
    case 16:
      return read_as<int16_t>(tensor, offset);
    case 32:
      return read_as<int32_t>(tensor, offset);
    default:
      return read_as<int64_t>(tensor, offset);
  }
}

/// Checks one argument. Those before it are already canonical.
class Checker {
 public:
  Checker(const Schema& op, const Parameter& parameter, Values earlier, ValueArena& arena,
          Knowledge knowledge)
      : op_(op),
        parameter_(parameter),
        name_(parameter.name),
        earlier_(earlier),
        arena_(arena),
        knowledge_(knowledge) {}

  od_value canonical(const od_value& value) const {
    if (is_none(value) && parameter_.takes_none() && parameter_.type != OD_PARAM_AXES) {
      return value;
    }
    switch (parameter_.type) {
      case OD_PARAM_TENSOR:
      case OD_PARAM_OPERAND:
        return operand(value);
      case OD_PARAM_TENSORS:
      case OD_PARAM_OPERANDS:
        return parameter_.or_one && value.tag != OD_TAG_LIST ? operand(value) : operands(value);
      case OD_PARAM_SCALAR:
        return expect(is_scalar(value), value, "a number");
      case OD_PARAM_BOOL:
        return to_value(expect(value.tag == OD_TAG_BOOL, value, "a bool").as.integer != 0);
      case OD_PARAM_FLOAT:
        return to_value(real_of(
            expect(is_scalar(value) && value.tag != OD_TAG_COMPLEX, value, "a real number")));
      case OD_PARAM_INT:
        return to_value(integer(value));
      case OD_PARAM_AXIS:
        return to_value(axis(integer(value)));
      case OD_PARAM_INTS:
      case OD_PARAM_SHAPE:
        return sized_list(value);
      case OD_PARAM_AXES:
        return axes(value);
      case OD_PARAM_DTYPE:
        return dtype(value);
      case OD_PARAM_ENUM:
        return choice(value);
      case OD_PARAM_STRING:
        return arena_.string(string_of(expect(value.tag == OD_TAG_STRING, value, "a string")));
      case OD_PARAM_FORMULA:
        return arena_.formula(
            instructions_of(expect(value.tag == OD_TAG_FORMULA, value, "a formula")));
      case OD_PARAM_ANY:
        return plain_data(value, 0);
      case OD_PARAM_COO:
      case OD_PARAM_CSR:
        check_sparse(value, parameter_.type == OD_PARAM_CSR ? OD_SPARSE_CSR : OD_SPARSE_COO, name_);
        return arena_.list(items_of(value));
      case OD_PARAM_COO_LIST:
        return coo_list(value);
      case OD_PARAM_GRAPH:
        break;
    }
    return expect(value.tag == OD_TAG_GRAPH || value.tag == OD_TAG_STRING, value,
                  "a graph or an op's name");
  }

 private:
  od_value expect(bool holds, const od_value& value, std::string_view wanted) const {
    if (!holds) {
      fail(OD_INVALID_TYPE, name_, " must be ", wanted, ", not ", describe(value));
    }
    return value;
  }

  void check_dtype(DType dtype) const {
    if (parameter_.one_of && !parameter_.one_of->contains(dtype)) {
      fail(OD_INVALID_TYPE, name_, " must be ", *parameter_.one_of, ", not ", dtype);
    }
  }

  od_value operand(const od_value& value) const {
    if (parameter_.or_text && value.tag == OD_TAG_STRING) {
      return arena_.string(string_of(value));
    }
    if (parameter_.takes_scalars() && is_scalar(value)) {
      return value;
    }
    const TensorView tensor = tensor_of(expect(
        is_tensor(value), value, parameter_.takes_scalars() ? "a tensor or a number" : "a tensor"));
    if (tensor.dtype() == OD_NO_DTYPE) {
      not_known(name_);
    }
    check_dtype(tensor.dtype());
    return value;
  }

  od_value operands(const od_value& value) const {
    const Values given = items_of(expect(value.tag == OD_TAG_LIST, value, "a list of tensors"));
    require(!given.empty() || parameter_.type == OD_PARAM_OPERANDS, name_,
            " must hold at least one tensor");
    const std::span<od_value> items = arena_.make(given.size());
    std::ranges::transform(given, items.begin(),
                           [this](const od_value& item) { return operand(item); });
    return to_value(items);
  }

  od_value coo_list(const od_value& value) const {
    expect(!items_of(value).empty() && !is_sparse(value), value,
           "a list of at least one COOTensor");
    for (const od_value& item : items_of(value)) {
      check_sparse(item, OD_SPARSE_COO, text("each item of ", name_));
    }
    return arena_.list(items_of(value));
  }

  od_value plain_data(const od_value& value, int depth) const {
    expect(is_scalar(value) || value.tag == OD_TAG_STRING ||
               (value.tag == OD_TAG_LIST && depth < 2) || (value.tag == OD_TAG_NONE && depth > 0),
           value, "a number, a string or a list of those");
    std::ranges::for_each(items_of(value),
                          [&](const od_value& item) { plain_data(item, depth + 1); });
    return depth == 0 ? arena_.copy({&value, 1}).front() : value;
  }

  /// kUnknown passes through a shape while a graph is recorded. Anywhere else it is a number that
  /// a caller wrote for "the lowest", and the next one serves as well.
  int64_t literal(int64_t number) const {
    if (number == kUnknown && knowledge_ == Knowledge::partial &&
        parameter_.type == OD_PARAM_SHAPE) {
      return kUnknown;
    }
    require(number >= parameter_.minimum.value_or(INT64_MIN), name_, " must be at least ",
            parameter_.minimum.value_or(0), ", not ", number);
    return std::max(number, kUnknown + 1);
  }

  void append(const od_value& value, Integers& list) const {
    if (!is_tensor(value)) {
      list.push_back(
          literal(expect(value.tag == OD_TAG_INT, value, "made of 64-bit integers").as.integer));
      return;
    }
    const TensorView tensor = tensor_of(value);
    if (tensor.dtype() == OD_NO_DTYPE || tensor.count() == kUnknown) {
      not_known(name_);
    }
    expect(is_integer(tensor.dtype()) && tensor.rank() <= 1, value,
           "integers, or an integer tensor with at most one axis");
    constexpr int64_t kLongestList = 1 << 20;
    require(tensor.count() <= kLongestList, name_, " has more than ", kLongestList, " integers");
    const bool may_be_open = parameter_.type == OD_PARAM_SHAPE || op_.kind == OD_KIND_VIEW ||
                             op_.kind == OD_KIND_COMPOSITE;
    if (tensor.is_symbolic() && (knowledge_ == Knowledge::complete || !may_be_open)) {
      not_known(name_);
    }
    for (int64_t index = 0; index < tensor.count(); ++index) {
      list.push_back(tensor.is_symbolic() ? kUnknown : literal(read_integer(tensor, index)));
    }
  }

  Integers integers(const od_value& value) const {
    Integers list;
    for (const od_value& item : value.tag == OD_TAG_LIST ? items_of(value) : Values(&value, 1)) {
      append(item, list);
    }
    return list;
  }

  int64_t integer(const od_value& value) const {
    const Integers list =
        integers(expect(value.tag == OD_TAG_INT || is_tensor(value), value, "an integer"));
    expect(list.size() == 1, value, "one integer");
    return list.front();
  }

  int owner_rank() const {
    const od_value& owner = earlier_[parameter_.of];
    const TensorView tensor = tensor_of(items_of(owner).empty() ? owner : items_of(owner).front());
    if (tensor && tensor.rank() == OD_UNKNOWN_RANK) {
      not_known(name_);
    }
    return (tensor ? tensor.rank() : 0) + parameter_.extra;
  }

  int64_t axis(int64_t number) const { return wrap_axis(number, owner_rank(), name_); }

  od_value sized_list(const od_value& value) const {
    Integers list = integers(value);
    const int length = parameter_.length == Parameter::kSpatial ? std::max(owner_rank() - 2, 0)
                                                                : parameter_.length;
    if (parameter_.length != 0 && list.size() == 1) {
      list.assign(length, int64_t{list.front()});
    }
    require(parameter_.length == 0 || std::ssize(list) == length, name_, " must be one integer or ",
            length, ", not ", list.size());
    require(parameter_.type != OD_PARAM_SHAPE || list.size() <= OD_MAX_RANK, name_, " has ",
            list.size(), " sizes, and a tensor has at most ", OD_MAX_RANK, " axes");
    return arena_.integers({list.data(), list.size()});
  }

  od_value axes(const od_value& value) const {
    const Integers given = is_none(value) ? Integers() : integers(value);
    Dims list;
    for (const int64_t number : given) {
      require(!list.contains(axis(number)), name_, " names axis ", axis(number), " twice");
      list.push_back(axis(number));
    }
    std::ranges::sort(list);
    return arena_.integers(list.empty() || owner_rank() == 0 ? Dims::range(0, owner_rank()) : list);
  }

  od_value dtype(const od_value& value) const {
    const DType dtype = value.tag == OD_TAG_STRING
                            ? parse_dtype(string_of(value))
                            : plain_of<DType>(expect(value.tag == OD_TAG_DTYPE, value, "a dtype"));
    expect(is_valid(dtype), value, "a dtype");
    check_dtype(dtype);
    return to_value(dtype);
  }

  od_value choice(const od_value& value) const {
    const auto& choices = parameter_.choices;
    int64_t position = value.tag == OD_TAG_ENUM ? value.as.integer : -1;
    if (value.tag == OD_TAG_STRING) {
      position =
          std::ranges::find(choices, lower_case(string_of(value)), lower_case) - choices.begin();
    }
    if (position < 0 || position >= std::ssize(choices)) {
      std::string names;
      for (const std::string& each : choices) {
        names += text(names.empty() ? "\"" : ", \"", each, '"');
      }
      fail(OD_INVALID_ARGUMENT, name_, " must be one of ", names, ", not ", describe(value));
    }
    return tagged(OD_TAG_ENUM, position);
  }

  const Schema& op_;
  const Parameter& parameter_;
  std::string_view name_;
  Values earlier_;
  ValueArena& arena_;
  Knowledge knowledge_;
};

/// What an argument adds to a call's operands. Of sparse tensors, that is the first one's values.
od_value operand_in(const Parameter& parameter, const od_value& value) {
  if (parameter.takes_sparse() && !items_of(value).empty()) {
    return SparseView(is_sparse(value) ? value : items_of(value).front()).parts().back();
  }
  return parameter.takes_tensors() ? value : kNone;
}

}  // namespace

std::span<od_value> canonicalize(const Schema& op, Values args, ValueArena& arena,
                                 Knowledge knowledge) {
  if (args.size() > op.args.size()) {
    fail(OD_INVALID_TYPE, "takes at most ", op.args.size(), " arguments, not ", args.size());
  }
  const std::span<od_value> result = arena.make(op.args.size());
  for (size_t index = 0; index < result.size(); ++index) {
    const Parameter& parameter = op.args[index];
    const bool is_given = index < args.size() && args[index].tag != OD_TAG_DEFAULT;
    if (!is_given && !parameter.default_value) {
      fail(OD_INVALID_TYPE, parameter.name, " is missing");
    }
    result[index] = Checker(op, parameter, result, arena, knowledge)
                        .canonical(is_given ? args[index] : *parameter.default_value);
  }
  return result;
}

const FormulaChoice& choose_formula(const Schema& op, Values args, DType dtype) {
  return *std::ranges::find_if(op.formulas, [&](const FormulaChoice& formula) {
    return formula.when.holds({op, args, dtype}) == true;
  });
}

DType operand_dtype(const Schema& op, Values args) {
  const Promotion promotion =
      op.kind == OD_KIND_FORMULA ? choose_formula(op, args).promotion : op.promotion;
  boost::container::small_vector<od_value, 4> operands;
  std::string_view first_name;
  for (size_t index = 0; index < args.size(); ++index) {
    const Parameter& parameter = op.args[index];
    const od_value operand = operand_in(parameter, args[index]);
    if (parameter.promoted && !is_none(operand) &&
        (operands.empty() || promotion != Promotion::none)) {
      first_name = operands.empty() ? std::string_view(parameter.name) : first_name;
      operands.push_back(operand);
    }
  }
  const DType dtype = promote({operands.data(), operands.size()}, promotion);
  if (dtype != OD_NO_DTYPE && !op.dtypes.contains(dtype)) {
    fail(OD_INVALID_TYPE, operands.size() == 1 ? first_name : "the operands", " must be ",
         op.dtypes, ", not ", dtype);
  }
  return dtype;
}

int64_t wrap_axis(int64_t axis, int rank, std::string_view name) {
  if (axis == kUnknown) {
    not_known(name);
  }
  // A 0-d tensor takes axes 0 and -1, as if it had one element along one axis.
  const int64_t extent = std::max(rank, 1);
  if (axis < -extent || axis >= extent) {
    fail(OD_OUT_OF_RANGE, name, " ", axis, " is out of range: it must be from ", -extent, " to ",
         extent - 1);
  }
  return axis < 0 ? axis + extent : axis;
}

}  // namespace opdock
