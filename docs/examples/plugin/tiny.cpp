#include <opdock/plugin.hpp>

void relu(opdock::Call& call) {
  std::ranges::transform(call.input<float>(0), call.output<float>(0).begin(),
                         [](float x) { return x < 0 ? 0.0F : x; });
}

OPDOCK_PLUGIN(kernels) { kernels.add("relu", relu); }
