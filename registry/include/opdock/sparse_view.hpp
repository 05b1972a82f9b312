// Reading a sparse tensor's value. `od_sparse_format` gives its layout.
#pragma once

#include "opdock/c/query.h"
#include "opdock/value.hpp"

namespace opdock {

/// Whether a value claims to be a sparse tensor. No other list starts with an enum.
inline bool is_sparse(const od_value& value) {
  return !items_of(value).empty() && items_of(value).front().tag == OD_TAG_ENUM;
}

/// A borrowed sparse tensor.
class SparseView {
 public:
  explicit SparseView(const od_value& value) : items_(items_of(value)) {}

  od_sparse_format format() const { return plain_of<od_sparse_format>(items_.front()); }
  /// The index tensors, and then the values.
  std::span<const od_value> parts() const { return items_.subspan(1, part_count(format())); }
  /// Of a CSR tensor only.
  TensorView indptr() const { return tensor_of(parts().front()); }
  TensorView indices() const { return tensor_of(parts().last(2).front()); }
  TensorView values() const { return tensor_of(parts().back()); }
  Dims sizes() const {
    const od_value list = to_value(items_.subspan(1 + parts().size()));
    return integers_of(list);
  }

  static constexpr size_t part_count(od_sparse_format format) {
    return format == OD_SPARSE_CSR ? 3 : 2;
  }

 private:
  std::span<const od_value> items_;
};

}  // namespace opdock
