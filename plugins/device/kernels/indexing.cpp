#include "opdock/args/tensor/indexing.hpp"
#include "device_sources.hpp"
#include "plugins/device/kernels/kernels.hpp"
#include "plugins/device/platform.hpp"
#include "plugins/device/program.hpp"
#include "plugins/device/spelling.hpp"

namespace opdock::device {
namespace {

constexpr int64_t kRun = 16;

/// One of the two passes of source/argwhere.cl.
Launch search_runs(Setup& setup, size_t counts, bool writes) {
  const TensorView input = setup.input(0);
  Program program(setup);
  program.define("RUN", kRun);
  program.define("WRITES", writes);
  program.define_type("TRUTH", bool_, input.dtype());
  program.tensor("input", input, input.dtype());
  program.index("elements", input.count());
  program.scratch("counts", counts, "i64");
  if (writes) {
    Axes indices{input.sizes()};
    for (int axis = 0; axis < input.rank(); ++axis) {
      indices.strides.push_back(Dims::filled(input.rank(), 0));
      indices.strides.back()[axis] = 1;
    }
    program.define("RANK", input.rank());
    program.walk("indices", indices);
    program.late_tensor("output", int64);
  }
  return program.finish_for_each(sources::kArgwhere, divide_up(input.count(), kRun));
}

}  // namespace

Steps plan_gather(Setup& setup) {
  const args::Gather args(setup.args());
  const TensorView source = args.input_params();
  const TensorView indices = args.input_indices();
  const TensorView output = setup.output(0);
  const int64_t axis = args.axis();
  const int64_t batch = args.batch_dims();
  const Dims source_strides = source.strides()
                                  .slice(0, axis)
                                  .append(Dims::filled(indices.rank() - batch, 0))
                                  .append(source.strides().from(axis + 1));
  const Dims index_strides = indices.strides()
                                 .slice(0, batch)
                                 .append(Dims::filled(axis - batch, 0))
                                 .append(indices.strides().from(batch))
                                 .append(Dims::filled(source.rank() - axis - 1, 0));
  Program program(setup);
  program.tensor("source", source, bits_dtype(source.dtype()));
  program.tensor("indices", indices, indices.dtype());
  program.tensor("output", output, bits_dtype(source.dtype()));
  program.fault();
  program.walk("elements", {output.sizes(), {source_strides, index_strides, output.strides()}});
  program.index("axis_size", source.size(axis));
  program.index("axis_stride", source.stride(axis));
  return {program.finish_for_each(sources::kGather, output.count())};
}

Steps plan_argwhere(Setup& setup) {
  const int rank = setup.input(0).rank();
  const int64_t runs = divide_up(setup.input(0).count(), kRun);
  if (runs == 0) {
    return {[=](Call& call) { call.allocate_output(0, {0, rank}); }};
  }
  Alternating counts(setup, runs);
  Steps steps{search_runs(setup, counts.current, false)};
  Platform::of(setup).backend().add_scan(setup, steps, runs, counts);
  const auto last = static_cast<int64_t>(counts.current + ((runs - 1) * sizeof(int64_t)));
  steps.emplace_back([=, write = search_runs(setup, counts.current, true)](Call& call) {
    const od_tensor& scratch = *call.raw().scratch;
    int64_t found = 0;
    Platform::of(call).backend().copy(Queue::of(call), OD_DEVICE_TO_HOST, {&found, 0},
                                      {scratch.data, scratch.offset + last}, sizeof(found));
    // The size may follow from what a failed kernel wrote.
    Platform::of(call).faults().raise(Queue::of(call));
    write(call, call.allocate_output(0, {found, rank}));
  });
  return steps;
}

}  // namespace opdock::device
