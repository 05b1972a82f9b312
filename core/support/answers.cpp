// Assessments as the C interface gives them: for ops, for graphs and for one call.
#include <algorithm>

#include "core/graph/recording.hpp"
#include "core/support/graph_survey.hpp"
#include "core/support/queries.hpp"

namespace opdock::core {
namespace {

/// The dtypes in which an op runs alike.
struct Route {
  Assessment assessment;
  od_dtypes dtypes = 0;
};

od_support to_c(const Route& route, const Schema* op, const char* platform, ValueArena& arena) {
  const Assessment& assessment = route.assessment;
  const auto name = [](const Manifest* plugin) -> std::string_view { return plugin->name; };
  const auto spell = [&](const Assessment::Proviso& proviso) {
    const bool is_own = proviso.op == nullptr || (op != nullptr && proviso.op == op->meaning);
    return is_own ? proviso.text : text(proviso.op->name, ": ", proviso.text);
  };
  const std::span<od_warning> warnings = arena.make<od_warning>(assessment.warnings.size());
  std::ranges::transform(assessment.warnings, warnings.begin(), [](const auto& caution) {
    return od_warning{caution.notice->kind, caution.notice->text.c_str(),
                      caution.is_certain ? "" : caution.notice->when.source().c_str()};
  });
  const std::span<od_gap> gaps = arena.make<od_gap>(assessment.gaps.size());
  std::ranges::transform(assessment.gaps, gaps.begin(),
                         [](const auto& gap) { return od_gap{gap.op->name, gap.dtype}; });
  return {.struct_size = sizeof(od_support),
          .how = assessment.how,
          .op = op,
          .platform = platform,
          .dtypes = route.dtypes,
          .plugins = c_strings(assessment.plugins | std::views::transform(name), arena),
          .conditions = c_strings(assessment.conditions | std::views::transform(spell), arena),
          .warnings = warnings.data(),
          .warning_count = warnings.size(),
          .gaps = gaps.data(),
          .gap_count = gaps.size()};
}

/// Gaps do not tell routes apart, since they mostly differ by the dtype alone.
void add_to_routes(Assessment assessment, DType dtype, std::vector<Route>& routes) {
  const auto same = std::ranges::find_if(routes, [&](const Route& route) {
    const Assessment& other = route.assessment;
    return other.how == assessment.how && other.plugins == assessment.plugins &&
           other.conditions == assessment.conditions && other.warnings == assessment.warnings;
  });
  if (same == routes.end()) {
    routes.push_back({std::move(assessment), bit_of(dtype)});
  } else {
    same->assessment.include(assessment);
    same->dtypes |= bit_of(dtype);
  }
}

using Routes = std::vector<std::vector<Route>>;  // For each platform.

/// One thread's share of a query.
class Surveyor {
 public:
  Surveyor(Runtime& runtime, std::vector<Assessor> assessors)
      : tracer_(runtime, /*fold=*/false), assessors_(std::move(assessors)) {}

  /// An example is traced once for all the platforms.
  Routes routes_of(const Schema& called, od_dtypes wanted) {
    static const std::vector<DType> kAll = DTypeSet::all().members();
    Routes routes(assessors_.size());
    for (const DType dtype : kAll) {
      const std::optional<Piece> piece = wanted == 0 || (wanted & bit_of(dtype)) != 0
                                             ? tracer_.trace_example(*called.meaning, dtype)
                                             : std::nullopt;
      for (size_t index = 0; piece && index < assessors_.size(); ++index) {
        Assessment assessment = assessors_[index].assess(*piece);
        assessment.warn_of(called.notices, {.op = called, .dtype = dtype});
        add_to_routes(std::move(assessment), dtype, routes[index]);
      }
    }
    for (std::vector<Route>& each : routes) {
      std::ranges::stable_sort(each, {}, [](const Route& route) { return route.assessment.how; });
    }
    return routes;
  }

 private:
  Tracer tracer_;
  std::vector<Assessor> assessors_;
};

/// For each op of the query.
std::vector<Routes> survey_ops(Runtime& runtime, const od_support_query& query,
                               const std::vector<Assessor>& assessors) {
  const int threads = runtime.thread_count();
  std::vector<std::unique_ptr<Surveyor>> surveyors(threads);
  std::vector<Routes> routes(query.op_count);
  std::vector<std::exception_ptr> errors(threads);
  auto survey = [&](int64_t index, int32_t worker) {
    try {
      if (!surveyors[worker]) {
        surveyors[worker] = std::make_unique<Surveyor>(runtime, assessors);
      }
      routes[index] = surveyors[worker]->routes_of(Schema::of(*query.ops[index]), query.dtypes);
    } catch (...) {
      errors[worker] = std::current_exception();
    }
  };
  const od_task task = [](void* user, int64_t index, int32_t worker) {
    (*static_cast<decltype(survey)*>(user))(index, worker);
  };
  runtime.threads().run(threads, std::ssize(routes), task, &survey);
  for (const std::exception_ptr& error : errors) {
    if (error) {
      std::rethrow_exception(error);
    }
  }
  return routes;
}

/// The recorded nodes that stand for one node of a model.
class NodeGroup {
 public:
  void add(const Node& node, const NodeSurvey& survey) {
    route_.assessment.include(survey.assessment);
    remark_ = remark_.empty() ? survey.remark : remark_;
    is_folded_ = is_folded_ && survey.is_folded;
    if (op_ == nullptr || (kernel_count_ == 0 && survey.kernel_count > 0)) {
      op_ = node.op;
      route_.dtypes = is_valid(survey.dtype) ? bit_of(survey.dtype) : 0;
    }
    kernel_count_ += survey.kernel_count;
    if (kernel_count_ > 1) {
      route_.assessment.how = std::max(route_.assessment.how, OD_HOW_COMPOSED);
    }
  }

