// ONNX's messages, as upb generates them, in standard types.
#pragma once

#include <span>
#include <string_view>

#include "onnx-ml.upb.h"  // IWYU pragma: export

namespace opdock::onnx {

inline std::string_view view(upb_StringView string) { return {string.data, string.size}; }

/// A repeated field.
template <class Item, class Message>
std::span<const Item> items(const Item* (*field)(const Message*, size_t*), const Message* message) {
  size_t count = 0;
  const Item* first = field(message, &count);
  return {first, count};
}

}  // namespace opdock::onnx
