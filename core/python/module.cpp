// `opdock._core`, with its contexts, graphs and models. The package's classes are built on these.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cstring>

#include "core/python/arrays.hpp"
#include "core/python/values.hpp"
#include "opdock/graph.hpp"
#include "opdock/onnx.h"
#include "opdock/runtime.hpp"
#include "opdock/stream.hpp"

namespace opdock::python {
namespace {

using Strings = std::vector<std::string>;

thread_local std::forward_list<Using> entered_contexts;

/// The runtime is never freed, because tensors point into it.
Context new_runtime(Strings plugin_paths, Strings disabled_plugins, Strings preferred_plugins,
                    bool only_given_paths, int thread_count, int fallback) {
  const auto* runtime = new Runtime({.thread_count = thread_count,
                                     .fallback = static_cast<od_fallback>(fallback),
                                     .only_given_paths = only_given_paths,
                                     .plugin_paths = std::move(plugin_paths),
                                     .disabled_plugins = std::move(disabled_plugins),
                                     .preferred_plugins = std::move(preferred_plugins),
                                     .logger = queueing_logger()});
  return runtime->context();
}

nb::tuple decode_all(std::span<const char* const> strings) {
  nb::list decoded;
  for (const char* string : strings) {
    decoded.append(decode(string));
  }
  return nb::tuple(decoded);
}

nb::list list_plugins(Context context, bool open) {
  nb::list rows;
  const auto visit = [](void* user, const od_plugin_info* plugin) {
    constexpr std::array kStates{"found", "open", "skipped"};
    static_cast<nb::list*>(user)->append(nb::make_tuple(
        decode(plugin->name), decode(plugin->version), decode(plugin->path), kStates[plugin->state],
        decode(plugin->reason), decode_all({plugin->platforms, plugin->platform_count})));
  };
  check(api().visit_plugins(context.get(), open ? 1 : 0, visit, &rows));
  return rows;
}

void define_streams(nb::module_& module) {
  nb::class_<Stream>(module, "Stream")
      .def(nb::init<Context>())
      .def("__init__",
           [](Stream* self, Context device, uintptr_t handle) {
             new (self) Stream(device, std::bit_cast<void*>(handle));
           })
      .def("context", &Stream::context, nb::keep_alive<0, 1>())
      .def("handle", [](const Stream& self) { return std::bit_cast<uintptr_t>(self.handle()); })
      .def("wait", &Stream::wait);
}

void define_contexts(nb::module_& module) {
  nb::class_<Context>(module, "Context")
      .def_static("current", &Context::current)
      .def_static("new_runtime", &new_runtime)
      .def("__enter__", [](Context self) { entered_contexts.emplace_front(self); })
      .def("__exit__",
           [](Context /*self*/, const nb::args& /*exception*/) {
             require(!entered_contexts.empty(), "this thread has entered no context");
             entered_contexts.pop_front();
           })
      .def("device", [](Context self, const std::string& name) { return self.device(name); })
      .def("scope", [](Context self, const std::string& name) { return self.scope(name); })
      .def("on_current_stream", &Context::on_current_stream)
      .def("synchronize", &Context::synchronize, nb::call_guard<nb::gil_scoped_release>())
      .def("thread_count", &Context::thread_count)
      .def("set_thread_count", &Context::set_thread_count, nb::call_guard<nb::gil_scoped_release>())
      .def("set_seed", [](Context self, uint64_t seed) { check(api().set_seed(self.get(), seed)); })
      .def("counter",
           [](Context self, int code) { return self.counter(static_cast<od_counter>(code)); })
      .def("plugins", &list_plugins);
}

Tensor add_input(const Graph& graph, const std::string& name, nb::handle dtype,
                 const std::optional<std::vector<std::optional<int64_t>>>& shape) {
  std::optional<Dims> sizes;
  if (shape) {
    sizes = *shape | std::views::transform([](auto size) { return size.value_or(kUnknown); });
  }
  return graph.input(name, to_dtype(dtype), sizes);
}

/// As (name, dtype, shape).
nb::list describe(std::span<const od_port> ports) {
  nb::list rows;
  for (const od_port& port : ports) {
    rows.append(
        nb::make_tuple(decode(port.name), python_dtype(*port.type), python_shape(*port.type)));
  }
  return rows;
}

void prepare_model(Model* self, const Graph& graph, Context device) {
  Model model = [&] {
    const nb::gil_scoped_release unlocked;
    return Model(graph, device);
  }();
  raise_warnings();
  new (self) Model(std::move(model));
}

/// Adds (op, plugin, nodes, seconds) to `steps` for each kernel, unless it is None.
std::vector<Tensor> run_model(const Model& model, const std::vector<Tensor>& inputs,
                              std::optional<nb::list> steps) {
  Model::Profiler profiler;
  if (steps) {
    profiler = [&](const od_step_timing& step) {
      const nb::gil_scoped_acquire locked;
      steps->append(nb::make_tuple(decode(step.op), decode(step.plugin),
                                   decode_all({step.nodes, step.node_count}), step.seconds));
    };
  }
  const nb::gil_scoped_release unlocked;
  return model.run(inputs, profiler);
}

void define_graphs(nb::module_& module) {
  nb::class_<Graph>(module, "Graph")
      .def(nb::init<Context>())
      .def("root", &Graph::root)
      .def("input", &add_input, nb::arg("name"), nb::arg("dtype"), nb::arg("shape").none())
      .def("output", &Graph::output);
  nb::class_<Model>(module, "Model")
      .def("__init__", &prepare_model)
      .def("inputs", [](const Model& self) { return describe(self.inputs()); })
      .def("outputs", [](const Model& self) { return describe(self.outputs()); })
      .def("run", &run_model, nb::arg("inputs"), nb::arg("steps").none());
}

void import_onnx_file(const Graph& graph, const nb::bytes& path) {
  const char* name = path.c_str();
  require(std::strlen(name) == path.size(), "the path holds a null byte");
  try {
    const nb::gil_scoped_release unlocked;
    check(od_onnx_import_file(graph.root().get(), name));
  } catch (const Error& error) {
    if (error.code() != OD_NOT_FOUND) {
      throw;
    }
    PyErr_SetObject(PyExc_FileNotFoundError, decode(error.what()).ptr());
    nb::raise_python_error();
  }
}

void define_onnx(nb::module_& module) {
  module.attr("newest_onnx_opset") = OD_ONNX_NEWEST_OPSET;
  module.def("import_onnx_file", &import_onnx_file);
  module.def("import_onnx_bytes", [](const Graph& graph, const nb::bytes& bytes) {
    check(od_onnx_import_bytes(graph.root().get(), bytes.data(), bytes.size()));
  });
}

}  // namespace
}  // namespace opdock::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares the parameter
NB_MODULE(_core, module) {
  using namespace opdock;
  nb::set_leak_warnings(false);
  python::translate_errors();
  check(api().set_logger(Context::current().get(), python::queueing_logger()));
  module.attr("version") = api().version;
  python::define_dtypes(module);
  python::define_tensor(module);
  python::define_sparse(module);
  python::define_arrays(module);
  python::define_dlpack(module);
  python::define_functions(module);
  python::define_contexts(module);
  python::define_streams(module);
  python::define_graphs(module);
  python::define_onnx(module);
  python::define_queries(module);
}
