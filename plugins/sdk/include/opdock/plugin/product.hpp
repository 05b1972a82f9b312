// For kernels of `matmul` and `conv`: a call as a batch of matrix products, and common epilogues.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "opdock/args/math/matmul.hpp"
#include "opdock/value.hpp"

namespace opdock {

/// The strides of a batch of matrices. An axis that is broadcast has stride 0.
struct MatrixStrides {
  Dims batch{};
  int64_t row = 0;
  int64_t column = 0;

  /// Whether one matrix serves the whole batch.
  bool is_shared() const { return std::ranges::count(batch, 0) == batch.size(); }
};

/// For each index into `batch`, [rows, depth] times [depth, columns].
struct Product {
  Dims batch{};
  int64_t rows = 1;
  int64_t columns = 1;
  int64_t depth = 1;
  MatrixStrides left{};
  MatrixStrides right{};
  MatrixStrides output{};
  /// What is read along with the output: the epilogue's inputs, and then any bias.
  std::vector<MatrixStrides> extras{};

  /// Where an operand's matrix number `index` starts.
  int64_t offset(const MatrixStrides& strides, int64_t index) const {
    int64_t total = 0;
    for (int axis = batch.size() - 1; index > 0; --axis) {
      total += index % batch[axis] * strides.batch[axis];
      index /= batch[axis];
    }
    return total;
  }

  /// Makes fewer and taller products, as far as they share their right operand.
  void merge_batch_into_rows() {
    std::vector<MatrixStrides*> by_row{&left, &output};
    for (MatrixStrides& extra : extras) {
      by_row.push_back(&extra);
    }
    const auto continues_rows = [&](const MatrixStrides* strides) {
      return batch.back() == 1 || rows == 1 || strides->batch.back() == strides->row * rows;
    };
    while (!batch.empty() && right.batch.back() == 0 &&
           std::ranges::all_of(by_row, continues_rows)) {
      const int last = batch.size() - 1;
      for (MatrixStrides* strides : by_row) {
        strides->row = rows == 1 ? strides->batch.back() : strides->row;
        strides->batch.erase(last);
      }
      rows *= batch.back();
      right.batch.erase(last);
      batch.erase(last);
    }
  }
};

/// The strides that read an epilogue's input, which may be a scalar, in the output's shape.
inline Dims strides_along(TensorView operand, TensorView output) {
  return operand ? operand.strides_for(output.sizes()) : Dims::filled(output.rank(), 0);
}

/// The one stride that walks all the axes from `first` on in row-major order, if there is one.
inline std::optional<int64_t> merged_stride(const Dims& sizes, const Dims& strides, int first) {
  int64_t stride = 0;
  int64_t count = 1;
  for (int axis = sizes.size() - 1; axis >= first; --axis) {
    if (count == 1 && sizes[axis] > 1) {
      stride = strides[axis];
    }
    if (sizes[axis] > 1 && strides[axis] != stride * count) {
      return std::nullopt;
    }
    count *= sizes[axis];
  }
  return stride;
}

inline Product product_of(const args::Matmul& args, TensorView output) {
  const TensorView left = args.input();
  const TensorView right = args.other();
  const bool has_rows = left.rank() > 1;
  const bool has_columns = right.rank() > 1;
  const int batch_rank = output.rank() - (has_rows ? 1 : 0) - (has_columns ? 1 : 0);
  Product product{.batch = output.sizes().slice(0, batch_rank),
                  .rows = has_rows ? left.size(-2) : 1,
                  .columns = has_columns ? right.size(-1) : 1,
                  .depth = left.size(-1)};
  const Dims full = Dims(product.batch).append(Dims{1, 1});
  const auto split = [&](const Dims& strides, bool row, bool column) {
    return MatrixStrides{.batch = strides.slice(0, batch_rank),
                         .row = row ? strides[strides.size() - (column ? 2 : 1)] : 0,
                         .column = column ? strides.back() : 0};
  };
  product.left = split(left.strides_for(full), has_rows, true);
  product.right = split(right.strides_for(full), true, has_columns);
  product.output = split(strides_along(output, output), has_rows, has_columns);
  for (const od_value& input : args.epilogue_inputs()) {
    product.extras.push_back(split(strides_along(tensor_of(input), output), has_rows, has_columns));
  }
  product.merge_batch_into_rows();
  return product;
}

/// The epilogue `maximum(x / divisor + addend + ..., 0)`, any part of which may be absent.
struct SimpleEpilogue {
  double divisor = 1;
  /// Positions in `epilogue_inputs`, in the order of addition.
  std::vector<int> addends{};
  bool rectifies = false;
};

/// Nothing if the formula has another form, or any dtype but `dtype`.
inline std::optional<SimpleEpilogue> match_simple_epilogue(std::span<const od_instruction> formula,
                                                           DType dtype) {
  SimpleEpilogue simple;
  if (formula.empty()) {
    return simple;
  }
  if (std::ranges::count(formula, dtype, &od_instruction::dtype) != std::ssize(formula)) {
    return std::nullopt;
  }
  const od_instruction* step = &formula.back();
  // Moves to one operand of `step` if the other is of the wanted kind, and returns that other.
  const auto peel = [&](od_function function, auto is_wanted) -> const od_instruction* {
    const int first_side = function == OD_FN_DIV ? 1 : 0;
    for (int side = first_side; side < 2 && step->function == function; ++side) {
      const od_instruction& operand = formula[step->operands[side]];
      if (is_wanted(operand)) {
        step = &formula[step->operands[1 - side]];
        return &operand;
      }
    }
    return nullptr;
  };
  const auto is_constant = [](const od_instruction& it) { return it.function == OD_FN_CONSTANT; };
  const auto is_zero = [&](const od_instruction& it) {
    return is_constant(it) && real_of(it.constant) == 0 && !std::signbit(real_of(it.constant));
  };
  const auto is_extra = [](const od_instruction& it) {
    return it.function == OD_FN_INPUT && it.operands[0] > 0;
  };
  simple.rectifies = peel(OD_FN_MAXIMUM, is_zero) != nullptr;
  while (const od_instruction* addend = peel(OD_FN_ADD, is_extra)) {
    simple.addends.insert(simple.addends.begin(), addend->operands[0] - 1);
  }
  if (const od_instruction* divisor = peel(OD_FN_DIV, is_constant)) {
    simple.divisor = real_of(divisor->constant);
  }
  const bool is_product = step->function == OD_FN_INPUT && step->operands[0] == 0;
  return is_product ? std::optional(simple) : std::nullopt;
}

}  // namespace opdock
