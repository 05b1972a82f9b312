#pragma once

#include "tools/conformance/array.hpp"
#include "tools/conformance/case.hpp"

namespace opdock::conformance {

/// A tensor on a device, with known bytes before it, after it and in its gaps. Read as floats they
/// are NaN, so a kernel that reads past an operand spoils its result.
class Guarded {
 public:
  static Guarded input(const Array& array, Arrangement arrangement, Context device);
  /// `order` is that of the axes in a dense one, outermost first. It is row-major if empty.
  static Guarded output(TensorView like, Arrangement arrangement, const Dims& order,
                        Context device);

  const Tensor& tensor() const { return tensor_; }

  /// What has changed that should not have, or nothing.
  std::string damage(bool elements_may_change) const;

 private:
  Guarded(DType dtype, const Dims& sizes, Arrangement arrangement, const Dims& order,
          std::byte mark);
  void upload(Context device);

  DType dtype_;
  Dims sizes_;
  Dims strides_;
  int64_t first_ = 0;  // The place of the first element, in bytes.
  std::vector<std::byte> image_;
  Tensor memory_;
  Tensor tensor_;
};

/// Elements without guards, on the CPU. The array must outlive the tensor.
Tensor borrow(Array& array, Context cpu);

}  // namespace opdock::conformance
