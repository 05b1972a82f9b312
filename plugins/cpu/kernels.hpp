// Each file of kernels registers its own. cpu.yaml says when they apply.
#pragma once

#include "opdock/plugin.hpp"

namespace opdock::cpu {

void add_fill(Kernels& kernels);

}  // namespace opdock::cpu
