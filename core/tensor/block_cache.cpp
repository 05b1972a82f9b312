#include "core/tensor/block_cache.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstdlib>

#include "core/tensor/poison.hpp"

namespace opdock::core {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;
constexpr int kSmallestPower = 8;
constexpr int kLargestPower = 47;  // No address space holds more.
constexpr int kClassesPerPower = 4;
constexpr size_t kClasses = size_t{kLargestPower - kSmallestPower + 1} * kClassesPerPower;
constexpr size_t kBlocksPerClass = 16;

// Sizes are rounded up to 1, 1.25, 1.5 or 1.75 times a power of two.
size_t class_for(size_t bytes) {
  const size_t below = std::max(bytes, (size_t{1} << kSmallestPower) + 1) - 1;
  const int power = std::bit_width(below) - 1;
  return ((power - kSmallestPower) * kClassesPerPower) + ((below >> (power - 2)) & 3);
}

size_t bytes_in(size_t size_class) {
  return (kClassesPerPower + 1 + (size_class % kClassesPerPower))
         << ((size_class / kClassesPerPower) + kSmallestPower - 2);
}

size_t whole_huge_pages(size_t bytes) { return (bytes + kHugePage - 1) / kHugePage * kHugePage; }

void* request_from_system(size_t bytes) {
  if (bytes < kHugePage) {
    return std::aligned_alloc(64, bytes);
  }
  // The kernel backs only aligned ranges with huge pages, so map one page more and trim both ends.
  const size_t length = whole_huge_pages(bytes);
  void* mapping =
      mmap(nullptr, length + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) {
    return nullptr;
  }
  const auto address = reinterpret_cast<uintptr_t>(mapping);
  const size_t lead = whole_huge_pages(address) - address;
  std::byte* block = static_cast<std::byte*>(mapping) + lead;
  if (lead > 0) {
    munmap(mapping, lead);
  }
  munmap(block + length, kHugePage - lead);
  madvise(block, length, MADV_HUGEPAGE);
  return block;
}

void return_to_system(void* block, size_t bytes) {
  unpoison(block, bytes);
  if (bytes < kHugePage) {
    std::free(block);
  } else {
    munmap(block, whole_huge_pages(bytes));
  }
}

class Cache {
 public:
  void* take(size_t size_class) {
    for (std::atomic<void*>& slot : slots_[size_class]) {
      if (slot.load(std::memory_order_relaxed) == nullptr) {
        continue;
      }
      if (void* block = slot.exchange(nullptr, std::memory_order_acquire)) {
        bytes_.fetch_sub(bytes_in(size_class), std::memory_order_relaxed);
        return block;
      }
    }
    return nullptr;
  }

  bool keep(size_t size_class, void* block) {
    const size_t bytes = bytes_in(size_class);
    if (bytes > block_cache_limit()) {
      return false;
    }
    // Older blocks make way, or sizes that a program has left behind would fill the cache for good.
    shrink_to(block_cache_limit() - bytes);
    if (bytes_.fetch_add(bytes, std::memory_order_relaxed) + bytes <= block_cache_limit()) {
      for (std::atomic<void*>& slot : slots_[size_class]) {
        void* empty = nullptr;
        if (slot.load(std::memory_order_relaxed) == nullptr &&
            slot.compare_exchange_strong(empty, block, std::memory_order_release)) {
          return true;
        }
      }
    }
    bytes_.fetch_sub(bytes, std::memory_order_relaxed);
    return false;
  }

  void shrink_to(size_t wanted) {
    for (size_t tries = 0; bytes() > wanted && tries < kClasses * kBlocksPerClass; ++tries) {
      const size_t size_class = hand_.fetch_add(1, std::memory_order_relaxed) % kClasses;
      if (void* block = take(size_class)) {
        return_to_system(block, bytes_in(size_class));
      }
    }
  }

  size_t bytes() const { return bytes_.load(std::memory_order_relaxed); }

 private:
  alignas(64) std::array<std::array<std::atomic<void*>, kBlocksPerClass>, kClasses> slots_{};
  std::atomic<size_t> bytes_ = 0;
  std::atomic<size_t> hand_ = 0;
};

constinit Cache cache;

}  // namespace

size_t block_cache_limit() {
  static const size_t kLimit =
      std::min<size_t>(size_t{1} << 30, sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 8);
  return kLimit;
}

size_t cached_block_bytes() { return cache.bytes(); }

void* allocate_block(size_t bytes) {
  if (bytes > size_t{1} << kLargestPower) {
    return nullptr;
  }
  const size_t size_class = class_for(bytes);
  void* block = cache.take(size_class);
  if (block == nullptr) {
    block = request_from_system(bytes_in(size_class));
  }
  if (block == nullptr) {
    cache.shrink_to(0);
    block = request_from_system(bytes_in(size_class));
  }
  if (block != nullptr) {
    poison(block, bytes_in(size_class));
    unpoison(block, bytes);
  }
  return block;
}

void free_block(void* block, size_t bytes) {
  const size_t size_class = class_for(bytes);
  poison(block, bytes);
  if (!cache.keep(size_class, block)) {
    return_to_system(block, bytes_in(size_class));
  }
}

}  // namespace opdock::core
