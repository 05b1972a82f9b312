// A plugin in C, on the bare ABI.
#include <opdock/opdock.h>

static od_status negate(const od_call* call) {
  const od_tensor* input = call->args[0].as.tensor;
  for (int64_t index = 0; index < input->count; ++index) {
    ((float*)call->outputs[0]->data)[index] = -((const float*)input->data)[index];
  }
  return NULL;
}

od_status od_plugin_open(const od_api* api, od_registrar* registrar) {
  // A struct as an older header would have it: without its last field.
  const od_kernel kernel = {
      .struct_size = offsetof(od_kernel, release), .op = "neg", .run = negate};
  return api->add_kernel(registrar, &kernel);
}
