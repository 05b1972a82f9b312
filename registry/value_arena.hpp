#pragma once

#include <array>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>

#include "opdock/value.hpp"

namespace opdock {

using Values = std::span<const od_value>;

/// Calls `visit` for each value that is not a list, however deep in lists it lies.
template <class Visit>
void for_each_leaf(Values values, const Visit& visit) {
  for (const od_value& value : values) {
    if (value.tag == OD_TAG_LIST) {
      for_each_leaf(items_of(value), visit);
    } else {
      visit(value);
    }
  }
}

template <class Visit>
void for_each_tensor(Values values, const Visit& visit) {
  for_each_leaf(values, [&](const od_value& leaf) {
    if (is_tensor(leaf)) {
      visit(leaf.as.tensor);
    }
  });
}

/// Owns the lists, strings and formulas that values point to. It does not own tensors.
/// It never moves, and the arguments of most calls fit in it without a malloc.
class ValueArena {
 public:
  ValueArena() {}  // NOLINT(modernize-use-equals-default): that would zero the block

  /// `count` value-initialised objects.
  template <class T = od_value>
  std::span<T> make(size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    T* first = std::pmr::polymorphic_allocator<T>(&memory_).allocate(count);
    std::uninitialized_value_construct_n(first, count);
    return {first, count};
  }

  /// A deep copy in which `replace(leaf)` stands for each value that is not a list.
  template <class Replace>
  std::span<od_value> copy(Values values, const Replace& replace) {
    const std::span<od_value> copies = make(values.size());
    for (size_t index = 0; index < values.size(); ++index) {
      const od_value& value = values[index];
      copies[index] = value.tag == OD_TAG_LIST ? to_value(copy(items_of(value), replace))
                                               : keep(replace(value));
    }
    return copies;
  }

  std::span<od_value> copy(Values values) {
    return copy(values, [](const od_value& leaf) { return leaf; });
  }

  /// A deep copy in which `replace(tensor)` stands for each tensor.
  template <class Replace>
  std::span<od_value> replace_tensors(Values values, const Replace& replace) {
    return copy(values, [&](const od_value& leaf) {
      return is_tensor(leaf) ? to_value(replace(leaf.as.tensor)) : leaf;
    });
  }

  od_value list(Values items) { return to_value(copy(items)); }
  od_value integers(std::span<const int64_t> integers);
  od_value string(std::string_view string);
  od_value formula(std::span<const od_instruction> instructions);

 private:
  od_value keep(const od_value& leaf);

  std::array<std::byte, 512> first_block_;
  std::pmr::monotonic_buffer_resource memory_{first_block_.data(), first_block_.size()};
};

/// A value as an error message shows it.
std::string describe(const od_value& value);

}  // namespace opdock
