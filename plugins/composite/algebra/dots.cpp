// Sums of products over axes that are given by number.
#include "composites.hpp"
#include "plugins/composite/algebra/matrices.hpp"
#include "plugins/composite/algebra/terms.hpp"

namespace opdock::composites {
namespace {

/// The first `batch_rank` pairs of axes are kept, and the others summed over.
Tensor paired_product(const Tensor& left, const Dims& left_axes, const Tensor& right,
                      const Dims& right_axes, int batch_rank = 0) {
  require(left_axes.size() == right_axes.size(), "axes ", left_axes, " and ", right_axes,
          " do not make pairs");
  const Dims first = distinct_axes(left_axes, left.rank(), "the first operand's list");
  const Dims second = distinct_axes(right_axes, right.rank(), "the second operand's list");
  Dims labels = Dims::range(OD_MAX_RANK, OD_MAX_RANK + right.rank());
  for (int pair = 0; pair < first.size(); ++pair) {
    require(left.size(first[pair]) == right.size(second[pair]), "axis ", first[pair], " of shape ",
            left.sizes(), " and axis ", second[pair], " of shape ", right.sizes(),
            " must have the same size");
    labels[second[pair]] = first[pair];
  }
  const Term result = contract({left, Dims::range(0, left.rank())}, {right, labels},
                               set_of(first.slice(0, batch_rank)));
  return narrowed(result.tensor, left.dtype());
}

Dims listed_axes(const od_value& value) {
  Dims axes;
  for (const od_value& item : value.tag == OD_TAG_LIST ? items_of(value) : std::span(&value, 1)) {
    if (item.tag != OD_TAG_INT) {
      fail(OD_INVALID_TYPE, "axes must be integers");
    }
    axes.push_back(item.as.integer);
  }
  return axes;
}

}  // namespace

Tensor tensor_dot(const Tensor& x1, const Tensor& x2, const Any& axes) {
  const od_value given = axes.value();
  if (given.tag == OD_TAG_LIST) {
    const std::span lists = items_of(given);
    require(lists.size() == 2, "axes must have one item for each operand, and it has ",
            lists.size());
    return paired_product(x1, listed_axes(lists[0]), x2, listed_axes(lists[1]));
  }
  const int64_t count = listed_axes(given)[0];
  const int most = std::min(x1.rank(), x2.rank());
  require(count >= 0 && count <= most, "axes must be from 0 to ", most, ", not ", count);
  return paired_product(x1, Dims::range(-count, 0), x2, Dims::range(0, count));
}

Tensor dot(const Tensor& input, const Tensor& other) {
  require_rank(input, 1, "input");
  require_rank(other, 1, "other");
  return paired_product(input, {-1}, other, {std::max(other.rank() - 2, 0)});
}

Tensor inner(const Tensor& input, const Tensor& other) {
  return input.rank() == 0 || other.rank() == 0 ? input * other
                                                : paired_product(input, {-1}, other, {-1});
}

Tensor batch_dot(const Tensor& x1, const Tensor& x2,
                 const std::optional<std::vector<int64_t>>& axes) {
  require_rank(x1, 2, "x1");
  require_rank(x2, 2, "x2");
  const Dims pair = axes ? Dims(*axes) : Dims{-1, std::max(x2.rank() - 2, 1)};
  require(pair[0] != 0 && pair[0] != -x1.rank() && pair[1] != 0 && pair[1] != -x2.rank(),
          "axes must not name the batch, which is axis 0");
  const Tensor result = paired_product(x1, {0, pair[0]}, x2, {0, pair[1]}, 1);
  return result.rank() == 1 ? ops::expand_dims(result, 1) : result;
}

}  // namespace opdock::composites
