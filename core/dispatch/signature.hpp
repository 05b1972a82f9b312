// All that a plan depends on, as a list of words. It is on the path of every call, so it is inline.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/dispatch/short_list.hpp"
#include "core/graph/recording.hpp"

namespace opdock::core {

class Signature {
 public:
  std::span<const uint64_t> words() const { return words_.items(); }
  uint64_t hash() const { return hash_ * 0x9E3779B97F4A7C15U; }

  void add(uint64_t word) {
    words_.push_back(word);
    hash_ = std::rotl(hash_, 7) + word;
  }

  void add(const void* address) { add(reinterpret_cast<uintptr_t>(address)); }

  void add_layout(const od_tensor& tensor) {
    const uint64_t flags = tensor.flags & (OD_TENSOR_CONTIGUOUS | kOnHost);
    add(OD_TAG_TENSOR | (tensor.dtype << 8) | (tensor.rank << 16) | (flags << 32));
    for (int axis = 0; axis < tensor.rank; ++axis) {
      add(tensor.sizes[axis]);
    }
    if (flags != (OD_TENSOR_CONTIGUOUS | kOnHost)) [[unlikely]] {
      add_bytes(tensor.strides,
                (flags & OD_TENSOR_CONTIGUOUS) != 0 ? 0 : tensor.rank * sizeof(int64_t));
      add((flags & kOnHost) != 0 ? nullptr : tensor.context->device);
    }
  }

  /// Anything but a tensor or a list.
  void add_value(const od_value& value) {
    add(static_cast<uint64_t>(value.tag));
    if (value.tag == OD_TAG_NONE || value.tag == OD_TAG_DEFAULT) {
      return;
    }
    if (value.tag <= OD_TAG_ENUM) {
      add(value.as.integer);
      add(value.tag == OD_TAG_COMPLEX ? std::bit_cast<uint64_t>(value.as.parts[1]) : 0);
    } else {
      add_indirect(value);
    }
  }

  /// Of a scalar whose value the plan leaves open: its tag, and which integer dtypes would hold it.
  void add_scalar_kind(const od_value& scalar) {
    uint64_t range = 0;
    if (scalar.tag == OD_TAG_INT) {
      const bool is_negative = scalar.as.integer < 0;
      const uint64_t bits = std::bit_width(
          static_cast<uint64_t>(is_negative ? ~scalar.as.integer : scalar.as.integer));
      range = (bits / 8 * 4) + (bits >= 8 && bits % 8 == 0 ? 0 : 2) + (is_negative ? 1 : 0);
    }
    add(scalar.tag | ((range + 1) << 8));
  }

  void add_bytes(const void* bytes, size_t count) {
    add(count);
    for (size_t done = 0; done < count; done += sizeof(uint64_t)) {
      uint64_t word = 0;
      std::memcpy(&word, static_cast<const std::byte*>(bytes) + done,
                  std::min(sizeof(word), count - done));
      add(word);
    }
  }

 private:
  [[gnu::noinline]] void add_indirect(const od_value& value) {
    if (value.tag == OD_TAG_STRING) {
      add_bytes(value.as.string, value.count);
    } else if (value.tag == OD_TAG_GRAPH) {
      add(Recording::of(*value.as.graph).id());
    }
    for (const od_instruction& instruction : instructions_of(value)) {
      add_bytes(&instruction, offsetof(od_instruction, operands) + sizeof(instruction.operands));
      add_value(instruction.function == OD_FN_CONSTANT && is_scalar(instruction.constant)
                    ? instruction.constant
                    : kNone);
    }
  }

  ShortList<uint64_t, 128> words_;
  uint64_t hash_ = 0;
};

}  // namespace opdock::core
