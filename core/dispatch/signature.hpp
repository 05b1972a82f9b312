// All that a plan depends on, as a list of words. It is on the path of every call, so it is inline.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/graph/recording.hpp"

namespace opdock::core {

/// Writes into the caller's memory, which must have room: `words_for` says how much.
class Signature {
 public:
  static constexpr size_t kWordsForLayout = 2 + (2 * OD_MAX_RANK);

  explicit Signature(uint64_t* memory) : first_(memory), next_(memory) {}

  const uint64_t* end() const { return next_; }
  std::span<const uint64_t> words() const { return {first_, next_}; }
  uint64_t hash() const { return hash_ * 0x9E3779B97F4A7C15U; }

  static constexpr size_t words_for_bytes(size_t count) { return 2 + (count / sizeof(uint64_t)); }

  /// At least what `add_value`, `add_scalar_kind` or `add_layout` adds for a value that is no list.
  static size_t words_for(const od_value& value) {
    if (value.tag == OD_TAG_STRING) {
      return 1 + words_for_bytes(value.count);
    }
    return value.tag == OD_TAG_FORMULA ? 1 + (size_t{8} * value.as.formula->count)
                                       : kWordsForLayout;
  }

  [[gnu::always_inline]] void add(uint64_t word) {
    *next_++ = word;
    hash_ = std::rotl(hash_, 7) + word;
  }

  [[gnu::always_inline]] void add(const void* address) {
    add(reinterpret_cast<uintptr_t>(address));
  }

  [[gnu::always_inline]] void add_layout(const od_tensor& tensor) {
    const uint32_t flags = tensor.flags & (OD_TENSOR_CONTIGUOUS | kOnHost);
    const auto rank = static_cast<uint32_t>(tensor.rank);
    add((uint64_t{flags} << 32) | (rank << 16) | (tensor.dtype << 8) | OD_TAG_TENSOR);
    add_each({tensor.sizes, rank});
    add_each({tensor.strides, (flags & OD_TENSOR_CONTIGUOUS) != 0 ? 0 : rank});
    add((flags & kOnHost) != 0 ? nullptr : tensor.context->device);
  }

  /// Anything but a tensor or a list.
  [[gnu::always_inline]] void add_value(const od_value& value) {
    add_plain(value);
    if (value.tag == OD_TAG_STRING) {
      add_bytes(value.as.string, value.count);
    } else if (value.tag == OD_TAG_GRAPH) [[unlikely]] {
      add(Recording::of(*value.as.graph).id());
    } else if (value.tag == OD_TAG_FORMULA) [[unlikely]] {
      for (const od_instruction& instruction : instructions_of(value)) {
        add_bytes(&instruction, offsetof(od_instruction, operands) + sizeof(instruction.operands));
        add_plain(instruction.function == OD_FN_CONSTANT ? instruction.constant : kNone);
      }
    }
  }

  /// Of a scalar whose value the plan leaves open: its tag, and which integer dtypes would hold it.
  [[gnu::always_inline]] void add_scalar_kind(const od_value& scalar) {
    uint64_t range = 0;
    if (scalar.tag == OD_TAG_INT) {
      const bool is_negative = scalar.as.integer < 0;
      const uint64_t bits = std::bit_width(
          static_cast<uint64_t>(is_negative ? ~scalar.as.integer : scalar.as.integer));
      range = (bits / 8 * 4) + (bits >= 8 && bits % 8 == 0 ? 0 : 2) + (is_negative ? 1 : 0);
    }
    add(scalar.tag | ((range + 1) << 8));
  }

  [[gnu::always_inline]] void add_bytes(const void* bytes, size_t count) {
    add(count);
    uint64_t word = 0;
    for (size_t index = 0; index < count; ++index) {
      word = (word << 8) | static_cast<const uint8_t*>(bytes)[index];
      if (index % sizeof(word) == sizeof(word) - 1) {
        add(word);
      }
    }
    add(word);
  }

 private:
  [[gnu::always_inline]] void add_each(std::span<const int64_t> integers) {
    for (const int64_t integer : integers) {
      add(integer);
    }
  }

  [[gnu::always_inline]] void add_plain(const od_value& value) {
    add(static_cast<uint64_t>(value.tag));
    if (value.tag >= OD_TAG_BOOL && value.tag <= OD_TAG_ENUM) {
      add(value.as.integer);
    }
    if (value.tag == OD_TAG_COMPLEX) {
      add(std::bit_cast<uint64_t>(value.as.parts[1]));
    }
  }

  uint64_t* first_;
  uint64_t* next_;
  uint64_t hash_ = 0;
};

}  // namespace opdock::core
