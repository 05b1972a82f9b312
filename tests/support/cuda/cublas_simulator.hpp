// Stand-ins for the four functions of cuBLASLt that need a GPU. The descriptors are the real
// library's, and a product is computed from them on the simulator's memory, as cuBLAS documents it.
//
// The stand-ins fail a call that breaks a documented requirement, and take every liberty with
// precision that the descriptors leave them.
#pragma once

#include <atomic>

namespace opdock::test::cublas {

struct Library {
  bool relu_keeps_nan = true;
  bool has_algorithms = true;
  std::atomic<int> searches = 0;
  std::atomic<int> products = 0;
  /// The alignment that the last product's algorithm needed.
  std::atomic<unsigned> alignment = 0;
};

Library& library();

}  // namespace opdock::test::cublas
