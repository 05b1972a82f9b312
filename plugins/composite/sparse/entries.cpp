#include "plugins/composite/sparse/entries.hpp"

#include "composites.hpp"

namespace opdock::composites {
namespace {

template <class Sparse>
Tensor gather_at_entries(const Sparse& sparse, const Tensor& dense) {
  const Dims sizes = sparse.sizes();
  require(broadcast(dense.sizes(), sizes) == sizes, "a tensor of shape ", dense.sizes(),
          " does not broadcast to ", sizes);
  if (dense.count() == 1) {
    return ops::reshape(dense, {});
  }
  const Dims own = Dims::filled(sizes.size() - dense.rank(), 1).append(dense.sizes());
  const std::vector<Tensor> coordinates = coordinates_of(sparse);
  const int64_t axes = std::ssize(coordinates);
  return ops::gather(ops::reshape(dense, spliced(own, 0, axes, {product(own.slice(0, axes))})),
                     positions_in(own, coordinates), 0);
}

}  // namespace

Tensor coo_positions(const COOTensor& x) { return positions_in(x.sizes(), coordinates_of(x)); }

Tensor csr_rows(const CSRTensor& x) {
  // An entry's row is the number of later rows that start at it or before it.
  const int64_t count = length_of(x.indices());
  const DType dtype = x.indices().dtype();
  const Tensor starts = ops::scatter_along(
      virtual_zeros({count == kUnknown ? kUnknown : count + 1}, dtype),
      ops::slice_axis(x.indptr(), 0, 1, -1), ops::ones({}, dtype), 0, Combination::add);
  return ops::scan(ops::slice_axis(starts, 0, 0, -1), ScanOperation::sum, 0);
}

Tensor coo_gather(const COOTensor& x, const Tensor& dense) { return gather_at_entries(x, dense); }

Tensor csr_gather(const CSRTensor& x, const Tensor& dense) { return gather_at_entries(x, dense); }

}  // namespace opdock::composites
