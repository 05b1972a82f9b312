// Images as columns of their patches, and back.
#include "composites.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/windows.hpp"

namespace opdock::composites {
namespace {

struct Patches {
  Dims window;
  Dims dilation;
  Dims padding;
  Dims stride;

  /// Of the last two axes, as [..., window's row, window's column, patch's row, patch's column].
  Tensor of(Tensor images) const {
    const int rows = images.rank() - 2;
    for (const int each : {0, 1}) {
      images =
          ops::sliding_windows(images, rows + each, window[each], stride[each], dilation[each]);
    }
    return ops::transpose(images,
                          Dims::range(0, rows).append(Dims{rows + 2, rows + 3, rows, rows + 1}));
  }

  Tensor padded(Tensor images) const {
    for (const int axis : {-2, -1}) {
      if (const int64_t size = padding[axis + 2]; size > 0) {
        const Tensor zeros =
            virtual_zeros(with_size(images.sizes(), images.rank() + axis, size), images.dtype());
        images = ops::cat({zeros, images, zeros}, axis);
      }
    }
    return images;
  }

  /// The row or the column of each cell of each patch along one axis, as [cell, patch].
  Tensor places(int each, int64_t size) const {
    require(padding[each] < INT32_MAX && size < INT64_MAX / 2, "the padded image is too large");
    return ops::t(ops::sliding_windows(positions(size + (2 * padding[each]), 0, 1), 0, window[each],
                                       stride[each], dilation[each]));
  }

  /// `columns` is [planes, cells of a patch, patches]. They are summed down, and then across.
  Tensor summed(const Tensor& columns, const Dims& sizes) const {
    const std::array tables{places(0, sizes[0]), places(1, sizes[1])};
    const Dims counts{tables[0].size(1), tables[1].size(1)};
    require(columns.size(2) == product(counts), "an image of ", sizes, " has ", product(counts),
            " patches, and the input has ", columns.size(2));
    const int64_t planes = columns.size(0);
    const Tensor split = ops::reshape(widen(columns), Dims{planes}.append(window).append(counts));
    Tensor sums = ops::reshape(ops::transpose(split, {0, 1, 3, 2, 4}),
                               {planes, tables[0].count(), tables[1].count()});
    for (const int each : {0, 1}) {
      const Dims whole = with_size(sums.sizes(), 1, sizes[each] + (2 * padding[each]));
      sums = ops::scatter_along(virtual_zeros(whole, sums.dtype()), ops::reshape(tables[each], -1),
                                sums, 1, Combination::add);
      sums =
          ops::swapaxes(ops::slice_axis(sums, 1, padding[each], padding[each] + sizes[each]), 1, 2);
    }
    return as(ops::reshape(sums, sums.count()), columns.dtype());
  }
};

}  // namespace

Tensor unfold(const Tensor& input, const std::vector<int64_t>& kernel_size,
              const std::vector<int64_t>& dilation, const std::vector<int64_t>& padding,
              const std::vector<int64_t>& stride) {
  require_channels(input, 2, "input");
  const Patches patches{kernel_size, dilation, padding, stride};
  const Tensor columns = ops::copy(patches.of(patches.padded(input)));
  const int first = input.rank() - 3;
  const Dims sizes = columns.sizes();
  return ops::reshape(
      columns, sizes.slice(0, first).append(
                   Dims{product(sizes.slice(first, first + 3)), product(sizes.from(first + 3))}));
}

Tensor col2im(const Tensor& input_x, const std::vector<int64_t>& output_size,
              const std::vector<int64_t>& kernel_size, const std::vector<int64_t>& dilation,
              const std::vector<int64_t>& padding_value, const std::vector<int64_t>& stride) {
  require_channels(input_x, 2, "input_x");
  const Patches patches{kernel_size, dilation, padding_value, stride};
  require(input_x.size(-2) == product(patches.window), "a patch of ", patches.window, " has ",
          product(patches.window), " cells, and the input has ", input_x.size(-2));
  const Dims planes = input_x.sizes().slice(0, input_x.rank() - 2);
  const Tensor columns =
      ops::reshape(input_x, {product(planes), input_x.size(-2), input_x.size(-1)});
  return ops::reshape(patches.summed(columns, output_size), Dims(planes).append(Dims(output_size)));
}

Tensor fold(const Tensor& input, const std::vector<int64_t>& output_size,
            const std::vector<int64_t>& kernel_size, const std::vector<int64_t>& dilation,
            const std::vector<int64_t>& padding, const std::vector<int64_t>& stride) {
  require_channels(input, 1, "input");
  const int64_t cells = product(Dims(kernel_size));
  require(input.size(-2) % cells == 0, "input is ", input.sizes(), ", whose ", input.size(-2),
          " rows do not make patches of ", cells, " cells");
  const int axis = input.rank() - 2;
  return col2im(
      ops::reshape(input, spliced(input.sizes(), axis, axis + 1, {input.size(-2) / cells, cells})),
      output_size, kernel_size, dilation, padding, stride);
}

}  // namespace opdock::composites
