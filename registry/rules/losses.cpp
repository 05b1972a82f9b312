#include "opdock/args/nn/distances.hpp"
#include "opdock/args/primitives/ctc.hpp"
#include "registry/rules/rules.hpp"

namespace opdock::rules {
namespace {

void require_order(double order) { require(order >= 0, "p must be at least 0, not ", order); }

template <class Lengths>
void require_lengths(const Lengths& lengths, int64_t samples, int64_t longest,
                     std::string_view name) {
  require(agree(std::ssize(lengths), samples), name, " has ", std::ssize(lengths),
          " lengths, and there are ", samples, " samples");
  for (const int64_t length : lengths) {
    require(longest == kUnknown || length <= longest, name, " holds ", length,
            ", and the sequences have only ", longest, " places");
  }
}

}  // namespace

void cdist(const Schema& /*op*/, Values args, Inference& inference) {
  const args::Cdist cdist(args);
  const Dims left = cdist.x1().sizes();
  const Dims right = cdist.x2().sizes();
  require_order(cdist.p());
  require(left.size() >= 2 && right.size() >= 2 && agree(left.back(), right.back()),
          "the operands must be matrices whose rows have one length: x1 is ", left, " and x2 is ",
          right);
  const int left_batch = left.size() - 2;
  const int right_batch = right.size() - 2;
  const Dims batch = broadcast(left.slice(0, left_batch), right.slice(0, right_batch));
  inference.outputs[0] = {cdist.x1().dtype(),
                          Dims(batch).append(Dims{left[left_batch], right[right_batch]})};
  inference.broadcasts.push_back({0, Dims(batch).append(left.from(left_batch))});
  inference.broadcasts.push_back({1, Dims(batch).append(right.from(right_batch))});
}

void pdist(const Schema& /*op*/, Values args, Inference& inference) {
  const args::Pdist pdist(args);
  const Dims sizes = pdist.input().sizes();
  require_order(pdist.p());
  require(sizes.size() == 2, "input must be a matrix, and its shape is ", sizes);
  const int64_t rows = sizes[0];
  require(rows <= INT32_MAX, "input has too many rows for their pairs to be counted: ", rows);
  inference.outputs[0] = {pdist.input().dtype(),
                          Dims{rows == kUnknown ? kUnknown : rows * (rows - 1) / 2}};
}

void ctc_forward(const Schema& /*op*/, Values args, Inference& inference) {
  const args::CtcForward ctc(args);
  const Dims sizes = ctc.log_probs().sizes();
  const Dims targets = ctc.targets().sizes();
  require(sizes.size() == 3 && targets.size() == 2 && agree(sizes[1], targets[0]),
          "log_probs must be [T, N, C] and targets [N, S], not ", sizes, " and ", targets);
  require(sizes[2] == kUnknown || ctc.blank() < sizes[2], "blank is ", ctc.blank(),
          ", and there are ", sizes[2], " classes");
  require(targets[1] < INT64_MAX / 2, "targets is too long: ", targets);
  require_lengths(ctc.input_lengths(), sizes[1], sizes[0], "input_lengths");
  require_lengths(ctc.target_lengths(), sizes[1], targets[1], "target_lengths");
  const int64_t states = targets[1] == kUnknown ? kUnknown : (2 * targets[1]) + 1;
  const DType dtype = ctc.log_probs().dtype();
  inference.outputs = {TensorType{dtype, Dims{sizes[1]}},
                       TensorType{dtype, Dims{sizes[1], sizes[0], states}}};
}

}  // namespace opdock::rules
