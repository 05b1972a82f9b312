#include "core/python/arrays.hpp"

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/arrayobject.h>

#include "opdock/ops.hpp"

namespace opdock::python {
namespace {

// In the order of od_dtype. The dtypes that NumPy lacks come from the ml_dtypes package.
constexpr std::array kTypeNumbers{NPY_NOTYPE,  NPY_BOOL,    NPY_INT8,      NPY_INT16,
                                  NPY_INT32,   NPY_INT64,   NPY_UINT8,     NPY_UINT16,
                                  NPY_UINT32,  NPY_UINT64,  NPY_FLOAT16,   NPY_NOTYPE,
                                  NPY_FLOAT32, NPY_FLOAT64, NPY_COMPLEX64, NPY_COMPLEX128};

PyArrayObject* as_array(nb::handle object) {
  return reinterpret_cast<PyArrayObject*>(object.ptr());
}

/// OD_NO_DTYPE unless the object is an array of one of NumPy's own numbers.
DType dtype_in(nb::handle object) {
  if (PyArray_Check(object.ptr()) == 0) {
    return OD_NO_DTYPE;
  }
  const auto* found = std::ranges::find(kTypeNumbers, PyArray_TYPE(as_array(object)));
  return found == kTypeNumbers.end() ? OD_NO_DTYPE
                                     : static_cast<DType>(found - kTypeNumbers.begin());
}

/// A new reference.
PyArray_Descr* descriptor_for(DType dtype) {
  if (dtype < std::ssize(kTypeNumbers) && kTypeNumbers[dtype] != NPY_NOTYPE) {
    return PyArray_DescrFromType(kTypeNumbers[dtype]);
  }
  if (dtype == OD_STRING || bytes_of(dtype) == 0) {
    fail(OD_INVALID_TYPE, "a ", dtype, " tensor cannot be viewed as a NumPy array");
  }
  const std::string name = dtype == OD_FLOAT8_E8M0 ? "float8_e8m0fnu" : text(dtype);
  return PyArray_DescrFromTypeObject(nb::module_::import_("ml_dtypes").attr(name.c_str()).ptr());
}

Dims sizes_of(PyArrayObject* array) { return std::span(PyArray_DIMS(array), PyArray_NDIM(array)); }

/// The last user of a tensor may be any thread, and may outlast the interpreter.
void release_array(void* array) {
  if (Py_IsInitialized() != 0) {
    const nb::gil_scoped_acquire locked;
    Py_DECREF(array);
  }
}

nb::object to_array(const Tensor& tensor) {
  require(!tensor.is_symbolic(), "a symbolic tensor has no data: run its graph");
  Tensor host = tensor;
  if (tensor.context().platform() != "cpu") {
    // The copy waits for all of the stream's work.
    const nb::gil_scoped_release unlocked;
    host = tensor.to("cpu");
  }
  const od_tensor& raw = *host.get();
  std::array<npy_intp, OD_MAX_RANK> strides{};
  std::transform(raw.strides, raw.strides + raw.rank, strides.begin(),
                 [&](int64_t stride) { return stride * bytes_of(raw.dtype); });
  const int flags = (raw.flags & OD_TENSOR_READ_ONLY) != 0 ? 0 : NPY_ARRAY_WRITEABLE;
  nb::object array =
      checked(PyArray_NewFromDescr(&PyArray_Type, descriptor_for(raw.dtype), raw.rank, raw.sizes,
                                   strides.data(), raw.data, flags, nullptr));
  if (PyArray_SetBaseObject(as_array(array), wrap(std::move(host)).release().ptr()) != 0) {
    nb::raise_python_error();
  }
  return array;
}

/// An array with the tensor's values, that does not need ml_dtypes for bfloat16.
nb::object to_readable(const Tensor& tensor) {
  if (tensor.is_symbolic() || tensor.dtype() != bfloat16) {
    return to_array(tensor);
  }
  const Using outside_any_graph(tensor.context());
  return to_array(ops::cast(tensor, float32));
}

Tensor convert_array(nb::handle object, DType dtype) {
  require(PyArray_Check(object.ptr()) != 0, "the object is not a NumPy array");
  Tensor tensor = Tensor::empty(sizes_of(as_array(object)), dtype, eager_cpu());
  if (PyArray_CopyInto(as_array(to_array(tensor)), as_array(object)) != 0) {
    nb::raise_python_error();
  }
  return tensor;
}

/// A copy that stands in for an array, since a write to it would not reach the array.
Tensor as_read_only(Tensor copy) {
  const od_tensor& raw = *copy.get();
  Tensor view = Tensor::wrap(
      {.struct_size = sizeof(od_buffer),
       .flags = OD_TENSOR_READ_ONLY,
       .dtype = raw.dtype,
       .rank = raw.rank,
       .sizes = raw.sizes,
       .strides = raw.strides,
       .memory = {raw.data, 0},
       .release = [](void* owner) { api().tensor_release(static_cast<od_tensor*>(owner)); },
       .user = copy.get()},
      eager_cpu());
  std::ignore = copy.release();
  return view;
}

nb::object item(const Tensor& tensor) {
  const nb::object array = to_readable(tensor);
  if (tensor.count() != 1) {
    fail(OD_INVALID_ARGUMENT, "a tensor of shape ", tensor.sizes(), " is not one number");
  }
  return checked(PyArray_GETITEM(as_array(array), PyArray_BYTES(as_array(array))));
}

template <PyObject* (*kConvert)(PyObject*)>
PyObject* to_number(PyObject* self) {
  return for_python([&] { return kConvert(item(tensor_in(self)).ptr()); });
}

PyObject* to_index(PyObject* self) {
  const TensorView tensor = borrow_tensor(self);
  if (tensor.rank() != 0 || !is_integer(tensor.dtype())) {
    PyErr_SetString(PyExc_TypeError, "only a 0-d tensor of integers can stand for an index");
    return nullptr;
  }
  return to_number<PyNumber_Long>(self);
}

int to_bool(PyObject* self) {
  return for_python<int>([&] { return PyObject_IsTrue(item(tensor_in(self)).ptr()); }, -1);
}

}  // namespace

Tensor share_array(nb::handle object) {
  const DType dtype = dtype_in(object);
  PyArrayObject* array = as_array(object);
  if (!is_valid(dtype) || PyArray_ISALIGNED(array) == 0 || PyArray_ISBYTESWAPPED(array)) {
    return {};
  }
  const Dims sizes = sizes_of(array);
  Dims strides;
  for (const npy_intp bytes : std::span(PyArray_STRIDES(array), sizes.size())) {
    if (bytes % bytes_of(dtype) != 0) {
      return {};
    }
    strides.push_back(bytes / bytes_of(dtype));
  }
  Tensor tensor =
      Tensor::wrap({.struct_size = sizeof(od_buffer),
                    .flags = PyArray_ISWRITEABLE(array) ? 0 : uint32_t{OD_TENSOR_READ_ONLY},
                    .dtype = dtype,
                    .rank = sizes.size(),
                    .sizes = sizes.data(),
                    .strides = strides.data(),
                    .memory = {PyArray_DATA(array), 0},
                    .release = release_array,
                    .user = array},
                   eager_cpu());
  object.inc_ref();
  return tensor;
}

Tensor copy_array(nb::handle object) {
  const DType dtype = dtype_in(object);
  return is_valid(dtype) ? convert_array(object, dtype) : Tensor();
}

std::vector<PyType_Slot> conversion_slots() {
  return {slot(Py_nb_bool, to_bool), slot(Py_nb_int, to_number<PyNumber_Long>),
          slot(Py_nb_float, to_number<PyNumber_Float>), slot(Py_nb_index, to_index)};
}

void define_arrays(nb::module_& module) {
  if (PyArray_ImportNumPyAPI() != 0) {
    nb::raise_python_error();
  }
  add_method("asnumpy", &to_array,
             "The elements as a NumPy array, which shares the memory of a CPU tensor.");
  add_method("item", &item, "The only element, as a Python number.");
  module.def("readable", &to_readable);
  module.def("convert_array", &convert_array);
  module.def("borrow", [](nb::handle object) {
    if (Tensor shared = share_array(object)) {
      return wrap(std::move(shared));
    }
    if (is_tensor_object(object)) {
      return nb::borrow(object);
    }
    const nb::object other = array_function("import_other")(object);
    return PyArray_Check(object.ptr()) != 0 ? wrap(as_read_only(tensor_in(other))) : other;
  });
}

}  // namespace opdock::python
