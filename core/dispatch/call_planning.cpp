#include "core/dispatch/call_planning.hpp"

#include "core/dispatch/arguments.hpp"
#include "core/graph/lowering.hpp"
#include "core/graph/rewrites.hpp"

namespace opdock::core {
namespace {

class CallPlanner {
 public:
  CallPlanner(const Device& device, Reporter reporter)
      : device_(device),
        builder_(device, constants_),
        dispatcher_(builder_, false, std::move(reporter)),
        lowering_(Target::of(device), graph_, {}) {}

  std::unique_ptr<CallPlan> plan(const Schema& op, Values args, Values given_targets,
                                 Writing writing) && {
    const Values lowered = lowering_.lower(op, stand_ins(op, args));
    const std::span<od_value> targets = graph_.arena.copy(given_targets);
    std::optional<size_t> written_input;
    if (const auto written =
            writing == Writing::none ? std::nullopt : written_parameter(op, args)) {
      require(!is_tensor(targets[0]), "the call writes into ", op.meaning->args[*written].name,
              ", so it takes no other tensor to write into");
      targets[0] = args[*written];
      written_input = 0;
      for_each_tensor(args.first(*written),
                      [&](const od_tensor* /*earlier*/) { ++*written_input; });
    }
    graph_.results = converted_for(targets, lowered);
    if (graph_.nodes.size() > 1) {
      remove_unused(graph_);
    }
    const std::span<od_value> slots = graph_.arena.replace_tensors(
        targets, [this](const od_tensor* target) { return &builder_.add_target(*target); });
    const Values results = deliver(op, dispatcher_.schedule(graph_, inputs_, device_), slots,
                                   writing == Writing::staged);
    auto planned = std::make_unique<CallPlan>(std::move(builder_).finish(results));
    planned->written_input = written_input;
    return planned;
  }

 private:
  /// The arguments with a placeholder for each tensor, and a number on each scalar that may vary.
  Values stand_ins(const Schema& op, Values args) {
    const std::span<od_value> replaced = graph_.arena.make(args.size());
    for (size_t index = 0; index < args.size(); ++index) {
      const bool is_open = index < op.args.size() && leaves_scalars_open(op, op.args[index]);
      replaced[index] = graph_.arena.copy(args.subspan(index, 1), [&](od_value leaf) {
        if (is_tensor(leaf)) {
          inputs_.push_back(&builder_.add_input(*leaf.as.tensor));
          return to_value(graph_.inputs.emplace_back(
              graph_.keep(new_placeholder(device_, type_of(leaf.as.tensor)))));
        }
        if (is_scalar(leaf)) {
          leaf.count = is_open ? ++builder_.plan().scalar_count : 0;
        }
        return leaf;
      })[0];
    }
    return replaced;
  }

  /// The results, each in the dtype of its target.
  Values converted_for(Values targets, Values results) {
    const std::span<od_value> converted = graph_.arena.copy(results);
    for (size_t index = 0; index < targets.size(); ++index) {
      if (const TensorView target = tensor_of(targets[index])) {
        require(is_tensor(results[index]), "result ", index,
                " is not a tensor, so it cannot be written into one");
        check_target(*target.get(), *results[index].as.tensor);
        if (results[index].as.tensor->dtype != target.dtype()) {
          converted[index] = lowering_.lower(
              builtin("cast"), std::array{results[index], to_value(target.dtype())})[0];
        }
      }
    }
    return converted;
  }

  Values deliver(const Schema& op, Values values, Values targets, bool staged) {
    const std::span<od_value> results = graph_.arena.make(values.size());
    // The results for the caller come first: one may be read from memory that a target shares.
    for (size_t index = 0; index < values.size(); ++index) {
      if (!is_tensor(targets[index])) {
        results[index] =
            graph_.arena.replace_tensors(values.subspan(index, 1), [&](od_tensor* value) {
              Slot& slot = Slot::of(value);
              const bool may_be_view =
                  op.meaning->kind == OD_KIND_VIEW || op.meaning->kind == OD_KIND_COMPOSITE;
              return may_be_view && slot.buffer.kind == Buffer::Kind::given
                         ? &slot
                         : &dispatcher_.deliver(slot, false);
            })[0];
      }
    }
    for (size_t index = 0; index < values.size(); ++index) {
      if (is_tensor(targets[index])) {
        dispatcher_.deliver_into(Slot::of(values[index].as.tensor),
                                 Slot::of(targets[index].as.tensor), staged);
      }
    }
    return results;
  }

  const Device& device_;
  Graph graph_;
  ConstantStore constants_;
  PlanBuilder builder_;
  Dispatcher dispatcher_;
  Lowering lowering_;
  std::vector<od_tensor*> inputs_;
};

}  // namespace

std::unique_ptr<CallPlan> plan_call(const Device& device, const Schema& op, Values args,
                                    Values targets, Writing writing, Reporter reporter) {
  return CallPlanner(device, std::move(reporter)).plan(op, args, targets, writing);
}

}  // namespace opdock::core
