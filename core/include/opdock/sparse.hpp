// Sparse tensors. docs/sparse.md gives what holds of each one.
#pragma once

#include <array>

#include "opdock/call.hpp"
#include "opdock/sparse_view.hpp"

namespace opdock {

/// What both formats have. It holds references to dense tensors, which copies of it share.
template <class Derived, od_sparse_format kFormat>
class SparseTensor {
 public:
  const Tensor& indices() const { return parts_[kParts - 2]; }
  const Tensor& values() const { return parts_.back(); }
  DType dtype() const { return values().dtype(); }
  Dims sizes() const { return SparseView(value()).sizes(); }

  /// The same entries with other values.
  Derived with_values(const Tensor& values) const {
    Parts parts = parts_;
    parts.back() = values;
    return unchecked(parts, sizes());
  }

  static constexpr size_t kParts = SparseView::part_count(kFormat);
  using Parts = std::array<Tensor, kParts>;

  /// For index tensors that are known to be valid, as those that a composite has computed are.
  static Derived unchecked(const Parts& parts, const Dims& sizes) {
    std::array<od_value, kMostItems> items{to_value(kFormat)};
    auto end = std::ranges::transform(parts, &items[1], [](auto& it) { return to_value(it); }).out;
    end = std::ranges::transform(sizes, end, [](int64_t size) { return to_value(size); }).out;
    return Derived(to_value(std::span(items.data(), end)));
  }

  /// It points into this object.
  od_value value() const { return to_value(std::span(items_.data(), count_)); }
  friend od_value to_value(const Derived& tensor) { return tensor.value(); }

 protected:
  const Tensor& first_part() const { return parts_.front(); }

 private:
  friend Derived;
  static constexpr size_t kMostItems = 1 + kParts + OD_MAX_RANK;

  explicit SparseTensor(const od_value& value) : count_(value.count) {
    std::ranges::copy(items_of(value), items_.begin());
    std::ranges::transform(SparseView(value).parts(), parts_.begin(),
                           [](const od_value& part) { return Tensor::retain(part.as.tensor); });
  }

  Parts parts_;
  std::array<od_value, kMostItems> items_{};
  size_t count_;
};

/// A value for each row of `indices`, which holds its coordinates. `ops::make_coo` builds one.
class COOTensor : public SparseTensor<COOTensor, OD_SPARSE_COO> {
 public:
  /// From a canonical argument or a result, which it borrows.
  explicit COOTensor(const od_value& value) : SparseTensor(value) {}
};

/// Row `r` has the entries from `indptr[r]` to before `indptr[r + 1]`, and `indices` holds their
/// columns. `ops::make_csr` builds one.
class CSRTensor : public SparseTensor<CSRTensor, OD_SPARSE_CSR> {
 public:
  explicit CSRTensor(const od_value& value) : SparseTensor(value) {}

  const Tensor& indptr() const { return first_part(); }
};

/// A list of COO tensors as a parameter. Like `Operands`, it borrows them.
class COOTensors : public List {
 public:
  COOTensors(std::span<const COOTensor> items)
      : List(items, [](const COOTensor& item) { return item.value(); }) {}
  COOTensors(const std::vector<COOTensor>& items) : COOTensors(std::span(items)) {}
  COOTensors(std::initializer_list<COOTensor> items) : COOTensors(std::span(items)) {}
};

}  // namespace opdock
