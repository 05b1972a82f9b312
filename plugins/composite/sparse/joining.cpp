#include "composites.hpp"
#include "plugins/composite/sparse/entries.hpp"

namespace opdock::composites {

COOTensor coo_concat(const std::vector<COOTensor>& sp_input, int64_t concat_dim) {
  const Dims first = sp_input.front().sizes();
  const int64_t axis = distinct_axes(Dims{concat_dim}, first.size(), "concat_dim")[0];
  Dims sizes = with_size(first, axis, 0);
  std::vector<Tensor> indices;
  std::vector<Tensor> values;
  for (const COOTensor& tensor : sp_input) {
    const Dims own = tensor.sizes();
    require(own.size() == first.size() && with_size(own, axis, first[axis]) == first,
            "shapes may differ only in axis ", axis, ": tensor 0 is ", first, " and tensor ",
            values.size(), " is ", own);
    const int64_t offset = sizes[axis];
    require(own[axis] < INT64_MAX - offset, "the result has too many elements");
    sizes[axis] += own[axis];
    const DType dtype = index_dtype(tensor.indices().dtype(), sizes);
    std::vector<Tensor> coordinates = coordinates_of(tensor);
    coordinates[axis] = as(coordinates[axis], dtype) + offset;
    indices.push_back(offset == 0 ? as(tensor.indices(), dtype)
                                  : joined_coordinates(coordinates, dtype));
    values.push_back(tensor.values());
  }
  return coo_sort(COOTensor::unchecked({ops::cat(indices), ops::cat(values)}, sizes));
}

}  // namespace opdock::composites
