// Prints what a plugin's own op makes of 1 and 2.
#include <opdock/opdock.h>
#include <stdio.h>

int main(void) {
  const od_api* od = od_get_api(OD_ABI_VERSION);
  float values[] = {1, 2};
  const int64_t size = 2;
  const od_buffer buffer = {.struct_size = sizeof(buffer),
                            .dtype = OD_FLOAT32,
                            .rank = 1,
                            .sizes = &size,
                            .memory = {values, 0}};
  const od_context* context = NULL;
  const od_op* op = NULL;
  od_value args[] = {{.tag = OD_TAG_TENSOR}, {.tag = OD_TAG_FLOAT, .as.real = 3}};
  od_value result = {0};
  od_status status = od->default_context(&context);
  status = status ? status : od->find_op(context, "first_repeat", &op);
  status = status ? status : od->tensor_wrap(context, &buffer, &args[0].as.tensor);
  status = status ? status : od->call(context, op, args, 2, &result);
  if (status) {
    puts(status->message);
    return 1;
  }
  for (int64_t index = 0; index < result.as.tensor->count; ++index) {
    printf("%g ", ((const float*)result.as.tensor->data)[index]);
  }
  return 0;
}
