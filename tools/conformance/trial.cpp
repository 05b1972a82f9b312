#include "tools/conformance/trial.hpp"

#include "opdock/graph.hpp"
#include "opdock/query.hpp"
#include "registry/canonical.hpp"
#include "registry/inference.hpp"
#include "tools/conformance/calling.hpp"
#include "tools/conformance/comparison.hpp"
#include "tools/conformance/data.hpp"
#include "tools/conformance/guarded.hpp"

namespace opdock::conformance {
namespace {

/// A call's results, or its complaint about the data.
using Answer = std::variant<std::vector<Array>, Error>;

template <class Run>
Answer answer_of(const Run& run) {
  try {
    return run();
  } catch (const Error& error) {
    if (!is_about_data(error)) {
      throw;
    }
    return error;
  }
}

class Trial {
 public:
  Trial(const Bench& bench, const Case& call, uint64_t seed)
      : bench_(bench), call_(call), op_(*call.op), data_(make_data(call, seed)) {
    for (const Operand* operand : call.operands()) {
      inputs_.push_back(Guarded::input(data_[inputs_.size()], operand->arrangement, bench.device));
      tensors_.push_back(inputs_.back().tensor());
    }
    args_ = canonicalize(op_, call.bind(tensors_, arena_), arena_, Knowledge::complete);
  }

  Outcome run() {
    refusal_ = unmet_limit();
    if (!refusal_.empty()) {
      return {Outcome::Kind::elsewhere, refusal_};
    }
    const Answer answer =
        answer_of([&] { return call_.has_constants() ? run_as_model() : run_eagerly(); });
    const auto* raised = std::get_if<Error>(&answer);
    if (!is_chosen_) {
      return raised != nullptr ? Outcome{Outcome::Kind::failed,
                                         text("it could not be prepared: ", raised->what())}
                               : Outcome{Outcome::Kind::elsewhere, refusal_};
    }
    if (bench_.reference == nullptr) {
      return {Outcome::Kind::passed};
    }
    std::string fault = find_damage();
    fault = fault.empty() ? compare(answer) : fault;
    if (!fault.empty()) {
      return {Outcome::Kind::failed, fault};
    }
    return raised != nullptr
               ? Outcome{Outcome::Kind::raised, text("the data was refused: ", raised->what())}
               : Outcome{Outcome::Kind::passed};
  }

 private:
  /// Another entry of the manifest may take the call, which says nothing for this one.
  std::string unmet_limit() const {
    for (const Condition& limit : bench_.declared.entry->limits) {
      if (limit.holds({op_, args_, bench_.declared.dtype}) == false) {
        return "it needs " + limit.source();
      }
    }
    return {};
  }

  bool is_the_kernel(std::string_view plugin, std::string_view op) const {
    return plugin == bench_.plugin && op.substr(0, op.find(' ')) == op_.name;
  }

  /// Whether dispatch gives an eager call to the kernel.
  bool explain() {
    bool is_chosen = false;
    const auto note = [&](const od_candidate& candidate) {
      if (is_the_kernel(candidate.plugin, candidate.op) &&
          candidate.platform == bench_.declared.platform) {
        is_chosen = is_chosen || candidate.chosen != 0;
        refusal_ = candidate.reason;
      }
    };
    try {
      query::visit<od_candidate>(note, api().explain, bench_.device.get(),
                                 Op(op_.name, bench_.device).get(), args_.data(), args_.size());
    } catch (const Error& error) {
      // A call that the kernel refuses need not have anywhere else to go.
      if (error.code() != OD_UNSUPPORTED || is_chosen || refusal_.empty()) {
        throw;
      }
    }
    return is_chosen;
  }

  std::vector<Array> run_eagerly() {
    is_chosen_ = explain();
    return is_chosen_ ? collect(call_op(bench_.device, op_.name, args_, make_targets()))
                      : std::vector<Array>();
  }

