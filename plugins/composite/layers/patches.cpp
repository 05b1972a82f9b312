// Images as columns of their patches, and back.
#include "composites.hpp"
#include "plugins/composite/layers/overlap.hpp"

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
  const Overlap patches{kernel_size, stride, dilation, padding_value};
  require(input_x.size(-2) == product(patches.window), "a patch of ", patches.window, " has ",
          product(patches.window), " cells, and the input has ", input_x.size(-2));
  const Dims planes = input_x.sizes().slice(0, input_x.rank() - 2);
  const Tensor columns =
      ops::reshape(input_x, {product(planes), input_x.size(-2), input_x.size(-1)});
  return ops::reshape(patches.folded(columns, output_size, padding_value),
                      Dims(planes).append(Dims(output_size)));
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
