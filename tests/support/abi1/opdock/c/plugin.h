// What a plugin gives to the host: kernels, composites, shape rules, platforms and compilers.
//
// A plugin exports `od_plugin_open` and imports nothing from opdock. No exception or abort may
// leave it. A function pointer may be null only where its comment says "Optional".
#ifndef OPDOCK_C_PLUGIN_H
#define OPDOCK_C_PLUGIN_H

#include "opdock/c/types.h"

typedef struct od_registrar od_registrar;

// One call of a kernel. The arguments are checked and canonical: there is one for each parameter
// of the spec, enums are positions, lists have their full length and axes are not negative.
typedef struct od_call {
  uint32_t struct_size;
  int32_t thread_count;  // The workers of `parallel_for`. It is the same in `prepare` and `run`.
  const od_context* context;
  void* instance;    // From `set_instance`.
  const void* user;  // From the kernel's registration.
  const od_op* op;
  const od_value* args;
  size_t arg_count;
  // Allocated by the host. An output is null if the call does not want it, or if its size depends
  // on data: the kernel then makes it with `output_allocate`.
  od_tensor* const* outputs;
  size_t output_count;
  const void* state;         // From `prepare`.
  const od_tensor* scratch;  // As many bytes as `prepare` asked for, for this run alone.
  void* host;                // The host's own.
} od_call;

typedef struct od_prepared {
  uint32_t struct_size;
  void* state;
  size_t scratch_bytes;
} od_prepared;

typedef struct od_kernel {
  uint32_t struct_size;
  const char* op;
  const char* platform;  // Null for every platform that the manifest names for the op.
  const void* user;
  // Optional. Called once for a signature: dtypes, sizes, strides and parameters. Only constant
  // tensors have data, and the values of `scalar` and `operand` parameters may differ in each run.
  // It may return OD_DECLINED with a reason, if the manifest says `may_decline`.
  od_status (*prepare)(const od_call* call, od_prepared* prepared);
  // Several threads may run one state at once.
  od_status (*run)(const od_call* call);
  // Optional.
  void (*release)(void* state);
} od_kernel;

// Defines an op by other ops. `define` calls them with `context`, whose scope records them, and
// returns owned results, one for each that the spec declares.
typedef struct od_composite {
  uint32_t struct_size;
  const char* op;
  const void* user;
  od_status (*define)(const od_context* context, const void* user, const od_value* args,
                      size_t arg_count, od_value* results);
} od_composite;

// The shape and dtype rule of a plugin's own primitive. It sees known sizes only, and returns one
// `placeholder` for each result.
typedef od_composite od_rule;

// Device memory: a handle from `allocate`, and a count of bytes into it. On the CPU's side of a
// copy, the handle is an address.
typedef struct od_memory {
  void* handle;
  int64_t offset;
} od_memory;

OD_ENUM(od_direction) {
  OD_HOST_TO_DEVICE = 0,  // The source may be reused when `copy` returns.
  OD_DEVICE_TO_HOST = 1,  // The target is complete when `copy` returns.
  OD_DEVICE_TO_DEVICE = 2,
};

// Each function gets the plugin's instance, a device's index and, where work is ordered, a stream.
typedef struct od_platform {
  uint32_t struct_size;
  const char* name;
  int32_t dlpack_type;  // The DLDeviceType of its memory, or 0.
  od_status (*device_count)(void* instance, int32_t* count);
  // Optional. One of the manifest's variants, in a string that lives as long as the instance.
  const char* (*variant)(void* instance, int32_t device);
  od_status (*allocate)(void* instance, int32_t device, void* stream, size_t bytes, void** handle);
  // Work that is already on `stream` may still use the memory.
  void (*deallocate)(void* instance, int32_t device, void* stream, void* handle, size_t bytes);
  od_status (*copy)(void* instance, int32_t device, void* stream, od_direction direction,
                    od_memory target, od_memory source, size_t bytes);
  // Optional from here on: a platform that finishes each call before it returns needs none.
  // `synchronize` also returns the first error that a kernel met on the device.
  od_status (*synchronize)(void* instance, int32_t device, void* stream);
  od_status (*stream_new)(void* instance, int32_t device, void** stream);
  void (*stream_release)(void* instance, int32_t device, void* stream);
  od_status (*event_record)(void* instance, int32_t device, void* stream, void** event);
  od_status (*event_wait)(void* instance, int32_t device, void* stream, void* event);
  void (*event_release)(void* instance, int32_t device, void* event);
} od_platform;

// A node with canonical arguments and static shapes. Two tensors are one value if their addresses
// are equal, and constant tensors have data.
typedef struct od_node {
  uint32_t struct_size;
  const char* name;
  const od_op* op;
  const od_value* args;
  size_t arg_count;
  od_tensor* const* outputs;
  size_t output_count;
} od_node;

typedef struct od_subgraph {
  uint32_t struct_size;
  const od_node* const* nodes;  // Producers come before their users.
  size_t node_count;
  od_tensor* const* inputs;  // The values from outside that are not constant.
  size_t input_count;
  od_tensor* const* outputs;  // The values that are used outside.
  size_t output_count;
} od_subgraph;

// A graph compiler for the platform that the manifest's `claims` names. Each subgraph is valid
// only until the function that received it returns.
typedef struct od_compiler {
  uint32_t struct_size;
  // Sets `claimed[i]` to 1 for each node that it wants.
  od_status (*claim)(const od_context* context, void* instance, const od_subgraph* graph,
                     uint8_t* claimed);
  // Called for each run of consecutive nodes that the host grants.
  od_status (*compile)(const od_context* context, void* instance, const od_subgraph* part,
                       od_prepared* prepared);
  // The call has no op. Its arguments and outputs are the part's, all contiguous.
  od_status (*run)(const od_call* call);
  // Optional.
  void (*release)(void* state);
} od_compiler;

#ifdef __cplusplus
extern "C" {
#endif

// The entry point. Each runtime calls it once, when it first needs the plugin.
__attribute__((visibility("default"))) od_status od_plugin_open(const od_api* api,
                                                                od_registrar* registrar);

#ifdef __cplusplus
}
#endif

#endif
