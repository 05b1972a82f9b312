// Each file of kernels registers its own. cudnn.yaml says when they apply.
#pragma once

#include "opdock/plugin.hpp"

namespace opdock::cudnn {

void add_attention(Kernels& kernels);
void add_conv(Kernels& kernels);
void add_layer_norm(Kernels& kernels);
void add_pool(Kernels& kernels);
void add_softmax(Kernels& kernels);

}  // namespace opdock::cudnn
