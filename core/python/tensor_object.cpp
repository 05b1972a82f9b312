#include "core/python/tensor_object.hpp"

#include <nanobind/stl/string.h>
#include <structmember.h>

#include "core/python/arrays.hpp"
#include "core/python/values.hpp"

namespace opdock::python {
namespace {

constexpr const char* kDoc =
    "Tensor(input_data, dtype=None)\n--\n\n"
    "A strided array on a device, holding a copy of `input_data`.\n\n"
    "Python floats give float32 and Python ints give int64. Arrays keep their dtype.";

nb::object instance_of(PyTypeObject* type, Tensor tensor) {
  nb::object object = checked(type->tp_alloc(type, 0));
  reinterpret_cast<TensorObject*>(object.ptr())->tensor = tensor.release();
  return object;
}

PyObject* construct(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  static constexpr std::array<const char*, 3> kNames{"input_data", "dtype", nullptr};
  PyObject* data = nullptr;
  PyObject* dtype = Py_None;
  if (PyArg_ParseTupleAndKeywords(arguments, keywords, "O|O:Tensor",
                                  const_cast<char**>(kNames.data()), &data, &dtype) == 0) {
    return nullptr;
  }
  return for_python([&] {
    if (Tensor copy = dtype == Py_None ? copy_array(data) : Tensor()) {
      return instance_of(type, std::move(copy)).release().ptr();
    }
    const nb::object made = array_function("make")(nb::handle(data), nb::handle(dtype));
    return instance_of(type, nb::cast<Tensor>(made)).release().ptr();
  });
}

void destroy(PyObject* self) {
  const auto& object = *reinterpret_cast<TensorObject*>(self);
  if (object.weak_references != nullptr) {
    PyObject_ClearWeakRefs(self);
  }
  api().tensor_release(object.tensor);
  PyTypeObject* type = Py_TYPE(self);
  type->tp_free(self);
  Py_DECREF(type);
}

nb::object unless(int64_t value, int64_t unknown) {
  return value == unknown ? nb::none() : nb::object(nb::int_(value));
}

nb::object per_axis(const od_tensor& tensor, const int64_t* values) {
  if (tensor.rank == OD_UNKNOWN_RANK) {
    return nb::none();
  }
  nb::list items;
  for (const int64_t value : std::span(values, tensor.rank)) {
    items.append(unless(value, kUnknown));
  }
  return nb::tuple(items);
}

nb::object ndim(const od_tensor& tensor) { return unless(tensor.rank, OD_UNKNOWN_RANK); }
nb::object size(const od_tensor& tensor) { return unless(tensor.count, kUnknown); }
nb::object is_symbolic(const od_tensor& tensor) {
  return nb::bool_(TensorView(&tensor).is_symbolic());
}

nb::object strides(const od_tensor& tensor) {
  return TensorView(&tensor).is_symbolic() ? nb::none() : per_axis(tensor, tensor.strides);
}

nb::object device(const od_tensor& tensor) {
  const std::string platform = Context(tensor.context).platform();
  return decode(platform == "cpu"
                    ? platform
                    : text(platform, ":", api().device_index(tensor.context->device)));
}

od_symbol symbol_of(const od_tensor& tensor) {
  od_symbol symbol{};
  if (TensorView(&tensor).is_symbolic()) {
    check(api().tensor_symbol(&tensor, &symbol));
  }
  return symbol;
}

nb::object op(const od_tensor& tensor) {
  const od_symbol symbol = symbol_of(tensor);
  return symbol.op == nullptr ? nb::none() : decode(symbol.op->name);
}

nb::object name(const od_tensor& tensor) {
  const od_symbol symbol = symbol_of(tensor);
  return symbol.name == nullptr ? nb::none() : decode(symbol.name);
}

template <nb::object (*kGet)(const od_tensor&)>
constexpr PyGetSetDef property(const char* name, const char* doc) {
  const auto get = [](PyObject* self, void* /*closure*/) {
    return for_python([&] { return kGet(*borrow_tensor(self)).release().ptr(); });
  };
  return {name, get, nullptr, doc, nullptr};
}

std::array properties{
    property<python_shape>("shape",
                           "The sizes. In a graph, None stands for what is not known yet."),
    property<python_dtype>("dtype", "The type of the elements."),
    property<ndim>("ndim", "The number of axes."),
    property<size>("size", "The number of elements."),
    property<strides>("strides", "The step along each axis, in elements."),
    property<device>("device", "Where the elements are, such as 'cpu' or 'cuda:0'."),
    property<is_symbolic>("is_symbolic", "Whether it is a value of a graph, without data."),
    property<op>("op", "In a graph: the op that computes it, or None for an input."),
    property<name>("name", "In a graph: the name of its node or input."),
    PyGetSetDef{}};

std::array members{PyMemberDef{"__weaklistoffset__", T_PYSSIZET,
                               offsetof(TensorObject, weak_references), READONLY, nullptr},
                   PyMemberDef{}};

void make_type() {
  std::vector<PyType_Slot> slots{slot(Py_tp_new, construct),
                                 slot(Py_tp_dealloc, destroy),
                                 slot(Py_tp_hash, PyBaseObject_Type.tp_hash),
                                 slot(Py_tp_doc, const_cast<char*>(kDoc)),
                                 slot(Py_tp_getset, properties.data()),
                                 slot(Py_tp_members, members.data())};
  std::ranges::copy(operator_slots(), std::back_inserter(slots));
  std::ranges::copy(indexing_slots(), std::back_inserter(slots));
  std::ranges::copy(conversion_slots(), std::back_inserter(slots));
  slots.emplace_back();
  PyType_Spec spec{"opdock.Tensor", sizeof(TensorObject), 0,
                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots.data()};
  tensor_type = reinterpret_cast<PyTypeObject*>(PyType_FromSpec(&spec));
  if (tensor_type == nullptr) {
    nb::raise_python_error();
  }
}

Tensor to_device(const Tensor& self, const std::string& name) {
  const nb::gil_scoped_release unlocked;
  return self.to(name);
}

nb::object as_parameter(const nb::type_object& type, const Tensor& tensor) {
  auto* raw = reinterpret_cast<PyTypeObject*>(type.ptr());
  require(PyType_IsSubtype(raw, tensor_type) != 0, "a parameter's type derives from Tensor");
  return instance_of(raw, tensor.as_parameter());
}

}  // namespace

PyTypeObject* tensor_type = nullptr;

nb::object python_shape(const od_tensor& tensor) { return per_axis(tensor, tensor.sizes); }

nb::object python_dtype(const od_tensor& tensor) {
  return is_valid(tensor.dtype) ? nb::cast(tensor.dtype) : nb::none();
}

nb::object array_function(const char* name) {
  static const nb::handle kModule = nb::module_::import_("opdock._arrays").release();
  return kModule.attr(name);
}

void define_tensor(nb::module_& module) {
  make_type();
  module.attr("Tensor") = nb::handle(tensor_type);
  // Makes the operators of masked arrays and matrices defer to the tensor.
  nb::handle(tensor_type).attr("__array_priority__") = 100;

  add_method("to", &to_device, nb::arg("device"),
             "The tensor on a device such as 'cuda': itself, or a copy.");
  add_method(
      "as_constant", [](const Tensor& self) { return self.as_constant(); },
      "A view, with the promise that the data never changes: kernels may then pack it.");
  module.def("as_parameter", &as_parameter);
}

}  // namespace opdock::python
