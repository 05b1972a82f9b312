// Attention and recurrent layers.
#include "core/onnx/lowerings/lowering.hpp"
#include "core/onnx/weights.hpp"

namespace opdock::onnx {
namespace {

std::optional<double> optional_real(Node& node, std::string_view attribute) {
  return node.has(attribute) ? std::optional(node.real(attribute)) : std::nullopt;
}

Tensor attention(Node& node) {
  // The softmax is in float32, or in the operands' dtype if that is wider.
  if (to_dtype(node.integer("softmax_precision", 1)) == float64 &&
      node.input(0).view().dtype() != float64) {
    refuse("softmax_precision float64");
  }
  const int64_t stage = node.integer("qk_matmul_output_mode", 0);
  if (stage < 0 || stage > static_cast<int>(OnnxScores::weights)) {
    refuse("qk_matmul_output_mode ", stage);
  }
  const auto [output, key, value, scores] = ops::onnx_attention(
      node.input(0), node.input(1), node.input(2), node.optional_input(3), node.optional_input(4),
      node.optional_input(5), node.optional_input(6), optional_real(node, "scale"),
      node.flag("is_causal", false), node.integer("q_num_heads", 0),
      node.integer("kv_num_heads", 0), node.real("softcap", 0),
      node.wants(3) ? std::optional(static_cast<OnnxScores>(stage)) : std::nullopt);
  node.set_output(1, key);
  node.set_output(2, value);
  node.set_output(3, scores);
  return output;
}

Tensor rotary_embedding(Node& node) {
  return ops::onnx_rotary_embedding(node.input(0), node.input(1), node.input(2),
                                    node.optional_input(3), node.flag("interleaved", false),
                                    node.integer("rotary_embedding_dim", 0),
                                    node.integer("num_heads", 0));
}

/// The names for one direction.
std::vector<od_value> activations(Node& node, OnnxCell cell, size_t direction) {
  constexpr std::array<std::string_view, 3> kUsual{"Sigmoid", "Tanh", "Tanh"};
  const size_t count = static_cast<size_t>(cell) + 1;
  const auto given =
      node.has("activations") ? node.strings("activations") : std::vector<std::string_view>();
  require(given.empty() || given.size() >= (direction + 1) * count,
          "activations has too few names");
  std::vector<od_value> names;
  for (size_t index = 0; index < count; ++index) {
    const auto name = given.empty() ? kUsual[cell == OnnxCell::rnn ? 1 : index]
                                    : given[(direction * count) + index];
    if (name != "Relu" && std::ranges::count(kUsual, name) == 0) {
      refuse("activation ", name);
    }
    names.push_back(to_value(name));
  }
  return names;
}

void check_recurrence(Node& node, int64_t directions) {
  const Dims sizes = node.input(2).view().sizes();
  const int64_t hidden = node.integer("hidden_size", kUnknown);
  const auto fits = [&](int axis, int64_t size) {
    return size == kUnknown || sizes[axis] == kUnknown || sizes[axis] == size;
  };
  require(sizes.size() != 3 || (fits(0, directions) && fits(2, hidden)), "R is ", sizes,
          ", which does not fit direction and hidden_size");
}

template <OnnxCell kCell>
Tensor recurrent(Node& node) {
  enum class Direction : uint8_t { forward, reverse, both };
  const auto way =
      choice<Direction>(node, "direction", {"forward", "reverse", "bidirectional"}, "forward");
  const bool is_batch_first = node.flag("layout", false);
  const bool is_lstm = kCell == OnnxCell::lstm;
  const bool variant =
      kCell != OnnxCell::rnn && node.flag(is_lstm ? "input_forget" : "linear_before_reset", false);
  const int64_t directions = way == Direction::both ? 2 : 1;
  check_recurrence(node, directions);
  const Tensor input = is_batch_first ? ops::swapaxes(node.input(0), 0, 1) : node.input(0);
  const int state_axis = is_batch_first ? 1 : 0;
  std::array<std::vector<Tensor>, 3> results;
  for (size_t direction = 0; std::cmp_less(direction, directions); ++direction) {
    const auto own = [&](size_t index, int axis = 0) {
      const Tensor all = is_lstm || index < 6 ? node.optional_input(index) : Tensor();
      return all ? ops::index_axis(all, axis, direction) : all;
    };
    const auto [outputs, hidden, memory] = ops::onnx_recurrent(
        input, own(1), own(2), kCell, Any(to_value(activations(node, kCell, direction))), own(3),
        node.optional_input(4), own(5, state_axis), own(6, state_axis), own(7),
        way == Direction::reverse || direction == 1, optional_real(node, "clip"), variant);
    results[0].push_back(outputs);
    results[1].push_back(hidden);
    results[2].push_back(memory);
  }
  node.set_output(1, ops::stack(results[1], state_axis));
  if (is_lstm) {
    node.set_output(2, ops::stack(results[2], state_axis));
  }
  const Tensor outputs = ops::stack(results[0], 1);
  return is_batch_first ? ops::transpose(outputs, {2, 0, 1, 3}) : outputs;
}

constexpr auto kSequenceModelLowerings = std::to_array<Lowering>({
    {"Attention", 23, attention},
    {"GRU", 7, recurrent<OnnxCell::gru>},
    {"LSTM", 7, recurrent<OnnxCell::lstm>},
    {"RNN", 7, recurrent<OnnxCell::rnn>},
    {"RotaryEmbedding", 23, rotary_embedding},
});

}  // namespace

std::span<const Lowering> sequence_model_lowerings() { return kSequenceModelLowerings; }

}  // namespace opdock::onnx
