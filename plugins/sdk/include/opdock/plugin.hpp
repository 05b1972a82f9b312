// Everything that a plugin written in C++ needs.
//
//   void relu(opdock::Call& call) { ... }
//   OPDOCK_PLUGIN(kernels) { kernels.add("relu", relu); }
#pragma once

#include <atomic>
#include <memory>

#include "opdock/opdock.h"
#include "opdock/plugin/composite.hpp"  // IWYU pragma: export
#include "opdock/plugin/kernel.hpp"     // IWYU pragma: export

namespace opdock {

/// Collects what a plugin offers to one runtime. The manifest says when each kernel applies.
class Kernels {
 public:
  explicit Kernels(od_registrar* registrar) : registrar_(registrar) {}

  /// A kernel without state.
  void add(const char* op, void (*function)(Call&), const char* platform = nullptr) {
    const auto run = [](const od_call* raw) {
      return guarded([&] {
        Call call(*raw);
        reinterpret_cast<void (*)(Call&)>(const_cast<void*>(raw->user))(call);
      });
    };
    add({sizeof(od_kernel), op, platform, reinterpret_cast<const void*>(function), nullptr, run,
         nullptr});
  }

  /// A kernel with state: `Kernel(Setup&)` prepares it for a signature, and `run(Call&) const` may
  /// then be called by several threads at once.
  template <class Kernel>
  void add(const char* op, const char* platform = nullptr) {
    const auto prepare = [](const od_call* raw, od_prepared* prepared) {
      return guarded([&] {
        Setup setup(*raw, *prepared);
        prepared->state = std::make_unique<Kernel>(setup).release();
      });
    };
    const auto run = [](const od_call* raw) {
      return guarded([&] {
        Call call(*raw);
        static_cast<const Kernel*>(raw->state)->run(call);
      });
    };
    add({sizeof(od_kernel), op, platform, nullptr, prepare, run, &destroy<Kernel>});
  }

  /// A composite, or the definition of the plugin's own composite op.
  template <class Result, class... Parameters>
  void define(const char* op, Result (*function)(Parameters...)) {
    const od_composite composite = detail::describe(op, function);
    check(api().add_composite(registrar_, &composite));
  }

  /// The rule of the plugin's own primitive: it gives a `Tensor::placeholder` for each result.
  template <class Result, class... Parameters>
  void add_rule(const char* op, Result (*function)(Parameters...)) {
    const od_rule rule = detail::describe(op, function);
    check(api().add_rule(registrar_, &rule));
  }

  void add(const od_kernel& kernel) { check(api().add_kernel(registrar_, &kernel)); }
  void add(const od_platform& platform) { check(api().add_platform(registrar_, &platform)); }
  void add(const od_compiler& compiler) { check(api().add_compiler(registrar_, &compiler)); }

  /// Makes the plugin's state for this runtime. Kernels reach it through `Call::instance`.
  template <class T, class... Arguments>
  T& emplace_instance(Arguments&&... arguments) {
    T* instance = std::make_unique<T>(std::forward<Arguments>(arguments)...).release();
    api().set_instance(registrar_, instance, &destroy<T>);
    return *instance;
  }

 private:
  template <class T>
  static void destroy(void* object) {
    std::default_delete<T>()(static_cast<T*>(object));
  }

  od_registrar* registrar_;
};

namespace detail {
inline std::atomic<const od_api*> host_api = nullptr;
}

}  // namespace opdock

/// Defines the plugin's entry point. The block that follows fills `kernels`.
// NOLINTBEGIN(bugprone-macro-parentheses): `kernels` names a parameter
#define OPDOCK_PLUGIN(kernels)                                                                  \
  static void opdock_register(opdock::Kernels& kernels);                                        \
  extern "C" __attribute__((visibility("hidden"))) const od_api* od_get_api(uint32_t /*abi*/) { \
    return opdock::detail::host_api;                                                            \
  }                                                                                             \
  extern "C" od_status od_plugin_open(const od_api* api, od_registrar* registrar) {             \
    opdock::detail::host_api = api;                                                             \
    return opdock::guarded([&] {                                                                \
      opdock::Kernels collected(registrar);                                                     \
      opdock_register(collected);                                                               \
    });                                                                                         \
  }                                                                                             \
  static void opdock_register(opdock::Kernels& kernels)
// NOLINTEND(bugprone-macro-parentheses)
