#include "opdock/args/primitives/reduction.hpp"
#include "opdock/args/primitives/ordering.hpp"
#include "registry/rules/rules.hpp"

namespace opdock::rules {
namespace {

Dims reduced(const Dims& sizes, const Dims& axes, bool keep_dims) {
  Dims kept;
  for (int axis = 0; axis < sizes.size(); ++axis) {
    if (keep_dims || !axes.contains(axis)) {
      kept.push_back(axes.contains(axis) ? 1 : sizes[axis]);
    }
  }
  return kept;
}

void require_elements(const Dims& sizes, const Dims& axes) {
  for (int axis = 0; axis < sizes.size(); ++axis) {
    require(sizes[axis] != 0 || !axes.contains(axis), "axis ", axis, " of shape ", sizes,
            " is empty, so it has no extreme");
  }
}

}  // namespace

void reduce(const Schema& /*op*/, Values args, Inference& inference) {
  const args::Reduce reduce(args);
  const Dims sizes = reduce.input().sizes();
  const DType dtype =
      check_fused(reduce.prologue(), {reduce.input().dtype(), sizes}, reduce.prologue_inputs());
  if (reduce.operation() == ReduceOperation::mean && !is_floating(dtype) && !is_complex(dtype)) {
    fail(OD_INVALID_TYPE, "a mean is of floats or complex numbers, not ", dtype);
  }
  if (reduce.operation() == ReduceOperation::max || reduce.operation() == ReduceOperation::min) {
    if (is_complex(dtype)) {
      fail(OD_INVALID_TYPE, dtype, " has no order");
    }
    require_elements(sizes, reduce.axes());
  }
  inference.outputs[0] = {dtype, reduced(sizes, reduce.axes(), reduce.keep_dims())};
}

void arg_reduce(const Schema& /*op*/, Values args, Inference& inference) {
  const args::ArgReduce reduce(args);
  require_elements(reduce.input().sizes(), {reduce.axis()});
  inference.outputs[0] = {int64,
                          reduced(reduce.input().sizes(), {reduce.axis()}, reduce.keep_dims())};
}

void stable_sort(const Schema& /*op*/, Values args, Inference& inference) {
  const TensorView input = args::StableSort(args).input();
  inference.outputs = {TensorType{input.dtype(), input.sizes()}, TensorType{int64, input.sizes()}};
}

void scan(const Schema& /*op*/, Values args, Inference& inference) {
  const args::Scan scan(args);
  const TensorView input = scan.input();
  const bool orders = scan.operation() >= ScanOperation::max;
  if (orders ? is_complex(input.dtype()) : input.dtype() == bool_) {
    fail(OD_INVALID_TYPE, input.dtype(), orders ? " has no order" : " has no arithmetic");
  }
  require(!scan.decay() || (scan.operation() == ScanOperation::sum && is_floating(input.dtype()) &&
                            std::ranges::equal(scan.decay().sizes(), input.sizes(), agree)),
          "decay is for a sum of real floats, and has the input's shape");
  inference.outputs[0] = {input.dtype(), input.sizes()};
}

void search_sorted(const Schema& /*op*/, Values args, Inference& inference) {
  const Dims sorted = args::SearchSorted(args).sorted().sizes();
  const Dims values = args::SearchSorted(args).values().sizes();
  const int last = sorted.size() - 1;
  require(last == 0 || (last > 0 && values.size() == sorted.size() &&
                        std::ranges::equal(sorted.slice(0, last), values.slice(0, last), agree)),
          "the sorted vectors are ", sorted, " and the values are ", values,
          ": unless there is one vector, only their last sizes may differ");
  inference.outputs[0] = {int64, values};
}

}  // namespace opdock::rules