  void report(std::string_view name, const std::string& platform,
              const Visitor<od_node_support>& visit) const {
    ValueArena arena;
    const od_support support = to_c(route_, op_, platform.c_str(), arena);
    visit({sizeof(od_node_support), arena.string(name).as.string, op_->name,
           is_folded_ ? "it is worked out before the model runs" : remark_.c_str(), &support});
  }

 private:
  Route route_{};
  const Schema* op_ = nullptr;
  std::string remark_;
  bool is_folded_ = true;
  int kernel_count_ = 0;
};

/// A model's outputs are its own, so one that is also an input is copied.
void add_copies_of_inputs(const Recording& recording, Graph& graph) {
  for (const od_port& output : recording.outputs()) {
    if (std::ranges::count(recording.inputs(), output.type, &od_port::type) > 0) {
      const Values value =
          graph.arena.copy(std::array{to_value(const_cast<od_tensor*>(output.type))});
      const od_value name = graph.arena.string(text("output ", output.name));
      graph.nodes.push_back({&builtin("copy"), value, value, {string_of(name)}});
    }
  }
}

void open_plugins_of(Runtime& runtime, const std::string& platform) {
  const auto serves = [&](const KernelEntry& entry) {
    return std::ranges::count(entry.platforms, platform) > 0;
  };
  for (Plugin& plugin : runtime.plugins()) {
    if (plugin.file().manifest && std::ranges::any_of(plugin.file().manifest->kernels, serves)) {
      plugin.open();
    }
  }
}

std::string full_name(const Target& target) {
  return std::string(target.platform) + (target.variant ? ":" + std::string(*target.variant) : "");
}

}  // namespace

void visit_platforms(Runtime& runtime, bool open, const Visitor<od_platform_info>& visit) {
  for (const std::string& platform : runtime.table().platforms()) {
    std::string reason;
    try {
      if (open) {
        runtime.device(platform);
        open_plugins_of(runtime, platform);
      }
    } catch (const Error& error) {
      reason = error.what();
    }
    const od_availability if_absent = open ? OD_UNAVAILABLE : OD_DECLARED;
    ValueArena arena;
    visit({sizeof(od_platform_info), runtime.has_device(platform) ? OD_AVAILABLE : if_absent,
           platform.c_str(), reason.c_str(), c_strings(runtime.variants(platform), arena)});
  }
}

void visit_support(Runtime& runtime, const od_support_query& query,
                   const Visitor<od_support>& visit) {
  std::vector<Assessor> assessors;
  std::vector<std::string> names;
  for (const char* platform : std::span(query.platforms.items, query.platforms.count)) {
    names.push_back(full_name(assessors.emplace_back(runtime, platform).target()));
  }
  const std::vector<Routes> routes = survey_ops(runtime, query, assessors);
  for (size_t op = 0; op < routes.size(); ++op) {
    for (size_t platform = 0; platform < names.size(); ++platform) {
      for (const Route& route : routes[op][platform]) {
        ValueArena arena;
        visit(to_c(route, &Schema::of(*query.ops[op]), names[platform].c_str(), arena));
      }
    }
  }
}

void check_graph(Runtime& runtime, const od_graph& graph, std::string_view platform,
                 const Visitor<od_node_support>& visit) {
  const Recording& recording = Recording::of(graph);
  require(&Runtime::of(recording.root()) == &runtime, "the graph was recorded in another runtime");
  const Assessor assessor(runtime, platform);
  Graph needed;
  recording.copy_needed_nodes(needed);
  add_copies_of_inputs(recording, needed);
  const std::vector<NodeSurvey> surveys =
      survey_graph(assessor, needed.nodes, recording.inputs(), Detail::all);
  NodeGroup group;
  for (size_t index = 0; index < surveys.size(); ++index) {
    const std::string_view name = needed.nodes[index].origins.front();
    group.add(needed.nodes[index], surveys[index]);
    if (index + 1 == surveys.size() || needed.nodes[index + 1].origins.front() != name) {
      std::exchange(group, {}).report(name, full_name(assessor.target()), visit);
    }
  }
}

void explain_declared(Runtime& runtime, std::string_view platform, const Schema& called,
                      Values args, const Reporter& visit) {
  const Assessor assessor(runtime, platform, visit);
  Tracer tracer(runtime, /*fold=*/false);
  assessor.assess(tracer.trace(called, args, Detail::all));
}

}  // namespace opdock::core
