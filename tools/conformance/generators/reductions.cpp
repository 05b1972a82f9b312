// The primitives that work along axes: short and long slices, few and many, inner and outer.
#include "tools/conformance/array.hpp"
#include "tools/conformance/formulas.hpp"
#include "tools/conformance/suite.hpp"

namespace opdock::conformance {
namespace {

/// However long a sum is, it is this many roundoffs of its terms' magnitudes from the truth.
constexpr double kDrift = 128;

struct Slices {
  Dims sizes;
  int axis;
};

const auto kSlices = std::to_array<Slices>({
    {{}, 0},
    {{1}, 0},
    {{5, 1}, 1},
    {{0, 5}, 1},
    {{2, 0, 3}, 1},
    {{131, 3}, 1},
    {{16, 256}, 1},
    {{37, 67}, 0},
    {{5, 33, 9}, 1},
    {{3, 4099}, 1},
    {{4099, 3}, 0},
    {{20'011, 5}, 0},
    {{150'001}, 0},
});

/// `call` on each kind of slice, with the values that show a wrong order or a lost NaN.
void add_slices(Suite& suite, const Case& call, std::string_view axis_parameter) {
  const auto along = [&](const Dims& sizes, int axis, Fill fill) {
    return call.with("input", suite.tensor(sizes, fill)).with(axis_parameter, axis);
  };
  for (const Fill fill : {Fill::ordinary, Fill::special, Fill::ties, Fill::large}) {
    Case rows = along({23, 67}, 1, fill);
    rows.is_essential = call.is_essential;
    suite.add(rows);
  }
  for (const auto& [sizes, axis] : kSlices) {
    for (const Fill fill : {product(sizes) % 2 == 0 ? Fill::ordinary : Fill::ties, Fill::special}) {
      Case other = along(sizes, axis, fill);
      other.is_essential = false;
      suite.add(other);
    }
  }
}

/// Only short slices: where a long product of floats underflows depends on its order.
void add_products(Suite& suite, const Case& call) {
  for (const auto& [sizes, axis] : kSlices) {
    if (sizes.empty() || sizes[axis] < 64) {
      const Case along = call.with("input", suite.tensor(sizes)).with("axes", axis);
      suite.add(along);
      suite.add(along.filled(is_complex(suite.dtype) ? Fill::ties : Fill::special));
    }
  }
}

}  // namespace

void generate_reduce(Suite& suite) {
  const Tolerance summed{Tolerance::Kind::terms, kDrift};
  const auto reduce = [&](std::string_view operation, const Operand& input, const Dims& axes) {
    return suite.call(
        {{"input", input}, {"operation", operation.data()}, {"axes", axes}},
        operation == "max" || operation == "min" ? Tolerance{Tolerance::Kind::equal} : summed);
  };
  for (const std::string& operation : suite.op.args[1].choices) {
    Case call = reduce(operation, suite.tensor({3, 5, 7, 9}), {0, 2});
    suite.add(call.with("keep_dims", true));
    if (operation == "prod" && is_inexact(suite.dtype)) {
      suite.add_essential(call);
      add_products(suite, call);
      continue;
    }
    call.is_essential = true;
    add_slices(suite, call, "axes");
  }
  // A half accumulator stops growing within these, and a single float32 one drifts.
  const char* summing = is_floating(suite.dtype) ? "mean" : "sum";
  suite.add_essential(reduce(summing, suite.tensor({150'001}, Fill::tenths), {0}));
  suite.add(reduce(summing, suite.tensor({70'001, 2}, Fill::tenths), {0}));
  suite.add(reduce("sum", suite.tensor({1'000'003}, Fill::tenths), {0}));
  suite.add(reduce("sum", suite.tensor({3, 5, 7, 9}), {1, 3}));
  suite.add(reduce("sum", suite.tensor({3, 5, 7, 9}), {0, 1, 2, 3}));
  suite.add_arrangements(reduce("sum", suite.tensor({3, 21, 37}), {2}));
  suite.add_arrangements(reduce("max", suite.tensor({3, 21, 37}), {0, 1}));

  if (suite.dtype == bool_) {
    return;
  }
  const Operand input = suite.tensor({23, 67}, Fill::special);
  for (const Chain& chain : usual_chains(input, {67})) {
    suite.add(chain.fused_into(reduce("sum", input, {1}), "prologue"));
  }
  const Chain squared = Chain::from(input).then("square");
  suite.add(squared.fused_into(reduce("sum", input, {0}), "prologue"));
  const Chain negated = Chain::from(input).then("neg");
  suite.add(negated.fused_into(reduce("max", input, {1}), "prologue"));
  const Operand narrow{is_integer(suite.dtype) ? int8 : float16, {23, 67}};
  suite.add(Chain::from(narrow)
                .then("cast", {suite.dtype})
                .fused_into(reduce("sum", narrow, {1}), "prologue"));
}

void generate_arg_reduce(Suite& suite) {
  for (const std::string& extreme : suite.op.args[1].choices) {
    Case call = suite.call({{"input", suite.tensor({3, 21, 37}, Fill::ties)},
                            {"extreme", extreme.c_str()},
                            {"axis", 1}});
    suite.add(call.with("keep_dims", true));
    suite.add_arrangements(call);
    call.is_essential = true;
    add_slices(suite, call, "axis");
  }
}

void generate_stable_sort(Suite& suite) {
  for (const bool descending : {false, true}) {
    Case call = suite.call({{"input", suite.tensor({3, 21, 37}, Fill::ties)},
                            {"descending", descending},
                            {"axis", 1}});
    suite.add_arrangements(call);
    call.is_essential = true;
    add_slices(suite, call, "axis");
    suite.add(call.with("input", suite.tensor({31, 67}, Fill::edges)));
  }
}

}  // namespace opdock::conformance
