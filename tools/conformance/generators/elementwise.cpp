// `map`: every declared function in one layout, and every layout with one function.
#include "registry/catalog.hpp"
#include "tools/conformance/formulas.hpp"
#include "tools/conformance/suite.hpp"

namespace opdock::conformance {
namespace {

/// Room for every pair of edge values, and for as many from the whole range.
constexpr int64_t kFunctionElements = 4099;

/// Whether `chain` computes `function` on operands of `dtype`, and not on what they are promoted
/// to.
bool computes(const Chain& chain, size_t function, DType dtype) {
  return std::ranges::any_of(chain.code, [&](const od_instruction& instruction) {
    if (std::cmp_not_equal(+instruction.function, function)) {
      return false;
    }
    const int last = instruction.operands[kBaseFunctions[function].operands - 1];
    return chain.code[last].dtype == dtype || chain.code[last].dtype == widened(dtype);
  });
}

/// None if the op does not take these operands.
std::optional<Chain> chain_of(const Case& call) {
  try {
    return Chain::of(call);
  } catch (const Error&) {
    return std::nullopt;
  }
}

void add_functions(Suite& suite) {
  for (size_t function = OD_FN_CAST + 1; function < kBaseFunctions.size(); ++function) {
    const std::string_view name = kBaseFunctions[function].name;
    for (const Case& call : function_cases(builtin(name), suite.dtype)) {
      if (const auto chain = chain_of(call); chain && computes(*chain, function, suite.dtype)) {
        Case map = chain->as_map(call.tolerance);
        map.widens = call.widens;
        map.function = name;
        suite.add_essential(map);
      }
    }
  }
}

void add_casts(Suite& suite) {
  const Chain source = Chain::from(suite.tensor({kFunctionElements}, Fill::edges));
  for (const DType target : DTypeSet::computable().members()) {
    Case cast = source.then("cast", {target}).as_map({});
    cast.is_essential = target == (is_floating(suite.dtype) ? int32 : float32);
    if (target != suite.dtype) {
      suite.add(cast);
    }
  }
  // A compiler that drops this pair of casts would let fusion change results.
  for (const DType half : {float16, bfloat16}) {
    Case rounded = source.then("cast", {half}).then("cast", {suite.dtype}).as_map({});
    rounded.widens = false;
    if (suite.dtype == float32) {
      suite.add(rounded);
    }
  }
}

/// The first declared function of two operands that has no zero to avoid.
const Schema* plain_binary_op(const Suite& suite) {
  for (const char* name : {"add", "sub", "mul", "maximum", "minimum", "logical_or"}) {
    const od_function function = find_base_function(name).value();
    const auto chain = chain_of({&builtin(name), {suite.tensor({}), suite.tensor({})}});
    if (suite.entry.functions[function] && chain && computes(*chain, function, suite.dtype)) {
      return &builtin(name);
    }
  }
  return nullptr;
}

void add_layouts(Suite& suite, const Schema& op) {
  const auto binary = [&](const Dims& left, const Argument& right) {
    return Chain::of({&op, {suite.tensor(left), right}}).as_map({Tolerance::Kind::function, 4});
  };
  for (const int64_t count : {1, 2, 3, 7, 16, 33, 255, 1025}) {
    suite.add_essential(binary({count}, suite.tensor({count})));
  }
  suite.add(binary({5, 37}, suite.tensor({37})));
  for (const Dims& sizes : {Dims{}, Dims{3, 0}, Dims{300'007}}) {
    suite.add(binary(sizes, suite.tensor(sizes)));
  }
  suite.add(binary({1031}, scalar_for(suite.dtype)));
  suite.add(binary({1031}, suite.tensor({})));
  suite.add(binary({67, 1}, suite.tensor({1, 131})));
  suite.add(binary({259, 257}, suite.tensor({259, 1})));
  suite.add(binary({3, 1, 5, 1, 2}, suite.tensor({4, 1, 7, 1})));
  for (const Dims& sizes : {Dims{3, 21, 37}, Dims{4, 8, 64}}) {
    Case call = binary(sizes, suite.tensor(sizes));
    suite.add_arrangements(call);
    call.in_place = true;
    suite.add(call);
    call.operands()[0]->arrangement = Arrangement::transposed;
    suite.add(call);
  }
}

void add_chains(Suite& suite) {
  const Operand first = suite.tensor({19, 67}, Fill::special);
  const Tolerance tolerance{Tolerance::Kind::terms, 32, 2};
  for (const Chain& chain : usual_chains(first, {67})) {
    suite.add(chain.as_map(tolerance));
  }
  Chain longest = Chain::from(first);
  while (longest.inputs.size() < OD_MAX_FORMULA_INPUTS) {
    longest = longest.then(longest.steps % 3 == 0 ? "mul" : "add", {suite.tensor({19, 67})});
  }
  suite.add(longest.as_map({Tolerance::Kind::terms, 32, longest.steps}));
}

}  // namespace

std::vector<Case> function_cases(const Schema& op, DType dtype) {
  const od_function function = find_base_function(op.name).value();
  const bool is_elementary = function < OD_FN_ERFINV;
  Case call{&op, Argument::List(op.args.size()), {Tolerance::Kind::function, 4}};
  if (is_complex(dtype) || !is_elementary) {
    // Near their zeros, and in the smaller part of a complex result, no ULP bound is promised.
    call.tolerance = {Tolerance::Kind::general, 64};
  } else if (function == OD_FN_NEXTAFTER) {
    call.tolerance = {};
    call.widens = false;
  }
  for (size_t index = 0; index < op.args.size(); ++index) {
    if (const Parameter& parameter = op.args[index]; parameter.takes_tensors()) {
      const bool is_mask = !parameter.promoted && parameter.one_of;
      call.args[index] =
          Operand{is_mask ? parameter.one_of->members().back() : dtype, {kFunctionElements}};
    }
  }
  const auto filled = [&](Fill first, Fill later) {
    Case copy = call;
    for (Operand* operand : copy.operands()) {
      operand->fill = operand->dtype == dtype ? std::exchange(first, later) : operand->fill;
    }
    return copy;
  };
  std::vector<Case> cases{call, filled(Fill::positive, Fill::ordinary)};
  if (!is_elementary) {
    cases.push_back(filled(Fill::special, Fill::special));
  } else if (!is_complex(dtype) || function != OD_FN_POW) {  // C99 gives cpow no special values.
    cases.push_back(filled(Fill::edges, Fill::edges));
  }
  // A zero among integers may be an error, which the case above then checks instead of values.
  if (is_integer(dtype) && call.operands().size() > 1) {
    cases.push_back(filled(Fill::edges_without_zero, Fill::edges_without_zero));
    cases.push_back(filled(Fill::edges, Fill::positive));
  }
  return cases;
}

void generate_map(Suite& suite) {
  add_functions(suite);
  add_casts(suite);
  if (const Schema* op = plain_binary_op(suite)) {
    add_layouts(suite, *op);
  } else if (!suite.cases().empty()) {
    Case call = suite.cases().front();
    std::ranges::for_each(call.operands(), [](Operand* each) { each->sizes = {3, 21, 37}; });
    suite.add_arrangements(call);
  }
  if (suite.dtype != bool_) {
    add_chains(suite);
  }
}

}  // namespace opdock::conformance
