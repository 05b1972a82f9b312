// Memory that products and convolutions prepare: for each worker, and for packed weights.
#pragma once

#include <string_view>

#include "opdock/plugin.hpp"
#include "plugins/cpu/ranges.hpp"

namespace opdock::cpu {

/// Below this many multiplications, a task costs more to hand over than it saves.
inline constexpr int64_t kMinTaskProducts = 128 << 10;

constexpr int64_t round_up(int64_t count, int64_t step) { return divide_up(count, step) * step; }

/// A stride of at least `count` elements at which rows do not compete for the same cache sets.
constexpr int64_t spread(int64_t count) { return (divide_up(count, 16) | 1) * 16; }

/// Whether `tasks` of equal cost keep all the threads busy to the end.
inline bool is_balanced(int64_t tasks, const CallBase& call) {
  return tasks % call.thread_count() == 0 || tasks >= 12 * int64_t{call.thread_count()};
}

/// Runs `body(task, worker)` for each task, several at a time if they are small.
template <class Body>
void for_tasks(const CallBase& call, int64_t count, int64_t products_per_task, const Body& body) {
  const int64_t grain = count == 1 ? 1 : 1 + (kMinTaskProducts / (products_per_task + 1));
  for_ranges(call, count, grain, [&](int64_t first, int64_t last, int worker) {
    for (int64_t task = first; task < last; ++task) {
      body(task, worker);
    }
  });
}

/// An array of scratch memory for each worker.
template <class T>
class WorkerBuffer {
 public:
  WorkerBuffer() = default;
  WorkerBuffer(Setup& setup, int64_t count)
      : stride_(round_up(count + 1, kAlignment)),
        offset_(setup.reserve_scratch(stride_ * setup.thread_count() * sizeof(T))) {}

  T* get(const Call& call, int worker) const {
    return call.scratch<T>(offset_) + (worker * stride_);
  }

 private:
  static constexpr int64_t kAlignment = 64 / sizeof(T);

  int64_t stride_ = 0;
  size_t offset_ = 0;
};

/// Weights in a kernel's own layout: packed once if they are constant, and else in each run.
template <class T>
class PackedWeights {
 public:
  PackedWeights() = default;

  /// `pack(call, weights, packed)` writes `count` elements. The key must name their layout.
  template <class Pack>
  PackedWeights(Setup& setup, TensorView weights, std::string_view key, int64_t count,
                const Pack& pack) {
    const size_t bytes = std::max<int64_t>(count, 1) * sizeof(T);
    if (weights.is_constant()) {
      const auto fill = [&](TensorView packed) { pack(setup, weights, packed.data<T>()); };
      constant_ = setup.pack(weights, key, bytes, fill).template data<T>();
    } else {
      offset_ = setup.reserve_scratch(bytes);
    }
  }

  template <class Pack>
  const T* get(const Call& call, TensorView weights, const Pack& pack) const {
    if (constant_ != nullptr) {
      return constant_;
    }
    pack(call, weights, call.scratch<T>(offset_));
    return call.scratch<T>(offset_);
  }

 private:
  const T* constant_ = nullptr;
  size_t offset_ = 0;
};

}  // namespace opdock::cpu
