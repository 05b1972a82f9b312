// Kernels that are a little off, and one that never returns.
#include <opdock/opdock.h>
#include <unistd.h>

static od_status nearly_square(const od_call* call) {
  const od_tensor* input = call->args[0].as.tensor;
  for (int64_t index = 0; index < input->count; ++index) {
    const float value = ((const float*)input->data)[index];
    ((float*)call->outputs[0]->data)[index] = value * value * 0.9995F;
  }
  return NULL;
}

static od_status hang(const od_call* call) {
  (void)call;
  for (;;) {
    pause();
  }
  return NULL;
}

od_status od_plugin_open(const od_api* api, od_registrar* registrar) {
  const od_kernel square = {.struct_size = sizeof(square), .op = "square", .run = nearly_square};
  const od_kernel neg = {.struct_size = sizeof(neg), .op = "neg", .run = hang};
  od_status status = api->add_kernel(registrar, &square);
  return status ? status : api->add_kernel(registrar, &neg);
}
