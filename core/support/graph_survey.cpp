#include "core/support/graph_survey.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/model/stages.hpp"
#include "registry/example.hpp"

namespace opdock::core {
namespace {

using Guess = int64_t (*)(int rank, int axis);

// Sizes for dynamic axes, tried in turn: a small batch, one usual image, and what always
// broadcasts.
constexpr std::array<Guess, 3> kGuesses{
    [](int /*rank*/, int axis) -> int64_t { return axis == 0 ? 2 : 32; },
    [](int rank, int axis) -> int64_t {
      return rank == 4 ? std::array{1, 3, 224, 224}[axis] : std::array{1, 32}[axis > 0 ? 1 : 0];
    },
    [](int /*rank*/, int /*axis*/) -> int64_t { return 1; }};

/// A composite outside the catalog only fits a call to other ops, so it is as native as they are.
bool is_adapter(const Piece& piece) {
  return piece.op->in_catalog == 0 && piece.traced == Piece::Traced::whole && !piece.parts.empty();
}

void note_piece(const Assessor& assessor, const Piece& piece, NodeSurvey& survey) {
  if (is_adapter(piece) && assessor.target().runtime.table().kernels(*piece.op).empty()) {
    std::ranges::for_each(piece.helpers, [&](auto& each) { note_piece(assessor, each, survey); });
    std::ranges::for_each(piece.parts, [&](auto& each) { note_piece(assessor, each, survey); });
    return;
  }
  survey.assessment.include(assessor.assess(piece));
  survey.kernel_count += piece.op->kind == OD_KIND_VIEW || piece.op->kind == OD_KIND_HOST ? 0 : 1;
}

/// Traces a graph's nodes in order, with a guess for each size that is not known.
class Trial {
 public:
  Trial(const Assessor& assessor, Guess guess, Detail most)
      : assessor_(assessor),
        guess_(guess),
        most_(most),
        tracer_(assessor.target().runtime, /*fold=*/true) {}

  void stand_in_for(const od_tensor* value) {
    TensorType type = type_of(value);
    if (type.dtype == OD_NO_DTYPE || !type.sizes) {
      return;
    }
    for (int axis = 0; axis < type.sizes->size(); ++axis) {
      if (int64_t& size = (*type.sizes)[axis]; size == kUnknown) {
        size = guess_(type.sizes->size(), axis);
        guessed_.insert(value);
      }
    }
    values_[value] = tracer_.graph().keep(new_placeholder(assessor_.target().runtime.cpu(), type));
  }

  /// Nothing if the node needs data, or other sizes than these.
  std::optional<NodeSurvey> survey(const Node& node) {
    bool is_guessed = node.op->meaning->data_dependent;
    std::optional<NodeSurvey> survey;
    try {
      const Values args = operands_of(node, is_guessed);
      survey = trace(node, args, is_guessed);
    } catch (const Error& error) {
      if (!is_guessed) {
        survey = {.assessment{OD_HOW_NONE}, .remark = error.what(), .is_traced = true};
      }
    }
    for_each_tensor(node.results, [&](const od_tensor* value) {
      if (!values_.contains(value)) {
        stand_in_for(value);
      } else if (is_guessed) {
        guessed_.insert(value);
      }
    });
    return survey;
  }

 private:
  Values operands_of(const Node& node, bool& is_guessed) {
    ValueArena& arena = tracer_.graph().arena;
    const std::span<od_value> args = arena.make(node.args.size());
    for (size_t index = 0; index < args.size(); ++index) {
      args[index] = arena.replace_tensors(node.args.subspan(index, 1), [&](od_tensor* value) {
        if (!varies(value)) {
          return value;
        }
        if (!TensorView(value).is_symbolic()) {
          stand_in_for(value);
        }
        const auto found = values_.find(value);
        is_guessed = is_guessed || found == values_.end() || guessed_.contains(value) ||
                     (node.op->args[index].takes_integers() && varies(found->second));
        require(found != values_.end(), "an operand is not known");
        return found->second;
      })[0];
    }
    return args;
  }

  NodeSurvey trace(const Node& node, Values args, bool is_guessed) {
    const Piece piece = tracer_.trace(
        *node.op, args, std::min(most_, is_guessed ? Detail::parameters : Detail::all));
    NodeSurvey survey{.dtype = piece.dtype, .is_traced = true};
    survey.is_folded = tracer_.graph().nodes.empty() && !tracer_.results().empty();
    if (!survey.is_folded) {
      note_piece(assessor_, piece, survey);
    }
    if (!tracer_.results().empty()) {
      bind_results(node, tracer_.results(), tracer_.graph().arena,
                   [&](od_tensor* value, od_tensor* made) { values_[value] = made; });
    }
    return survey;
  }

  const Assessor& assessor_;
  Guess guess_;
  Detail most_;
  Tracer tracer_;
  std::unordered_map<const od_tensor*, od_tensor*> values_;
  std::unordered_set<const od_tensor*> guessed_;  // Their sizes or values follow from a guess.
};

NodeSurvey survey_by_example(const Assessor& assessor, const Node& node) {
  const Schema& op = *node.op->meaning;
  Tracer tracer(assessor.target().runtime, /*fold=*/false);
  const DType known = leading_dtype(*node.op, node.args);
  NodeSurvey survey{.dtype = is_valid(known) ? known : usual_dtype(op)};
  if (const std::optional<Piece> piece = tracer.trace_example(op, survey.dtype)) {
    note_piece(assessor, *piece, survey);
    survey.assessment.conditions.push_back(
        {nullptr, "its operands, which are not known yet, are like those of the op's example"});
  } else {
    survey.assessment.how = OD_HOW_NONE;
    survey.remark = text(op.name, " does not take ", survey.dtype);
  }
  return survey;
}

}  // namespace

std::vector<NodeSurvey> survey_graph(const Assessor& assessor, std::span<const Node> nodes,
                                     std::span<const od_port> inputs, Detail most) {
  std::vector<std::optional<NodeSurvey>> found(nodes.size());
  for (const Guess guess : kGuesses) {
    if (std::ranges::all_of(found, &std::optional<NodeSurvey>::has_value)) {
      break;
    }
    Trial trial(assessor, guess, most);
    std::ranges::for_each(inputs, [&](const od_port& port) { trial.stand_in_for(port.type); });
    for (size_t index = 0; index < nodes.size(); ++index) {
      std::optional<NodeSurvey> survey = trial.survey(nodes[index]);
      if (!found[index]) {
        found[index] = std::move(survey);
      }
    }
  }
  std::vector<NodeSurvey> surveys;
  for (const Node& node : nodes) {
    std::optional<NodeSurvey>& traced = found[surveys.size()];
    surveys.push_back(traced ? *std::move(traced) : survey_by_example(assessor, node));
    surveys.back().assessment.warn_of(node.op->notices,
                                      {.op = *node.op, .args = node.args, .eager = false});
  }
  return surveys;
}

}  // namespace opdock::core
