#include "tests/support/cuda/cudnn_simulator.hpp"

#include <dlfcn.h>

#include <bit>
#include <mutex>
#include <string_view>
#include <utility>

#include "tests/support/cuda/cudnn_graphs.hpp"
#include "tests/support/cuda/elements.hpp"
#include "tests/support/cuda/simulator.hpp"

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name):
// cuDNN chooses the names
struct cudnnContext {
  int device;
  cudaStream_t stream = nullptr;
};

/// Calls the real library's function of this name.
#define REAL(function) \
  (Inside(), reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function)))

namespace opdock::test::cudnn {
namespace {

constexpr std::string_view kDevice = R"({
  "deviceName": "sm_90", "deviceVer": 900, "driverVer": 13000, "cudaDeviceId": 0, "pciDeviceId": 0,
  "multiProcessorCount": 132, "warpSize": 32, "maxCtasPerSM": 32, "supportCoopLaunch": 1,
  "maxThreadsPerBlock": 1024, "maxThreadsPerSM": 2048, "isTccDriver": 0,
  "maxBlockSize": [1024, 1024, 64], "maxGridSize": [2147483647, 65535, 65535],
  "regsPerBlock": 65536, "maxRegistersPerSM": 65536, "maxSharedMemoryPerBlock": 49152,
  "maxSharedMemoryPerBlockOptin": 232448, "reservedSharedMemoryPerBlock": 1024,
  "totalGlobalMem": 85899345920, "l2CacheSize": 52428800,
  "smClockRateKHz": 1980000, "memClockRateKHz": 2619000})";

/// cuDNN calls its own functions, and those calls go straight on.
struct Inside {
  static inline thread_local int depth = 0;
  Inside() { ++depth; }
  ~Inside() { --depth; }
};

std::shared_ptr<Record>& record_of(cudnnBackendDescriptor_t descriptor) {
  static std::mutex mutex;
  static std::map<cudnnBackendDescriptor_t, std::shared_ptr<Record>> records;
  const std::scoped_lock lock(mutex);
  return records[descriptor];
}

/// Tells a heuristic or a plan which device it is for, in place of a handle.
cudnnStatus_t name_device(cudnnBackendDescriptor_t descriptor, Record::Name name) {
  const Inside inside;
  static cudnnBackendDescriptor_t device = [] {
    // The engines that compile at run time offer themselves only if they find a driver's library.
    require(dlopen(OPDOCK_DRIVER_STUB, RTLD_NOW) != nullptr, OPDOCK_DRIVER_STUB " does not load");
    cudnnBackendDescriptor_t made = nullptr;
    require(
        cudnnBackendCreateDescriptor(CUDNN_BACKEND_DEVICEPROP_DESCRIPTOR, &made) == 0 &&
            cudnnBackendSetAttribute(made, CUDNN_ATTR_DEVICEPROP_JSON_REPRESENTATION,
                                     CUDNN_TYPE_CHAR, kDevice.size() + 1, kDevice.data()) == 0 &&
            cudnnBackendFinalize(made) == 0,
        "cuDNN does not take the device's description");
    return made;
  }();
  return cudnnBackendSetAttribute(descriptor, name, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &device);
}

template <class T>
std::vector<T> read(cudnnBackendDescriptor_t descriptor, Record::Name name,
                    cudnnBackendAttributeType_t type, std::vector<T> values) {
  int64_t count = 0;
  require(REAL(cudnnBackendGetAttribute)(descriptor, name, type, std::ssize(values), &count,
                                         values.data()) == CUDNN_STATUS_SUCCESS,
          "attribute ", name, " cannot be read");
  values.resize(count);
  return values;
}

/// A plan that compiles its kernel would load it through the driver, and so is left unfinished.
cudnnStatus_t finalize_plan(cudnnBackendDescriptor_t descriptor, Record& plan) {
  const Inside inside;
  auto* configuration = std::bit_cast<void*>(plan.integer(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG));
  cudnnBackendDescriptor_t engine = nullptr;
  cudnnBackendCreateDescriptor(CUDNN_BACKEND_ENGINE_DESCRIPTOR, &engine);
  read<void*>(configuration, CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_TYPE_BACKEND_DESCRIPTOR, {engine});
  library().notes = read(engine, CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE,
                         std::vector<cudnnBackendNumericalNote_t>(CUDNN_NUMERICAL_NOTE_TYPE_COUNT));
  const auto behaviour =
      read(engine, CUDNN_ATTR_ENGINE_BEHAVIOR_NOTE, CUDNN_TYPE_BEHAVIOR_NOTE,
           std::vector<cudnnBackendBehaviorNote_t>(CUDNN_BEHAVIOR_NOTE_TYPE_COUNT));
  cudnnBackendDestroyDescriptor(engine);
  plan.integers[CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE] =
      read<int64_t>(configuration, CUDNN_ATTR_ENGINECFG_WORKSPACE_SIZE, CUDNN_TYPE_INT64, {0});
  if (std::ranges::count(behaviour, CUDNN_BEHAVIOR_NOTE_RUNTIME_COMPILATION) > 0) {
    return CUDNN_STATUS_SUCCESS;
  }
  const cudnnStatus_t status = name_device(descriptor, CUDNN_ATTR_EXECUTION_PLAN_DEVICEPROP);
  return status != CUDNN_STATUS_SUCCESS ? status : cudnnBackendFinalize(descriptor);
}

