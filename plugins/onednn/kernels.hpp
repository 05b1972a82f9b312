// Each file of kernels registers its own. onednn.yaml says when they apply.
#pragma once

#include "opdock/plugin.hpp"

namespace opdock::onednn {

void add_matmul(Kernels& kernels);
void add_conv(Kernels& kernels);

}  // namespace opdock::onednn
