// A graph compiler that takes chains of neg and relu, and runs each chain in one pass.
#include <vector>

#include "opdock/plugin.hpp"

namespace {

using namespace opdock;
using Program = std::vector<bool>;  // True for neg.

od_status claim(const od_context* /*context*/, void* /*instance*/, const od_subgraph* graph,
                uint8_t* claimed) {
  for (const od_node* node : std::span(graph->nodes, graph->node_count)) {
    const std::string_view op = node->op->name;
    *claimed++ = (op == "neg" || op == "relu") && node->outputs[0]->dtype == float32 ? 1 : 0;
  }
  return nullptr;
}

od_status compile(const od_context* /*context*/, void* /*instance*/, const od_subgraph* part,
                  od_prepared* prepared) {
  return guarded([&] {
    auto program = std::make_unique<Program>();
    const od_tensor* value = part->inputs[0];
    for (const od_node* node : std::span(part->nodes, part->node_count)) {
      if (part->output_count != 1 ||
          node->args[0].as.tensor != std::exchange(value, node->outputs[0])) {
        decline("it is not a chain");
      }
      program->push_back(std::string_view(node->op->name) == "neg");
    }
    prepared->state = program.release();
  });
}

od_status run(const od_call* raw) {
  return guarded([&] {
    const Call call(*raw);
    std::ranges::transform(call.input<float>(0), call.output<float>(0).begin(), [&](float value) {
      for (const bool negates : *static_cast<const Program*>(raw->state)) {
        value = negates ? -value : std::max(value, 0.0F);
      }
      return value;
    });
  });
}

}  // namespace

OPDOCK_PLUGIN(kernels) {
  kernels.add(od_compiler{sizeof(od_compiler), claim, compile, run,
                          [](void* state) { delete static_cast<Program*>(state); }});
}
