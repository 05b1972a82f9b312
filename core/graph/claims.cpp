#include "core/graph/claims.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/graph/rewrites.hpp"

namespace opdock::core {
namespace {

/// Some consecutive nodes of a graph, as a plugin sees them.
class Subgraph {
 public:
  Subgraph(std::span<const Node> nodes, const Uses& uses) {
    std::unordered_map<const od_tensor*, int> inner_uses;
    std::unordered_set<const od_tensor*> known;
    for (const Node& node : nodes) {
      for_each_tensor(node.args, [&](od_tensor* value) {
        ++inner_uses[value];
        if (TensorView(value).is_symbolic() && known.insert(value).second) {
          inputs_.push_back(value);
        }
      });
      for_each_tensor(node.results, [&](od_tensor* value) { known.insert(value); });
      nodes_.push_back(describe(node));
    }
    for (const Node& node : nodes) {
      for_each_tensor(node.results, [&](od_tensor* value) {
        if (uses.count(value) > inner_uses[value]) {
          outputs_.push_back(value);
        }
      });
    }
    raw_ = {sizeof(od_subgraph), nodes_.data(),   nodes_.size(),  inputs_.data(),
            inputs_.size(),      outputs_.data(), outputs_.size()};
  }

  const od_subgraph* get() const { return &raw_; }
  Values inputs(ValueArena& arena) const { return values_of(inputs_, arena); }
  Values outputs(ValueArena& arena) const { return values_of(outputs_, arena); }

 private:
  static Values values_of(const std::vector<od_tensor*>& tensors, ValueArena& arena) {
    const std::span<od_value> values = arena.make(tensors.size());
    std::ranges::transform(tensors, values.begin(),
                           [](od_tensor* tensor) { return to_value(tensor); });
    return values;
  }

  const od_node* describe(const Node& node) {
    const std::span<od_tensor*> outputs = flatten_results(node.results, arena_);
    od_node& raw = arena_.make<od_node>(1).front();
    raw = {
        sizeof(od_node),  arena_.string(node.origins.empty() ? "" : node.origins.front()).as.string,
        node.op,          node.args.data(),
        node.args.size(), outputs.data(),
        outputs.size()};
    return &raw;
  }

  ValueArena arena_;
  std::vector<const od_node*> nodes_;
  std::vector<od_tensor*> inputs_;
  std::vector<od_tensor*> outputs_;
  od_subgraph raw_{};
};

class Offer {
 public:
  Offer(const Device& device, const Candidate& candidate, Graph& graph)
      : device_(device),
        candidate_(candidate),
        plugin_(device.runtime().plugin(candidate)),
        graph_(graph),
        uses_(graph) {}

  /// The graph's nodes, with each run that the plugin compiles replaced by one.
  std::vector<Node> settle() {
    const std::vector<uint8_t> granted = ask();
    std::vector<Node> settled;
    for (size_t first = 0; first < granted.size();) {
      const size_t last = std::find(granted.begin() + static_cast<ptrdiff_t>(first), granted.end(),
                                    1 - granted[first]) -
                          granted.begin();
      const std::span<const Node> run = std::span(graph_.nodes).subspan(first, last - first);
      if (std::optional<Node> compiled = granted[first] != 0 ? compile(run) : std::nullopt) {
        settled.push_back(std::move(*compiled));
      } else {
        settled.insert(settled.end(), run.begin(), run.end());
      }
      first = last;
    }
    return settled;
  }

 private:
  /// One for each node that the plugin wants and may have. It is shown no earlier plugin's claims.
  std::vector<uint8_t> ask() const {
    std::vector<Node> open;
    std::ranges::copy_if(graph_.nodes, std::back_inserter(open),
                         [](const Node& node) { return node.op != nullptr; });
    std::vector<uint8_t> wanted(open.size());
    check(plugin_.compiler()->claim(&device_.context(), plugin_.instance(),
                                    Subgraph(open, uses_).get(), wanted.data()));
    std::vector<uint8_t> granted;
    size_t next = 0;
    for (const Node& node : graph_.nodes) {
      const bool is_wanted = node.op != nullptr && wanted[next++] != 0;
      granted.push_back(is_wanted && !node.op->is_ordered() &&
                                best_node_priority(Target::of(device_), node) <= candidate_.priority
                            ? 1
                            : 0);
    }
    return granted;
  }

  std::optional<Node> compile(std::span<const Node> run) const {
    const Subgraph part(run, uses_);
    od_prepared prepared{sizeof(od_prepared), nullptr, 0};
    try {
      check(plugin_.compiler()->compile(&device_.context(), plugin_.instance(), part.get(),
                                        &prepared));
    } catch (const Error& error) {
      if (error.code() != OD_DECLINED) {
        fail(error.code(), "plugin ", candidate_.manifest->name,
             " failed to compile its claim: ", error.what());
      }
      return std::nullopt;
    }
    Node node{.args = part.inputs(graph_.arena), .results = part.outputs(graph_.arena)};
    node.claim = std::make_shared<Claim>(
        Claim{candidate_, own_state(prepared.state, plugin_.compiler()->release),
              prepared.scratch_bytes});
    node.label = "subgraph";
    for (const Node& each : run) {
      std::ranges::copy(each.origins, std::back_inserter(node.origins));
    }
    node.origins.erase(std::ranges::unique(node.origins).begin(), node.origins.end());
    return node;
  }

  const Device& device_;
  const Candidate& candidate_;
  Plugin& plugin_;
  Graph& graph_;
  Uses uses_;
};

}  // namespace

void grant_claims(const Device& device, Graph& graph) {
  for (const Candidate& candidate : device.runtime().table().compilers()) {
    Plugin& plugin = device.runtime().plugin(candidate);
    if (candidate.manifest->claims->platform == device.platform() && plugin.open() &&
        plugin.compiler() != nullptr) {
      graph.nodes = Offer(device, candidate, graph).settle();
    }
  }
}

}  // namespace opdock::core
