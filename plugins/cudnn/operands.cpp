#include "plugins/cudnn/operands.hpp"

#include "plugins/cuda/context.hpp"

namespace opdock::cudnn {

int64_t extent_of(TensorView tensor) {
  int64_t extent = 1;
  for (int axis = 0; axis < tensor.rank(); ++axis) {
    extent += (tensor.size(axis) - 1) * tensor.stride(axis);
  }
  return extent;
}

int64_t check_operands(const Operands& operands) {
  int64_t largest = 0;
  for (const TensorView operand : operands) {
    if (operand && operand.dtype() != operands[kOutput].dtype()) {
      decline("the operands and the result differ in dtype");
    }
    largest = std::max(largest, operand ? extent_of(operand) : 0);
  }
  if (largest > INT32_MAX) {
    decline("a tensor spans more than ", INT32_MAX, " elements");
  }
  return largest;
}

AlignedOperands::AlignedOperands(const Call& call, const Operands& operands)
    : call_(call), operands_(operands) {
  for (int position = 0; position < kOperandCount; ++position) {
    const TensorView operand = operands[position];
    void* address = cuda::address_of(operand);
    addresses_[position] = address;
    if (std::bit_cast<uintptr_t>(address) % kAlignment != 0) {
      // Scratch memory would cost every run what few need.
      copies_[position] = Tensor::empty({extent_of(operand)}, operand.dtype(), call.raw().context);
      addresses_[position] = cuda::address_of(copies_[position].view());
      if (position != kOutput) {
        copy(position, addresses_[position], address);
      }
    }
  }
}

void AlignedOperands::deliver_output() const {
  if (copies_[kOutput]) {
    copy(kOutput, cuda::address_of(operands_[kOutput]), addresses_[kOutput]);
  }
}

void AlignedOperands::copy(int position, void* target, const void* source) const {
  const cuda::UsingDevice current(cuda::device_of(call_));
  const Tensor& sized = copies_[position];
  cuda::check(cudaMemcpyAsync(target, source, sized.count() * bytes_of(sized.dtype()),
                              cudaMemcpyDeviceToDevice, cuda::stream_of(call_)),
              "cudaMemcpyAsync");
}

}  // namespace opdock::cudnn