  /// Only a model shows a kernel that an operand is constant.
  std::vector<Array> run_as_model() {
    const Graph graph(bench_.device);
    std::vector<Tensor> symbols;
    std::vector<Tensor> given;
    for (const Operand* operand : call_.operands()) {
      const Tensor& tensor = tensors_[symbols.size()];
      if (operand->is_constant) {
        symbols.push_back(tensor.to("cpu").as_constant());
      } else {
        symbols.push_back(graph.input(text("x", symbols.size()), operand->dtype, operand->sizes));
        given.push_back(tensor);
      }
    }
    int count = 0;
    for (const Tensor& output : call_op(graph.root(), op_.name, call_.bind(symbols, arena_))) {
      graph.output(text("y", count++), output);
    }
    try {
      return collect(Model(graph, bench_.device).run(given, [&](const od_step_timing& step) {
        is_chosen_ = is_chosen_ || is_the_kernel(step.plugin, step.op);
      }));
    } catch (const Error&) {
      is_chosen_ = is_chosen_ || explain();
      if (is_chosen_) {
        throw;
      }
      return {};
    }
  }

  std::vector<Array> collect(const Outputs& outputs) const {
    bench_.device.synchronize();
    return {outputs.begin(), outputs.end()};
  }

  /// Guarded outputs, laid out as the core would lay out its own. It would copy into any others.
  std::vector<Tensor> make_targets() {
    if (call_.in_place) {
      return {tensors_.front()};
    }
    if (op_.data_dependent || op_.writes || bench_.declared.dtype == OD_STRING) {
      return {};
    }
    Inference inference;
    if (has_rule(op_) && bench_.declared.entry->takes.strided) {
      infer(op_, args_, inference);
    }
    std::vector<Tensor> targets;
    for (const Value& result : infer_op(bench_.device, op_.name, args_)) {
      targets.emplace_back();
      if (const TensorView like = tensor_of(result.get())) {
        outputs_.push_back(Guarded::output(like, call_.output, inference.order, bench_.device));
        targets.back() = outputs_.back().tensor();
      }
    }
    return targets;
  }

  std::string find_damage() const {
    for (size_t index = 0; index < outputs_.size(); ++index) {
      if (const std::string damage = outputs_[index].damage(true); !damage.empty()) {
        return text("it ", damage, " output ", index);
      }
    }
    for (size_t index = 0; index < inputs_.size(); ++index) {
      const bool is_written =
          (call_.in_place && index == 0) ||
          (op_.writes && tensor_of(args_[op_.writes->parameter]).get() == tensors_[index].get());
      if (const std::string damage = inputs_[index].damage(is_written); !damage.empty()) {
        return text("it ", damage, " operand ", index);
      }
    }
    return {};
  }

  std::string compare(const Answer& answer) const {
    const Reference& reference = *bench_.reference;
    const Answer expected = answer_of([&] { return reference.results(call_, data_); });
    const auto* raised = std::get_if<Error>(&answer);
    if (const auto* wanted = std::get_if<Error>(&expected)) {
      return raised != nullptr && raised->code() == wanted->code()
                 ? ""
                 : text("it should have raised this error: ", wanted->what());
    }
    if (raised != nullptr) {
      return text("it raised an error: ", raised->what());
    }
    // What an op with an effect gives depends on the calls before it.
    if (op_.effect) {
      return {};
    }
    Case judged = call_;
    judged.tolerance.declared = declared_tolerance();
    return find_difference(judged, data_, std::get<0>(answer), std::get<0>(expected), reference);
  }

  /// Only the core knows the device's variant, so a warning counts once the core has given it.
  double declared_tolerance() const {
    double tolerance = 0;
    for (const Notice& warning : bench_.declared.entry->warnings) {
      const std::string message =
          text(op_.name, " from plugin ", bench_.plugin, ": ", warning.text);
      if (warning.when.holds({op_, args_, bench_.declared.dtype}) != false &&
          bench_.warnings.find(message) != std::string::npos) {
        tolerance = std::max(tolerance, warning.tolerance);
      }
    }
    return tolerance;
  }

  const Bench& bench_;
  const Case& call_;
  const Schema& op_;
  std::vector<Array> data_;
  std::vector<Guarded> inputs_;
  std::vector<Guarded> outputs_;
  std::vector<Tensor> tensors_;
  ValueArena arena_;
  Values args_;
  bool is_chosen_ = false;
  std::string refusal_;
};

}  // namespace

Outcome try_case(const Bench& bench, const Case& call, uint64_t seed) {
  try {
    return Trial(bench, call, seed).run();
  } catch (const Error& error) {
    return {Outcome::Kind::failed, text("it raised an error: ", error.what())};
  }
}

}  // namespace opdock::conformance
