// What a GPU's driver and compiler must do for the shared platform and kernels to run on it.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "opdock/plugin/kernel.hpp"

namespace opdock::device {

/// The threads of each block.
inline constexpr int kThreads = 256;

struct Queue {
  int device;
  void* stream;  // Null for the device's default.

  static Queue of(const CallBase& call) {
    return {api().device_index(call.raw().context->device), call.raw().context->stream};
  }
  friend auto operator<=>(const Queue&, const Queue&) = default;
};

/// A compiled kernel. Its parameters are some handles, and then one struct of 64-bit words.
class Function {
 public:
  virtual ~Function() = default;
  /// Several threads may call it at once.
  virtual void launch(Queue queue, int64_t blocks, std::span<void* const> handles,
                      std::span<const int64_t> words) const = 0;
};

/// What a kernel does in each run, in order.
using Steps = std::vector<std::function<void(Call&)>>;

/// Two arrays of 64-bit integers in scratch memory. A pass reads one and writes the other, and then
/// the two are swapped.
struct Alternating {
  Alternating(Setup& setup, int64_t count)
      : current(setup.reserve_scratch(count * sizeof(int64_t))),
        spare(setup.reserve_scratch(count * sizeof(int64_t))) {}

  void swap() { std::swap(current, spare); }

  size_t current;
  size_t spare;
};

class Backend {
 public:
  virtual ~Backend() = default;

  virtual int device_count() const = 0;
  /// Null if the platform tells no variants apart.
  virtual const char* variant(int device) const = 0;
  virtual bool has_float64(int device) const = 0;

  virtual size_t memory_bytes(int device) = 0;
  /// Null if the device has no room.
  virtual void* allocate(int device, size_t bytes) = 0;
  /// Work that is under way may still use the memory.
  virtual void release(int device, std::span<void* const> handles) = 0;
  /// As `copy` in `od_platform`.
  virtual void copy(Queue queue, od_direction direction, od_memory target, od_memory source,
                    size_t bytes) = 0;

  virtual void finish(Queue queue) = 0;
  virtual void* new_stream(int device) = 0;
  virtual void release_stream(Queue queue) = 0;
  virtual void* record_event(Queue queue) = 0;
  virtual void wait_for_event(Queue queue, void* event) = 0;
  virtual void release_event(int device, void* event) = 0;

  /// Defines the words in which the shared source differs between CUDA C++ and OpenCL C.
  virtual std::string_view dialect() const = 0;
  /// All that a binary depends on beside its source: the compiler, its options and the chip.
  virtual std::string compiler(int device) = 0;
  virtual std::string compile(int device, const std::string& source) = 0;
  /// The kernel called "entry" in what `compile` gave.
  virtual std::unique_ptr<Function> load(int device, const std::string& binary) = 0;

  /// Orders the values by their unsigned keys, which are below 2^`bits`. The sort is stable.
  virtual void add_sort(Setup& setup, Steps& steps, int64_t count, int bits, Alternating& keys,
                        Alternating& values) = 0;
  /// Replaces each value by the sum of those up to and including it.
  virtual void add_scan(Setup& setup, Steps& steps, int64_t count, Alternating& values) = 0;
};

}  // namespace opdock::device
