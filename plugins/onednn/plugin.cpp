#include "plugins/onednn/instance.hpp"
#include "plugins/onednn/kernels.hpp"

OPDOCK_PLUGIN(kernels) {
  kernels.emplace_instance<opdock::onednn::Instance>();
  opdock::onednn::add_matmul(kernels);
  opdock::onednn::add_conv(kernels);
}
