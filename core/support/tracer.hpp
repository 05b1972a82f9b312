// What a call is made of, whatever platform it runs on.
#pragma once

#include <unordered_map>

#include "core/graph/lowering.hpp"

namespace opdock::core {

/// How much of a call's arguments may settle a limit.
enum class Detail : uint8_t {
  dtype,       // They are only an example.
  parameters,  // Their sizes are guesses.
  all,
};

struct Piece {
  /// How much of a composite's definition its `parts` are.
  enum class Traced : uint8_t { nothing, start, whole };

  const Schema* op;
  DType dtype;
  std::optional<Values> args{};
  std::vector<od_instruction> formula{};  // Of a formula op, or of `map`.
  std::vector<Piece> parts{};
  Traced traced = Traced::nothing;
  /// The calls around it: casts of its operands, or those that a host op makes.
  std::vector<Piece> helpers{};
  // A kernel that does not take strided, broadcast or scalar operands would need these done.
  bool may_copy = false;
  bool may_fill = false;
  /// Pieces with the same key run alike. Empty for one that has arguments or other pieces.
  std::string key{};
};

/// Lowers single calls into pieces. Their arguments live in its graph.
class Tracer {
 public:
  Tracer(Runtime& runtime, bool fold);

  Graph& graph() { return work_->graph; }
  /// Of the last call that was traced whole.
  Values results() const { return results_; }

  /// It throws if the op refuses the arguments.
  Piece trace(const Schema& called, Values args, Detail detail);
  /// The same for the op's example, with nothing if it does not take the dtype. It starts a new
  /// graph.
  std::optional<Piece> trace_example(const Schema& op, DType dtype);

 private:
  struct Work {
    Work(Runtime& runtime, bool fold);

    Graph graph;
    Lowering lowering;
  };

  Piece piece_of(const Node& node, Detail detail);
  const Piece& shared_piece_of(const Node& node);
  std::vector<Piece> pieces_of(std::span<const Node> nodes, Detail detail);
  Values without_sizes(const Schema& op, Values args);
  bool has_bare_definition(const Schema& op) const;

  Runtime& runtime_;
  std::optional<Work> work_;
  Values results_;
  std::unordered_map<std::string, Piece> shared_;  // By their calls. Composites repeat a few.
  std::string call_;
};

/// The arguments of the spec's first example, with placeholders on `device` that `graph` keeps.
Values example_call(const Device& device, const Schema& called, DType dtype, Graph& graph);

/// The dtype of the operand that the others follow, or OD_NO_DTYPE if there is no tensor.
DType leading_dtype(const Schema& op, Values args);

}  // namespace opdock::core
