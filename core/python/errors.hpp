// The core's errors and warnings, as Python's.
#pragma once

#include <nanobind/nanobind.h>

#include <atomic>
#include <string_view>

#include "opdock/c/api.h"

namespace nb = nanobind;

namespace opdock::python {

void translate_errors();

/// Text that may come from a file, and so may not be UTF-8.
nb::str decode(std::string_view bytes);

/// Takes over what CPython returned, and throws its error if that is null.
inline nb::object checked(PyObject* object) {
  if (object == nullptr) {
    nb::raise_python_error();
  }
  return nb::steal(object);
}

/// Makes the exception that is being handled Python's current error.
void set_python_error() noexcept;

/// Runs `body` for CPython, which expects `failure` and a current error in place of an exception.
template <class Result = PyObject*, class Body>
Result for_python(Body&& body, Result failure = nullptr) noexcept {
  try {
    return std::forward<Body>(body)();
  } catch (...) {
    set_python_error();
    return failure;
  }
}

/// Keeps warnings for `raise_warnings`, because the core may send them without the GIL.
od_logger queueing_logger();

extern std::atomic<bool> warnings_are_queued;
void raise_queued_warnings();

/// Follows each call into the core. It throws if a filter makes a warning an error.
inline void raise_warnings() {
  if (warnings_are_queued.load(std::memory_order_relaxed)) [[unlikely]] {
    raise_queued_warnings();
  }
}

}  // namespace opdock::python
