#include "plugins/cudnn/plan.hpp"

#include <bitset>

namespace opdock::cudnn {
namespace {

/// The best first.
std::vector<Descriptor> configurations_of(const Descriptor& heuristic) {
  const auto read = [&](int64_t room, void* values) {
    return heuristic.read(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_TYPE_BACKEND_DESCRIPTOR, room,
                          values);
  };
  std::vector<Descriptor> configurations;
  std::vector<cudnnBackendDescriptor_t> raw(read(0, nullptr));
  for (cudnnBackendDescriptor_t& each : raw) {
    each = configurations.emplace_back(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR).get();
  }
  // The first count is only a bound.
  const int64_t count = raw.empty() ? 0 : read(std::ssize(raw), raw.data());
  configurations.erase(configurations.begin() + std::min(count, std::ssize(raw)),
                       configurations.end());
  return configurations;
}

struct Engine {
  int64_t number = 0;
  std::bitset<64> notes{};
};

Engine engine_of(const Descriptor& configuration) {
  const Descriptor engine(CUDNN_BACKEND_ENGINE_DESCRIPTOR);
  cudnnBackendDescriptor_t raw = engine.get();
  configuration.read(CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &raw);
  std::array<cudnnBackendNumericalNote_t, CUDNN_NUMERICAL_NOTE_TYPE_COUNT> notes{};
  const int64_t count = engine.read(CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE,
                                    notes.size(), notes.data());
  Engine found{engine.integer(CUDNN_ATTR_ENGINE_GLOBAL_INDEX)};
  for (const auto note : notes | std::views::take(count)) {
    found.notes.set(note);
  }
  return found;
}

/// Any other note, also one newer than this code, bars an engine. Tensor cores mean TF32 for
/// float32, and the FFT and Winograd's algorithm spread one infinity over a tile.
bool is_precise(Engine engine, DType dtype) {
  engine.notes.reset(CUDNN_NUMERICAL_NOTE_STRICT_NAN_PROP);
  if (dtype != float32) {
    engine.notes.reset(CUDNN_NUMERICAL_NOTE_TENSOR_CORE);
  }
  return engine.notes.none();
}

}  // namespace

Plan::Plan(Setup& setup, Gather gather, Describe describe)
    : gather_(gather), graph_(setup.output(0).dtype()) {
  or_decline([&] {
    describe(setup, graph_);
    largest_extent_ = check_operands(gather(setup));
    choose(setup);
  });
  setup.reserve_scratch(workspace_bytes_);
}

void Plan::choose(const Setup& setup) {
  const UsingHandle handle(setup, Purpose::planning);
  const Descriptor& operations = graph_.finalize(handle.get());
  for (const cudnnBackendHeurMode_t mode : {CUDNN_HEUR_MODE_A, CUDNN_HEUR_MODE_FALLBACK}) {
    configurations_ = configurations_of(graph_.part(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR)
                                            .set(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, operations)
                                            .set(CUDNN_ATTR_ENGINEHEUR_MODE, mode)
                                            .finalize());
    for (const Descriptor& configuration : configurations_) {
      if (try_engine(setup, handle.get(), configuration)) {
        return;
      }
      plan_.reset();
    }
  }
  decline("cuDNN has no engine for it that keeps full precision and special values");
}

bool Plan::try_engine(const Setup& setup, cudnnHandle_t handle, const Descriptor& configuration) {
  const Engine engine = engine_of(configuration);
  if (!is_precise(engine, graph_.dtype())) {
    return false;
  }
  plan_.emplace(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR)
      .set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, handle)
      .set(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, configuration);
  // An engine that is offered may yet turn the sizes down, or fail to compile.
  if (cudnnBackendFinalize(plan_->get()) != CUDNN_STATUS_SUCCESS) {
    return false;
  }
  // Enough for an engine to copy the operands into another layout.
  workspace_bytes_ = plan_->integer(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE);
  if (workspace_bytes_ > (256 << 20) + (4 * largest_extent_ * bytes_of(graph_.dtype()))) {
    return false;
  }
  // Few engines promise to keep NaN, and none of the fast ones: each is put to the test.
  const bool passes = setup.instance<Instance>().findings().find(
      setup, text(graph_.pattern, " ", graph_.dtype(), " ", engine.number),
      [&] { return passes_trials(setup); });
  if (!passes && graph_.is_optional) {
    decline("cuDNN's best engine for it loses NaN or an infinity");
  }
  return passes;
}

bool Plan::passes_trials(const Setup& setup) const {
  const Tensor workspace = Tensor::empty({workspace_bytes_}, uint8, setup.raw().context);
  const auto launch = [&](void* input, void* output) {
    Addresses addresses{};
    std::ranges::transform(gather_(setup), addresses.begin(),
                           [&](TensorView operand) { return operand ? input : nullptr; });
    addresses[kOutput] = output;
    execute(setup, addresses, cuda::address_of(workspace.view()));
  };
  return std::ranges::all_of(graph_.trials, [&](cuda::Trial trial) {
    return cuda::passes(setup, graph_.dtype(), largest_extent_, trial, launch);
  });
}

void Plan::execute(const CallBase& call, const Addresses& addresses, void* workspace) const {
  Dims ids;
  std::array<void*, kOperandCount + 1> pointers{};
  const auto bind = [&](int64_t id, void* pointer) {
    if (pointer != nullptr) {
      pointers[ids.size()] = pointer;
      ids.push_back(id);
    }
  };
  for (int position = 0; position < kOperandCount; ++position) {
    bind(position + 1, addresses[position]);
  }
  alignas(kAlignment) float scalar = graph_.scalar().value_or(0);
  bind(Graph::kScalarId, graph_.scalar() ? &scalar : nullptr);

  const UsingHandle handle(call, Purpose::running);
  Descriptor pack(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
  pack.set(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, ids)
      .set(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR, ids.size(), pointers.data())
      .set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, workspace)
      .finalize();
  check(cudnnBackendExecute(handle.get(), plan_->get(), pack.get()), "cudnnBackendExecute");
}

void Plan::run(Call& call) const {
  const AlignedOperands operands(call, gather_(call));
  execute(call, operands.addresses(), cuda::address_of(call.raw().scratch));
  operands.deliver_output();
}

}  // namespace opdock::cudnn
