#pragma once

#include <compare>
#include <iterator>
#include <ranges>
#include <span>

#include "opdock/c/types.h"

namespace opdock {

/// A list's items, each as `kRead` gives it. It stands in for std::views::transform, since no view
/// of libstdc++ compiles with a Clang before 16, which current long-term Linux releases have.
template <class T, T (*kRead)(const od_value&)>
class ListView : public std::ranges::view_base {
 public:
  struct Iterator {
    using iterator_category = std::random_access_iterator_tag;
    using value_type = T;
    using reference = T;
    using difference_type = ptrdiff_t;

    const od_value* item = nullptr;

    T operator*() const { return kRead(*item); }
    T operator[](ptrdiff_t steps) const { return kRead(item[steps]); }
    Iterator& operator+=(ptrdiff_t steps) { return *this = *this + steps; }
    Iterator& operator-=(ptrdiff_t steps) { return *this += -steps; }
    Iterator& operator++() { return *this += 1; }
    Iterator& operator--() { return *this -= 1; }
    Iterator operator++(int) { return {item++}; }
    Iterator operator--(int) { return {item--}; }
    Iterator operator+(ptrdiff_t steps) const { return {item + steps}; }
    Iterator operator-(ptrdiff_t steps) const { return {item - steps}; }
    ptrdiff_t operator-(Iterator other) const { return item - other.item; }
    friend Iterator operator+(ptrdiff_t steps, Iterator start) { return start + steps; }
    auto operator<=>(const Iterator&) const = default;
  };

  explicit ListView(std::span<const od_value> items) : items_(items) {}

  Iterator begin() const { return {items_.data()}; }
  Iterator end() const { return {items_.data() + items_.size()}; }
  size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  T operator[](size_t index) const { return kRead(items_[index]); }
  T front() const { return kRead(items_.front()); }
  T back() const { return kRead(items_.back()); }

 private:
  std::span<const od_value> items_;
};

}  // namespace opdock
