// The data that crosses the C interface: statuses, tensors, values and contexts.
//
// A struct that starts with `struct_size` only ever grows at its end, and an enum only gains
// values. Whoever fills such a struct sets `struct_size` to its own `sizeof`.
#ifndef OPDOCK_C_TYPES_H
#define OPDOCK_C_TYPES_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define OD_ENUM(name) enum name : int32_t
#else
#define OD_ENUM(name)   \
  typedef int32_t name; \
  enum
#endif

#define OD_ABI_VERSION 1
#define OD_MAX_RANK 16
#define OD_MAX_PARAMETERS 48
#define OD_MAX_RESULTS 8

// What a symbolic tensor holds in place of a rank or a size that is not known yet.
#define OD_UNKNOWN_RANK (-1)
#define OD_UNKNOWN_SIZE INT64_MIN

typedef struct od_api od_api;
typedef struct od_context od_context;
typedef struct od_device od_device;
typedef struct od_formula od_formula;
typedef struct od_graph od_graph;
typedef struct od_model od_model;
typedef struct od_op od_op;
typedef struct od_runtime od_runtime;
typedef struct od_scope od_scope;

OD_ENUM(od_code) {
  OD_INVALID_ARGUMENT = 1,  // A wrong shape, axis, value or file.
  OD_INVALID_TYPE = 2,      // A wrong dtype, or the wrong kind of value.
  OD_OUT_OF_RANGE = 3,      // An index or axis outside its bounds.
  OD_DIVISION_BY_ZERO = 4,
  OD_NOT_FOUND = 5,    // No such op, platform, device or file.
  OD_UNSUPPORTED = 6,  // A valid call that nothing here can run.
  OD_OUT_OF_MEMORY = 7,
  OD_DECLINED = 8,   // From a kernel's `prepare`: let dispatch go elsewhere.
  OD_NOT_KNOWN = 9,  // The answer needs a size or value that a graph only has when it runs.
  OD_FAILED = 10,
};

typedef struct od_error {
  od_code code;
  const char* message;
} od_error;

// Null for success. Whoever receives an error returns it, or frees it with `error_release`.
typedef od_error* od_status;

OD_ENUM(od_dtype) {
  OD_NO_DTYPE = 0,  // Of a symbolic tensor: not known yet.
  OD_BOOL = 1,      // One byte, 0 or 1.
  OD_INT8 = 2,
  OD_INT16 = 3,
  OD_INT32 = 4,
  OD_INT64 = 5,
  OD_UINT8 = 6,
  OD_UINT16 = 7,
  OD_UINT32 = 8,
  OD_UINT64 = 9,
  OD_FLOAT16 = 10,
  OD_BFLOAT16 = 11,
  OD_FLOAT32 = 12,
  OD_FLOAT64 = 13,
  OD_COMPLEX64 = 14,
  OD_COMPLEX128 = 15,
  // The rest come from ONNX. Sub-byte elements are packed from the low bits up.
  OD_FLOAT8_E4M3FN = 16,
  OD_FLOAT8_E4M3FNUZ = 17,
  OD_FLOAT8_E5M2 = 18,
  OD_FLOAT8_E5M2FNUZ = 19,
  OD_FLOAT8_E8M0 = 20,
  OD_FLOAT4_E2M1 = 21,
  OD_INT4 = 22,
  OD_UINT4 = 23,
  OD_INT2 = 24,
  OD_UINT2 = 25,
  OD_STRING = 26,  // Each element is an `od_string`.
};

typedef struct od_string {
  const char* bytes;
  size_t size;
} od_string;

OD_ENUM(od_tensor_flag) {
  OD_TENSOR_CONTIGUOUS = 1,  // Row-major without gaps.
  OD_TENSOR_READ_ONLY = 2,   // No op may write it.
  OD_TENSOR_CONSTANT = 4,    // Nobody ever changes it: graphs share it, and kernels may pack it.
  OD_TENSOR_PARAMETER = 8,   // Graphs read it anew at each run, and store their writes to it.
  OD_TENSOR_SYMBOLIC = 16,   // It has no data: a value of a graph, or a placeholder.
  OD_TENSOR_HANDLE = 32,     // Counted by `tensor_retain`. A kernel's operands are not handles.
};

// Only the host makes tensors. Everyone may read these fields, and nobody else changes them.
typedef struct od_tensor {
  uint32_t struct_size;
  uint32_t flags;
  od_dtype dtype;
  int32_t rank;
  int64_t count;  // The product of the sizes.
  const int64_t* sizes;
  const int64_t* strides;  // In elements. They may be zero or negative.
  void* data;              // On the CPU the first element's address, elsewhere the device's handle.
  int64_t offset;          // Bytes from a device's handle to the first element; 0 on the CPU.
  const od_context* context;  // The default context of the tensor's device, or of its graph.
} od_tensor;

OD_ENUM(od_tag) {
  OD_TAG_NONE = 0,
  OD_TAG_BOOL = 1,  // `integer`, 0 or 1
  OD_TAG_INT = 2,
  OD_TAG_UINT = 3,  // `integer`, read as unsigned: only for values above INT64_MAX
  OD_TAG_FLOAT = 4,
  OD_TAG_COMPLEX = 5,
  OD_TAG_DTYPE = 6,  // `integer`
  OD_TAG_ENUM = 7,   // `integer`, a position among the parameter's choices
  OD_TAG_STRING = 8,
  OD_TAG_TENSOR = 9,
  OD_TAG_LIST = 10,
  OD_TAG_GRAPH = 11,
  OD_TAG_FORMULA = 12,
  OD_TAG_DEFAULT = 13,  // As an argument: use the parameter's default.
};

// Arguments are borrowed for the length of a call. Results are owned: see `value_release`.
typedef struct od_value {
  od_tag tag;
  uint32_t count;  // A list's items or a string's bytes. Set it to 0 for any other tag.
  union {
    int64_t integer;
    double real;
    double parts[2];  // Real and imaginary.
    const char* string;
    od_tensor* tensor;
    const struct od_value* items;
    const od_graph* graph;
    const od_formula* formula;
  } as;
} od_value;

// The position in a counter-based random stream.
typedef struct od_random {
  uint64_t seed;
  uint64_t offset;
} od_random;

// Where a call runs. Copy one that the host gave you, and change its stream or random state.
struct od_context {
  uint32_t struct_size;
  const od_api* api;
  od_runtime* runtime;
  od_device* device;  // Where a call without tensor operands puts its result.
  void* stream;       // The platform's own stream, or null for the device's default.
  od_scope* scope;    // When set, calls are recorded in the scope's graph instead of run.
  od_random* random;  // Null for the runtime's own.
};

OD_ENUM(od_log_kind) {
  OD_LOG_TRACE = 0,  // Sent only when OPDOCK_LOG asks for it.
  OD_WARN_FALLBACK = 1,
  OD_WARN_ACCURACY = 2,
  OD_WARN_NONDETERMINISM = 3,
  OD_WARN_PERFORMANCE = 4,
  OD_WARN_DEPRECATED = 5,
};

#endif
