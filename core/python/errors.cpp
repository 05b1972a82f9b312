#include "core/python/errors.hpp"

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <optional>
#include <vector>

#include "opdock/error.hpp"

namespace opdock::python {
namespace {

struct Warning {
  od_log_kind kind;
  std::string message;
  const PyThreadState* thread;  // Null if a worker sent it: then any caller may raise it.
};

std::mutex queue_mutex;
std::vector<Warning> queue;

nb::object python_class(const char* name) {
  return nb::module_::import_("opdock.errors").attr(name);
}

nb::object exception_for(od_code code) {
  switch (code) {
    case OD_INVALID_ARGUMENT:
    case OD_NOT_FOUND:
      return nb::borrow(PyExc_ValueError);
    case OD_INVALID_TYPE:
      return nb::borrow(PyExc_TypeError);
    case OD_OUT_OF_RANGE:
      return python_class("OutOfRangeError");
    case OD_DIVISION_BY_ZERO:
      return nb::borrow(PyExc_ZeroDivisionError);
    case OD_UNSUPPORTED:
      return nb::borrow(PyExc_NotImplementedError);
    case OD_OUT_OF_MEMORY:
      return nb::borrow(PyExc_MemoryError);
    default:
      return nb::borrow(PyExc_RuntimeError);
  }
}

nb::object category_for(od_log_kind kind) {
  switch (kind) {
    case OD_WARN_FALLBACK:
      return python_class("FallbackWarning");
    case OD_WARN_ACCURACY:
      return python_class("AccuracyWarning");
    case OD_WARN_NONDETERMINISM:
      return python_class("NondeterminismWarning");
    case OD_WARN_PERFORMANCE:
      return python_class("PerformanceWarning");
    case OD_WARN_DEPRECATED:
      return nb::borrow(PyExc_DeprecationWarning);
    default:
      return nb::borrow(PyExc_RuntimeWarning);
  }
}

void set_error(const Error& error) {
  PyErr_SetObject(exception_for(error.code()).ptr(), decode(error.what()).ptr());
}

void enqueue(void* /*user*/, od_log_kind kind, const char* message) {
  if (kind == OD_LOG_TRACE) {
    std::fprintf(stderr, "opdock: %s\n", message);
    return;
  }
  const std::scoped_lock lock(queue_mutex);
  queue.push_back({kind, message, PyGILState_GetThisThreadState()});
  warnings_are_queued = true;
}

std::optional<Warning> dequeue() {
  const std::scoped_lock lock(queue_mutex);
  const auto found = std::ranges::find_if(queue, [](const Warning& warning) {
    return warning.thread == nullptr || warning.thread == PyThreadState_Get();
  });
  if (found == queue.end()) {
    return std::nullopt;
  }
  Warning warning = std::move(*found);
  queue.erase(found);
  warnings_are_queued = !queue.empty();
  return warning;
}

}  // namespace

std::atomic<bool> warnings_are_queued = false;

nb::str decode(std::string_view bytes) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "backslashreplace"));
}

void set_python_error() noexcept {
  try {
    throw;
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const Error& error) {
    set_error(error);
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetObject(PyExc_RuntimeError, decode(error.what()).ptr());
  }
}

od_logger queueing_logger() { return {nullptr, enqueue}; }

void raise_queued_warnings() {
  while (const std::optional<Warning> warning = dequeue()) {
    const nb::str message = decode(warning->message);
    if (PyErr_WarnEx(category_for(warning->kind).ptr(), message.c_str(), 1) != 0) {
      nb::raise_python_error();
    }
  }
}

void translate_errors() {
  nb::register_exception_translator([](const std::exception_ptr& exception, void* /*user*/) {
    try {
      std::rethrow_exception(exception);
    } catch (const Error& error) {
      set_error(error);
    }
  });
}

}  // namespace opdock::python
