// Choosing what runs each node of a lowered graph, in the order that docs/architecture.md gives.
#pragma once

#include <functional>
#include <unordered_map>

#include "core/dispatch/placement.hpp"
#include "core/plan/builder.hpp"

namespace opdock::core {

/// Receives each thing that dispatch considers.
using Reporter = std::function<void(const od_candidate&)>;

class Dispatcher {
 public:
  /// Only in a model are layouts chosen for the nodes that follow.
  Dispatcher(PlanBuilder& builder, bool in_model, Reporter reporter);
  /// Tells the reporter what was considered, whether or not dispatch succeeded.
  ~Dispatcher();
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;

  /// Fuses the graph and adds its steps. Its inputs stand for `inputs`, and its results come back
  /// as slots.
  Values schedule(Graph& graph, std::span<od_tensor* const> inputs, const Device& device);

  /// `value` in memory that the caller will own. With `contiguous`, it is that as well.
  Slot& deliver(Slot& value, bool contiguous);
  /// Writes `value` into `target`: by a last copy if `staged`, and otherwise directly where it can.
  void deliver_into(Slot& value, Slot& target, bool staged);

 private:
  using Slots = std::vector<od_tensor*>;  // Results, flattened.
  using Bindings = std::unordered_map<const od_tensor*, od_tensor*>;

  struct Request {
    const Schema& op;
    Values args;
    Inference inference;
    const Device* device;
    std::string_view label;
    Slot* destination = nullptr;  // For `copy`.
    bool is_piece = false;        // Of a formula, so that it is not split again.

    DType dtype() const {
      return dispatch_dtype(op, args,
                            inference.outputs[0] ? inference.outputs[0]->dtype : OD_NO_DTYPE);
    }
  };

  struct Report {
    const Candidate* candidate;
    const Device* device;
    bool chosen;
    std::string op;
    std::string reason;
  };

  /// How much had been reported and warned of, before something that may be taken back.
  struct Mark {
    size_t reports;
    size_t warnings;
  };

  // dispatcher.cpp: the order of choices.
  void emit(const Node& node, Bindings& bindings, const Device& device);
  Values bound(Values values, Bindings& bindings);
  Request request_for(const Node& node, Bindings& bindings, const Device& device);
  Slots dispatch(const Request& request);
  Slots run_composite(const Request& request);
  Slots fall_back(const Request& request, const Refusals& refusals);
  std::optional<Slots> try_fused(const Node& node, Bindings& bindings, const Device& device);
  bool is_outranked(const Node& part, int priority, Bindings& bindings, const Device& device);
  Slots run_claim(const Node& node, Bindings& bindings, const Device& device);

  // kernels.cpp: offering a call to kernels.
  std::vector<Verdict> select(const Request& request) const;
  std::optional<Slots> try_kernels(const Request& request, Refusals& refusals);
  std::optional<Slots> launch(const Request& request, const Verdict& verdict, std::string& refusal);
  Request adapt(const Request& request, const Adaptation& adaptation);
  Slots allocate_outputs(const Request& request, const KernelEntry* entry);
  void note_warnings(const Request& request, const Verdict& verdict);
  void report(const Request& request, const Candidate* candidate, bool chosen,
              const std::string& reason);
  Mark mark() { return {reports_.size(), builder_.plan().warnings.size()}; }
  void take_back(Mark since);

  // pieces.cpp: the calls that the core makes itself.
  std::optional<Slots> try_formula(const Request& request, Refusals& refusals);
  Slot& run_pieces(const Request& map);
  Request request_to(const Device& device, std::string_view name, Values args);
  Slot& view(const Request& request);
  Slot& copy(const Device& device, Slot& source, Slot* destination = nullptr);
  Slot& cast(const Device& device, Slot& source, DType dtype);
  Slot& fill(const Device& device, const od_value& scalar, const TensorType& type);
  Slot& expand(const Slot& source, const Dims& sizes);

  ValueArena& arena() { return builder_.plan().arena; }

  PlanBuilder& builder_;
  bool in_model_;
  Reporter reporter_;
  std::vector<Report> reports_;
  std::vector<std::string_view> origins_;  // Of the node in hand.
};

}  // namespace opdock::core
