#include "plugins/composite/image/pixel_blocks.hpp"

#include "composites.hpp"
#include "plugins/composite/axes.hpp"

namespace opdock::composites {
namespace {

/// Splits the last three axes, reorders them after one axis for all the others, and joins them.
Tensor rearrange(const Tensor& input, const Dims& split, const Dims& order, const Dims& joined) {
  Dims sizes = input.sizes().slice(0, input.rank() - 3);
  const Tensor parts = ops::reshape(input, Dims{product(sizes)}.append(split));
  return ops::reshape(ops::copy(ops::transpose(parts, order)), sizes.append(joined));
}

}  // namespace

Tensor depth_to_space(const Tensor& input, int64_t block, bool channels_outermost) {
  require_rank(input, 3, "input");
  const int64_t cells = product({block, block});
  require(input.size(-3) % cells == 0, input.size(-3), " channels do not fill blocks of ", cells);
  const int64_t channels = input.size(-3) / cells;
  const int64_t height = input.size(-2);
  const int64_t width = input.size(-1);
  const Dims joined{channels, product({height, block}), product({width, block})};
  if (channels_outermost) {
    return rearrange(input, {channels, block, block, height, width}, {0, 1, 4, 2, 5, 3}, joined);
  }
  return rearrange(input, {block, block, channels, height, width}, {0, 3, 4, 1, 5, 2}, joined);
}

Tensor space_to_depth(const Tensor& input, int64_t block, bool channels_outermost) {
  require_rank(input, 3, "input");
  require(input.size(-2) % block == 0 && input.size(-1) % block == 0, "blocks of ", block,
          " do not tile shape ", input.sizes());
  const int64_t channels = input.size(-3);
  const int64_t height = input.size(-2) / block;
  const int64_t width = input.size(-1) / block;
  return rearrange(input, {channels, height, block, width, block},
                   channels_outermost ? Dims{0, 1, 3, 5, 2, 4} : Dims{0, 3, 5, 1, 2, 4},
                   {product({channels, block, block}), height, width});
}

Tensor pixel_shuffle(const Tensor& input, int64_t upscale_factor) {
  return depth_to_space(input, upscale_factor, true);
}

Tensor pixel_unshuffle(const Tensor& input, int64_t downscale_factor) {
  return space_to_depth(input, downscale_factor, true);
}

}  // namespace opdock::composites
