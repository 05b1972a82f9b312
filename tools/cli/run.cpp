// `opdock run`.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <locale>
#include <set>

#include "opdock/onnx.hpp"
#include "opdock/ops.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/inputs.hpp"
#include "tools/cli/npy.hpp"
#include "tools/cli/table.hpp"

namespace opdock::cli {
namespace {

/// Names for the outputs' files: none leaves its folder, and no two differ only in letter case.
class FileNames {
 public:
  std::string next(std::string_view output) {
    constexpr size_t kLongest = 120;
    std::string stem(output.empty() ? "output" : output.substr(0, kLongest));
    for (char& letter : stem) {
      const bool is_inner_mark = (letter == '.' || letter == '-') && &letter != stem.data();
      letter = is_inner_mark || std::isalnum(letter, std::locale::classic()) ? letter : '_';
    }
    std::string name = stem;
    for (int copy = 2; !taken_.insert(folded(name)).second; ++copy) {
      name = text(stem, "_", copy);
    }
    return name + ".npy";
  }

 private:
  std::set<std::string> taken_;
};

template <class T>
std::string joined_as(const Tensor& values, std::string_view format) {
  return fmt::format(fmt::runtime(format),
                     fmt::join(ops::cast(values, dtype_of<T>).template to_vector<T>(), " "));
}

std::string first_values(const Tensor& output) {
  constexpr int64_t kShown = 6;
  if (is_complex(output.dtype())) {
    return "";
  }
  const Tensor first =
      ops::slice_axis(ops::reshape(output.to("cpu"), output.count()), 0, 0, kShown);
  const std::string more = output.count() > kShown ? " ..." : "";
  if (is_floating(output.dtype())) {
    return joined_as<double>(first, "{:.6g}") + more;
  }
  return (is_signed(output.dtype()) ? joined_as<int64_t>(first, "{}")
                                    : joined_as<uint64_t>(first, "{}")) +
         more;
}

void report_outputs(const Model& model, std::span<const Tensor> outputs,
                    const std::filesystem::path& folder) {
  Table table({"output", "dtype", "shape", folder.empty() ? "values" : "file"});
  FileNames names;
  for (size_t index = 0; index < outputs.size(); ++index) {
    const Tensor& output = outputs[index];
    const char* name = model.outputs()[index].name;
    const std::filesystem::path path = folder / names.next(name);
    if (!folder.empty()) {
      write_npy(path, output);
    }
    table.add({name, text(output.dtype()), text(output.sizes()),
               folder.empty() ? first_values(output) : path.string()});
  }
  table.print();
}

/// The model has run already, so planning and packing are left out.
void print_profile(const Model& model, std::span<const Tensor> inputs) {
  Table table({"time (ms)", "plugin", "op", "nodes"});
  double total = 0;
  model.run(inputs, [&](const od_step_timing& step) {
    total += step.seconds;
    table.add({fmt::format("{:9.3f}", step.seconds * 1e3),
               *step.plugin == '\0' ? "(core)" : step.plugin, step.op,
               fmt::to_string(fmt::join(std::span(step.nodes, step.node_count), " "))});
  });
  table.add({fmt::format("{:9.3f}", total * 1e3), "", "", "(total)"});
  fmt::print("\n");
  table.print();
}

}  // namespace

void run_model(const RunOptions& options) {
  const Context cpu = Context::current();
  check(api().set_logger(cpu.get(),
                         {nullptr, [](void* /*user*/, od_log_kind kind, const char* message) {
                            announce(text(kind == OD_LOG_TRACE ? "" : "warning: ", message));
                          }}));
  if (options.threads > 0) {
    cpu.set_thread_count(options.threads);
  }
  const Context device = cpu.device(options.platform);
  const Model model(onnx::load(options.model), device);
  const std::vector<Tensor> inputs = gather_inputs(model.inputs(), options.inputs);
  const std::vector<Tensor> outputs = model.run(inputs);
  if (!options.output_folder.empty()) {
    std::error_code error;
    std::filesystem::create_directories(options.output_folder, error);
    require(!error, "cannot create the folder ", options.output_folder, ": ", error.message());
  }
  report_outputs(model, outputs, options.output_folder);
  if (options.profile) {
    print_profile(model, inputs);
  }
}

}  // namespace opdock::cli
