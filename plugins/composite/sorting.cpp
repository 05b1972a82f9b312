#include "composites.hpp"

namespace opdock::composites {

std::tuple<Tensor, Tensor> sort(const Tensor& input_x, int64_t axis, bool descending) {
  if (input_x.rank() > 0 && input_x.view().size(axis) > int64_t{INT32_MAX} + 1) {
    fail(OD_OUT_OF_RANGE, "the indices of an axis of size ", input_x.size(axis),
         " do not fit int32");
  }
  const auto [values, indices] = ops::stable_sort(input_x, axis, descending);
  return {values, ops::cast(indices, int32)};
}

}  // namespace opdock::composites
