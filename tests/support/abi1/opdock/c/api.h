// The host's function table. A program gets it from `od_get_api`, and a plugin from its entry
// point.
//
// Every function is safe to call from several threads at once, except that one thread at a time
// records into a graph. A runtime must outlive its tensors, graphs and models.
#ifndef OPDOCK_C_API_H
#define OPDOCK_C_API_H

#include "opdock/c/plugin.h"
#include "opdock/c/query.h"
#include "opdock/c/types.h"

struct DLManagedTensorVersioned;

OD_ENUM(od_fallback) {
  OD_FALLBACK_DEFAULT = 0,  // OPDOCK_FALLBACK, or else `warn`.
  OD_FALLBACK_WARN = 1,
  OD_FALLBACK_ERROR = 2,
  OD_FALLBACK_SILENT = 3,
};

// `worker` is below the thread count. No two tasks of one loop have the same worker at once.
typedef void (*od_task)(void* user, int64_t task, int32_t worker);

// An embedder's CPU memory. `allocate` returns a block aligned to 64 bytes, or null.
typedef struct od_allocator {
  void* user;
  void* (*allocate)(void* user, size_t bytes);
  void (*deallocate)(void* user, void* block, size_t bytes);
} od_allocator;

// An embedder's threads. `run` returns when it has run tasks 0 to `count - 1`.
typedef struct od_threads {
  void* user;
  int32_t count;
  void (*run)(void* user, int64_t count, od_task task, void* task_user);
} od_threads;

typedef struct od_logger {
  void* user;
  void (*write)(void* user, od_log_kind kind, const char* message);
} od_logger;

// Zero is the default of each field. Each list of strings ends with a null.
typedef struct od_runtime_options {
  uint32_t struct_size;
  int32_t thread_count;
  od_fallback fallback;
  int32_t only_given_paths;         // Skip OPDOCK_PLUGIN_PATH and the bundled plugins.
  const char* const* plugin_paths;  // Files or folders.
  const char* const* disabled_plugins;
  const char* const* preferred_plugins;  // These outrank all others, the first most.
  od_allocator allocator;
  od_threads threads;
  od_logger logger;
} od_runtime_options;

// The caller's own memory, for `tensor_wrap`.
typedef struct od_buffer {
  uint32_t struct_size;
  uint32_t flags;  // OD_TENSOR_READ_ONLY or OD_TENSOR_CONSTANT.
  od_dtype dtype;
  int32_t rank;
  const int64_t* sizes;
  const int64_t* strides;  // Null for row-major.
  od_memory memory;
  void (*release)(void* user);  // Optional. Called when no tensor uses the memory any more.
  void* user;
} od_buffer;

// How a kernel packs a constant, for `pack_constant`.
typedef struct od_packing {
  uint32_t struct_size;
  const void* key;  // Tells this layout from the plugin's others.
  size_t key_bytes;
  size_t bytes;
  od_status (*fill)(void* user, const od_tensor* packed);
  void* user;
} od_packing;

OD_ENUM(od_scope_kind) {
  OD_SCOPE_NESTED = 0,  // Nodes are named "scope/op".
  OD_SCOPE_NODE = 1,    // Nodes take the scope's own name.
};

typedef struct od_profiler {
  void* user;
  void (*step)(void* user, const od_step_timing* timing);
} od_profiler;

struct od_api {
  uint32_t struct_size;
  uint32_t abi_version;
  const char* version;

  // Errors.
  od_status (*error_new)(od_code code, const char* message);
  void (*error_release)(od_status status);

  // Runtimes. A context that the host returns lives as long as its runtime, or its graph.
  od_status (*default_context)(const od_context** context);
  od_status (*runtime_new)(const od_runtime_options* options, const od_context** context);
  void (*runtime_release)(od_runtime* runtime);
  od_status (*set_thread_count)(const od_context* context, int32_t count);
  int32_t (*thread_count)(const od_context* context);
  od_status (*set_logger)(const od_context* context, od_logger logger);
  od_status (*set_seed)(const od_context* context, uint64_t seed);
  uint64_t (*counter)(const od_context* context, od_counter counter);

