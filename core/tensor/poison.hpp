// Lets AddressSanitizer see through the caches: memory that they hold is out of bounds.
#pragma once

#include <cstddef>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace opdock::core {

#ifdef __SANITIZE_ADDRESS__
inline constexpr bool kSanitizing = true;
inline void poison(void* block, size_t bytes) { __asan_poison_memory_region(block, bytes); }
inline void unpoison(void* block, size_t bytes) { __asan_unpoison_memory_region(block, bytes); }
#else
inline constexpr bool kSanitizing = false;
inline void poison(void* /*block*/, size_t /*bytes*/) {}
inline void unpoison(void* /*block*/, size_t /*bytes*/) {}
#endif

}  // namespace opdock::core
