#include "device_sources.hpp"
#include "opdock/args/primitives/windows.hpp"
#include "plugins/device/kernels/kernels.hpp"
#include "plugins/device/program.hpp"

namespace opdock::device {

Steps plan_pool(Setup& setup) {
  const args::Pool args(setup.args());
  const TensorView input = args.input();
  const TensorView output = setup.output(0);
  const int missing = 5 - input.rank();
  Program program(setup);
  const auto add_each = [&](const char* name, const Dims& values, int64_t otherwise) {
    for (int axis = 0; axis < 3; ++axis) {
      program.index(text(name, axis), axis < missing ? otherwise : values[axis - missing]);
    }
  };
  add_each("size", input.sizes().from(2), 1);
  add_each("step", input.strides().from(2), 0);
  add_each("window", args.window(), 1);
  add_each("dilation", args.dilation(), 1);
  add_each("pad_begin", args.pad_begin(), 0);
  add_each("pad_end", args.pad_end(), 0);
  program.index("counts_padding", args.count_padding() ? 1 : 0);
  program.index("divisor", args.divisor());
  program.note_reach(input.count());

  const Dims planes = input.strides().slice(0, 2).append(Dims::filled(3 - missing, 0));
  Axes windows{output.sizes(), {planes, output.strides()}};
  for (int axis = 0; axis < 3; ++axis) {
    Dims& coordinate = windows.strides.emplace_back(Dims::filled(output.rank(), 0));
    if (axis >= missing) {
      coordinate[axis - missing + 2] = args.stride()[axis - missing];
    }
  }
  program.walk("windows", windows.ordered_by(1));
  program.define("IS_MEAN", args.mode() == PoolMode::mean);
  program.define("HAS_INDICES", args.return_indices());
  program.define_type("WIDE", widened(input.dtype()), input.dtype());
  program.define_type("ELEMENT", input.dtype(), widened(input.dtype()));
  program.tensor("input", input, input.dtype());
  program.tensor("output", output, output.dtype());
  if (args.return_indices()) {
    program.tensor("indices", setup.output(1), int64);
  }
  return {program.finish_for_each(sources::kPool, output.count())};
}

}  // namespace opdock::device
