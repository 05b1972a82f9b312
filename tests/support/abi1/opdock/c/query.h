// What the host tells about ops, plugins, dispatch and models.
#ifndef OPDOCK_C_QUERY_H
#define OPDOCK_C_QUERY_H

#include "opdock/c/types.h"

OD_ENUM(od_op_kind) {
  OD_KIND_ALIAS = 0,
  OD_KIND_VIEW = 1,
  OD_KIND_HOST = 2,
  OD_KIND_FORMULA = 3,
  OD_KIND_COMPOSITE = 4,
  OD_KIND_PRIMITIVE = 5,
};

OD_ENUM(od_stability) { OD_STABLE = 0, OD_EXPERIMENTAL = 1, OD_DEPRECATED = 2 };

// Wherever an integer is taken, an integer tensor may stand for it, or for a whole list of them.
OD_ENUM(od_parameter_type) {
  OD_PARAM_TENSOR = 0,
  OD_PARAM_TENSORS = 1,
  OD_PARAM_OPERAND = 2,  // A tensor or a scalar.
  OD_PARAM_OPERANDS = 3,
  OD_PARAM_SCALAR = 4,
  OD_PARAM_BOOL = 5,
  OD_PARAM_FLOAT = 6,
  OD_PARAM_INT = 7,
  OD_PARAM_AXIS = 8,
  OD_PARAM_INTS = 9,   // A list, or one integer that is repeated to the list's length.
  OD_PARAM_AXES = 10,  // One axis or a list. None and the empty list mean all axes.
  OD_PARAM_SHAPE = 11,
  OD_PARAM_DTYPE = 12,
  OD_PARAM_ENUM = 13,  // A choice's name or position.
  OD_PARAM_STRING = 14,
  OD_PARAM_FORMULA = 15,
  OD_PARAM_GRAPH = 16,  // A graph, or the name of an op that stands for a graph of one call.
  OD_PARAM_ANY = 17,    // A number, a string, a list of those, or a list of such lists.
  OD_PARAM_COO = 18,
  OD_PARAM_CSR = 19,
  OD_PARAM_COO_LIST = 20,
};

// A sparse tensor is a list: its format as an enum, then the tensors below, then each of its sizes.
// The ops `make_coo` and `make_csr` give one that they have checked.
OD_ENUM(od_sparse_format) {
  OD_SPARSE_COO = 0,  // indices, values
  OD_SPARSE_CSR = 1,  // indptr, indices, values
};

OD_ENUM(od_parameter_flag) {
  OD_PARAMETER_REQUIRED = 1,
  OD_PARAMETER_KEYWORD_ONLY = 2,
  OD_PARAMETER_INTERNAL = 4,  // Set by the core's rewrites, and left out of the op's functions.
  OD_PARAMETER_VARIADIC = 8,  // A list whose items Python also takes as separate arguments.
};

typedef struct od_parameter {
  uint32_t struct_size;
  uint32_t flags;
  const char* name;
  od_parameter_type type;
  od_value default_value;
  const char* const* choices;
  size_t choice_count;
} od_parameter;

// A built-in op is valid in every runtime, and a plugin's own op in the runtime that gave it.
struct od_op {
  uint32_t struct_size;
  od_op_kind kind;
  od_stability stability;
  int32_t in_catalog;  // 0 for the primitives and ONNX ops that are not in `opdock.ops`.
  const char* name;
  const char* summary;
  const char* family;  // Such as "nn/pooling", or the name of the plugin that declares it.
  const od_parameter* const* parameters;
  size_t parameter_count;
  size_t result_count;
};

OD_ENUM(od_plugin_state) {
  OD_PLUGIN_FOUND = 0,  // Its manifest is read, and nothing has needed the library yet.
  OD_PLUGIN_OPEN = 1,
  OD_PLUGIN_SKIPPED = 2,
};

// Here and below, strings live until the visitor that received them returns.
typedef struct od_plugin_info {
  uint32_t struct_size;
  od_plugin_state state;
  const char* name;  // Empty if the manifest could not be read.
  const char* version;
  const char* path;
  const char* reason;  // Why it is skipped.
  const char* const* platforms;
  size_t platform_count;
  size_t op_count;
} od_plugin_info;

// These are defined in support.h.
typedef struct od_counterpart od_counterpart;
typedef struct od_node_support od_node_support;
typedef struct od_op_details od_op_details;
typedef struct od_platform_info od_platform_info;
typedef struct od_support od_support;
typedef struct od_support_query od_support_query;

// One thing that dispatch considered.
typedef struct od_candidate {
  uint32_t struct_size;
  int32_t chosen;
  int32_t priority;
  const char* op;      // The op that was called, or one of its pieces.
  const char* plugin;  // Empty for a step that the core takes itself.
  const char* platform;
  const char* reason;  // Why it won or lost.
} od_candidate;

// One kernel of a model's run.
typedef struct od_step_timing {
  uint32_t struct_size;
  const char* op;
  const char* plugin;
  const char* const* nodes;  // The graph's nodes that it computed: several, if they were fused.
  size_t node_count;
  double seconds;
} od_step_timing;

// Where a symbolic tensor comes from.
typedef struct od_symbol {
  const od_op* op;  // Null for an input.
  const char* name;
} od_symbol;

// A model's input or output.
typedef struct od_port {
  const char* name;
  const od_tensor* type;  // A symbolic tensor, with the dtype and what is known of the shape.
} od_port;

OD_ENUM(od_counter) {
  OD_COUNT_PLANS = 0,            // Plans that this runtime has made.
  OD_COUNT_PACKS = 1,            // Constants that its kernels have packed.
  OD_COUNT_CACHED_BYTES = 2,     // Free memory that the process's allocator holds now.
  OD_COUNT_ALLOCATED_BYTES = 3,  // Memory for tensors that this thread has asked for, in all.
};

#endif
