#include "opdock/args/primitives/reduction.hpp"

#include "device_sources.hpp"
#include "plugins/device/formula.hpp"
#include "plugins/device/kernels/kernels.hpp"
#include "plugins/device/spelling.hpp"

namespace opdock::device {
namespace {

/// How the threads of one pass of source/reduce.cl share the work.
struct Pass {
  /// `is_inner` says that a slice's elements are closer in memory than the slices are.
  Pass(int64_t outputs, int64_t length, bool is_inner) : length(length), is_inner(is_inner) {
    constexpr int64_t kWarp = 32;
    constexpr int64_t kEnoughBlocks = 2048;
    const auto rounded = [](int64_t count) {
      return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(count)));
    };
    const int64_t least_columns = is_inner ? 1 : std::min(kWarp, rounded(outputs));
    lanes = std::min(kThreads / least_columns, rounded(divide_up(length, 8)));
    column_blocks = divide_up(outputs, kThreads / lanes);
    // The upper bound keeps each thread's sum short, whatever the length.
    const int64_t each = std::clamp<int64_t>(
        divide_up(length / lanes * column_blocks, 8 * kEnoughBlocks) * 8, 32, 512);
    part_length = each * lanes;
    parts = std::max<int64_t>(divide_up(length, part_length), 1);
  }

  int64_t length;
  bool is_inner;
  int64_t lanes;
  int64_t column_blocks;
  int64_t part_length;
  int64_t parts;
};

struct Reduction {
  Formula elements;
  DType dtype;  // Of the elements.
  Dims axes;
  /// Defines the macros that say how elements are folded.
  std::function<void(Program&)> define_fold;
};

void add_sharing(Program& program, const Pass& pass) {
  const int64_t columns = kThreads / pass.lanes;
  const auto logarithm = [](int64_t count) {
    return std::countr_zero(static_cast<uint64_t>(count));
  };
  program.index("length", pass.length);
  program.index("lanes", pass.lanes);
  program.index("columns", columns);
  program.index("lane_shift", pass.is_inner ? 0 : logarithm(columns));
  program.index("column_shift", pass.is_inner ? logarithm(pass.lanes) : 0);
  program.divisor("column_blocks", pass.column_blocks);
  program.index("part_length", pass.part_length);
  program.index("parts", pass.parts);
  program.shared("tree", "Folded", kThreads);
}

Steps plan_passes(Setup& setup, const Reduction& reduction) {
  const TensorView input = setup.input(0);
  const TensorView output = setup.output(0);
  const Axes all = reduction.elements.axes(input.sizes());
  // The one axis of a 0-d tensor is none of its own.
  const Dims reduced = input.rank() > 0 ? reduction.axes : Dims();
  const Axes positions = all.only(reduced).ordered_by(0).merged();
  Axes slices = all.without(reduced);
  slices.strides.push_back(
      output.rank() == input.rank()
          ? Axes{output.sizes(), {output.strides()}}.without(reduced).strides[0]
          : output.strides());
  slices = slices.ordered_by(0).merged();

  constexpr size_t kFoldedBytes = 16;
  Pass pass(output.count(), positions.count(),
            output.count() == 1 || std::abs(positions.step(0)) <= std::abs(slices.step(0)));
  Steps steps;
  for (size_t earlier = 0;; pass = Pass(output.count(), pass.parts, true)) {
    const size_t later =
        setup.reserve_scratch(pass.parts > 1 ? output.count() * pass.parts * kFoldedBytes : 1);
    Program program(setup);
    reduction.elements.write(program, input.dtype());
    program.define("ELEMENT", program.use(reduction.dtype));
    program.define_type("WIDE", widened(reduction.dtype), reduction.dtype);
    program.define("OUTPUT", all.strides.size());
    reduction.define_fold(program);
    program.tensor("output", output, output.dtype());
    program.scratch("earlier_parts", earlier, "Folded");
    program.scratch("later_parts", later, "Folded");
    program.index("reads_parts", steps.empty() ? 0 : 1);
    program.index("outputs", output.count());
    program.index("slice_length", positions.count());
    program.walk("slices", slices);
    program.walk("positions", positions);
    add_sharing(program, pass);
    steps.emplace_back(program.finish(sources::kReduce, pass.column_blocks * pass.parts));
    if (pass.parts == 1) {
      return steps;
    }
    earlier = later;
  }
}

}  // namespace

Steps plan_reduce(Setup& setup) {
  const args::Reduce args(setup.args());
  const DType dtype = setup.output(0).dtype();
  const auto define_fold = [&](Program& program) {
    const ReduceOperation operation = args.operation();
    const bool multiplies = operation == ReduceOperation::prod;
    const bool is_min = operation == ReduceOperation::min || multiplies;
    const bool computes =
        operation != ReduceOperation::min && operation != ReduceOperation::max && dtype != bool_;
    program.define("FINDS_INDEX", 0);
    program.add_type("typedef WIDE Folded;");
    if (computes) {
      program.define("FOLD", multiplies ? "mul" : "add");
      program.define("NEUTRAL", cast_expression(multiplies ? "1" : "0", int8, widened(dtype)));
    } else {
      program.define("FOLD", is_min ? "minimum" : "maximum");
      program.define("NEUTRAL", extreme_literal(widened(dtype), is_min));
    }
    const char* result = operation == ReduceOperation::mean
                             ? "NAMED(mean, WIDE)(folded, call->slice_length)"
                             : "folded";
    program.define("FINISH(folded)", cast_expression(result, widened(dtype), dtype));
  };
  return plan_passes(
      setup, {Formula::after(setup.args().data(), args.prologue(), args.prologue_inputs()), dtype,
              args.axes(), define_fold});
}

Steps plan_arg_reduce(Setup& setup) {
  const args::ArgReduce args(setup.args());
  const auto define_fold = [&](Program& program) {
    program.define("FINDS_INDEX", 1);
    program.add_type("typedef struct { WIDE value; Index index; } Folded;");
    program.define("BEYOND", args.extreme() == Extreme::max ? ">" : "<");
  };
  return plan_passes(
      setup, {{{}, {setup.args().data()}}, args.input().dtype(), {args.axis()}, define_fold});
}

}  // namespace opdock::device
