// Finding out, on the device, what a library's kernel makes of special values.
#pragma once

#include <cstring>
#include <map>
#include <mutex>
#include <string>

#include "opdock/tensor.hpp"
#include "plugins/cuda/context.hpp"

namespace opdock::cuda {

enum class Special : uint8_t { zero, minus_infinity, nan };

/// Operands that hold `first` and then `rest` must give a result that starts with `expected`.
struct Trial {
  Special first = Special::nan;
  Special rest = Special::nan;
  Special expected = Special::nan;
};

/// For a real float dtype.
inline uint64_t pattern_of(Special value, DType dtype) {
  const int fraction_bits = dtype == float16    ? 10
                            : dtype == bfloat16 ? 7
                            : dtype == float32  ? 23
                                                : 52;
  const uint64_t ones = ~uint64_t{0} >> (64 - bits_of(dtype));
  if (value == Special::minus_infinity) {
    return ones >> fraction_bits << fraction_bits;
  }
  return value == Special::nan ? ones : 0;
}

/// Calls `launch(input, output)` with two buffers of `count` elements. It waits for the stream.
template <class Launch>
bool passes(const Setup& setup, DType dtype, int64_t count, Trial trial, const Launch& launch) {
  const Context device(setup.raw().context);
  const Context host = device.device("cpu");
  const int64_t width = bytes_of(dtype);
  const auto filled = [&](Special first, Special rest) {
    const Tensor values = Tensor::empty({count}, dtype, host);
    const std::array patterns{pattern_of(first, dtype), pattern_of(rest, dtype)};
    for (int64_t index = 0; index < count; ++index) {
      std::memcpy(values.view().data<std::byte>() + (index * width), &patterns[index > 0], width);
    }
    return values.to(device);
  };
  const Tensor input = filled(trial.first, trial.rest);
  const Tensor output = filled(Special::zero, Special::zero);
  launch(address_of(input.view()), address_of(output.view()));

  uint64_t result = 0;
  std::memcpy(&result, output.to(host).view().data(), width);
  const uint64_t magnitude = pattern_of(Special::nan, dtype) >> 1;
  return trial.expected == Special::nan
             ? (result & magnitude) > (pattern_of(Special::minus_infinity, dtype) & magnitude)
             : result == pattern_of(trial.expected, dtype);
}

/// What the trials so far have shown.
class Findings {
 public:
  /// The answer of `probe()`, which is asked once for each device and subject.
  template <class Probe>
  bool find(const Setup& setup, const std::string& subject, const Probe& probe) {
    const std::scoped_lock lock(mutex_);
    const std::pair key(device_of(setup), subject);
    if (!answers_.contains(key)) {
      answers_.emplace(key, probe());
    }
    return answers_.at(key);
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<int, std::string>, bool> answers_;
};

}  // namespace opdock::cuda
