#include "plugins/composite/axes.hpp"

#include "composites.hpp"

namespace opdock::composites {
namespace {

/// Each missing axis goes first, except that a third goes last.
TensorOrList with_rank(TensorOrList inputs, int rank) {
  for (Tensor& tensor : inputs.tensors) {
    while (tensor.rank() < rank) {
      tensor = ops::expand_dims(tensor, tensor.rank() == 2 ? 2 : 0);
    }
  }
  return inputs;
}

}  // namespace

Tensor ravel(const Tensor& input) { return ops::reshape(input, -1); }

Tensor t(const Tensor& input) {
  require(input.rank() <= 2, "input must have at most 2 axes, and its shape is ",
          input.view().sizes());
  return input.rank() == 2 ? ops::transpose(input, {1, 0}) : input;
}

Tensor swapaxes(const Tensor& input, int64_t axis0, int64_t axis1) {
  Dims order = Dims::range(0, input.rank());
  std::swap(order[axis0], order[axis1]);
  return axis0 == axis1 ? input : ops::transpose(input, order);
}

Tensor movedim(const Tensor& x, const std::vector<int64_t>& source,
               const std::vector<int64_t>& destination) {
  require(source.size() == destination.size(), "source has ", source.size(),
          " axes, and destination has ", destination.size());
  const Dims from = distinct_axes(source, x.rank(), "source");
  const Dims to = distinct_axes(destination, x.rank(), "destination");
  Dims order = Dims::filled(x.rank(), -1);
  for (int index = 0; index < from.size(); ++index) {
    order[to[index]] = from[index];
  }
  for (const int64_t axis : Dims::range(0, x.rank())) {
    if (!from.contains(axis)) {
      *std::ranges::find(order, -1) = axis;
    }
  }
  return ops::transpose(x, order);
}

TensorOrList atleast_1d(const TensorOrList& inputs) { return with_rank(inputs, 1); }
TensorOrList atleast_2d(const TensorOrList& inputs) { return with_rank(inputs, 2); }
TensorOrList atleast_3d(const TensorOrList& inputs) { return with_rank(inputs, 3); }

std::vector<Tensor> meshgrid(const std::vector<Tensor>& inputs, Indexing indexing) {
  Dims axes = Dims::range(0, std::ssize(inputs));
  if (indexing == Indexing::xy && axes.size() > 1) {
    std::swap(axes[0], axes[1]);
  }
  Dims sizes = axes;
  for (int index = 0; index < axes.size(); ++index) {
    sizes[axes[index]] = as_vector(inputs[index], text("input ", index)).count();
  }
  std::vector<Tensor> grids;
  for (int index = 0; index < axes.size(); ++index) {
    const Dims alone = with_size(Dims::filled(axes.size(), 1), axes[index], inputs[index].count());
    grids.push_back(ops::broadcast_to(ops::reshape(inputs[index], alone), sizes));
  }
  return grids;
}

}  // namespace opdock::composites
