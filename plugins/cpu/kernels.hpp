// Each file of kernels registers its own. cpu.yaml says when they apply. Only plugin.cpp includes
// this, so that a new kernel rebuilds no other.
#pragma once

#include "opdock/plugin.hpp"

namespace opdock::cpu {

void add_argwhere(Kernels& kernels);
void add_attention(Kernels& kernels);
void add_copy(Kernels& kernels);
void add_ctc(Kernels& kernels);
void add_distances(Kernels& kernels);
void add_fill(Kernels& kernels);
void add_matmul(Kernels& kernels);
void add_conv(Kernels& kernels);
void add_pool(Kernels& kernels);
void add_gather(Kernels& kernels);
void add_gather_sum(Kernels& kernels);
void add_iota(Kernels& kernels);
void add_layer_norm(Kernels& kernels);
void add_lone_rank(Kernels& kernels);
void add_map(Kernels& kernels);
void add_pad(Kernels& kernels);
void add_print(Kernels& kernels);
void add_random(Kernels& kernels);
void add_random_classes(Kernels& kernels);
void add_reduce(Kernels& kernels);
void add_require_all(Kernels& kernels);
void add_scan(Kernels& kernels);
void add_scatter(Kernels& kernels);
void add_search_sorted(Kernels& kernels);
void add_softmax(Kernels& kernels);
void add_sorted_part(Kernels& kernels);
void add_sparse_dense_product(Kernels& kernels);
void add_sparse_product(Kernels& kernels);
void add_sparse_sum(Kernels& kernels);
void add_stable_sort(Kernels& kernels);
void add_tensordump(Kernels& kernels);

}  // namespace opdock::cpu
