#include <hwy/targets.h>

#include <cstdlib>
#include <string_view>

#include "plugins/cpu/kernels.hpp"

namespace {

/// OPDOCK_CPU_ISA names the best x86 instruction set that the kernels may use.
void limit_instruction_set() {
  const char* setting = std::getenv("OPDOCK_CPU_ISA");
  const std::string_view name = setting == nullptr ? "" : setting;
  if (name == "sse2" || name == "avx2") {
    // Better targets have lower bits.
    hwy::DisableTargets((name == "sse2" ? HWY_SSE2 : HWY_AVX2) - 1);
  } else {
    opdock::require(name.empty() || name == "avx512", "OPDOCK_CPU_ISA is \"", name,
                    "\", and must be sse2, avx2 or avx512");
  }
}

}  // namespace

OPDOCK_PLUGIN(kernels) {
  using namespace opdock::cpu;
  limit_instruction_set();
  add_argwhere(kernels);
  add_attention(kernels);
  add_copy(kernels);
  add_ctc(kernels);
  add_distances(kernels);
  add_fill(kernels);
  add_matmul(kernels);
  add_conv(kernels);
  add_pool(kernels);
  add_gather(kernels);
  add_gather_sum(kernels);
  add_iota(kernels);
  add_layer_norm(kernels);
  add_lone_rank(kernels);
  add_map(kernels);
  add_pad(kernels);
  add_print(kernels);
  add_random(kernels);
  add_random_classes(kernels);
  add_reduce(kernels);
  add_require_all(kernels);
  add_scan(kernels);
  add_scatter(kernels);
  add_search_sorted(kernels);
  add_softmax(kernels);
  add_sorted_part(kernels);
  add_sparse_dense_product(kernels);
  add_sparse_product(kernels);
  add_sparse_sum(kernels);
  add_stable_sort(kernels);
  add_tensordump(kernels);
}
