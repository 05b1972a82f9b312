#include <numeric>

#include "composites.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/scatter/points.hpp"
#include "plugins/composite/tables.hpp"

namespace opdock::composites {
namespace {

using OptionalList = std::optional<std::vector<int64_t>>;

/// `axes` without negative ones, or the first `count` axes if there are none.
Dims named_axes(const Tensor& input, const OptionalList& axes, int64_t count) {
  return distinct_axes(axes ? Dims(*axes) : Dims::range(0, count), input.rank(), "axes");
}

PaddingMode padding_mode(OnnxPadMode mode) {
  switch (mode) {
    case OnnxPadMode::edge:
      return PaddingMode::replicate;
    case OnnxPadMode::reflect:
      return PaddingMode::reflect;
    case OnnxPadMode::wrap:
      return PaddingMode::circular;
    default:
      return PaddingMode::constant;
  }
}

}  // namespace

Tensor onnx_slice(const Tensor& input, const std::vector<int64_t>& starts,
                  const std::vector<int64_t>& ends, const OptionalList& axes,
                  const OptionalList& steps) {
  const Dims sliced = named_axes(input, axes, std::ssize(starts));
  require(ends.size() == starts.size() && sliced.size() == std::ssize(starts) &&
              (!steps || steps->size() == starts.size()),
          "starts, ends, axes and steps differ in length");
  Tensor result = input;
  for (int index = 0; index < sliced.size(); ++index) {
    const int64_t step = steps ? (*steps)[index] : 1;
    // Going backward from before the first element, ONNX still takes that one, and Python does not.
    const int64_t start =
        step < 0 ? std::max(starts[index], -input.size(sliced[index])) : starts[index];
    result = ops::slice_axis(result, sliced[index], start, ends[index], step);
  }
  return result;
}

Tensor onnx_split(const Tensor& input, int64_t axis, int64_t count, int64_t index,
                  const OptionalList& sizes) {
  require(index < count, "there is no part ", index, " among ", count);
  const int64_t size = input.size(axis);
  if (!sizes) {
    const int64_t width = (size / count) + (size % count != 0 ? 1 : 0);
    return ops::slice_axis(input, axis, index * width, (index + 1) * width);
  }
  require(std::ssize(*sizes) == count, "there are ", sizes->size(), " sizes for ", count,
          " outputs");
  require(std::ranges::max(*sizes) <= size && std::reduce(sizes->begin(), sizes->end()) == size,
          "the sizes of the parts do not add up to ", size);
  const int64_t start = std::reduce(sizes->begin(), sizes->begin() + index);
  return ops::slice_axis(input, axis, start, start + (*sizes)[index]);
}

Tensor onnx_pad(const Tensor& input, const std::vector<int64_t>& pads, OnnxPadMode mode,
                const Tensor& value, const OptionalList& axes) {
  const Dims padded = named_axes(input, axes, input.rank());
  require(std::ssize(pads) == 2 * padded.size(), "pads has ", pads.size(), " entries for ",
          padded.size(), " axes");
  // ONNX removes first, in every mode.
  std::vector<int64_t> removed(static_cast<size_t>(input.rank()) * 2);
  std::vector<int64_t> added = removed;
  for (int index = 0; index < std::ssize(pads); ++index) {
    const int64_t from_last = input.rank() - 1 - padded[index % padded.size()];
    (pads[index] < 0 ? removed : added)[(2 * from_last) + (index / padded.size())] = pads[index];
  }
  const auto is_needed = [](const std::vector<int64_t>& counts) {
    return std::ranges::any_of(counts, [](int64_t count) { return count != 0; });
  };
  const Tensor kept = is_needed(removed) ? ops::pad(input, removed) : input;
  return is_needed(added) ? ops::pad(kept, added, padding_mode(mode),
                                     mode == OnnxPadMode::constant ? value : Tensor())
                          : kept;
}

Tensor onnx_range(int64_t start, int64_t stop, int64_t step) {
  require(step != 0, "step must not be 0");
  int64_t distance = 0;
  require(!__builtin_sub_overflow(std::max(start, stop), std::min(start, stop), &distance),
          "the range is too wide");
  const bool is_empty = distance == 0 || (stop > start) != (step > 0);
  const int64_t count = is_empty ? 0 : ((distance - 1) / std::abs(step)) + 1;
  return table(count, [&](int64_t index) { return start + (index * step); });
}

Tensor onnx_eye_like(const Tensor& input, int64_t diagonal) {
  require(input.rank() == 2, "input must be a matrix, and its shape is ", input.view().sizes());
  return ops::equal(positions(input.size(1), 1, 2) - positions(input.size(0), 0, 2), diagonal);
}

Tensor onnx_gather_nd(const Tensor& input, const Tensor& indices, int64_t batch_dims) {
  const Points points(input, indices, batch_dims);
  return ops::gather(points.rows, points.indices, batch_dims, batch_dims);
}

Tensor onnx_one_hot(const Tensor& indices, int64_t depth, const Tensor& values, int64_t axis) {
  require(values.count() == 2, "values must hold two numbers, and its shape is ", values.sizes());
  const Tensor given = ops::expand_dims(as(indices, int64), axis);
  const Tensor is_hot =
      ops::equal(ops::where(given < 0, given + depth, given), positions(depth, axis, given.rank()));
  return ops::where(is_hot, ops::index_axis(values, 0, 1), ops::index_axis(values, 0, 0));
}

Tensor onnx_hardmax(const Tensor& input, int64_t axis) {
  const Tensor places = positions(input.size(axis), axis, input.rank());
  return ops::cast(ops::equal(ops::argmax(input, axis, true), places), input.dtype());
}

Tensor onnx_tensor_scatter(const Tensor& cache, const Tensor& updates, int64_t axis,
                           const Tensor& starts, bool wraps) {
  require(axis > 0 && updates.rank() == cache.rank(), "the cache is ", cache.sizes(),
          " and the updates are ", updates.sizes(),
          ": they need one rank, and axis 0 is the batch");
  Tensor places = positions(updates.size(axis), axis, cache.rank());
  if (starts) {
    require_shape(starts, {cache.size(0)}, "write_indices");
    ops::require_all(starts >= 0, "write_indices must not be negative");
    places =
        places + ops::reshape(starts, with_size(Dims::filled(cache.rank(), 1), 0, cache.size(0)));
  }
  places = wraps ? ops::floor_mod(places, cache.size(axis)) : places;
  return ops::scatter_along(cache, ops::broadcast_to(places, updates.sizes()), updates, axis);
}

Tensor onnx_center_crop_pad(const Tensor& input, const std::vector<int64_t>& sizes,
                            const OptionalList& axes) {
  const Dims changed = named_axes(input, axes, input.rank());
  require(std::ssize(sizes) == changed.size(), "there are ", sizes.size(), " sizes for ",
          changed.size(), " axes");
  std::vector<int64_t> pads(2 * sizes.size());
  for (int index = 0; index < changed.size(); ++index) {
    const int64_t growth = sizes[index] - input.size(changed[index]);
    pads[index] = growth / 2;
    pads[sizes.size() + index] = growth - (growth / 2);
  }
  return onnx_pad(input, pads, OnnxPadMode::constant, {}, axes);
}

}  // namespace opdock::composites
