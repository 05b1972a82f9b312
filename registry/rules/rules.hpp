// The shape and dtype rules of primitives and views. inference.cpp lists them by name.
//
// Any size may be kUnknown. A rule checks what it can of those, and leaves the rest for the run.
#pragma once

#include "opdock/value.hpp"
#include "registry/inference.hpp"

namespace opdock::rules {

using Rule = void(const Schema& op, Values args, Inference& inference);
using View = Layout(Values args);

// elementwise.cpp. Plugins' own ops may name the first two.
Rule same_as_input, elementwise, map, full, iota;
/// Sets the first output's shape and layout to those that the operands broadcast to.
Rule broadcast_operands;

// effects.cpp
Rule no_result, group_place;

// reduction.cpp
Rule reduce, arg_reduce, stable_sort, scan, search_sorted;

// random.cpp
Rule random_uniform, random_integers, random_bits, random_draw, random_classes;

// movement.cpp
Rule cat, gather, gather_sum, argwhere, scatter_along;

// losses.cpp
Rule cdist, pdist, ctc_forward;

// products.cpp
Rule matmul;

// sparse.cpp
Rule sparse_sum, sparse_product, sparse_dense_product;

// factorizations.cpp
Rule lu_factor, swap_rows, cholesky_factor, solve_triangular, qr_factor, apply_reflectors,
    svd_factor, eigenvalues;

// windows.cpp
Rule conv, pool;

// views.cpp
View reshape, transpose, broadcast_to, expand_dims, squeeze, slice_axis, index_axis, diagonal,
    sliding_windows, view_as_real;

/// Checks an epilogue or a prologue whose input 0 is of type `primary`, and gives its dtype.
DType check_fused(std::span<const od_instruction> code, const TensorType& primary, Values inputs);

}  // namespace opdock::rules
