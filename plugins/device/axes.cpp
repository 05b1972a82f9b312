#include "plugins/device/axes.hpp"

namespace opdock::device {

Axes Axes::only(const Dims& axes) const {
  const auto pick = [&](const Dims& all) -> Dims {
    return axes | std::views::transform([&](int64_t axis) { return all[axis]; });
  };
  Axes picked{pick(sizes)};
  std::ranges::transform(strides, std::back_inserter(picked.strides), pick);
  return picked;
}

Axes Axes::without(const Dims& axes) const {
  Dims rest;
  std::ranges::copy_if(Dims::range(0, sizes.size()), std::back_inserter(rest),
                       [&](int64_t axis) { return !axes.contains(axis); });
  return only(rest);
}

Axes Axes::ordered_by(size_t operand) const {
  Dims order = Dims::range(0, sizes.size());
  std::ranges::stable_sort(order, std::greater(),
                           [&](int64_t axis) { return std::abs(strides[operand][axis]); });
  return only(order);
}

Axes Axes::merged() const {
  Axes result{{1}, std::vector(strides.size(), Dims{0})};
  if (count() == 0) {
    result.sizes.back() = 0;
    return result;
  }
  for (int axis = 0; axis < sizes.size(); ++axis) {
    if (sizes[axis] == 1) {
      continue;
    }
    const bool continues =
        result.sizes.back() == 1 ||
        std::ranges::equal(result.strides, strides, [&](const Dims& outer, const Dims& inner) {
          return outer.back() == inner[axis] * sizes[axis];
        });
    if (!continues) {
      result.sizes.push_back(1);
      std::ranges::for_each(result.strides, [](Dims& each) { each.push_back(0); });
    }
    result.sizes.back() *= sizes[axis];
    for (size_t operand = 0; operand < strides.size(); ++operand) {
      result.strides[operand].back() = strides[operand][axis];
    }
  }
  return result;
}

}  // namespace opdock::device
