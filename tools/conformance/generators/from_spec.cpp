// Cases for any op: its spec's examples, varied in every way that the op turns out to accept.
#include <cmath>
#include <set>

#include "registry/example.hpp"
#include "tools/conformance/suite.hpp"

namespace opdock::conformance {
namespace {

constexpr int64_t kMostOperandElements = 400'000;

/// An operand that has its own integer dtype is taken for indices, or for a count.
Operand operand_like(const Suite& suite, const Parameter& parameter, TensorView tensor) {
  Operand operand{tensor.dtype(), tensor.sizes()};
  if (is_integer(operand.dtype) && (!parameter.promoted || operand.dtype != suite.dtype)) {
    operand.fill = Fill::range;
    operand.high = 1;
  }
  return operand;
}

std::vector<Case> examples_of(Suite& suite) {
  std::vector<Case> examples;
  for (const Document& example : suite.op.source.items_at("examples")) {
    std::vector<Tensor> tensors;
    const Values args = example_arguments(
        suite.op, example, suite.dtype, suite.arena(), [&](DType dtype, const Dims& sizes) {
          return tensors.emplace_back(Tensor::placeholder(sizes, dtype)).get();
        });
    Case& call = examples.emplace_back(suite.call({}));
    for (size_t index = 0; index < args.size(); ++index) {
      call.args[index] = argument_of(args[index], [&](TensorView tensor) {
        return operand_like(suite, suite.op.args[index], tensor);
      });
    }
  }
  if (examples.empty()) {
    Case& call = examples.emplace_back(suite.call({}));
    for (const Parameter& parameter : suite.op.args) {
      if (parameter.takes_tensors() && !parameter.default_value) {
        call[parameter.name] = suite.tensor({2, 3});
      }
    }
  }
  return examples;
}

/// Every size of the operands, and of the parameters that are shapes.
std::vector<int64_t*> sizes_in(Case& call) {
  std::vector<int64_t*> sizes;
  for (Operand* operand : call.operands()) {
    std::ranges::for_each(operand->sizes, [&](int64_t& size) { sizes.push_back(&size); });
  }
  for (size_t index = 0; index < call.args.size(); ++index) {
    auto* items = call.args[index].as<Argument::List>();
    if (items != nullptr && call.op->args[index].type == OD_PARAM_SHAPE) {
      for (Argument& item : *items) {
        sizes.push_back(&item.as<od_value>()->as.integer);
      }
    }
  }
  return sizes;
}

/// Sizes that are equal in an example often have to be, so they change together.
Case resized(Case call, const std::function<int64_t(int64_t)>& change) {
  for (int64_t* size : sizes_in(call)) {
    *size = *size > 0 ? change(*size) : *size;
  }
  return call;
}

Case with_sizes(Case call, size_t operand, const Dims& sizes) {
  call.operands()[operand]->sizes = sizes;
  return call;
}

class Variations {
 public:
  explicit Variations(Suite& suite) : suite_(suite) {}

  void add_all(const Case& example) {
    const Case odd = resized(example, [](int64_t size) { return size == 1 ? 1 : (6 * size) + 1; });
    const Case round = resized(example, [](int64_t size) { return size == 1 ? 1 : 8 * size; });
    // Each is a start for the rest, since a kernel's limits may admit only one of them.
    for (const Case& start : {example, odd, round}) {
      if (add(start, true)) {
        add_values(start);
        add_parameters(start);
        add_layouts(start);
      }
    }
    add_sizes(example);
  }

 private:
  /// The allowance grows with the number of elements that may be summed into one result.
  Case judged(Case call) const {
    if (call.tolerance.kind == Tolerance::Kind::identical) {
      const bool is_formula = suite_.op.kind == OD_KIND_FORMULA;
      const double summed = is_formula ? 0 : static_cast<double>(call.element_count());
      const bool is_large = std::ranges::count(call.operands(), Fill::large, &Operand::fill) > 0;
      call.tolerance = {Tolerance::Kind::general, (is_large ? 64 : 1) * (64 + std::sqrt(summed)),
                        is_formula ? 0 : 2};
    }
    return call;
  }

  bool add(const Case& call, bool is_essential = false) {
    Case kept = judged(call);
    kept.is_essential = is_essential;
    return call.element_count() <= kMostOperandElements && suite_.add(kept);
  }

  void add_values(const Case& start) {
    add(start.filled(Fill::positive));
    add(start.filled(Fill::ties));
    for (size_t index = 0; index < start.operands().size(); ++index) {
      const bool is_index = start.operands()[index]->fill == Fill::range;
      for (const Fill fill : {Fill::nans, Fill::special, Fill::large}) {
        Case call = start;
        call.operands()[index]->fill = fill;
        // Large indices are out of range, but a large count would be taken at its word.
        if (!is_index || (fill == Fill::special && !suite_.op.data_dependent)) {
          add(call, index == 0);
        }
      }
    }
  }

