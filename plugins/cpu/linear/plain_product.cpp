// Matrix products of integers and complex numbers, in loops that the compiler vectorises.
#include <complex>

#include "plugins/cpu/linear/methods.hpp"
#include "plugins/cpu/linear/workspace.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/linear/plain_product.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/linear/unrolling-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

/// Unsigned integers wrap, and their bits are also those of the signed product.
template <std::unsigned_integral T>
HWY_INLINE T times(T left, T right) {
  return static_cast<T>(std::common_type_t<T, unsigned>{left} * right);
}

/// Written out, since the operator is a library call for each element.
template <class T>
HWY_INLINE std::complex<T> times(std::complex<T> left, std::complex<T> right) {
  return {(left.real() * right.real()) - (left.imag() * right.imag()),
          (left.real() * right.imag()) + (left.imag() * right.real())};
}

/// Adds a product to the output, from copies of the right operand that stay in cache.
template <class T>
void add_product(Matrix<T> left, Matrix<T> right, Rows<T> output, int64_t rows, int64_t columns,
                 int64_t depth) {
  constexpr int64_t kDepth = 32;
  constexpr int64_t kColumns = 512 / sizeof(T);
  std::array<std::array<T, kColumns>, kDepth> copy;
  for (int64_t first_column = 0; first_column < columns; first_column += kColumns) {
    const int64_t width = std::min(kColumns, columns - first_column);
    for (int64_t first = 0; first < depth; first += kDepth) {
      const int64_t count = std::min(kDepth, depth - first);
      for (int64_t step = 0; step < count; ++step) {
        for (int64_t column = 0; column < width; ++column) {
          copy[step][column] = *right.from(first + step, first_column + column).data;
        }
      }
      for (int64_t row = 0; row < rows; ++row) {
        T* HWY_RESTRICT sums = output.from(row, first_column).data;
        for (int64_t step = 0; step < count; ++step) {
          const T factor = *left.from(row, first + step).data;
          for (int64_t column = 0; column < width; ++column) {
            sums[column] += times(factor, copy[step][column]);
          }
        }
      }
    }
  }
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {
namespace {

template <class T>
class PlainProduct final : public Method {
 public:
  explicit PlainProduct(Product product) : product_(std::move(product)) {}

  void run(const Call& call, const Operands& operands) const override {
    constexpr int64_t kRows = 64;
    const int64_t parts = divide_up(product_.rows, kRows);
    const int64_t cost = 4 * (product_.rows / parts) * product_.columns * product_.depth;
    for_tasks(call, product(product_.batch) * parts, cost, [&](int64_t task, int /*worker*/) {
      multiply(operands, task / parts, Interval::share(product_.rows, task % parts, parts));
    });
  }

 private:
  void multiply(const Operands& operands, int64_t matrix, Interval rows) const {
    T* first = operands.output.data<T>() + (matrix * product_.rows + rows.first) * product_.columns;
    std::fill_n(first, rows.count * product_.columns, T{});
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(add_product<T>)(
        matrix_of<T>(operands.left, product_, product_.left, matrix).from(rows.first, 0),
        matrix_of<T>(operands.right, product_, product_.right, matrix),
        Rows<T>{first, product_.columns}, rows.count, product_.columns, product_.depth);
  }

  Product product_;
};

}  // namespace

std::unique_ptr<Method> prepare_plain_product(const Product& product, DType dtype) {
  if (dtype == complex64) {
    return std::make_unique<PlainProduct<std::complex<float>>>(product);
  }
  switch (bits_of(dtype)) {
    case 8:
      return std::make_unique<PlainProduct<uint8_t>>(product);
    case 16:
      return std::make_unique<PlainProduct<uint16_t>>(product);
    case 32:
      return std::make_unique<PlainProduct<uint32_t>>(product);
    case 64:
      return std::make_unique<PlainProduct<uint64_t>>(product);
    default:
      return std::make_unique<PlainProduct<std::complex<double>>>(product);
  }
}

}  // namespace opdock::cpu
#endif
