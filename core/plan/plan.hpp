// A plan: the kernels that compute a call or a graph for one signature, with their memory laid out.
#pragma once

#include <deque>
#include <set>
#include <vector>

#include "core/graph/claims.hpp"

namespace opdock::core {

struct Buffer {
  enum class Kind : uint8_t {
    given,  // An input, or a tensor to write into.
    constant,
    temporary,  // Part of its device's arena.
    result,     // Allocated for each run, and handed to the caller.
    dynamic,    // The same, by the kernel that learns its size.
  };

  Kind kind;
  const Device* device;
  size_t bytes = 0;
  Tensor constant{};
  // The buffer starts `start` bytes after the first element of a tensor of the run: the given one
  // at position `source` if its kind is `given`, and otherwise the allocation there.
  size_t source = 0;
  int64_t start = 0;
};

/// A tensor of a plan: a layout within a buffer.
struct Slot : Descriptor {
  Slot(Buffer& buffer, DType dtype, const Dims& sizes, const Dims& strides, int64_t shift)
      : Descriptor(*buffer.device, dtype, sizes, strides), buffer(buffer), shift(shift) {}

  static Slot& of(const od_tensor* tensor) {
    return *static_cast<Slot*>(const_cast<od_tensor*>(tensor));
  }

  Buffer& buffer;
  int64_t shift;  // Bytes from the buffer's start to the first element.
};

inline bool is_dynamic(const od_tensor* slot) {
  return slot != nullptr && Slot::of(slot).buffer.kind == Buffer::Kind::dynamic;
}

struct Step {
  od_status (*run)(const od_call*) = nullptr;
  od_call call{};  // Its tensors are slots.
  KernelState state{};
  bool has_effect = false;
  /// Its output may be an operand: any of a formula's, or else the first.
  bool works_in_place = false;
  std::string label{};
  std::string plugin{};
  std::vector<std::string_view> origins{};

  Values args() const { return {call.args, call.arg_count}; }
  std::span<od_tensor* const> outputs() const { return {call.outputs, call.output_count}; }
};

/// An input that is still read once a step has begun to write into a given tensor.
struct Hazard {
  size_t input;
  bool may_be_target;  // It is harmless if the two are the very same elements.
};

struct Plan {
  struct Allocation {
    const Slot* like;
    size_t bytes;
  };

  const Device* device = nullptr;
  int thread_count = 1;
  ValueArena arena;
  std::deque<Buffer> buffers;
  std::deque<Slot> slots;
  std::vector<Tensor> packed;        // What the kernels' states point to.
  std::set<void*> constant_streams;  // Where its constants on a device were made.
  std::vector<Step> steps;

  size_t input_count = 0;
  size_t given_count = 0;  // The inputs and then the targets.
  size_t scalar_count = 0;
  std::vector<Allocation> allocations;  // Results, then arenas. A dynamic one has no `like`.
  Values results;                       // None where a result goes into a target.
  std::vector<Hazard> hazards;
  std::vector<Warning> warnings;

  /// The memory that the plan alone keeps alive.
  size_t own_bytes = 0;
};

/// What a kernel's calls back to the host reach, through `od_call::host`.
class CallHost {
 public:
  static CallHost& of(const od_call& call) { return *static_cast<CallHost*>(call.host); }

  virtual const od_tensor* pack(const od_call& /*call*/, const od_tensor& /*constant*/,
                                const od_packing& /*packing*/) {
    fail(OD_FAILED, "a kernel packs constants only in prepare");
  }
  virtual od_tensor* allocate_output(const od_call& /*call*/, size_t /*index*/,
                                     const Dims& /*sizes*/) {
    fail(OD_FAILED, "a kernel allocates outputs only in run");
  }

 protected:
  ~CallHost() = default;
};

}  // namespace opdock::core
