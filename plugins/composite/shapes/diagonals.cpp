#include <numeric>

#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/scatter/combining.hpp"

namespace opdock::composites {
namespace {

/// Keeps the diagonals from `lowest` to `highest`, either of which may be absent.
Tensor keep_band(const Tensor& input, std::optional<int64_t> lowest,
                 std::optional<int64_t> highest) {
  require_rank(input, 2, "the input");
  const Tensor columns = positions(input.size(-1), 1, 2);
  // For each row, the column at which a diagonal crosses it.
  const auto crossing = [&](int64_t diagonal) {
    const int64_t near = std::clamp(diagonal, -input.size(-2), input.size(-1));
    const Tensor rows = positions(input.size(-2), 0, 2);
    return (columns.dtype() == int64 ? as(rows, int64) : rows) + near;
  };
  const Tensor above = lowest ? ops::where(columns >= crossing(*lowest), input, false) : input;
  return highest ? ops::where(columns <= crossing(*highest), above, false) : above;
}

/// The indices of each row's columns from `first(row)` to before `last(row)`.
template <class First, class Last>
Tensor band_indices(int64_t first_row, int64_t last_row, DType dtype, int64_t count, First first,
                    Last last) {
  const Tensor indices = Tensor::empty({2, count}, dtype, Context::current().device("cpu"));
  const auto write = [&](auto* rows) {
    for (int64_t row = first_row; row < last_row; ++row) {
      const int64_t length = last(row) - first(row);
      std::iota(rows + count, rows + count + length, first(row));
      rows = std::fill_n(rows, length, row);
    }
  };
  dtype == int32 ? write(indices.view().data<int32_t>()) : write(indices.view().data<int64_t>());
  return on_current_device(indices);
}

/// The elements of a matrix on or below a diagonal, which is from -rows to columns.
int64_t count_below(int64_t rows, int64_t columns, int64_t diagonal) {
  const int64_t first_row = std::clamp<int64_t>(-diagonal, 0, rows);
  const int64_t full_from = std::clamp(columns - diagonal - 1, first_row, rows);
  const int64_t sloping = full_from - first_row;
  return (sloping * (first_row + diagonal + 1)) + (sloping * (sloping - 1) / 2) +
         ((rows - full_from) * columns);
}

void require_indexable(int64_t rows, int64_t columns, DType dtype) {
  product({rows, columns, 2});
  if (dtype == int32 && std::max(rows, columns) - 1 > INT32_MAX) {
    fail(OD_OUT_OF_RANGE, "the indices of shape ", Dims{rows, columns}, " do not fit int32");
  }
}

}  // namespace

Tensor tril(const Tensor& input, int64_t diagonal) { return keep_band(input, {}, diagonal); }

Tensor triu(const Tensor& input, int64_t diagonal) { return keep_band(input, diagonal, {}); }

Tensor matrix_band_part(const Tensor& x, int64_t lower, int64_t upper) {
  return keep_band(x, lower < 0 ? INT64_MIN : -lower,
                   upper < 0 ? std::nullopt : std::optional(upper));
}

Tensor tril_indices(int64_t row, int64_t col, int64_t offset, DType dtype) {
  require_indexable(row, col, dtype);
  const int64_t diagonal = std::clamp(offset, -row, col);
  return band_indices(
      std::max<int64_t>(-diagonal, 0), col > 0 ? row : 0, dtype, count_below(row, col, diagonal),
      [](int64_t /*row*/) { return int64_t{0}; },
      [&](int64_t each) { return std::min(each + diagonal + 1, col); });
}

Tensor triu_indices(int64_t row, int64_t col, int64_t offset, DType dtype) {
  require_indexable(row, col, dtype);
  const int64_t diagonal = std::clamp(offset, -row, col);
  return band_indices(
      0, col > 0 ? std::min(row, col - diagonal) : 0, dtype, count_below(col, row, -diagonal),
      [&](int64_t each) { return std::max<int64_t>(each + diagonal, 0); },
      [&](int64_t /*row*/) { return col; });
}

Tensor diagonal_scatter(const Tensor& input, const Tensor& src, int64_t offset, int64_t dim1,
                        int64_t dim2) {
  const int64_t length = ops::diagonal(input, offset, dim1, dim2).size(-1);
  const int64_t columns = input.size(dim2);
  const int64_t first = length == 0 ? 0 : offset < 0 ? -offset * columns : offset;
  const Tensor matrices = ops::movedim(input, {dim1, dim2}, {-2, -1});
  const int axis = input.rank() - 2;
  const Tensor flat = ops::reshape(
      matrices, spliced(matrices.sizes(), axis, axis + 2, {input.size(dim1) * columns}));
  const Tensor places = ops::progression(ops::iota(length), first, columns + 1, int64);
  const Tensor updated = combine_slices(flat, places, src, axis, Combination::assign);
  return ops::movedim(ops::reshape(updated, matrices.sizes()), {-2, -1}, {dim1, dim2});
}

Tensor diag_embed(const Tensor& input, int64_t offset, int64_t dim1, int64_t dim2) {
  require_rank(input, 1, "input");
  require(dim1 != dim2, "dim1 and dim2 must differ");
  require(offset >= -INT32_MAX && offset <= INT32_MAX, "offset is too large");
  const int64_t side = input.size(-1) + std::abs(offset);
  const int axis = input.rank() - 1;
  const Tensor zeros =
      virtual_zeros(spliced(input.sizes(), axis, axis + 1, {side, side}), input.dtype());
  return ops::movedim(diagonal_scatter(zeros, input, offset, axis, axis + 1), {-2, -1},
                      {dim1, dim2});
}

Tensor diagflat(const Tensor& input, int64_t offset) {
  return diag_embed(ops::reshape(input, -1), offset, 0, 1);
}

Tensor diag(const Tensor& input) {
  return ops::reshape(diagflat(input, 0), input.sizes().append(input.sizes()));
}

}  // namespace opdock::composites
