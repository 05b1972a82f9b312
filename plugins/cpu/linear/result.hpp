// The output of a product or a convolution, with its bias and its epilogue.
#pragma once

#include <optional>
#include <span>

#include "opdock/plugin/product.hpp"
#include "plugins/cpu/formula/program.hpp"
#include "plugins/cpu/linear/block.hpp"

namespace opdock::cpu {

/// The tensors of one call, as the sides of a `Product`.
struct Operands {
  TensorView left;
  TensorView right;
  TensorView output;
  /// The elements of the bias, if the product lists one among its extras.
  const void* bias;
  std::span<const od_instruction> epilogue;
  std::span<const od_value> epilogue_inputs;
};

/// A part of one of the output's matrices.
struct Region {
  int64_t matrix = 0;
  Interval rows;
  Interval columns;
};

/// One way to compute a call, prepared for its signature.
class Method {
 public:
  Method() = default;
  Method(const Method&) = delete;
  Method& operator=(const Method&) = delete;
  virtual ~Method() = default;

  virtual void run(const Call& call, const Operands& operands) const = 0;
};

template <class T>
class Result {
 public:
  /// It declines an epilogue whose result has another dtype than `T`.
  Result(Product product, const Operands& operands);

  const Product& product() const { return product_; }

  Rows<T> rows(const Operands& operands, const Region& region) const {
    T* matrix = operands.output.data<T>() + product_.offset(product_.output, region.matrix);
    return Rows<T>{matrix, product_.output.row}.from(region.rows.first, region.columns.first);
  }

  /// The part of the work that `multiply_block` can do. `interpret` then does the rest.
  Finish<T> finish(const Operands& operands, const Region& region) const;
  void interpret(const Operands& operands, const Region& region) const;

  /// Does both to sums that were made otherwise, either in place or in `sums`.
  void complete(const Operands& operands, const Region& region) const;
  void complete(const Operands& operands, const Region& region, const Matrix<T>& sums) const;

 private:
  int64_t offset(const MatrixStrides& strides, const Region& region) const;

  Product product_;
  /// Its addends are positions in the product's extras.
  SimpleEpilogue fused_;
  std::optional<Program> program_;
};

}  // namespace opdock::cpu
