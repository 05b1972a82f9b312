#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <span>

namespace opdock::core {

/// A list that is on the stack while it is short. Adding to it is a compare and a store.
template <class T, size_t kInline>
class ShortList {
 public:
  ShortList() {}  // NOLINT(modernize-use-equals-default): that would zero the items
  ShortList(const ShortList&) = delete;
  ShortList& operator=(const ShortList&) = delete;

  void push_back(const T& item) {
    if (end_ == limit_) [[unlikely]] {
      grow();
    }
    *end_++ = item;
  }

  void insert(size_t position, const T& item) {
    push_back(item);
    std::rotate(begin_ + position, end_ - 1, end_);
  }

  const T* data() const { return begin_; }
  size_t size() const { return end_ - begin_; }
  std::span<const T> items() const { return {begin_, end_}; }

 private:
  [[gnu::noinline]] void grow() {
    auto larger = std::make_unique<T[]>(2 * size());
    limit_ = larger.get() + (2 * size());
    end_ = std::copy(begin_, end_, larger.get());
    begin_ = larger.get();
    spilled_ = std::move(larger);
  }

  std::array<T, kInline> inline_;
  T* begin_ = inline_.data();
  T* end_ = begin_;
  T* limit_ = begin_ + kInline;
  std::unique_ptr<T[]> spilled_;
};

}  // namespace opdock::core
