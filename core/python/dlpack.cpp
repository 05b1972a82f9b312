// Sharing memory with other libraries, by DLPack's Python protocol.
#include <dlpack/dlpack.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include <memory>

#include "core/python/arrays.hpp"
#include "opdock/ops.hpp"
#include "opdock/stream.hpp"

namespace opdock::python {
namespace {

using Pair = std::pair<int, int>;
constexpr Pair kCpu{kDLCPU, 0};
// Two of the protocol's numbers for CUDA streams. Any other is a cudaStream_t.
constexpr intptr_t kNoOrdering = -1;
constexpr intptr_t kDefaultStream = 1;

template <class Managed>
constexpr bool kIsLegacy = std::is_same_v<Managed, DLManagedTensor>;
template <class Managed>
constexpr const char* kCapsuleName = kIsLegacy<Managed> ? "dltensor" : "dltensor_versioned";
template <class Managed>
constexpr const char* kUsedName = kIsLegacy<Managed> ? "used_dltensor" : "used_dltensor_versioned";

template <class Managed>
void release(Managed* managed) {
  if (managed->deleter != nullptr) {
    managed->deleter(managed);
  }
}

/// The same tensor in DLPack's other struct, whose deleter releases both.
template <class Outer, class Inner>
std::unique_ptr<Outer> convert(Inner* inner) {
  auto outer = std::make_unique<Outer>();
  outer->dl_tensor = inner->dl_tensor;
  outer->manager_ctx = inner;
  outer->deleter = [](Outer* self) {
    release(static_cast<Inner*>(std::unique_ptr<Outer>(self)->manager_ctx));
  };
  return outer;
}

/// Null unless the capsule holds a `Managed` that nobody has taken.
template <class Managed>
Managed* unused_in(PyObject* capsule) {
  if (PyCapsule_IsValid(capsule, kCapsuleName<Managed>) == 0) {
    return nullptr;
  }
  return static_cast<Managed*>(PyCapsule_GetPointer(capsule, kCapsuleName<Managed>));
}

template <class Managed>
nb::object to_capsule(Managed* managed) {
  return nb::steal(PyCapsule_New(managed, kCapsuleName<Managed>, [](PyObject* capsule) {
    if (auto* unused = unused_in<Managed>(capsule)) {
      const nb::error_scope keep_error;
      release(unused);
    }
  }));
}

Tensor from_capsule(nb::handle capsule, Context context) {
  if (auto* managed = unused_in<DLManagedTensorVersioned>(capsule.ptr())) {
    Tensor tensor = Tensor::from_dlpack(managed, context);
    PyCapsule_SetName(capsule.ptr(), kUsedName<DLManagedTensorVersioned>);
    return tensor;
  }
  auto* legacy = unused_in<DLManagedTensor>(capsule.ptr());
  require(legacy != nullptr, "from_dlpack: the capsule holds no tensor, or has been used already");
  auto managed = convert<DLManagedTensorVersioned>(legacy);
  managed->version = {DLPACK_MAJOR_VERSION, 0};
  Tensor tensor = Tensor::from_dlpack(managed.get(), context);
  std::ignore = managed.release();
  PyCapsule_SetName(capsule.ptr(), kUsedName<DLManagedTensor>);
  return tensor;
}

/// Where a tensor from `source` will be used: for CUDA memory, this thread's stream on its device.
Context destination_for(nb::handle source) {
  const nb::object method = nb::getattr(source, "__dlpack_device__", nb::none());
  const Pair device = method.is_none() ? kCpu : nb::cast<Pair>(method());
  return device.first == kDLCUDA
             ? Context::current().device(text("cuda:", device.second)).on_current_stream()
             : eager_cpu();
}

nb::object request_capsule(nb::handle source, Context destination) {
  const nb::object method = nb::getattr(source, "__dlpack__", nb::none());
  if (method.is_none()) {
    fail(OD_INVALID_TYPE, "from_dlpack: a ", Py_TYPE(source.ptr())->tp_name,
         " has no __dlpack__; use opdock.tensor to copy it");
  }
  const nb::dict options;
  if (destination.platform() == "cuda") {
    const auto stream = std::bit_cast<intptr_t>(destination.get()->stream);
    options["stream"] = stream != 0 ? stream : kDefaultStream;
  }
  try {
    return method(
        nb::arg("max_version") = nb::make_tuple(DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION),
        **options);
  } catch (const nb::python_error& error) {
    // The protocol's way to tell that a producer is older than DLPack 1.0.
    if (!error.matches(PyExc_TypeError)) {
      throw;
    }
  }
  return method(**options);
}

Tensor from_dlpack(nb::handle source) {
  if (is_tensor_object(source)) {
    return tensor_in(source);
  }
  if (Tensor shared = share_array(source)) {
    return shared;
  }
  const Context destination = destination_for(source);
  return from_capsule(PyCapsule_CheckExact(source.ptr()) ? nb::borrow(source)
                                                         : request_capsule(source, destination),
                      destination);
}

Pair dlpack_device(const Tensor& self) {
  if (self.context().platform() == "cpu") {
    return kCpu;
  }
  DLManagedTensorVersioned* managed = self.to_dlpack();
  const DLDevice device = managed->dl_tensor.device;
  release(managed);
  return {device.device_type, device.device_id};
}

bool is_read_only(const Tensor& tensor) { return (tensor.get()->flags & OD_TENSOR_READ_ONLY) != 0; }

bool has_negative_strides(const Tensor& tensor) {
  return std::ranges::any_of(tensor.strides(), [](int64_t stride) { return stride < 0; });
}

/// Makes the consumer's stream wait for the tensor. Only CUDA's streams have numbers that we know.
void hand_over(const Tensor& tensor, intptr_t consumer) {
  const Stream producer(tensor.context(), api().tensor_stream(tensor.get()));
  if (tensor.context().platform() != "cuda") {
    producer.synchronize();
  } else if (consumer != kNoOrdering) {
    Stream(tensor.context(), consumer == kDefaultStream ? nullptr : std::bit_cast<void*>(consumer))
        .wait(producer);
  }
}

nb::object to_dlpack(const Tensor& self, std::optional<intptr_t> stream,
                     std::optional<Pair> max_version, std::optional<Pair> device,
                     std::optional<bool> copy) {
  require(!self.is_symbolic(), "a symbolic tensor has no data");
  const bool versioned = max_version && max_version->first >= 1;
  // A device that DLPack has no number for can still give the CPU a copy.
  const bool moves = device && (*device == kCpu ? self.context().platform() != "cpu"
                                                : *device != dlpack_device(self));
  if (moves && (*device != kCpu || !copy.value_or(true))) {
    throw nb::buffer_error("the tensor is on another device: move it with to()");
  }
  Tensor shared = moves ? self.to("cpu") : self;
  const bool loses_flag = !versioned && is_read_only(shared);
  if (loses_flag && !copy.value_or(true)) {
    throw nb::buffer_error("the tensor is read-only, which DLPack before 1.0 cannot say");
  }
  // PyTorch, for one, cannot take negative strides.
  const bool copies = copy.value_or(loses_flag || has_negative_strides(shared));
  if (copies) {
    const Using eager(shared.context());
    shared = ops::copy(shared);
  }
  hand_over(shared, stream.value_or(kDefaultStream));
  DLManagedTensorVersioned* managed = shared.to_dlpack();
  managed->flags |= copies || moves ? DLPACK_FLAG_BITMASK_IS_COPIED : 0;
  return versioned ? to_capsule(managed) : to_capsule(convert<DLManagedTensor>(managed).release());
}

}  // namespace

void define_dlpack(nb::module_& module) {
  add_method("__dlpack__", &to_dlpack, nb::kw_only(), nb::arg("stream").none() = nb::none(),
             nb::arg("max_version") = nb::none(), nb::arg("dl_device") = nb::none(),
             nb::arg("copy") = nb::none());
  add_method("__dlpack_device__", &dlpack_device);
  module.def("from_dlpack", &from_dlpack, nb::arg("source"),
             "A tensor that shares the memory of an array, or of a DLPack capsule.");
}

}  // namespace opdock::python
