// The C function table, filled a section at a time. No exception passes these functions.
#pragma once

#include "opdock/status.hpp"
#include "registry/schema.hpp"

namespace opdock::core {

void add_runtime_functions(od_api& table);
void add_tensor_functions(od_api& table);
void add_op_functions(od_api& table);
void add_graph_functions(od_api& table);
void add_plugin_functions(od_api& table);
void add_support_functions(od_api& table);

/// The spec of a caller's op, which must belong to the context's runtime.
const Schema& op_of(const od_context* context, const od_op* op);

/// What a caller's pointer points to.
template <class T>
T& given(T* pointer) {
  require(pointer != nullptr, "a pointer that the function needs is null");
  return *pointer;
}

inline std::string_view given_text(const char* string) { return &given(string); }

/// `Entry<function>::call` is `function`, with what it throws returned as a status.
template <auto kFunction>
struct Entry;

template <class... Parameters, void (*kFunction)(Parameters...)>
struct Entry<kFunction> {
  static od_status call(Parameters... parameters) noexcept {
    return guarded([&] { kFunction(parameters...); });
  }
};

template <auto kFunction>
inline constexpr auto kEntry = &Entry<kFunction>::call;

}  // namespace opdock::core
