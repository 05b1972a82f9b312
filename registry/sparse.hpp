#pragma once

#include "opdock/sparse_view.hpp"

namespace opdock {

/// Requires a sparse tensor of this format whose parts have fitting dtypes and shapes. What its
/// index tensors hold is checked when it is built, and again by each kernel that relies on it.
void check_sparse(const od_value& value, od_sparse_format format, std::string_view name);

}  // namespace opdock
