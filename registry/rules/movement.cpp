#include "opdock/args/primitives/resampling.hpp"
#include "opdock/args/primitives/scatter.hpp"
#include "opdock/args/tensor/indexing.hpp"
#include "opdock/args/tensor/joining.hpp"
#include "registry/rules/rules.hpp"

namespace opdock::rules {
namespace {

Dims gathered_sizes(const Dims& source, const Dims& indices, int64_t axis, int64_t batch) {
  require(!source.empty(), "the input must have at least one axis");
  require(batch <= axis && batch <= indices.size(), "batch_dims is ", batch,
          ", which is above the axis (", axis, ") or the rank of the indices (", indices.size(),
          ")");
  require(std::ranges::equal(source.slice(0, batch), indices.slice(0, batch), agree), "the first ",
          batch, " sizes differ: the input is ", source, " and the indices are ", indices);
  if (source[axis] == 0 && product(indices) > 0) {
    fail(OD_OUT_OF_RANGE,
         "every index is out of range: ", batch > 0 ? "the indexed axis" : text("axis ", axis),
         " of the input is empty");
  }
  return source.slice(0, axis).append(indices.from(batch)).append(source.from(axis + 1));
}

}  // namespace

void cat(const Schema& /*op*/, Values args, Inference& inference) {
  const args::Cat cat(args);
  const TensorView first = cat.tensors().front();
  require(first.rank() > 0, "0-d tensors have no axis to be joined along");
  Dims sizes = first.sizes();
  int64_t& total = sizes[cat.axis()] = 0;
  int position = 0;
  for (const TensorView tensor : cat.tensors()) {
    bool fits = tensor.rank() == first.rank();
    for (int axis = 0; fits && axis < first.rank(); ++axis) {
      if (axis != cat.axis()) {
        fits = agree(sizes[axis], tensor.size(axis));
        sizes[axis] = std::max(sizes[axis], tensor.size(axis));
      }
    }
    require(fits, "shapes may differ only in axis ", cat.axis(), ": tensor 0 is ", first.sizes(),
            " and tensor ", position, " is ", tensor.sizes());
    const int64_t size = tensor.size(cat.axis());
    if (total == kUnknown || size == kUnknown) {
      total = kUnknown;
    } else {
      require(!__builtin_add_overflow(total, size, &total), "the result has too many elements");
    }
    ++position;
  }
  inference.outputs[0] = {first.dtype(), sizes};
}

void gather(const Schema& /*op*/, Values args, Inference& inference) {
  const args::Gather gather(args);
  const TensorView input = gather.input_params();
  inference.outputs[0] = {
      input.dtype(), gathered_sizes(input.sizes(), gather.input_indices().sizes(), gather.axis(),
                                    gather.batch_dims())};
}

void gather_sum(const Schema& /*op*/, Values args, Inference& inference) {
  const args::GatherSum sum(args);
  const Dims indices = sum.indices().sizes();
  require(!indices.empty() && indices[0] != 0,
          "indices must have at least one tap, and its shape is ", indices);
  require(std::ranges::equal(indices, sum.weights().sizes(), agree), "weights must have shape ",
          indices, ", not ", sum.weights().sizes());
  inference.outputs[0] = {sum.input().dtype(), gathered_sizes(sum.input().sizes(), indices.from(1),
                                                              sum.axis(), sum.batch_dims())};
}

void argwhere(const Schema& /*op*/, Values args, Inference& inference) {
  inference.outputs[0] = {int64, Dims{kUnknown, args::Argwhere(args).input().rank()}};
}

void scatter_along(const Schema& /*op*/, Values args, Inference& inference) {
  const args::ScatterAlong scatter(args);
  const TensorView input = scatter.input();
  const Dims indices = scatter.indices().sizes();
  require(input.rank() > 0 && (indices.size() == 1 || indices.size() == input.rank()),
          "indices is ", indices, ", and must be a vector or have as many axes as input, ",
          input.sizes());
  Dims moved = input.sizes();
  moved[scatter.axis()] = indices[indices.size() == 1 ? 0 : scatter.axis()];
  require(indices.size() == 1 || std::ranges::equal(indices, moved, agree),
          "indices must have shape ", moved, ", not ", indices);
  require(
      scatter.updates().rank() == 0 || std::ranges::equal(scatter.updates().sizes(), moved, agree),
      "updates must have shape ", moved, ", not ", scatter.updates().sizes());
  const bool orders = scatter.combination() >= Combination::max;
  if (scatter.combination() != Combination::assign &&
      (orders ? is_complex(input.dtype()) : input.dtype() == bool_)) {
    fail(OD_INVALID_TYPE, input.dtype(), orders ? " has no order" : " has no arithmetic");
  }
  if (input.size(scatter.axis()) == 0 && product(indices) > 0) {
    fail(OD_OUT_OF_RANGE, "every index is out of range: axis ", scatter.axis(),
         " of input is empty");
  }
  inference.outputs[0] = {input.dtype(), input.sizes()};
}

}  // namespace opdock::rules
