// A caller in C, which also shows that the headers are C.
#include <opdock/opdock.h>

// Adds `addend` to four floats in the caller's own buffer.
od_status add_in_place(float* values, double addend) {
  const od_api* od = od_get_api(OD_ABI_VERSION);
  const int64_t sizes[] = {4};
  const od_buffer buffer = {.struct_size = sizeof(buffer),
                            .dtype = OD_FLOAT32,
                            .rank = 1,
                            .sizes = sizes,
                            .memory = {values, 0}};
  const od_context* context = NULL;
  const od_op* add = NULL;
  od_tensor* tensor = NULL;
  od_status status = od->default_context(&context);
  status = status ? status : od->find_op(context, "add", &add);
  status = status ? status : od->tensor_wrap(context, &buffer, &tensor);
  if (status) {
    return status;
  }
  const od_value args[] = {{.tag = OD_TAG_TENSOR, .as.tensor = tensor},
                           {.tag = OD_TAG_FLOAT, .as.real = addend}};
  od_value result = args[0];
  status = od->call(context, add, args, 2, &result);
  od->tensor_release(tensor);
  return status;
}