  // Devices, named like "cpu", "cuda" or "cuda:1".
  od_status (*device_context)(const od_context* context, const char* name, const od_context** out);
  const char* (*device_platform)(const od_device* device);
  int32_t (*device_index)(const od_device* device);
  od_status (*synchronize)(const od_context* context);
  // A tensor belongs to the stream that made or wrapped it. A call on another stream waits for that
  // one, and that one then waits for the call. A released stream lasts as long as the runtime.
  od_status (*stream_new)(const od_context* context, void** stream);
  void (*stream_release)(const od_context* context, void* stream);
  // Work given to the context's stream from now on waits for the work already on `other`.
  od_status (*stream_wait)(const od_context* context, void* other);

  // Tensors. Each function that gives a tensor gives one reference to it.
  od_status (*tensor_new)(const od_context* context, od_dtype dtype, const int64_t* sizes,
                          int32_t rank, od_tensor** out);
  // If this fails, the buffer stays the caller's.
  od_status (*tensor_wrap)(const od_context* context, const od_buffer* buffer, od_tensor** out);
  // A view with more flags: OD_TENSOR_READ_ONLY, OD_TENSOR_CONSTANT or OD_TENSOR_PARAMETER.
  od_status (*tensor_mark)(od_tensor* tensor, uint32_t flags, od_tensor** out);
  // The tensor on the context's device: itself, or a copy. A copy to the CPU synchronises.
  od_status (*tensor_to)(const od_context* context, od_tensor* tensor, od_tensor** out);
  // A tensor without data, for `infer`, `explain` and shape rules.
  od_status (*placeholder)(const od_context* context, od_dtype dtype, const int64_t* sizes,
                           int32_t rank, od_tensor** out);
  void* (*tensor_stream)(const od_tensor* tensor);
  // Takes over `managed` if it succeeds. Neither direction copies or waits.
  od_status (*from_dlpack)(const od_context* context, struct DLManagedTensorVersioned* managed,
                           od_tensor** out);
  od_status (*to_dlpack)(od_tensor* tensor, struct DLManagedTensorVersioned** out);
  void (*tensor_retain)(od_tensor* tensor);
  void (*tensor_release)(od_tensor* tensor);
  // An owned list of `count` nones, whose items the caller sets to values that it owns.
  od_status (*list_new)(uint32_t count, od_value* list, od_value** items);
  // Frees a result with all that it holds, and leaves none.
  void (*value_release)(od_value* value);

  // Ops. With a null context, `find_op` looks among the built-in ops alone.
  od_status (*find_op)(const od_context* context, const char* name, const od_op** op);
  size_t (*op_count)(const od_context* context);
  od_status (*op_at)(const od_context* context, size_t index, const od_op** op);
  // Parameters past `arg_count` take their defaults. `results` has `op->result_count` values. Each
  // is none on entry, or a tensor to write that result into, which stays the caller's and gains no
  // reference. With tensor operands, the call runs on their device.
  od_status (*call)(const od_context* context, const od_op* op, const od_value* args,
                    size_t arg_count, od_value* results);
  // Checks a call and gives placeholders for its results, without running it.
  od_status (*infer)(const od_context* context, const od_op* op, const od_value* args,
                     size_t arg_count, od_value* results);

  // Graphs. Calls made with `*scope`, or on the graph's tensors, are recorded.
  od_status (*graph_new)(const od_context* context, od_graph** graph, const od_context** scope);
  void (*graph_release)(od_graph* graph);
  od_status (*scope_new)(const od_context* scope, const char* name, od_scope_kind kind,
                         const od_context** out);
  od_status (*graph_input)(const od_context* scope, const char* name, od_dtype dtype,
                           const int64_t* sizes, int32_t rank, od_tensor** out);
  od_status (*graph_output)(const od_context* scope, const char* name, od_tensor* tensor);
  // The symbol lives as long as the tensor.
  od_status (*tensor_symbol)(const od_tensor* tensor, od_symbol* symbol);

