// A plugin with an op of its own, in C, which uses a rule, prepared state and the host's threads.
#include <opdock/opdock.h>
#include <stdlib.h>

static const od_api* host;

static od_status rule(const od_context* context, const void* user, const od_value* args,
                      size_t arg_count, od_value* results) {
  (void)user;
  (void)arg_count;
  const od_tensor* input = args[0].as.tensor;
  if (input->rank != 1) {
    return host->error_new(OD_INVALID_ARGUMENT, "input must be a vector");
  }
  const int64_t size = input->count * args[2].as.integer;
  od_tensor* result = NULL;
  od_status status = host->placeholder(context, input->dtype, &size, 1, &result);
  if (!status) {
    results[0] = (od_value){.tag = OD_TAG_TENSOR, .as.tensor = result};
  }
  return status;
}

static od_status prepare(const od_call* call, od_prepared* prepared) {
  float* factor = malloc(sizeof(float));
  if (!factor) {
    return host->error_new(OD_OUT_OF_MEMORY, "out of memory");
  }
  *factor = (float)call->args[1].as.real;
  prepared->state = factor;
  return NULL;
}

static void write_copy(void* user, int64_t copy, int32_t worker) {
  (void)worker;
  const od_call* call = user;
  const od_tensor* input = call->args[0].as.tensor;
  float* output = (float*)call->outputs[0]->data + (copy * input->count);
  for (int64_t index = 0; index < input->count; ++index) {
    output[index] = ((const float*)input->data)[index] * *(const float*)call->state;
  }
}

static od_status run(const od_call* call) {
  host->parallel_for(call, call->args[2].as.integer, write_copy, (void*)call);
  return NULL;
}

od_status od_plugin_open(const od_api* api, od_registrar* registrar) {
  host = api;
  const od_rule shape = {.struct_size = sizeof(shape), .op = "first_repeat", .define = rule};
  const od_kernel kernel = {.struct_size = sizeof(kernel),
                            .op = "first_repeat",
                            .prepare = prepare,
                            .run = run,
                            .release = free};
  od_status status = api->add_rule(registrar, &shape);
  return status ? status : api->add_kernel(registrar, &kernel);
}
