#include "tools/conformance/calling.hpp"

namespace opdock::conformance {

Outputs call_op(Context context, const char* op, Values args, std::span<const Tensor> targets) {
  const Op found(op, context);
  od_random random{.seed = 1, .offset = 0};
  od_context seeded = *context.get();
  seeded.random = &random;
  std::array<od_value, OD_MAX_RESULTS> results{};
  std::ranges::transform(targets, results.begin(),
                         [](const Tensor& target) { return to_value(target); });
  check(api().call(&seeded, found.get(), args.data(), args.size(), results.data()));

  Outputs outputs;
  for (size_t index = 0; index < found->result_count; ++index) {
    const Value owner(index < targets.size() && targets[index] ? kNone : results.at(index));
    for_each_leaf({&results.at(index), 1}, [&](const od_value& leaf) {
      if (is_tensor(leaf)) {
        outputs.push_back(Tensor::retain(leaf.as.tensor));
      } else if (is_scalar(leaf)) {
        outputs.push_back(Tensor::from({real_of(leaf)}));
      }
    });
  }
  return outputs;
}

std::vector<Value> infer_op(Context context, const char* op, Values args) {
  const Using in_use(context);
  return Op(op, context).infer(args);
}

}  // namespace opdock::conformance
