#pragma once

#include <memory>

#include "core/graph/graph.hpp"

namespace opdock::core {

/// What a plugin's `prepare` or `compile` made, which it frees in its own way.
using KernelState = std::shared_ptr<void>;

inline KernelState own_state(void* state, void (*release)(void*)) {
  return {state, [release](void* owned) {
            if (release != nullptr && owned != nullptr) {
              release(owned);
            }
          }};
}

/// A run of nodes that a plugin has compiled.
struct Claim {
  const Candidate& compiler;
  KernelState state;
  size_t scratch_bytes;
};

}  // namespace opdock::core
