#include "registry/sparse.hpp"

#include <algorithm>

#include "registry/inference.hpp"

namespace opdock {
namespace {

bool is_laid_out(const od_value& value, od_sparse_format format) {
  const Values items = items_of(value);
  const size_t first_size = 1 + SparseView::part_count(format);
  return items.size() >= first_size && items.size() <= first_size + OD_MAX_RANK &&
         std::ranges::all_of(SparseView(value).parts(), is_tensor) &&
         std::ranges::all_of(items.subspan(first_size), [](const od_value& size) {
           return size.tag == OD_TAG_INT && size.as.integer >= 0 && size.as.integer < INT64_MAX;
         });
}

void require_shape(TensorView part, const Dims& wanted, std::string_view name, const Dims& whole) {
  require(std::ranges::equal(part.sizes(), wanted, agree), name, " has shape ", part.sizes(),
          ", and a sparse tensor of shape ", whole, " with these values needs ", wanted);
}

void check_shapes(SparseView tensor) {
  const Dims sizes = tensor.sizes();
  const bool is_csr = tensor.format() == OD_SPARSE_CSR;
  require(sizes.size() >= (is_csr ? 2 : 1), "shape ", sizes, " has too few axes");
  const Dims features = is_csr ? sizes.from(2) : Dims();
  const Dims values = tensor.values().sizes();
  require(!values.empty() && std::ranges::equal(values.from(1), features, agree),
          "values has shape ", values, ", and needs ", Dims{kUnknown}.append(features));
  if (is_csr) {
    require_shape(tensor.indptr(), {sizes[0] + 1}, "indptr", sizes);
  }
  require_shape(tensor.indices(), is_csr ? Dims{values[0]} : Dims{values[0], sizes.size()},
                "indices", sizes);
}

}  // namespace

void check_sparse(const od_value& value, od_sparse_format format, std::string_view name) {
  const std::string_view wanted = format == OD_SPARSE_CSR ? "CSRTensor" : "COOTensor";
  if (!is_sparse(value) || SparseView(value).format() != format) {
    fail(OD_INVALID_TYPE, name, " must be a ", wanted, ", not ", describe(value));
  }
  require(is_laid_out(value, format), name, " must be a well-formed ", wanted);
  const SparseView tensor(value);
  for (const od_value& part : tensor.parts()) {
    if (tensor_of(part).dtype() == OD_NO_DTYPE || tensor_of(part).rank() == OD_UNKNOWN_RANK) {
      fail(OD_NOT_KNOWN, name, " is not known until the graph runs");
    }
  }
  const DType dtype = tensor.indices().dtype();
  if ((dtype != int32 && dtype != int64) || tensor_of(tensor.parts()[0]).dtype() != dtype) {
    fail(OD_INVALID_TYPE, "the index tensors of ", name, " must be all int32 or all int64");
  }
  check_shapes(tensor);
}

}  // namespace opdock
