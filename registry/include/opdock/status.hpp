// Turning statuses into exceptions and back, on both sides of the C interface.
#pragma once

#include <memory>
#include <new>

#include "opdock/c/api.h"
#include "opdock/error.hpp"

namespace opdock {

/// The host's function table. In a plugin, OPDOCK_PLUGIN supplies `od_get_api`.
inline const od_api& api() {
  static const od_api* const kTable = [] {
    const od_api* table = od_get_api(OD_ABI_VERSION);
    if (table == nullptr) {
      fail(OD_UNSUPPORTED, "libopdock is older than the headers that this program was built with");
    }
    return table;
  }();
  return *kTable;
}

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_status(od_status status) {
  const std::unique_ptr<od_error, void (*)(od_status)> owner(status, api().error_release);
  throw Error(status->code, status->message);
}

inline void check(od_status status) {
  if (status != nullptr) {
    throw_status(status);
  }
}

/// The exception that is being handled, as a status.
[[gnu::cold, gnu::noinline]] inline od_status current_status() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return api().error_new(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    return api().error_new(OD_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return api().error_new(OD_FAILED, error.what());
  } catch (...) {
    return api().error_new(OD_FAILED, "an exception of unknown type");
  }
}

/// Runs `body`, and returns what it throws as a status.
template <class Body>
od_status guarded(Body&& body) noexcept {
  try {
    std::forward<Body>(body)();
    return nullptr;
  } catch (...) {
    return current_status();
  }
}

}  // namespace opdock
