#include "device_sources.hpp"
#include "opdock/args/primitives/reduction.hpp"
#include "plugins/device/kernels/kernels.hpp"
#include "plugins/device/platform.hpp"
#include "plugins/device/program.hpp"

namespace opdock::device {

// All the slices are sorted as one array, by slice and then by key. If the two do not fit 64 bits,
// a second stable sort by slice follows the one by key.
Steps plan_stable_sort(Setup& setup) {
  enum Stage : uint8_t { make_keys, key_by_slice, write_results };
  const args::StableSort args(setup.args());
  const TensorView input = args.input();
  // A 0-d tensor is one slice of one element.
  const Dims sizes = input.rank() > 0 ? input.sizes() : Dims{1};
  const Axes axes{sizes, {input.strides_for(sizes), setup.output(0).strides_for(sizes)}};
  const Axes along = axes.only({args.axis()});
  const Axes slices = axes.without({args.axis()});
  const int key_bits = bits_of(widened(input.dtype()));
  const int slice_bits = std::bit_width(static_cast<uint64_t>(slices.count() - 1));
  const bool keys_hold_slice = key_bits + slice_bits <= 64;
  Alternating keys(setup, input.count());
  Alternating numbers(setup, input.count());

  const auto launch = [&](Stage stage) {
    Program program(setup);
    program.define("STAGE_KEYS", int{make_keys});
    program.define("STAGE_SLICES", int{key_by_slice});
    program.define("ELEMENT", program.use(input.dtype()));
    program.define_type("WIDE", widened(input.dtype()), input.dtype());
    program.tensor("input", input, input.dtype());
    program.tensor("values", setup.output(0), input.dtype());
    program.tensor("indices", setup.output(1), int64);
    program.scratch("keys", keys.current, "u64");
    program.scratch("numbers", numbers.current, "i64");
    program.walk("slices", slices);
    program.divisor("length", along.count());
    program.index("input_step", along.step(0));
    program.index("output_step", along.step(1));
    program.index("stage", stage);
    program.index("descending", args.descending() ? 1 : 0);
    program.index("keys_hold_slice", keys_hold_slice ? 1 : 0);
    return program.finish_for_each(sources::kSort, input.count());
  };

  Backend& backend = Platform::of(setup).backend();
  Steps steps{launch(make_keys)};
  backend.add_sort(setup, steps, input.count(), key_bits + (keys_hold_slice ? slice_bits : 0), keys,
                   numbers);
  if (!keys_hold_slice) {
    steps.emplace_back(launch(key_by_slice));
    backend.add_sort(setup, steps, input.count(), slice_bits, keys, numbers);
  }
  steps.emplace_back(launch(write_results));
  return steps;
}

}  // namespace opdock::device
