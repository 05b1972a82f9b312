#pragma once

#include "plugins/device/backend.hpp"

namespace opdock::device {

/// Where a run finds some memory or a scalar.
struct Origin {
  enum class Kind : uint8_t { argument, output, scratch, fault, late };

  Kind kind;
  size_t position = 0;  // Among the arguments or the outputs.
  int item = -1;        // Within an argument that is a list.
  int64_t shift = 0;    // In bytes.
};

/// A compiled kernel, with all that it is given but what changes from run to run.
struct Launch {
  /// OpenCL promises only 1,024 bytes of parameters.
  static constexpr size_t kMaxHandles = 20;
  static constexpr size_t kMaxWords = 104;

  struct Scalar {
    Origin origin;
    DType dtype;  // As it is sent.
    size_t word;
  };

  /// `late` is an output that the kernel has allocated in this run.
  void operator()(Call& call, TensorView late = {}) const;

  const Function* function = nullptr;
  int64_t blocks = 0;
  std::vector<Origin> memory{};  // Each has a handle, and its offset in the word of its position.
  std::vector<Scalar> scalars{};
  std::vector<int64_t> words{};
};

/// The bits of a scalar as int64, uint64, a float or a complex number: a word for each part.
std::array<int64_t, 2> scalar_words(const od_value& scalar, DType dtype);

}  // namespace opdock::device