  void add_parameters(const Case& start) {
    for (size_t index = 0; index < start.args.size(); ++index) {
      const Parameter& parameter = suite_.op.args[index];
      for (const Argument& argument : other_values(parameter, start)) {
        const Case call = start.with(parameter.name, argument);
        if (!parameter.internal && add(call)) {
          add(call.filled(Fill::nans));
        }
      }
    }
  }

  Argument::List other_values(const Parameter& parameter, const Case& start) const {
    Argument::List values;
    if (parameter.takes_none()) {
      values.emplace_back(kNone);
    }
    const auto append = [&](const auto& more) {
      values.insert(values.end(), more.begin(), more.end());
    };
    switch (parameter.type) {
      case OD_PARAM_BOOL:
        return {false, true};
      case OD_PARAM_ENUM:
        for (const std::string& choice : parameter.choices) {
          values.emplace_back(choice.c_str());
        }
        break;
      case OD_PARAM_AXIS:
      case OD_PARAM_AXES:
      case OD_PARAM_INT:
      case OD_PARAM_INTS:
        append(Dims::range(0, 4));
        // Without an operand, an integer is likely to be the size of the result.
        append(start.operands().empty() ? Dims{1031, 70'001} : Dims{});
        break;
      case OD_PARAM_FLOAT:
        values.emplace_back(0.25);
        break;
      case OD_PARAM_SCALAR:
      case OD_PARAM_OPERAND:
        values.push_back(is_floating(suite_.dtype) ? Argument(0.75) : Argument(1));
        break;
      case OD_PARAM_DTYPE:
        append(suite_.op.kind == OD_KIND_FORMULA ? DTypeSet::computable().members()
                                                 : std::vector{suite_.dtype});
        break;
      case OD_PARAM_TENSOR:
        append(parameter.takes_none() ? optional_tensors(start) : std::vector<Operand>());
        break;
      default:
        break;
    }
    return values;
  }

  /// Guesses at a weight, a bias or a mask: like another operand, or like one of its axes.
  std::vector<Operand> optional_tensors(Case start) const {
    std::vector<Operand> tensors;
    for (const Operand* operand : start.operands()) {
      tensors.push_back(suite_.tensor(operand->sizes));
    }
    std::set<int64_t> seen;
    for (const int64_t* size : sizes_in(start)) {
      if (seen.insert(*size).second) {
        tensors.push_back(suite_.tensor({*size}));
      }
    }
    return tensors;
  }

  void add_layouts(const Case& start) {
    const size_t count = start.operands().size();
    if (count == 0) {
      return;
    }
    suite_.add_arrangements(judged(start));
    Case constant = start;
    for (size_t index = 1; index < count; ++index) {
      const Dims sizes = start.operands()[index]->sizes;
      if (!sizes.empty()) {
        add(with_sizes(start, index, sizes.from(1)));
        add(with_sizes(start, index, sizes.slice(0, sizes.size() - 1).append(Dims{1})));
      }
      constant.operands()[index]->is_constant = true;
    }
    if (count > 1 && !suite_.op.is_ordered() && !suite_.op.writes) {
      add(constant);
    }
    add_in_place(start);
  }

  /// The core lets only a formula's kernel write over its operand.
  void add_in_place(Case call) {
    call.in_place = true;
    if (suite_.op.kind == OD_KIND_FORMULA && !suite_.op.writes && suite_.keeps_type(call)) {
      add(call);
    }
  }

  void add_sizes(Case example) {
    std::set<int64_t> distinct;
    std::ranges::for_each(sizes_in(example), [&](const int64_t* size) { distinct.insert(*size); });
    for (const int64_t from : distinct) {
      for (const int64_t to : {0, 1, 2, 33, 1031, 70'001}) {
        Case call = resized(example, [&](int64_t size) { return size == from ? to : size; });
        if (to != from && add(call) && to > 1000 && !call.operands().empty()) {
          add(call.filled(Fill::special));
          // Only one: long products of positive operands make an op like attention ill-conditioned.
          Operand& first = *call.operands().front();
          first.fill = first.fill == Fill::range ? first.fill : Fill::positive;
          add(call);
        }
      }
    }
    Case scalars = example;
    Case batched = example;
    for (size_t index = 0; index < example.operands().size(); ++index) {
      scalars.operands()[index]->sizes = {};
      batched.operands()[index]->sizes.insert(0, 3);
    }
    add(scalars);
    add(batched);
  }

  Suite& suite_;
};

}  // namespace

void generate_from_spec(Suite& suite) {
  if (const auto function = find_base_function(suite.op.name); function && function != OD_FN_CAST) {
    for (const Case& call : function_cases(suite.op, suite.dtype)) {
      suite.add_essential(call);
    }
  }
  for (const Case& example : examples_of(suite)) {
    Variations(suite).add_all(example);
  }
}

}  // namespace opdock::conformance
