// A graph as a program records it: each call as it was made.
#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "core/graph/graph.hpp"

struct od_graph {};

namespace opdock::core {

class Recording;

class NamedScope final : public Scope {
 public:
  NamedScope(Recording& recording, const od_context& outer, std::string path, od_scope_kind kind);
  NamedScope(const NamedScope&) = delete;
  NamedScope& operator=(const NamedScope&) = delete;

  /// The scope of a context that a recording gave. It throws for any other.
  static NamedScope& of(const od_context& context);

  void record(const Schema& op, Values args, od_value* results) override;
  Recording& recording() const;
  const od_context& context() const { return context_; }
  const od_context& nest(std::string_view name, od_scope_kind kind);

 private:
  friend class Recording;

  Recording* recording_;  // Null once the graph is released: its tensors may outlive it.
  od_context context_;
  std::string path_;
  od_scope_kind kind_;
};

class Recording : public od_graph {
 public:
  explicit Recording(const od_context& context);
  ~Recording();
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  static const Recording& of(const od_graph& graph) { return static_cast<const Recording&>(graph); }

  /// No two graphs of a process have the same.
  uint64_t id() const { return id_; }
  const od_context& root() const { return root_->context(); }
  const Graph& graph() const { return graph_; }
  std::span<const od_port> inputs() const { return inputs_; }
  std::span<const od_port> outputs() const { return outputs_; }

  /// Gives `graph` the outputs as its results, and the nodes that they or an effect need.
  void copy_needed_nodes(Graph& graph) const;

  Tensor add_input(std::string_view name, const TensorType& type);
  void add_output(std::string_view name, od_tensor* tensor);

 private:
  friend class NamedScope;

  void record(const NamedScope& scope, const Schema& op, Values args, od_value* results);
  Values add_node(const NamedScope& scope, const Schema& op, Values args);
  void write(const NamedScope& scope, od_tensor* target, od_tensor* value);
  od_tensor* fitted_to(const NamedScope& scope, od_tensor* target, od_tensor* value);
  od_tensor* capture(od_tensor* tensor);
  od_tensor* new_value(const TensorType& type, const Schema* op, std::string_view name);
  std::string_view unique_name(const std::string& wanted);

  uint64_t id_;
  Graph graph_;
  std::shared_ptr<NamedScope> root_;
  std::deque<NamedScope> scopes_;
  std::vector<od_port> inputs_;
  std::vector<od_port> outputs_;
  std::unordered_set<std::string> input_names_;
  std::unordered_set<std::string> output_names_;
  std::unordered_map<std::string, int> name_uses_;
  /// What a tensor that has been written now stands for.
  std::unordered_map<const od_tensor*, od_tensor*> rewritten_;
  /// The values that would share another tensor's memory, had their calls been eager.
  std::unordered_set<const od_tensor*> views_;
};

}  // namespace opdock::core
