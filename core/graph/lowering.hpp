#pragma once

#include "core/graph/graph.hpp"
#include "registry/canonical.hpp"

namespace opdock::core {

/// Turns calls into nodes that have canonical arguments of one dtype: views, formulas, primitives,
/// and the composites that the target has kernels for. It is the scope in which composites are
/// traced.
class Lowering final : public Scope {
 public:
  struct Options {
    Knowledge knowledge = Knowledge::complete;
    bool fold = false;  // Run the calls whose operands are all constants.
    /// To learn what a call is made of, and not to run it: each composite is a node whose `parts`
    /// are its definition, and each size or integer that depends on data is guessed.
    bool survey = false;
  };

  Lowering(const Target& target, Graph& graph, Options options);

  /// The results, which the graph keeps. A write is left to the caller.
  Values lower(const Schema& called, Values args);
  /// The same, by the composite's definition even if the target has a kernel for it.
  Values expand(const Schema& op, Values canonical);

  void record(const Schema& op, Values args, od_value* results) override;

  /// Given to each node that is made from now on.
  std::vector<std::string_view> origins;

 private:
  Values with_guessed_integers(const Schema& op, Values args);
  Values lower_canonical(const Schema& op, std::span<od_value> args);
  Values lower_composite(const Schema& op, Values args);
  Values survey_composite(const Schema& op, Values args);
  Values infer_results(const Schema& op, Values args);
  Values unknown_results(const Schema& op, Values args, DType dtype);
  Values placeholders_like(Values results);
  od_value placeholder(TensorType type);

  Target target_;
  Graph& graph_;
  Options options_;
  od_context context_;
  int depth_ = 0;
};

/// The types of a call's results as far as they are known, as placeholders that `graph` keeps.
Values infer_call(Runtime& runtime, const Schema& op, Values args, Graph& graph);

}  // namespace opdock::core
