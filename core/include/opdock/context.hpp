#pragma once

#include <string>
#include <utility>

#include "opdock/status.hpp"

namespace opdock {

namespace detail {
inline thread_local const od_context* current_context = nullptr;
}

/// Where calls run: a runtime, a device and a stream, or a scope of a graph.
class Context {
 public:
  Context(const od_context* context) : context_(context) {}

  /// The context in use on this thread, or else the default runtime's CPU.
  static Context current() {
    if (detail::current_context != nullptr) {
      return detail::current_context;
    }
    const od_context* context = nullptr;
    check(api().default_context(&context));
    return context;
  }

  const od_context* get() const { return context_; }
  std::string platform() const { return api().device_platform(context_->device); }

  /// A device of the same runtime, such as "cpu" or "cuda:1".
  Context device(const std::string& name) const {
    const od_context* context = nullptr;
    check(api().device_context(context_, name.c_str(), &context));
    return context;
  }

  /// The default context of this one's device, outside any graph.
  Context device() const {
    return device(text(platform(), ":", api().device_index(context_->device)));
  }

  /// The context in use on this thread, if that is another stream of this device; or else this one.
  Context on_current_stream() const {
    const od_context* current = detail::current_context;
    return current != nullptr && current->device == context_->device && current->stream != nullptr
               ? current
               : context_;
  }

  /// In a graph: a scope within this one.
  Context scope(const std::string& name, od_scope_kind kind = OD_SCOPE_NESTED) const {
    const od_context* context = nullptr;
    check(api().scope_new(context_, name.c_str(), kind, &context));
    return context;
  }

  int thread_count() const { return api().thread_count(context_); }
  void set_thread_count(int count) const { check(api().set_thread_count(context_, count)); }
  void synchronize() const { check(api().synchronize(context_)); }
  uint64_t counter(od_counter counter) const { return api().counter(context_, counter); }

 private:
  const od_context* context_;
};

/// While it lives, this thread's calls use `context`.
class [[nodiscard]] Using {
 public:
  explicit Using(Context context)
      : previous_(std::exchange(detail::current_context, context.get())) {}
  ~Using() { detail::current_context = previous_; }
  Using(const Using&) = delete;
  Using& operator=(const Using&) = delete;

 private:
  const od_context* previous_;
};

}  // namespace opdock