void note(Record& record, Record::Name name, cudnnBackendAttributeType_t type, const void* value) {
  if (type == CUDNN_TYPE_FLOAT || type == CUDNN_TYPE_DOUBLE) {
    record.reals[name] = type == CUDNN_TYPE_FLOAT ? *static_cast<const float*>(value)
                                                  : *static_cast<const double*>(value);
  } else {
    record.integers[name] = {type == CUDNN_TYPE_BOOLEAN ? *static_cast<const uint8_t*>(value)
                                                        : *static_cast<const int*>(value)};
  }
}

bool is_usable(const void* address, int64_t bytes) {
  return std::bit_cast<uintptr_t>(address) % 16 == 0 && simulator::is_allocated(address, bytes);
}

/// Checks a tensor's address. One that is passed by value gets a copy, which outlives the call.
bool take_address(const Record& tensor, Addresses& addresses, float& scalar) {
  const int64_t id = tensor.integer(CUDNN_ATTR_TENSOR_UNIQUE_ID);
  if (tensor.type != CUDNN_BACKEND_TENSOR_DESCRIPTOR ||
      tensor.integer(CUDNN_ATTR_TENSOR_IS_VIRTUAL) != 0) {
    return true;
  }
  if (tensor.integer(CUDNN_ATTR_TENSOR_IS_BY_VALUE) != 0) {
    scalar = *static_cast<float*>(std::exchange(addresses.at(id), &scalar));
    return true;
  }
  const Dims sizes = tensor.list(CUDNN_ATTR_TENSOR_DIMENSIONS);
  int64_t extent = 1;
  for (int axis = 0; axis < sizes.size(); ++axis) {
    extent += (sizes[axis] - 1) * tensor.list(CUDNN_ATTR_TENSOR_STRIDES)[axis];
  }
  return is_usable(addresses.at(id),
                   extent * bytes_of(dtype_for(tensor.integer(CUDNN_ATTR_TENSOR_DATA_TYPE))));
}

cudnnStatus_t launch(cudnnHandle_t handle, bool is_valid, std::function<void()> work) {
  if (!is_valid || handle->device != simulator::bound_device()) {
    return CUDNN_STATUS_EXECUTION_FAILED;
  }
  ++library().launches;
  simulator::enqueue(handle->stream, std::move(work));
  return CUDNN_STATUS_SUCCESS;
}

}  // namespace

Library& library() {
  static Library state;
  return state;
}

