#include "core/api/table.hpp"

#include <string>

namespace opdock::core {
namespace {

struct OwnedError : od_error {
  std::string text;
};

// Returned when even the error cannot be allocated.
constinit od_error no_memory{OD_OUT_OF_MEMORY, "out of memory"};

od_status error_new(od_code code, const char* message) noexcept {
  try {
    auto* error = new OwnedError{{code, nullptr}, message != nullptr ? message : ""};
    error->message = error->text.c_str();
    return error;
  } catch (const std::bad_alloc&) {
    return &no_memory;
  }
}

void error_release(od_status status) noexcept {
  if (status != &no_memory) {
    delete static_cast<OwnedError*>(status);
  }
}

od_api make_table() {
  od_api table{};
  table.struct_size = sizeof(od_api);
  table.abi_version = OD_ABI_VERSION;
  table.version = OPDOCK_VERSION;
  table.error_new = error_new;
  table.error_release = error_release;
  add_runtime_functions(table);
  add_tensor_functions(table);
  add_op_functions(table);
  add_graph_functions(table);
  add_plugin_functions(table);
  add_support_functions(table);
  return table;
}

}  // namespace
}  // namespace opdock::core

extern "C" __attribute__((visibility("default"))) const od_api* od_get_api(uint32_t abi_version) {
  static const od_api kTable = opdock::core::make_table();
  return abi_version <= OD_ABI_VERSION ? &kTable : nullptr;
}