  // Models. A model keeps what it needs of its graph, and runs on the device that prepared it.
  od_status (*prepare)(const od_context* context, const od_graph* graph, od_model** model);
  void (*model_release)(od_model* model);
  size_t (*model_inputs)(const od_model* model, const od_port** ports);
  size_t (*model_outputs)(const od_model* model, const od_port** ports);
  // Inputs are in the order of the ports, and are copied to the model's device if they are not on
  // it. Outputs are new and contiguous, on that device. `profiler` may be null.
  od_status (*model_run)(const od_context* context, const od_model* model, od_tensor* const* inputs,
                         size_t input_count, od_tensor** outputs, const od_profiler* profiler);

  // Queries. With `open`, each plugin is opened first, so that one that cannot load says why.
  od_status (*visit_plugins)(const od_context* context, int32_t open,
                             void (*visit)(void* user, const od_plugin_info* plugin), void* user);
  // For each op and then each platform, visits the ways that it runs, the best first. A dtype that
  // the op does not take is in none of them.
  od_status (*visit_support)(const od_context* context, const od_support_query* query,
                             void (*visit)(void* user, const od_support* support), void* user);
  // Dispatches the call without running it, and visits each candidate in turn.
  od_status (*explain)(const od_context* context, const od_op* op, const od_value* args,
                       size_t arg_count, void (*visit)(void* user, const od_candidate* candidate),
                       void* user);
  // An owned list of the arguments of the spec's first example, with placeholders for tensors.
  // With OD_NO_DTYPE, they are float32 if the op takes that.
  od_status (*op_example)(const od_context* context, const od_op* op, od_dtype dtype,
                          od_value* args);

  // For kernels. A loop started from within a task runs on the calling thread.
  void (*parallel_for)(const od_call* call, int64_t count, od_task task, void* user);
  void (*log)(const od_context* context, od_log_kind kind, const char* message);
  // Gives the context's random state, and moves its offset on by `count`.
  od_random (*random_reserve)(const od_context* context, uint64_t count);
  // In `run`: makes a contiguous output whose size depends on data. The host owns it.
  od_status (*output_allocate)(const od_call* call, size_t index, const int64_t* sizes,
                               int32_t rank, od_tensor** out);
  // In `prepare`: the packed form of a constant operand, as bytes on the call's device. `fill` runs
  // once for a constant and a key, whatever the other shapes, and the result outlives the state.
  od_status (*pack_constant)(const od_call* call, const od_tensor* constant,
                             const od_packing* packing, const od_tensor** packed);

  // For `od_plugin_open`. The host copies each struct. `close` is optional.
  void (*set_instance)(od_registrar* registrar, void* instance, void (*close)(void* instance));
  od_status (*add_kernel)(od_registrar* registrar, const od_kernel* kernel);
  od_status (*add_composite)(od_registrar* registrar, const od_composite* composite);
  od_status (*add_rule)(od_registrar* registrar, const od_rule* rule);
  od_status (*add_platform)(od_registrar* registrar, const od_platform* platform);
  od_status (*add_compiler)(od_registrar* registrar, const od_compiler* compiler);

  // What runs where: see support.h. With `open`, each platform is asked for a device, and the
  // plugins of those that have one are opened.
  od_status (*visit_platforms)(const od_context* context, int32_t open,
                               void (*visit)(void* user, const od_platform_info* platform),
                               void* user);
  od_status (*describe_op)(const od_context* context, const od_op* op,
                           void (*visit)(void* user, const od_op_details* details), void* user);
  // `name` is an op's, here or in another library: "ones", "torch.ones", "tf.ones", "Relu".
  od_status (*visit_counterparts)(const od_context* context, const char* name,
                                  void (*visit)(void* user, const od_counterpart* counterpart),
                                  void* user);
  // Visits each node, with how it would run.
  od_status (*check_graph)(const od_context* context, const od_graph* graph, const char* platform,
                           void (*visit)(void* user, const od_node_support* node), void* user);
  // As `explain`, but from manifests alone.
  od_status (*explain_declared)(const od_context* context, const char* platform, const od_op* op,
                                const od_value* args, size_t arg_count,
                                void (*visit)(void* user, const od_candidate* candidate),
                                void* user);
};

#ifdef __cplusplus
extern "C" {
#endif

// The only function that libopdock exports. Null if the library is older than `abi_version`.
const od_api* od_get_api(uint32_t abi_version);

#ifdef __cplusplus
}
#endif

#endif
