#include "plugins/cudnn/library.hpp"

namespace opdock::cudnn {

void check(cudnnStatus_t status, std::string_view called) {
  if (status == CUDNN_STATUS_SUCCESS) {
    return;
  }
  // cuDNN also calls a parameter bad if it is valid and beyond the library's limits.
  const int category = CUDNN_STATUS_CATEGORY(status);
  od_code code = OD_FAILED;
  if (category == CUDNN_STATUS_NOT_SUPPORTED || category == CUDNN_STATUS_BAD_PARAM) {
    code = OD_UNSUPPORTED;
  } else if (status == CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED ||
             status == CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED) {
    code = OD_OUT_OF_MEMORY;
  }
  std::array<char, 256> reason{};
  cudnnGetLastErrorString(reason.data(), reason.size());
  fail(code, called, ": ", cudnnGetErrorString(status), reason[0] == '\0' ? "" : ": ",
       reason.data());
}

cudnnDataType_t data_type_of(DType dtype) {
  switch (dtype) {
    case float16:
      return CUDNN_DATA_HALF;
    case bfloat16:
      return CUDNN_DATA_BFLOAT16;
    case float32:
      return CUDNN_DATA_FLOAT;
    case float64:
      return CUDNN_DATA_DOUBLE;
    default:
      decline("cuDNN does not take ", dtype);
  }
}

UsingHandle::UsingHandle(const CallBase& call, Purpose purpose)
    : device_(cuda::device_of(call)),
      slot_(call.instance<Instance>().devices_[cuda::device_of(call)][static_cast<int>(purpose)]),
      lock_(slot_.mutex) {
  if (!slot_.handle) {
    cudnnHandle_t created = nullptr;
    check(cudnnCreate(&created), "cudnnCreate");
    slot_.handle = {created, {cuda::device_of(call)}};
  }
  check(cudnnSetStream(get(), cuda::stream_of(call)), "cudnnSetStream");
}

}  // namespace opdock::cudnn
