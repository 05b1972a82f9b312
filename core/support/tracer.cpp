#include "core/support/tracer.hpp"

#include <algorithm>

#include "core/dispatch/eager.hpp"
#include "opdock/sparse_view.hpp"
#include "registry/example.hpp"
#include "registry/formula.hpp"

namespace opdock::core {
namespace {

/// For a plugin's own op whose spec has none: small matrices, and ones for the other parameters.
Document stand_in_example(const Schema& op) {
  std::string yaml;
  for (const Parameter& parameter : op.args) {
    const bool is_list = parameter.type == OD_PARAM_TENSORS || parameter.type == OD_PARAM_OPERANDS;
    const char* tensor = is_list ? "[[2, 2]]" : "[2, 2]";
    if (!parameter.default_value) {
      yaml += text(parameter.name, ": ", parameter.takes_tensors() ? tensor : "1", "\n");
    }
  }
  return Document::from_yaml(yaml, text("an example for ", op.name));
}

bool has_unlike_shapes(Values args) {
  std::optional<Dims> first;
  bool is_unlike = false;
  for_each_tensor(args, [&](TensorView tensor) {
    first = first.value_or(tensor.sizes());
    is_unlike = is_unlike || *first != tensor.sizes();
  });
  return is_unlike;
}

/// Whether no promotion could bring operands of this dtype to one that the op runs in. Asking the
/// op would cost an exception.
bool is_never_taken(const Schema& op, DType dtype) {
  const bool may_rise = (is_integer(dtype) || dtype == bool_) &&
                        (op.promotion != Promotion::none || op.kind == OD_KIND_FORMULA);
  return !op.dtypes.contains(dtype) && !may_rise;
}

DType first_dtype(Values values) {
  for (const od_value& value : values) {
    const TensorView tensor = is_sparse(value) ? SparseView(value).values() : tensor_of(value);
    if (const DType dtype = tensor ? tensor.dtype() : first_dtype(items_of(value));
        is_valid(dtype)) {
      return dtype;
    }
  }
  return OD_NO_DTYPE;
}

template <class Value>
void append_bytes(std::string& key, const Value& value) {
  key.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

std::string key_of(const Piece& piece) {
  std::string key;
  append_bytes(key, static_cast<uint32_t>(piece.op->index));
  key += {static_cast<char>(piece.dtype), piece.may_copy ? 'c' : '-', piece.may_fill ? 'f' : '-'};
  for (const od_instruction& instruction : piece.formula) {
    key += {static_cast<char>(instruction.function), static_cast<char>(instruction.dtype),
            static_cast<char>(instruction.operands[0])};
  }
  return key;
}

}  // namespace

Tracer::Work::Work(Runtime& runtime, bool fold)
    : lowering(Target::of(runtime.cpu()), graph, {.fold = fold, .survey = true}) {}

Tracer::Tracer(Runtime& runtime, bool fold)
    : runtime_(runtime), work_(std::in_place, runtime, fold) {}

Piece Tracer::trace(const Schema& called, Values args, Detail detail) {
  const Schema& op = *called.meaning;
  graph().nodes.clear();
  results_ = {};
  try {
    results_ = work_->lowering.lower(called, args);
  } catch (const Error& error) {
    // A definition that runs step by step may read data, or find fault with a guessed size.
    const bool is_cut_short = is_stepwise(op) && error.code() != OD_INVALID_TYPE;
    const bool lacks_library =
        error.code() == OD_UNSUPPORTED && (op.kind == OD_KIND_PRIMITIVE || has_bare_definition(op));
    if (!is_cut_short && !lacks_library) {
      throw;
    }
    Piece piece{&op, leading_dtype(called, args)};
    if (op.kind == OD_KIND_COMPOSITE) {
      piece.parts = pieces_of(graph().nodes, Detail::dtype);
      piece.traced = Piece::Traced::start;
    }
    return piece;
  }
  detail = op.data_dependent ? std::min(detail, Detail::parameters) : detail;
  const std::span<const Node> nodes = graph().nodes;
  const bool is_node = !nodes.empty() && nodes.back().op == &op;
  Piece piece = is_node ? piece_of(nodes.back(), detail) : Piece{&op, leading_dtype(called, args)};
  piece.helpers = pieces_of(nodes.first(nodes.size() - (is_node ? 1 : 0)), detail);
  // A host op that moves a tensor copies it only if it is there already.
  const auto is_copy = [&](const Piece& helper) {
    return op.kind == OD_KIND_HOST && helper.op->rule == "copy";
  };
  piece.may_copy = std::erase_if(piece.helpers, is_copy) > 0 || piece.may_copy ||
                   (op.writes && op.writes->when.is_always());
  return piece;
}

std::optional<Piece> Tracer::trace_example(const Schema& op, DType dtype) {
  if (is_never_taken(op, dtype)) {
    return std::nullopt;
  }
  work_.emplace(runtime_, /*fold=*/false);
  try {
    const Values args = example_call(runtime_.cpu(), op, dtype, graph());
    // An example keeps to the dtypes that each parameter allows, whichever was asked for.
    const DType given = leading_dtype(op, args);
    if (is_valid(given) && given != dtype) {
      return std::nullopt;
    }
    Piece piece = trace(op, args, Detail::dtype);
    // Only what reads a view, or a model that gives one, may have to copy it.
    piece.may_copy = piece.may_copy && op.kind != OD_KIND_VIEW;
    const DType made = is_valid(given) ? given : first_dtype(results_);
    if (is_valid(made) && made != dtype) {
      return std::nullopt;
    }
    return piece;
  } catch (const Error& error) {
    // The example is sound, so what refuses it refuses its dtype, unless a definition is missing.
    return error.code() == OD_UNSUPPORTED && op.dtypes.contains(dtype)
               ? std::optional(Piece{&op, dtype})
               : std::nullopt;
  }
}

Piece Tracer::piece_of(const Node& node, Detail detail) {
  const Schema& op = *node.op;
  Piece piece{&op, dispatch_dtype(op, node.args, first_dtype(node.results))};
  if (detail != Detail::dtype) {
    piece.args = detail == Detail::all ? node.args : without_sizes(op, node.args);
  }
  if (op.kind == OD_KIND_COMPOSITE) {
    piece.parts = pieces_of(node.parts, detail);
    piece.traced = Piece::Traced::whole;
  } else if (op.kind == OD_KIND_FORMULA) {
    piece.formula = build_formula(op, node.args).code;
  } else if (op.rule == "map") {
    std::ranges::copy(instructions_of(node.args[0]), std::back_inserter(piece.formula));
  }
  piece.may_copy = op.kind == OD_KIND_VIEW ||
                   (op.kind == OD_KIND_COMPOSITE && node.parts.empty()) ||
                   (!piece.formula.empty() && has_unlike_shapes(node.args));
  for (size_t index = 0; index < node.args.size(); ++index) {
    piece.may_fill = piece.may_fill || (!piece.formula.empty() && op.args[index].takes_tensors() &&
                                        is_scalar(node.args[index]));
  }
  return piece;
}

std::vector<Piece> Tracer::pieces_of(std::span<const Node> nodes, Detail detail) {
  std::vector<Piece> pieces;
  pieces.reserve(nodes.size());
  std::ranges::transform(nodes, std::back_inserter(pieces), [&](const Node& node) {
    const bool is_shared =
        detail == Detail::dtype && node.op->rule != "map" && node.op->kind != OD_KIND_COMPOSITE;
    return is_shared ? shared_piece_of(node) : piece_of(node, detail);
  });
  return pieces;
}

const Piece& Tracer::shared_piece_of(const Node& node) {
  call_.clear();
  append_bytes(call_, node.op->index);
  for_each_leaf(node.args, [&](const od_value& leaf) {
    append_bytes(call_, leaf.tag);
    if (const TensorView tensor = tensor_of(leaf)) {
      append_bytes(call_, tensor.dtype());
      call_.append(reinterpret_cast<const char*>(tensor.get()->sizes),
                   std::max(tensor.rank(), 0) * sizeof(int64_t));
    } else if (leaf.tag != OD_TAG_STRING) {
      append_bytes(call_, leaf.as.integer);
    }
  });
  const auto known = shared_.find(call_);
  if (known != shared_.end()) {
    return known->second;
  }
  Piece piece = piece_of(node, Detail::dtype);
  piece.key = key_of(piece);
  return shared_[call_] = std::move(piece);
}

/// A window or a stride is kept, since a model states those. A shape or a count may be a size.
Values Tracer::without_sizes(const Schema& op, Values args) {
  const std::span<od_value> masked = graph().arena.make(args.size());
  for (size_t index = 0; index < args.size(); ++index) {
    const od_parameter_type type = op.args[index].type;
    masked[index] = graph().arena.copy(args.subspan(index, 1), [&](const od_value& leaf) {
      if (const TensorView tensor = tensor_of(leaf); tensor && tensor.is_symbolic()) {
        const TensorType open{tensor.dtype(), Dims::filled(tensor.rank(), kUnknown)};
        return to_value(graph().keep(new_placeholder(runtime_.cpu(), open)));
      }
      const bool may_be_size = type == OD_PARAM_SHAPE || type == OD_PARAM_INT;
      return may_be_size && leaf.tag == OD_TAG_INT ? to_value(kUnknown) : leaf;
    })[0];
  }
  return masked;
}

bool Tracer::has_bare_definition(const Schema& op) const {
  return std::ranges::any_of(runtime_.table().definitions(op), [&](const Candidate& candidate) {
    return runtime_.plugin(candidate).file().is_bare();
  });
}

Values example_call(const Device& device, const Schema& called, DType dtype, Graph& graph) {
  const Schema& op = *called.meaning;
  dtype = dtype == OD_NO_DTYPE ? usual_dtype(op) : dtype;
  const auto arguments_of = [&](const Document& example) {
    return example_arguments(op, example, dtype, graph.arena, [&](DType each, const Dims& sizes) {
      return graph.keep(new_placeholder(device, {each, sizes}));
    });
  };
  const auto examples = op.source.items_at("examples");
  const std::span<od_value> args =
      examples.empty() ? arguments_of(stand_in_example(op)) : arguments_of(examples.front());
  // As in `arange`, whose operands may all be numbers.
  const auto asks = std::ranges::find(op.args, OD_PARAM_DTYPE, &Parameter::type);
  if (asks != op.args.end() && !is_valid(leading_dtype(op, args))) {
    args[asks - op.args.begin()] = to_value(dtype);
  }
  return args.first(called.args.size());
}

DType leading_dtype(const Schema& op, Values args) {
  for (const bool is_promoted : {true, false}) {
    for (size_t index = 0; index < std::min(args.size(), op.args.size()); ++index) {
      const DType dtype = first_dtype(args.subspan(index, 1));
      if (is_valid(dtype) && op.args[index].promoted == is_promoted &&
          !op.args[index].takes_integers()) {
        return dtype;
      }
    }
  }
  return OD_NO_DTYPE;
}

}  // namespace opdock::core
