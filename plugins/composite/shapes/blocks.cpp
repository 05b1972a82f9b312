// Moving the places within spatial blocks to the batch, and back.
#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/lists.hpp"

namespace opdock::composites {
namespace {

struct Blocks {
  Blocks(const Tensor& input, const std::vector<int64_t>& given, const Any& margins,
         std::string_view name) {
    const od_value pairs = margins.value();
    for (const od_value& item : items_of(pairs)) {
      const std::vector<int64_t> pair = integers_in(item, name);
      require(
          pair.size() == 2 && std::ranges::min(pair) >= 0 && std::ranges::max(pair) <= INT32_MAX,
          name, " must be pairs of integers from 0 to ", INT32_MAX);
      before.push_back(pair[0]);
      after.push_back(pair[1]);
    }
    sizes = given.size() == 1 ? Dims::filled(before.size(), given[0]) : Dims(given);
    require(!sizes.empty() && sizes.size() == before.size(), name,
            " must have a pair for each size of a block");
    require_rank(input, sizes.size() + 1, "input_x");
    first = input.rank() - sizes.size();
  }

  /// Once each spatial axis is split in two, the axes that lie within a block.
  Dims inner_axes() const {
    return Dims::range(0, sizes.size()) |
           std::views::transform([this](int64_t axis) { return first + (2 * axis) + 1; });
  }

  Dims sizes;
  Dims before;
  Dims after;
  int first;  // Of the spatial axes.
};

}  // namespace

Tensor space_to_batch_nd(const Tensor& input_x, const std::vector<int64_t>& block_size,
                         const Any& paddings) {
  const Blocks blocks(input_x, block_size, paddings, "paddings");
  Tensor padded = input_x;
  Dims split = input_x.sizes().slice(0, blocks.first);
  Dims sizes = with_size(split, 0, product({split[0], product(blocks.sizes)}));
  for (int index = 0; index < blocks.sizes.size(); ++index) {
    const int axis = blocks.first + index;
    const auto zeros = [&](int64_t width) {
      return virtual_zeros(with_size(padded.sizes(), axis, width), padded.dtype());
    };
    if (blocks.before[index] + blocks.after[index] > 0) {
      padded = ops::cat({zeros(blocks.before[index]), padded, zeros(blocks.after[index])}, axis);
    }
    require(padded.size(axis) % blocks.sizes[index] == 0, "blocks of ", blocks.sizes[index],
            " do not fill axis ", axis, ", whose padded size is ", padded.size(axis));
    sizes.push_back(padded.size(axis) / blocks.sizes[index]);
    split.append(Dims{sizes.back(), blocks.sizes[index]});
  }
  const Tensor moved = ops::movedim(ops::reshape(padded, split), blocks.inner_axes(),
                                    Dims::range(0, blocks.sizes.size()));
  return ops::reshape(ops::copy(moved), sizes);
}

Tensor batch_to_space_nd(const Tensor& input_x, const std::vector<int64_t>& block_shape,
                         const Any& crops) {
  const Blocks blocks(input_x, block_shape, crops, "crops");
  const int64_t places = product(blocks.sizes);
  require(input_x.size(0) % places == 0, "a batch of ", input_x.size(0),
          " does not divide among the ", places, " places of a block");
  Dims sizes = with_size(input_x.sizes(), 0, input_x.size(0) / places);
  const Tensor moved = ops::movedim(ops::reshape(input_x, Dims(blocks.sizes).append(sizes)),
                                    Dims::range(0, blocks.sizes.size()), blocks.inner_axes());
  for (int index = 0; index < blocks.sizes.size(); ++index) {
    sizes[blocks.first + index] = product({sizes[blocks.first + index], blocks.sizes[index]});
  }
  Tensor result = ops::reshape(ops::copy(moved), sizes);
  for (int index = 0; index < blocks.sizes.size(); ++index) {
    const int axis = blocks.first + index;
    require(blocks.before[index] + blocks.after[index] <= sizes[axis],
            "crops removes more than the ", sizes[axis], " elements of axis ", axis);
    result = ops::slice_axis(result, axis, blocks.before[index], sizes[axis] - blocks.after[index]);
  }
  return result;
}

}  // namespace opdock::composites
