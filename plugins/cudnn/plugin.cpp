#include "plugins/cudnn/kernels.hpp"
#include "plugins/cudnn/library.hpp"

OPDOCK_PLUGIN(kernels) {
  kernels.emplace_instance<opdock::cudnn::Instance>();
  opdock::cudnn::add_attention(kernels);
  opdock::cudnn::add_conv(kernels);
  opdock::cudnn::add_layer_norm(kernels);
  opdock::cudnn::add_pool(kernels);
  opdock::cudnn::add_softmax(kernels);
}
