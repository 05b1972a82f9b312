#include "plugins/cpu/kernels.hpp"

OPDOCK_PLUGIN(kernels) {
  using namespace opdock::cpu;
  add_fill(kernels);
}
