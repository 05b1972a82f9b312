#include "composites.hpp"
#include "plugins/composite/layers/overlap.hpp"

namespace opdock::composites {
namespace {

Padding automatic_padding(const Tensor& input, const Dims& window, const Dims& stride,
                          const Dims& dilation, bool extra_first) {
  const Padding padding = same_padding(input, window, stride, dilation);
  return extra_first ? Padding{padding.end, padding.begin} : padding;
}

/// One integer stands for each axis.
Dims for_each_axis(const Dims& list, int axes, std::string_view name) {
  require(list.size() == 1 || list.size() == axes, name, " is ", list, ", for ", axes, " axes");
  return list.size() == 1 ? Dims::filled(axes, list[0]) : list;
}

/// What each input cell adds to its window, as [batch * filters, cells of a window, input cells].
Tensor spread_by_filters(const Tensor& input, const Tensor& weight, int64_t groups) {
  const Dims sizes = input.sizes();
  require(weight.rank() == input.rank() && weight.size(0) == sizes[1] && sizes[1] % groups == 0,
          "input is ", sizes, " and weight is ", weight.sizes(), ", which does not fit ", groups,
          " groups");
  const int64_t channels = sizes[1] / groups;
  const int64_t places = product(sizes.from(2));
  const Tensor filters = ops::reshape(weight, {groups, channels, product(weight.sizes().from(1))});
  const Tensor columns =
      ops::matmul(ops::swapaxes(widen(filters), 1, 2),
                  ops::reshape(widen(input), {sizes[0], groups, channels, places}));
  return ops::reshape(
      columns, {sizes[0] * groups * weight.size(1), product(weight.sizes().from(2)), places});
}

}  // namespace

Tensor onnx_same_conv(const Tensor& input, const Tensor& weight, const Tensor& bias,
                      const std::vector<int64_t>& stride, const std::vector<int64_t>& dilation,
                      int64_t groups, bool extra_first) {
  require(input.rank() > 2 && weight.rank() == input.rank(), "input is ", input.view().sizes(),
          " and weight is ", weight.view().sizes(), ": they need the same rank, of at least 3");
  const Padding pads =
      automatic_padding(input, weight.sizes().from(2), stride, dilation, extra_first);
  return ops::conv(input, weight, bias, stride, pads.begin, pads.end, dilation, groups);
}

Tensor onnx_same_pool(const Tensor& input, PoolMode mode, const std::vector<int64_t>& window,
                      const std::vector<int64_t>& stride, const std::vector<int64_t>& dilation,
                      bool count_padding, bool extra_first) {
  const Padding pads = automatic_padding(input, window, stride, dilation, extra_first);
  return std::get<0>(ops::pool(input, mode, window, stride, pads.begin, pads.end, dilation,
                               /*ceil_mode=*/false, count_padding));
}

Tensor onnx_global_pool(const Tensor& input, PoolMode mode) {
  if (input.rank() <= 2) {
    return input;
  }
  return ops::reduce(input, mode == PoolMode::max ? ReduceOperation::max : ReduceOperation::mean,
                     Dims::range(2, input.rank()), /*keep_dims=*/true);
}

Tensor onnx_conv_transpose(const Tensor& input, const Tensor& weight, const Tensor& bias,
                           const std::vector<int64_t>& stride,
                           const std::vector<int64_t>& pad_begin,
                           const std::vector<int64_t>& pad_end,
                           const std::vector<int64_t>& dilation, int64_t groups,
                           const std::vector<int64_t>& output_padding,
                           const std::optional<std::vector<int64_t>>& output_sizes, bool same,
                           bool extra_first) {
  require_rank(input, 3, "input");
  const Tensor columns = spread_by_filters(input, weight, groups);
  const Dims counts = input.sizes().from(2);
  require(!output_sizes || std::ssize(*output_sizes) == counts.size(), "output_shape needs ",
          counts.size(), " sizes");
  Overlap overlap{weight.sizes().from(2), stride, dilation, pad_begin};
  Dims sizes = counts;
  for (int axis = 0; axis < counts.size(); ++axis) {
    require(std::max(output_padding[axis], pad_end[axis]) < INT32_MAX, "the padding is too large");
    const int64_t whole = overlap.span(axis, counts[axis]) + output_padding[axis];
    sizes[axis] = whole - pad_begin[axis] - pad_end[axis];
    if (output_sizes || same) {
      sizes[axis] = output_sizes ? (*output_sizes)[axis] : counts[axis] * stride[axis];
      overlap.begin[axis] = (std::max<int64_t>(whole - sizes[axis], 0) + (extra_first ? 1 : 0)) / 2;
    }
    require(sizes[axis] >= 0, "the padding is larger than the result");
  }
  const int64_t filters = groups * weight.size(1);
  const Tensor sums = ops::reshape(overlap.summed(columns, counts, sizes),
                                   Dims{input.size(0), filters}.append(sizes));
  if (!bias) {
    return as(sums, input.dtype());
  }
  require_shape(bias, {filters}, "bias");
  return as(sums + ops::reshape(bias, Dims{filters}.append(Dims::filled(sizes.size(), 1))),
            input.dtype());
}

Tensor onnx_col2im(const Tensor& input, const std::vector<int64_t>& sizes,
                   const std::vector<int64_t>& window, const std::vector<int64_t>& stride,
                   const std::vector<int64_t>& pad_begin, const std::vector<int64_t>& pad_end,
                   const std::vector<int64_t>& dilation) {
  require_exact_rank(input, 3, "input");
  const Dims image = sizes;
  const int axes = image.size();
  const Overlap overlap{
      for_each_axis(window, axes, "block_shape"), for_each_axis(stride, axes, "strides"),
      for_each_axis(dilation, axes, "dilations"), for_each_axis(pad_begin, axes, "half of pads")};
  const int64_t cells = product(overlap.window);
  require(input.size(1) % cells == 0, "input is ", input.sizes(), ", which has no blocks of ",
          cells, " cells");
  const Dims planes{input.size(0), input.size(1) / cells};
  const Tensor columns = ops::reshape(input, {product(planes), cells, input.size(2)});
  return ops::reshape(overlap.folded(columns, image, for_each_axis(pad_end, axes, "half of pads")),
                      Dims(planes).append(image));
}

}  // namespace opdock::composites
