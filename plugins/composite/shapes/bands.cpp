// Bands of diagonals that are packed as rows, with the highest first.
#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/scatter/combining.hpp"

namespace opdock::composites {
namespace {

struct Band {
  explicit Band(const std::vector<int64_t>& k) {
    require(!k.empty() && k.size() <= 2 && k.front() <= k.back() && k.front() >= -INT32_MAX &&
                k.back() <= INT32_MAX,
            "k must be one diagonal, or the lowest and the highest of a band");
    lowest = k.front();
    highest = k.back();
  }

  /// The rows, and then the columns, of a matrix that the longest diagonal does not pass through.
  int64_t missed_rows() const { return std::max<int64_t>(-highest, 0); }
  int64_t missed_columns() const { return std::max<int64_t>(lowest, 0); }

  int64_t lowest;
  int64_t highest;
};

/// Where a band lies in matrices of given sizes.
class Packing {
 public:
  Packing(const Band& band, const Dims& matrices, Alignment align)
      : batch_(matrices.slice(0, matrices.size() - 2)), matrices_(matrices), band_(band) {
    const int64_t rows = matrices[matrices.size() - 2];
    const int64_t columns = matrices.back();
    require(
        (band.lowest > -rows || band.lowest == 0) && (band.highest < columns || band.highest == 0),
        "the diagonals from ", band.lowest, " to ", band.highest,
        " do not all lie in a matrix of shape ", Dims{rows, columns});
    const int64_t count = band.highest - band.lowest + 1;
    const int64_t length = std::min(rows - band.missed_rows(), columns - band.missed_columns());
    const Tensor diagonal = band.highest - as(positions(count, 0, 2), int64);
    const Tensor first_row = ops::maximum(-diagonal, 0);
    const Tensor first_column = ops::maximum(diagonal, 0);
    const Tensor own_length = ops::minimum(rows - first_row, columns - first_column);
    const Tensor is_right =
        ops::where(diagonal >= 0, align == Alignment::RIGHT_LEFT || align == Alignment::RIGHT_RIGHT,
                   align == Alignment::LEFT_RIGHT || align == Alignment::RIGHT_RIGHT);
    const Tensor step = positions(length, 1, 2) - ops::where(is_right, length - own_length, 0);
    is_used_ = ops::logical_and(step >= 0, step < own_length);
    places_ = ((first_row + step) * columns) + first_column + step;
    cells_ = rows * columns;
  }

  Tensor read(const Tensor& matrices, const Tensor& padding) const {
    if (band_.lowest == band_.highest) {
      return ops::copy(ops::diagonal(matrices, band_.lowest, -2, -1));
    }
    return ops::where(is_used_, ops::gather(flat(matrices), ops::where(is_used_, places_, 0), -1),
                      padding);
  }

  /// What only fills up a short diagonal goes to one more cell, which is then dropped.
  Tensor write(const Tensor& matrices, const Tensor& diagonals) const {
    const int axis = batch_.size();
    if (band_.lowest == band_.highest) {
      return ops::diagonal_scatter(matrices, diagonals, band_.lowest, -2, -1);
    }
    const Tensor spare = virtual_zeros(Dims(batch_).append(Dims{1}), matrices.dtype());
    const Tensor written =
        combine_slices(ops::cat({flat(matrices), spare}, axis),
                       ops::where(is_used_, places_, cells_), diagonals, axis, Combination::assign);
    return ops::reshape(ops::slice_axis(written, axis, 0, cells_), matrices_);
  }

 private:
  Tensor flat(const Tensor& matrices) const {
    return ops::reshape(matrices, Dims(batch_).append(Dims{cells_}));
  }

  Dims batch_;
  Dims matrices_;
  Band band_;
  int64_t cells_;
  Tensor is_used_;
  Tensor places_;
};

}  // namespace

Tensor matrix_diag(const Tensor& x, const std::vector<int64_t>& k, int64_t num_rows,
                   int64_t num_cols, const Operand& padding_value, Alignment align) {
  const Band band(k);
  const int packed_rank = band.lowest == band.highest ? 1 : 2;
  require_rank(x, packed_rank, "x");
  const int64_t least_rows = x.size(-1) + band.missed_rows();
  const int64_t least_columns = x.size(-1) + band.missed_columns();
  const bool is_square = num_rows < 0 && num_cols < 0;
  const int64_t side = std::max(least_rows, least_columns);
  const Dims matrix{is_square      ? side
                    : num_rows < 0 ? least_rows
                                   : num_rows,
                    is_square      ? side
                    : num_cols < 0 ? least_columns
                                   : num_cols};
  const Dims sizes = spliced(x.sizes(), x.rank() - packed_rank, x.rank(), matrix);
  return Packing(band, sizes, align)
      .write(ops::broadcast_to(single_value(padding_value, x.dtype(), "padding_value"), sizes), x);
}

Tensor matrix_diag_part(const Tensor& x, const std::vector<int64_t>& k,
                        const Operand& padding_value, Alignment align) {
  require_rank(x, 2, "x");
  return Packing(Band(k), x.sizes(), align)
      .read(x, single_value(padding_value, x.dtype(), "padding_value"));
}

Tensor matrix_set_diag(const Tensor& x, const Tensor& diagonal, const std::vector<int64_t>& k,
                       Alignment align) {
  require_rank(x, 2, "x");
  return Packing(Band(k), x.sizes(), align).write(x, diagonal);
}

}  // namespace opdock::composites
