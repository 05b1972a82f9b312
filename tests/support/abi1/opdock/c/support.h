// The answers to "what runs where". They come from manifests, so a platform need not be present.
//
// All that a visitor receives lives until it returns. A platform's name may end in a variant, as in
// "acme:gen2".
#ifndef OPDOCK_C_SUPPORT_H
#define OPDOCK_C_SUPPORT_H

#include "opdock/c/api.h"

typedef struct od_strings {
  const char* const* items;
  size_t count;
} od_strings;

// A set of dtypes, with bit `1 << dtype` for each.
typedef uint64_t od_dtypes;

OD_ENUM(od_availability) {
  OD_DECLARED = 0,  // A manifest names it, and nothing has looked for a device.
  OD_AVAILABLE = 1,
  OD_UNAVAILABLE = 2,
};

struct od_platform_info {
  uint32_t struct_size;
  od_availability availability;
  const char* name;
  const char* reason;  // Why it is unavailable.
  od_strings variants;
};

// From best to worst.
OD_ENUM(od_how) {
  OD_HOW_NATIVE = 0,    // It has a kernel on the platform, or needs none.
  OD_HOW_COMPOSED = 1,  // It is made of other ops, which all stay on the platform.
  OD_HOW_FALLBACK = 2,  // It, or a piece of it, runs on the CPU.
  OD_HOW_NONE = 3,
};

typedef struct od_warning {
  od_log_kind kind;
  const char* text;
  const char* when;  // Empty if it is certain.
} od_warning;

// A call that no kernel of the platform takes.
typedef struct od_gap {
  const char* op;
  od_dtype dtype;
} od_gap;

struct od_support_query {
  uint32_t struct_size;
  od_dtypes dtypes;  // Zero for all.
  const od_op* const* ops;
  size_t op_count;
  od_strings platforms;
};

// One way that an op runs on a platform.
struct od_support {
  uint32_t struct_size;
  od_how how;
  const od_op* op;
  const char* platform;
  od_dtypes dtypes;
  od_strings plugins;     // Those whose kernels may run it on the platform.
  od_strings conditions;  // When one fails, the call goes elsewhere.
  const od_warning* warnings;
  size_t warning_count;
  const od_gap* gaps;  // What keeps it from staying on the platform.
  size_t gap_count;
};

struct od_node_support {
  uint32_t struct_size;
  const char* name;
  const char* type;           // The op as the model names it.
  const char* remark;         // Why it needs no kernel or cannot run, or else empty.
  const od_support* support;  // Its op is null if the node became none.
};

// What a graph must know of an op's operands to record a call. It is the same on each platform,
// since kernels are chosen when the sizes are known.
OD_ENUM(od_shape_need) {
  OD_NEEDS_NOTHING = 0,
  OD_NEEDS_RANK = 1,
  OD_NEEDS_SIZES = 2
};

// An entry of a manifest.
typedef struct od_kernel_info {
  const char* plugin;
  int32_t priority;
  int32_t may_decline;
  od_dtypes dtypes;
  od_strings platforms;
  od_strings limits;
} od_kernel_info;

struct od_op_details {
  uint32_t struct_size;
  od_shape_need shape_need;
  int32_t data_dependent;  // The size of a result depends on data.
  const od_op* op;
  const od_op* meaning;   // The op that an alias names, or else the op itself.
  const char* signature;  // As Python has it.
  od_strings paragraphs;  // The summary, the description and the formula.
  od_strings parameters;  // What the spec says of each, if anything.
  od_strings results;     // Their names.
  od_strings calls;       // The ops that a composite's example is made of.
  const od_kernel_info* kernels;
  size_t kernel_count;
};

// A parameter beside its like. A side that has none is empty.
typedef struct od_parameter_match {
  const char* theirs;
  const char* ours;
  const char* difference;
} od_parameter_match;

struct od_counterpart {
  uint32_t struct_size;
  const od_op* op;
  const char* library;  // "mindspore", "torch", "tensorflow" or "onnx".
  const char* name;
  const char* difference;  // In the result, or else empty.
  const od_parameter_match* parameters;
  size_t parameter_count;
};

#endif
