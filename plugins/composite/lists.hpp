// Reading parameters of the type `any`.
#pragma once

#include <vector>

#include "opdock/arguments.hpp"

namespace opdock::composites {

inline int64_t integer_in(const od_value& value, std::string_view name) {
  if (value.tag != OD_TAG_INT) {
    fail(OD_INVALID_TYPE, name, " must be made of integers");
  }
  return value.as.integer;
}

inline std::vector<int64_t> integers_in(const od_value& list, std::string_view name) {
  std::vector<int64_t> integers;
  for (const od_value& item : items_of(list)) {
    integers.push_back(integer_in(item, name));
  }
  return integers;
}

inline auto reals_in(const od_value& list, std::string_view name) {
  const auto is_real = [](const od_value& item) {
    return is_scalar(item) && item.tag != OD_TAG_COMPLEX;
  };
  if (list.tag != OD_TAG_LIST || !std::ranges::all_of(items_of(list), is_real)) {
    fail(OD_INVALID_TYPE, name, " must be a list of real numbers");
  }
  return items_of(list);
}

}  // namespace opdock::composites
