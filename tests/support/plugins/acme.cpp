// A platform with two devices of different variants, and a handful of kernels.
#include <cmath>
#include <cstring>
#include <vector>

#include "opdock/plugin.hpp"

namespace {

using opdock::Call;
using opdock::TensorView;

// A handle is no address, so the core crashes if it takes one for that.
void* scramble(void* pointer) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void*>(~reinterpret_cast<uintptr_t>(pointer));
}

std::byte* address(od_memory memory) {
  return static_cast<std::byte*>(scramble(memory.handle)) + memory.offset;
}

std::span<float> floats(TensorView tensor) {
  return {reinterpret_cast<float*>(address({tensor.get()->data, tensor.get()->offset})),
          static_cast<size_t>(tensor.count())};
}

template <float (*kFunction)(float)>
void unary(Call& call) {
  std::ranges::transform(floats(call.input(0)), floats(call.output(0)).begin(), kFunction);
}

template <class Operation>
void binary(Call& call) {
  std::ranges::transform(floats(call.input(0)), floats(call.input(1)),
                         floats(call.output(0)).begin(), Operation());
  if (const auto* stream = static_cast<int*>(call.raw().context->stream)) {
    opdock::api().log(call.raw().context, OD_WARN_PERFORMANCE,
                      opdock::text("ran on stream ", *stream).c_str());
  }
}

void full(Call& call) {
  std::ranges::fill(floats(call.output(0)), static_cast<float>(opdock::real_of(call.args()[1])));
}
float relu(float value) { return value < 0 ? 0 : value; }
float sigmoid(float value) { return 1 / (1 + std::exp(-value)); }

struct Driver {
  int streams = 0;
};

od_platform platform() {
  od_platform platform{};
  platform.struct_size = sizeof(platform);
  platform.name = "acme";
  platform.dlpack_type = 12;
  platform.device_count = [](void* /*instance*/, int32_t* count) {
    return opdock::guarded([&] { *count = 2; });
  };
  platform.variant = [](void* /*instance*/, int32_t device) {
    return device == 0 ? "gen1" : "gen2";
  };
  platform.allocate = [](void* /*instance*/, int32_t /*device*/, void* /*stream*/, size_t bytes,
                         void** handle) {
    return opdock::guarded([&] { *handle = scramble(operator new(bytes)); });
  };
  platform.deallocate = [](void* /*instance*/, int32_t /*device*/, void* /*stream*/, void* handle,
                           size_t /*bytes*/) { operator delete(scramble(handle)); };
  platform.copy = [](void* /*instance*/, int32_t /*device*/, void* /*stream*/,
                     od_direction direction, od_memory target, od_memory source, size_t bytes) {
    std::memcpy(direction == OD_DEVICE_TO_HOST ? target.handle : address(target),
                direction == OD_HOST_TO_DEVICE ? source.handle : address(source), bytes);
    return od_status{};
  };
  platform.stream_new = [](void* instance, int32_t /*device*/, void** stream) {
    return opdock::guarded([&] { *stream = new int(++static_cast<Driver*>(instance)->streams); });
  };
  platform.stream_release = [](void* /*instance*/, int32_t /*device*/, void* stream) {
    delete static_cast<int*>(stream);
  };
  return platform;
}

}  // namespace

OPDOCK_PLUGIN(kernels) {
  kernels.emplace_instance<Driver>();
  kernels.add(platform());
  kernels.add("add", binary<std::plus<>>);
  kernels.add("mul", binary<std::multiplies<>>);
  kernels.add("relu", unary<relu>);
  kernels.add("sigmoid", unary<sigmoid>);
  kernels.add("full", full);
}
