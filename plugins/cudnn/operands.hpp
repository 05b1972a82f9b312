// A call's tensors, and their addresses as cuDNN needs them.
#pragma once

#include <array>

#include "opdock/plugin/kernel.hpp"
#include "opdock/tensor.hpp"

namespace opdock::cudnn {

/// What cuDNN is told of every address. Some engines assume it whatever they are told.
inline constexpr int64_t kAlignment = 16;

inline constexpr int kOperandCount = 5;
inline constexpr int kOutput = 0;

/// The output, which has no gaps, and then the inputs. Absent ones are null. No stride is negative.
using Operands = std::array<TensorView, kOperandCount>;
using Addresses = std::array<void*, kOperandCount>;

/// The number of elements from a tensor's first to its last.
int64_t extent_of(TensorView tensor);

/// The largest extent. It declines operands of several dtypes, or beyond 32-bit indices.
int64_t check_operands(const Operands& operands);

/// Stands aligned copies in for the operands that are not aligned, which only views can be.
class AlignedOperands {
 public:
  AlignedOperands(const Call& call, const Operands& operands);

  const Addresses& addresses() const { return addresses_; }
  /// To be called after the launch.
  void deliver_output() const;

 private:
  void copy(int position, void* target, const void* source) const;

  const Call& call_;
  Operands operands_;
  Addresses addresses_{};
  std::array<Tensor, kOperandCount> copies_;
};

}  // namespace opdock::cudnn
