#include "core/api/table.hpp"
#include "core/dispatch/arguments.hpp"
#include "core/model/model.hpp"
#include "core/tensor/exchange.hpp"

namespace opdock::core {
namespace {

void graph_new(const od_context* context, od_graph** graph, const od_context** scope) {
  auto recording = std::make_unique<Recording>(given(context));
  given(scope) = &recording->root();
  od_graph*& result = given(graph);
  result = recording.release();
}

void scope_new(const od_context* scope, const char* name, od_scope_kind kind,
               const od_context** out) {
  given(out) = &NamedScope::of(given(scope)).nest(given_text(name), kind);
}

void graph_input(const od_context* scope, const char* name, DType dtype, const int64_t* sizes,
                 int32_t rank, od_tensor** out) {
  od_tensor*& result = given(out);
  result = NamedScope::of(given(scope))
               .recording()
               .add_input(given_text(name), checked_type(dtype, sizes, rank, true))
               .release();
}

void graph_output(const od_context* scope, const char* name, od_tensor* tensor) {
  NamedScope::of(given(scope)).recording().add_output(given_text(name), tensor);
}

void tensor_symbol(const od_tensor* tensor, od_symbol* symbol) {
  require_handle(tensor);
  const Symbol* own = Handle::of(tensor).symbol();
  require(own != nullptr, "the tensor is not a value of a graph");
  given(symbol) = {own->op, own->name.c_str()};
}

void prepare(const od_context* context, const od_graph* graph, od_model** model) {
  od_model*& result = given(model);
  result = new Model(Device::of(given(context)), Recording::of(given(graph)));
}

template <std::span<const od_port> (Model::*kPorts)() const>
size_t ports_of(const od_model* model, const od_port** ports) {
  const std::span<const od_port> list = (Model::of(*model).*kPorts)();
  *ports = list.data();
  return list.size();
}

void model_run(const od_context* context, const od_model* model, od_tensor* const* inputs,
               size_t input_count, od_tensor** outputs, const od_profiler* profiler) {
  Model::of(given(model)).run(given(context), {inputs, input_count}, outputs, profiler);
}

}  // namespace

void add_graph_functions(od_api& table) {
  table.graph_new = kEntry<graph_new>;
  table.graph_release = [](od_graph* graph) { delete static_cast<Recording*>(graph); };
  table.scope_new = kEntry<scope_new>;
  table.graph_input = kEntry<graph_input>;
  table.graph_output = kEntry<graph_output>;
  table.tensor_symbol = kEntry<tensor_symbol>;
  table.prepare = kEntry<prepare>;
  table.model_release = [](od_model* model) { delete static_cast<Model*>(model); };
  table.model_inputs = ports_of<&Model::inputs>;
  table.model_outputs = ports_of<&Model::outputs>;
  table.model_run = kEntry<model_run>;
}

}  // namespace opdock::core
