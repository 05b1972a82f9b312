#include "opdock/args/math/matmul.hpp"
#include "registry/rules/rules.hpp"

namespace opdock::rules {

void matmul(const Schema& /*op*/, Values args, Inference& inference) {
  const args::Matmul matmul(args);
  const Dims left = matmul.input().sizes();
  const Dims right = matmul.other().sizes();
  require(!left.empty() && !right.empty(), "both operands need an axis: input is ", left,
          " and other is ", right);
  const int left_batch = std::max(left.size() - 2, 0);
  const int right_batch = std::max(right.size() - 2, 0);
  require(agree(left.back(), right[right_batch]), "inner sizes differ: input is ", left,
          " and other is ", right);

  const Dims batch = broadcast(left.slice(0, left_batch), right.slice(0, right_batch));
  const TensorType result{matmul.input().dtype(),
                          Dims(batch)
                              .append(left.slice(left_batch, left.size() - 1))
                              .append(right.from(right_batch + 1))};
  require(check_fused(matmul.epilogue(), result, matmul.epilogue_inputs()) == result.dtype,
          "an epilogue must keep the dtype");
  inference.outputs[0] = result;
  if (left.size() > 1) {
    inference.broadcasts.push_back({0, Dims(batch).append(left.from(left_batch))});
  }
  if (right.size() > 1) {
    inference.broadcasts.push_back({1, Dims(batch).append(right.from(right_batch))});
  }
}

}  // namespace opdock::rules
