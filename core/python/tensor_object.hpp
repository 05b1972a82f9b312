// The Python type `opdock.Tensor`.
//
// It is made with CPython's own interface: nanobind's table of live instances and its overload
// dispatch would cost more than the core takes for a small call.
#pragma once

#include <vector>

#include "core/python/errors.hpp"
#include "opdock/tensor.hpp"

namespace opdock::python {

struct TensorObject {
  PyObject base;
  od_tensor* tensor;
  PyObject* weak_references;
};

extern PyTypeObject* tensor_type;

inline bool is_tensor_object(nb::handle object) {
  return Py_TYPE(object.ptr()) == tensor_type ||
         PyType_IsSubtype(Py_TYPE(object.ptr()), tensor_type) != 0;
}

inline od_tensor* borrow_tensor(nb::handle object) {
  return reinterpret_cast<TensorObject*>(object.ptr())->tensor;
}

inline Tensor tensor_in(nb::handle object) { return Tensor::retain(borrow_tensor(object)); }

inline nb::object wrap(Tensor tensor) {
  TensorObject* object = PyObject_New(TensorObject, tensor_type);
  if (object == nullptr) {
    nb::raise_python_error();
  }
  object->tensor = tensor.release();
  object->weak_references = nullptr;
  return nb::steal(&object->base);
}

/// The CPU of the current runtime, outside any graph.
inline Context eager_cpu() { return Context::current().device("cpu"); }

/// None stands for what a symbolic tensor does not know yet.
nb::object python_shape(const od_tensor& tensor);
nb::object python_dtype(const od_tensor& tensor);

/// A function of `opdock._arrays`, which holds what is NumPy's business.
nb::object array_function(const char* name);

/// Adds a method to the type. Only calls that are not on a hot path go through nanobind.
template <class Function, class... Extra>
void add_method(const char* name, Function function, const Extra&... extra) {
  nb::cpp_function_def(function, nb::scope(tensor_type), nb::name(name), nb::is_method(), extra...);
}

template <class Function>
PyType_Slot slot(int id, Function* function) {
  return {id, reinterpret_cast<void*>(function)};
}

std::vector<PyType_Slot> operator_slots();
std::vector<PyType_Slot> indexing_slots();

void define_tensor(nb::module_& module);
void define_dlpack(nb::module_& module);

}  // namespace opdock::python

template <>
struct nanobind::detail::type_caster<opdock::Tensor> {
  NB_TYPE_CASTER(opdock::Tensor, const_name("opdock.Tensor"))

  bool from_python(handle source, uint8_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    if (opdock::python::is_tensor_object(source)) {
      value = opdock::python::tensor_in(source);
    }
    return static_cast<bool>(value);
  }

  static handle from_cpp(opdock::Tensor tensor, rv_policy /*policy*/,
                         cleanup_list* /*cleanup*/) noexcept {
    return opdock::python::for_python([&] {
      opdock::python::raise_warnings();
      return opdock::python::wrap(std::move(tensor)).release().ptr();
    });
  }
};
