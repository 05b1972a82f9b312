#include "plugins/device/platform.hpp"

#include "plugins/device/kernels/kernels.hpp"

namespace opdock::device {
namespace {

Platform& platform(void* instance) { return *static_cast<Platform*>(instance); }
Backend& backend(void* instance) { return platform(instance).backend(); }

void add_memory(od_platform& table) {
  table.allocate = [](void* self, int32_t device, void* stream, size_t bytes, void** handle) {
    return guarded([&] { *handle = platform(self).allocator(device).allocate(stream, bytes); });
  };
  table.deallocate = [](void* self, int32_t device, void* stream, void* handle, size_t bytes) {
    api().error_release(
        guarded([&] { platform(self).allocator(device).deallocate(stream, handle, bytes); }));
  };
  table.copy = [](void* self, int32_t device, void* stream, od_direction direction,
                  od_memory target, od_memory source, size_t bytes) {
    return guarded([&] {
      backend(self).copy({device, stream}, direction, target, source, bytes);
      if (direction == OD_DEVICE_TO_HOST) {
        platform(self).faults().raise({device, stream});
      }
    });
  };
}

void add_streams(od_platform& table) {
  table.synchronize = [](void* self, int32_t device, void* stream) {
    return guarded([&] {
      backend(self).finish({device, stream});
      platform(self).faults().raise({device, stream});
    });
  };
  table.stream_new = [](void* self, int32_t device, void** stream) {
    return guarded([&] { *stream = backend(self).new_stream(device); });
  };
  table.stream_release = [](void* self, int32_t device, void* stream) {
    api().error_release(guarded([&] { backend(self).release_stream({device, stream}); }));
  };
  table.event_record = [](void* self, int32_t device, void* stream, void** event) {
    return guarded([&] { *event = backend(self).record_event({device, stream}); });
  };
  table.event_wait = [](void* self, int32_t device, void* stream, void* event) {
    return guarded([&] { backend(self).wait_for_event({device, stream}, event); });
  };
  table.event_release = [](void* self, int32_t device, void* event) {
    api().error_release(guarded([&] { backend(self).release_event(device, event); }));
  };
}

/// A kernel that is a list of steps, which `kPlan` makes.
template <Steps (*kPlan)(Setup&)>
class Planned {
 public:
  explicit Planned(Setup& setup) : steps_(kPlan(setup)) {}

  void run(Call& call) const {
    for (const auto& step : steps_) {
      step(call);
    }
  }

 private:
  Steps steps_;
};

}  // namespace

Platform::Platform(std::unique_ptr<Backend> backend)
    : backend_(std::move(backend)), functions_(backend_->device_count()), faults_(*backend_) {
  for (int device = 0; device < backend_->device_count(); ++device) {
    allocators_.emplace_back(*backend_, device);
  }
}

const Function& Platform::function(int device, const std::string& name,
                                   const std::function<std::string()>& source) {
  std::unique_lock finding(mutex_);
  Compiled& compiled = functions_[device][name];
  finding.unlock();
  const std::scoped_lock compiling(compiled.mutex);
  if (!compiled.function) {
    const std::string code = text(backend_->dialect(), source());
    const std::string key = text(backend_->compiler(device), '\n', code);
    std::optional<std::string> binary = disk_.find(key);
    if (!binary) {
      binary = backend_->compile(device, code);
      disk_.store(key, *binary);
    }
    compiled.function = backend_->load(device, *binary);
  }
  return *compiled.function;
}

void add_platform(Kernels& kernels, const char* name, int32_t dlpack_type,
                  std::unique_ptr<Backend> backend) {
  kernels.emplace_instance<Platform>(std::move(backend));
  od_platform table{};
  table.struct_size = sizeof(table);
  table.name = name;
  table.dlpack_type = dlpack_type;
  table.device_count = [](void* self, int32_t* count) {
    return guarded([&] { *count = platform(self).backend().device_count(); });
  };
  table.variant = [](void* self, int32_t device) {
    return platform(self).backend().variant(device);
  };
  add_memory(table);
  add_streams(table);
  kernels.add(table);

  kernels.add<Planned<plan_full>>("full");
  kernels.add<Planned<plan_iota>>("iota");
  kernels.add<Planned<plan_map>>("map");
  kernels.add<Planned<plan_copy>>("copy");
  kernels.add<Planned<plan_cat>>("cat");
  kernels.add<Planned<plan_gather>>("gather");
  kernels.add<Planned<plan_argwhere>>("argwhere");
  kernels.add<Planned<plan_reduce>>("reduce");
  kernels.add<Planned<plan_arg_reduce>>("arg_reduce");
  kernels.add<Planned<plan_stable_sort>>("stable_sort");
  kernels.add<Planned<plan_matmul>>("matmul");
  kernels.add<Planned<plan_conv>>("conv");
  kernels.add<Planned<plan_pool>>("pool");
}

}  // namespace opdock::device
