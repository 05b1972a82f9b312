#include "core/api/table.hpp"
#include "core/runtime/runtime.hpp"
#include "core/tensor/block_cache.hpp"
#include "core/tensor/handle.hpp"

namespace opdock::core {
namespace {

void default_context(const od_context** context) {
  given(context) = &Runtime::standard().cpu().context();
}

void runtime_new(const od_runtime_options* options, const od_context** context) {
  const od_context*& result = given(context);
  result = &(new Runtime(options != nullptr ? read_sized(options) : od_runtime_options{}))
                ->cpu()
                .context();
}

void runtime_release(od_runtime* runtime) {
  if (auto* own = static_cast<Runtime*>(runtime); own != nullptr && !own->is_standard()) {
    delete own;
  }
}

void set_thread_count(const od_context* context, int32_t count) {
  Runtime::of(given(context)).set_thread_count(count);
}
void set_logger(const od_context* context, od_logger logger) {
  Runtime::of(given(context)).log().set_logger(logger);
}
void set_seed(const od_context* context, uint64_t seed) {
  Runtime::of(given(context)).set_seed(seed);
}

uint64_t counter(const od_context* context, od_counter which) {
  switch (which) {
    case OD_COUNT_PLANS:
      return Runtime::of(*context).plans_made;
    case OD_COUNT_PACKS:
      return Runtime::of(*context).constants_packed;
    case OD_COUNT_CACHED_BYTES:
      return cached_block_bytes();
    case OD_COUNT_ALLOCATED_BYTES:
      return Handle::allocated_bytes();
  }
  return 0;
}

void device_context(const od_context* context, const char* name, const od_context** out) {
  given(out) = &Runtime::of(given(context)).device(given_text(name)).context();
}

void synchronize(const od_context* context) {
  Device::of(given(context)).synchronize(context->stream);
}

void stream_new(const od_context* context, void** stream) {
  void*& result = given(stream);
  result = Device::of(given(context)).new_stream();
}

void stream_wait(const od_context* context, void* other) {
  Device::of(given(context)).order_after(context->stream, other);
}

}  // namespace

void add_runtime_functions(od_api& table) {
  table.default_context = kEntry<default_context>;
  table.runtime_new = kEntry<runtime_new>;
  table.runtime_release = runtime_release;
  table.set_thread_count = kEntry<set_thread_count>;
  table.thread_count = [](const od_context* context) {
    return Runtime::of(*context).thread_count();
  };
  table.set_logger = kEntry<set_logger>;
  table.set_seed = kEntry<set_seed>;
  table.counter = counter;
  table.device_context = kEntry<device_context>;
  table.device_platform = [](const od_device* device) {
    return static_cast<const Device*>(device)->platform().c_str();
  };
  table.device_index = [](const od_device* device) {
    return static_cast<const Device*>(device)->index();
  };
  table.synchronize = kEntry<synchronize>;
  table.stream_new = kEntry<stream_new>;
  table.stream_release = [](const od_context* context, void* stream) {
    Device::of(*context).release_stream(stream);
  };
  table.stream_wait = kEntry<stream_wait>;
}

}  // namespace opdock::core
