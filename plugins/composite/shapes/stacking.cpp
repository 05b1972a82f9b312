#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {
namespace {

/// A view in which a new axis at `axis` repeats the input `count` times.
Tensor repeated_view(const Tensor& input, int64_t axis, int64_t count) {
  return ops::broadcast_to(ops::expand_dims(input, axis),
                           spliced(input.sizes(), axis, axis, {count}));
}

}  // namespace

Tensor stack(const std::vector<Tensor>& tensors, int64_t axis) {
  std::vector<Tensor> layers;
  for (const Tensor& tensor : tensors) {
    const Dims sizes = tensor.view().sizes();
    const Dims first = tensors[0].view().sizes();
    require(sizes == first || sizes.contains(kUnknown) || first.contains(kUnknown),
            "the tensors must have one shape: tensor 0 is ", first, " and tensor ", layers.size(),
            " is ", sizes);
    layers.push_back(ops::expand_dims(tensor, axis));
  }
  return ops::cat(layers, axis);
}

Tensor hstack(const std::vector<Tensor>& tensors) {
  return ops::cat(ops::atleast_1d(tensors), tensors[0].rank() > 1 ? 1 : 0);
}

Tensor vstack(const std::vector<Tensor>& inputs) { return ops::cat(ops::atleast_2d(inputs), 0); }

Tensor dstack(const std::vector<Tensor>& tensors) { return ops::cat(ops::atleast_3d(tensors), 2); }

Tensor column_stack(const std::vector<Tensor>& tensors) {
  std::vector<Tensor> columns = ops::atleast_1d(tensors);
  for (Tensor& tensor : columns) {
    tensor = tensor.rank() == 1 ? ops::expand_dims(tensor, 1) : tensor;
  }
  return ops::cat(columns, 1);
}

Tensor block_diag(const std::vector<Tensor>& inputs) {
  std::vector<Tensor> blocks = ops::atleast_2d(inputs);
  int64_t after = 0;
  for (const Tensor& block : blocks) {
    require(block.rank() == 2, "a block has at most 2 axes, and one has shape ",
            block.view().sizes());
    require(!__builtin_add_overflow(after, block.size(1), &after),
            "the result has too many columns");
  }
  for (int64_t before = 0; Tensor& block : blocks) {
    const auto zeros = [&](int64_t columns) {
      return virtual_zeros({block.size(0), columns}, block.dtype());
    };
    after -= block.size(1);
    block =
        ops::cat({zeros(std::exchange(before, before + block.size(1))), block, zeros(after)}, 1);
  }
  return ops::cat(blocks, 0);
}

Tensor tile(const Tensor& input, const std::vector<int64_t>& dims) {
  const int rank = std::max(input.rank(), Dims(dims).size());
  const Dims counts = Dims::filled(rank - std::ssize(dims), 1).append(dims);
  Dims sizes = Dims::filled(rank - input.rank(), 1).append(input.sizes());
  Tensor result = ops::reshape(input, sizes);
  for (int axis = rank - 1; axis >= 0; --axis) {
    // All the repeats are one view and one copy, unless that takes more axes than a tensor has.
    if (counts[axis] != 1 && result.rank() == OD_MAX_RANK) {
      result = ops::reshape(result, sizes);
    }
    result = counts[axis] == 1 ? result : repeated_view(result, axis, counts[axis]);
    sizes[axis] = product({sizes[axis], counts[axis]});
  }
  return ops::reshape(ops::copy(result), sizes);
}

Tensor repeat_elements(const Tensor& x, int64_t rep, int64_t axis) {
  const Tensor input = ops::atleast_1d(x).front();
  return ops::reshape(ops::copy(repeated_view(input, axis + 1, rep)),
                      with_size(input.sizes(), axis, product({input.size(axis), rep})));
}

Tensor repeat_interleave(const Tensor& input, const std::vector<int64_t>& repeats,
                         std::optional<int64_t> axis) {
  const Tensor source = axis && input.rank() > 0 ? input : ops::reshape(input, -1);
  if (repeats.size() == 1) {
    return ops::repeat_elements(source, repeats[0], axis.value_or(0));
  }
  require(std::ssize(repeats) == source.size(axis.value_or(0)), "there are ", repeats.size(),
          " repeats for ", source.size(axis.value_or(0)), " slices");
  int64_t total = 0;
  for (const int64_t count : repeats) {
    require(!__builtin_add_overflow(total, count, &total), "the result has too many elements");
  }
  const Tensor indices = Tensor::empty({total}, int64, Context::current().device("cpu"));
  auto next = indices.values<int64_t>().begin();
  for (size_t slice = 0; slice < repeats.size(); ++slice) {
    next = std::fill_n(next, repeats[slice], slice);
  }
  return ops::gather(source, on_current_device(indices), axis.value_or(0));
}

}  // namespace opdock::composites
