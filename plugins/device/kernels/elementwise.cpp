// The primitives that are one formula for each element: map, full, iota, copy and cat.
#include "opdock/args/primitives/elementwise.hpp"
#include "device_sources.hpp"
#include "opdock/args/tensor/joining.hpp"
#include "plugins/device/formula.hpp"
#include "plugins/device/kernels/kernels.hpp"
#include "plugins/device/spelling.hpp"

namespace opdock::device {
namespace {

/// The part of the output that has `sizes` and starts `shift` elements in.
struct Region {
  Dims sizes;
  int64_t shift = 0;
};

/// As many elements as make 16 bytes of the widest operand, which is the most that one load moves.
int64_t pack_width(const Formula& formula, DType result) {
  int64_t widest = std::max<int64_t>(bytes_of(result), 2);
  for (const od_value* input : formula.inputs) {
    widest = std::max(widest, is_tensor(*input) ? bytes_of(input->as.tensor->dtype) : 0);
  }
  return 16 / widest;
}

Launch map_into(Setup& setup, const Formula& formula, DType result, const Region& region) {
  Axes axes = formula.axes(region.sizes);
  const size_t output = axes.strides.size();
  axes.strides.push_back(setup.output(0).strides());
  axes = axes.ordered_by(output).merged();
  const Axes rows = axes.without({axes.sizes.size() - 1});
  const int64_t width = pack_width(formula, result);
  const int64_t packs_in_row = divide_up(axes.sizes.back(), width);

  Program program(setup);
  formula.write(program, result);
  program.define("WIDTH", width);
  program.define("RESULT", program.use(result));
  program.define("OUTPUT", output);
  program.tensor("output", setup.output(0), result, region.shift);
  program.walk("rows", rows);
  program.index("row_length", axes.sizes.back());
  program.divisor("packs_in_row", packs_in_row);
  for (size_t input = 0; input < output; ++input) {
    program.index(text("step", input), axes.step(input));
  }
  program.index("output_step", axes.step(output));
  return program.finish_for_each(sources::kMap, rows.count() * packs_in_row);
}

Launch copy_into(Setup& setup, const od_value& source, int64_t shift) {
  return map_into(setup, {{}, {&source}}, bits_dtype(setup.output(0).dtype()),
                  {tensor_of(source).sizes(), shift});
}

}  // namespace

Steps plan_map(Setup& setup) {
  const args::Map args(setup.args());
  Formula formula{args.formula(), {}};
  for (const od_value& input : args.inputs()) {
    formula.inputs.push_back(&input);
  }
  return {map_into(setup, formula, setup.output(0).dtype(), {setup.output(0).sizes()})};
}

Steps plan_full(Setup& setup) {
  const od_value& value = setup.args()[1];
  return {map_into(setup, {{}, {&value}}, setup.output(0).dtype(), {setup.output(0).sizes()})};
}

Steps plan_iota(Setup& setup) {
  Program program(setup);
  program.define("RESULT", program.use(setup.output(0).dtype()));
  program.tensor("output", setup.output(0), setup.output(0).dtype());
  return {program.finish_for_each(sources::kIota, setup.output(0).count())};
}

Steps plan_copy(Setup& setup) { return {copy_into(setup, setup.args()[0], 0)}; }

Steps plan_cat(Setup& setup) {
  const int64_t axis = args::Cat(setup.args()).axis();
  Steps steps;
  int64_t start = 0;
  for (const od_value& piece : items_of(setup.args()[0])) {
    if (tensor_of(piece).count() > 0) {
      steps.emplace_back(copy_into(setup, piece, start * setup.output(0).stride(axis)));
    }
    start += tensor_of(piece).size(axis);
  }
  return steps;
}

}  // namespace opdock::device
