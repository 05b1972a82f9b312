// cuDNN without a GPU. The real library checks each descriptor, and its heuristics offer engines
// for a described sm_90 device. Handles are stand-ins, and so is running: a graph is computed from
// its descriptors on the simulator's memory, as cuDNN documents it.
#pragma once

#include <cudnn.h>

#include <atomic>
#include <vector>

namespace opdock::test::cudnn {

/// Faults that engines may have.
enum class Fault {
  none,
  relu_loses_nan,
  maximum_is_finite,
  maximum_skips_later_nan,
  softmax_is_unsupported
};

struct Library {
  Fault fault = Fault::none;
  std::atomic<int> launches = 0;
  /// The numerical notes of the engine that was planned last.
  std::vector<cudnnBackendNumericalNote_t> notes{};
};

Library& library();

}  // namespace opdock::test::cudnn