#pragma GCC visibility push(default)
extern "C" {

cudnnStatus_t cudnnCreate(cudnnHandle_t* handle) {
  *handle = new cudnnContext{simulator::bound_device()};
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnDestroy(cudnnHandle_t handle) {
  delete handle;
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream) {
  handle->stream = stream;
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendCreateDescriptor(cudnnBackendDescriptorType_t type,
                                           cudnnBackendDescriptor_t* descriptor) {
  const cudnnStatus_t status = REAL(cudnnBackendCreateDescriptor)(type, descriptor);
  record_of(*descriptor) = std::make_shared<Record>(type);
  return status;
}

cudnnStatus_t cudnnBackendSetAttribute(cudnnBackendDescriptor_t descriptor, Record::Name name,
                                       cudnnBackendAttributeType_t type, int64_t count,
                                       const void* values) {
  if (type == CUDNN_TYPE_HANDLE) {
    return CUDNN_STATUS_SUCCESS;
  }
  if (Inside::depth == 0) {
    Record& record = *record_of(descriptor);
    if (type == CUDNN_TYPE_INT64 || type == CUDNN_TYPE_VOID_PTR ||
        type == CUDNN_TYPE_BACKEND_DESCRIPTOR) {
      const auto* words = static_cast<const int64_t*>(values);
      record.integers[name].assign(words, words + count);
    } else {
      note(record, name, type, values);
    }
    for (int64_t index = 0; index < count && type == CUDNN_TYPE_BACKEND_DESCRIPTOR; ++index) {
      record.parts[name].push_back(record_of(static_cast<void* const*>(values)[index]));
    }
  }
  return REAL(cudnnBackendSetAttribute)(descriptor, name, type, count, values);
}

cudnnStatus_t cudnnBackendFinalize(cudnnBackendDescriptor_t descriptor) {
  if (Inside::depth == 0) {
    Record& record = *record_of(descriptor);
    if (record.type == CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR) {
      return finalize_plan(descriptor, record);
    }
    if (record.type == CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR) {
      name_device(descriptor, CUDNN_ATTR_ENGINEHEUR_DEVICEPROP);
    }
  }
  return REAL(cudnnBackendFinalize)(descriptor);
}

cudnnStatus_t cudnnBackendGetAttribute(cudnnBackendDescriptor_t descriptor, Record::Name name,
                                       cudnnBackendAttributeType_t type, int64_t room,
                                       int64_t* count, void* values) {
  if (Inside::depth == 0 && name == CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE) {
    *static_cast<int64_t*>(values) = record_of(descriptor)->integer(name);
    *count = 1;
    return CUDNN_STATUS_SUCCESS;
  }
  if (Inside::depth == 0 && name == CUDNN_ATTR_ENGINEHEUR_RESULTS) {
    for (int64_t index = 0; index < room; ++index) {
      record_of(static_cast<void**>(values)[index])->parts = record_of(descriptor)->parts;
    }
  }
  return REAL(cudnnBackendGetAttribute)(descriptor, name, type, room, count, values);
}

cudnnStatus_t cudnnBackendExecute(cudnnHandle_t handle, cudnnBackendDescriptor_t execution_plan,
                                  cudnnBackendDescriptor_t variant_pack) {
  const Record& plan = *record_of(execution_plan);
  const Record& pack = *record_of(variant_pack);
  const Record& graph = plan.part(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG)
                            .part(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH);
  const Dims ids = pack.list(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS);
  Addresses addresses;
  for (int index = 0; index < ids.size(); ++index) {
    addresses[ids[index]] =
        std::bit_cast<void*>(pack.list(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS)[index]);
  }
  const int64_t workspace_bytes = plan.integer(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE);
  bool is_valid = workspace_bytes == 0 ||
                  is_usable(std::bit_cast<void*>(pack.integer(CUDNN_ATTR_VARIANT_PACK_WORKSPACE)),
                            workspace_bytes);
  const auto scalar = std::make_shared<float>();
  for (const auto& operation : graph.parts.at(CUDNN_ATTR_OPERATIONGRAPH_OPS)) {
    for (const auto& [name, parts] : operation->parts) {
      is_valid = is_valid && take_address(*parts[0], addresses, *scalar);
    }
  }
  return launch(handle, is_valid, [graph, addresses, scalar] { compute(graph, addresses); });
}

cudnnStatus_t cudnnSoftmaxForward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm,
                                  cudnnSoftmaxMode_t mode, const void* alpha,
                                  cudnnTensorDescriptor_t x_layout, const void* x, const void* beta,
                                  cudnnTensorDescriptor_t y_layout, void* y) {
  cudnnDataType_t type{};
  int rank = 0;
  std::array<int, 4> axes{};
  std::array<int, 4> strides{};
  if (library().fault == Fault::softmax_is_unsupported ||
      cudnnGetTensorNdDescriptor(x_layout, 4, &type, &rank, axes.data(), strides.data()) != 0) {
    return CUDNN_STATUS_NOT_SUPPORTED;
  }
  const int64_t pixels = axes[2] * axes[3];
  const Dims sizes = mode == CUDNN_SOFTMAX_MODE_CHANNEL ? Dims{axes[0], axes[1], pixels}
                                                        : Dims{axes[0], axes[1] * pixels, 1};
  const DType dtype = dtype_for(type);
  const int64_t bytes = product(sizes) * bytes_of(dtype);
  const bool is_plain = algorithm == CUDNN_SOFTMAX_ACCURATE && x_layout == y_layout &&
                        load(widened(dtype), alpha, 0) == 1.0 &&
                        load(widened(dtype), beta, 0) == 0.0;
  return launch(handle, is_plain && is_usable(x, bytes) && is_usable(y, bytes),
                [=] { compute_softmax(dtype, sizes, x, y); });
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace opdock::test::cudnn
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
