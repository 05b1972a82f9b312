// The support queries, as tuples in the order of the fields of `opdock.query`'s classes.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cstring>

#include "core/python/values.hpp"
#include "opdock/onnx.hpp"

namespace opdock::python {
namespace {

nb::object plain(const std::string& string) { return decode(string); }
nb::object plain(DType dtype) { return nb::str(name_of(dtype).data()); }
nb::object plain(const od_op* op) { return op != nullptr ? decode(op->name) : nb::none(); }
nb::object plain(const query::Warning& warning);
nb::object plain(const query::Gap& gap);
nb::object plain(const query::Platform& platform);
nb::object plain(const query::Support& support);
nb::object plain(const query::NodeSupport& node);
nb::object plain(const query::Wanted& wanted);
nb::object plain(const query::Kernel& kernel);
nb::object plain(const query::Counterpart::Match& match);
nb::object plain(const query::Counterpart& counterpart);

template <class Item>
nb::object plain(const std::vector<Item>& items) {
  nb::list list;
  std::ranges::for_each(items, [&](const Item& item) { list.append(plain(item)); });
  return nb::tuple(list);
}

nb::object plain(const query::Warning& warning) {
  return nb::make_tuple(query::kWarningKinds[warning.kind], plain(warning.text),
                        plain(warning.when));
}

nb::object plain(const query::Gap& gap) { return nb::make_tuple(plain(gap.op), plain(gap.dtype)); }

nb::object plain(const query::Platform& platform) {
  return nb::make_tuple(platform.name, query::kAvailabilities[platform.availability],
                        plain(platform.reason), plain(platform.variants));
}

nb::object plain(const query::Support& support) {
  return nb::make_tuple(plain(support.op), plain(support.platform), query::kHows[support.how],
                        plain(support.dtypes), plain(support.plugins), plain(support.conditions),
                        plain(support.warnings), plain(support.gaps));
}

nb::object plain(const query::NodeSupport& node) {
  return nb::make_tuple(plain(node.name), plain(node.type), plain(node.remark),
                        plain(node.support));
}

nb::object plain(const query::Wanted& wanted) {
  return nb::make_tuple(plain(wanted.gap.op), plain(wanted.gap.dtype), wanted.nodes, wanted.freed);
}

nb::object plain(const query::Kernel& kernel) {
  return nb::make_tuple(kernel.plugin, plain(kernel.platforms), plain(kernel.dtypes),
                        kernel.priority, plain(kernel.limits), kernel.may_decline);
}

nb::object plain(const query::Counterpart::Match& match) {
  return nb::make_tuple(plain(match.theirs), plain(match.ours), plain(match.difference));
}

nb::object plain(const query::Counterpart& counterpart) {
  return nb::make_tuple(plain(counterpart.op), plain(counterpart.library), plain(counterpart.name),
                        plain(counterpart.difference), plain(counterpart.parameters));
}

nb::object describe_op(const std::string& name) {
  const query::Details details = query::describe(Op(name).get());
  const od_op& op = *details.op;
  return nb::make_tuple(op.name, op.family, query::kKinds[op.kind], query::kStatuses[op.stability],
                        op.in_catalog != 0, plain(details.meaning), plain(details.signature),
                        plain(details.paragraphs), plain(details.results),
                        query::kDynamicShapes[details.shape_need], details.data_dependent,
                        plain(details.calls), plain(details.kernels));
}

nb::object support_of(const query::Strings& names, const query::Strings& platforms,
                      const nb::list& dtypes) {
  std::vector<const od_op*> ops(names.size());
  std::ranges::transform(names, ops.begin(), [](const auto& name) { return Op(name).get(); });
  std::vector<DType> only;
  for (const nb::handle dtype : dtypes) {
    only.push_back(to_dtype(dtype));
  }
  return plain(query::support(ops, platforms, only));
}

nb::object check_report(const std::vector<query::NodeSupport>& nodes) {
  return nb::make_tuple(plain(nodes), plain(query::most_wanted(nodes)));
}

}  // namespace

void define_queries(nb::module_& module) {
  module.def("op_names", [] { return plain(query::ops()); });
  module.def("platforms", [](bool probe) { return plain(query::platforms(probe)); });
  module.def("support", &support_of);
  module.def("describe", &describe_op);
  module.def("counterparts",
             [](const std::string& name) { return plain(query::counterparts(name)); });
  module.def("check_graph", [](const Graph& graph, const std::string& platform) {
    return check_report(query::check(graph, platform));
  });
  module.def("check_onnx_file", [](const nb::bytes& path, const std::string& platform) {
    require(std::strlen(path.c_str()) == path.size(), "the path holds a null byte");
    return check_report(onnx::check(path.c_str(), platform));
  });
  module.def("check_onnx_bytes", [](const nb::bytes& model, const std::string& platform) {
    const std::span bytes(static_cast<const std::byte*>(model.data()), model.size());
    return check_report(onnx::check(bytes, platform));
  });
}

}  // namespace opdock::python
