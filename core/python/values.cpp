#include "core/python/values.hpp"

#include "core/python/arrays.hpp"
#include "opdock/graph.hpp"
#include "opdock/sparse_view.hpp"

namespace opdock::python {
namespace {

constexpr int kMaxNesting = 8;

/// The classes of opdock/sparse.py, by format. An instance keeps its value's items as a tuple.
std::array<PyTypeObject*, 2> sparse_types{};

nb::handle items_attribute() {
  static const nb::handle kName = PyUnicode_InternFromString("_items");
  return kName;
}

bool is_sparse_object(PyObject* object) {
  return std::ranges::any_of(sparse_types, [&](PyTypeObject* type) {
    return type != nullptr && PyObject_TypeCheck(object, type) != 0;
  });
}

od_value integer_value(nb::handle object) {
  int overflow = 0;
  const int64_t integer = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
  if (overflow == 0) {
    return to_value(integer);
  }
  const uint64_t large = PyLong_AsUnsignedLongLong(object.ptr());
  if (PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    fail(OD_OUT_OF_RANGE, "an integer does not fit 64 bits: pass a float");
  }
  return to_value(large);
}

std::string_view utf8(nb::handle string) {
  Py_ssize_t size = 0;
  const char* bytes = PyUnicode_AsUTF8AndSize(string.ptr(), &size);
  if (bytes == nullptr) {
    nb::raise_python_error();
  }
  return {bytes, static_cast<size_t>(size)};
}

nb::object borrowed_to_python(const od_value& value) {
  switch (value.tag) {
    case OD_TAG_TENSOR:
      return wrap(Tensor::retain(value.as.tensor));
    case OD_TAG_BOOL:
      return nb::bool_(value.as.integer != 0);
    case OD_TAG_INT:
    case OD_TAG_ENUM:
      return nb::int_(value.as.integer);
    case OD_TAG_UINT:
      return nb::int_(static_cast<uint64_t>(value.as.integer));
    case OD_TAG_FLOAT:
      return nb::float_(value.as.real);
    case OD_TAG_LIST: {
      nb::object items = checked(PyTuple_New(value.count));
      for (Py_ssize_t index = 0; const od_value& item : items_of(value)) {
        PyTuple_SET_ITEM(items.ptr(), index++, borrowed_to_python(item).release().ptr());
      }
      if (!is_sparse(value)) {
        return items;
      }
      nb::object sparse =
          checked(PyType_GenericAlloc(sparse_types.at(SparseView(value).format()), 0));
      nb::setattr(sparse, items_attribute(), items);
      return sparse;
    }
    default:
      return nb::none();
  }
}

}  // namespace

void define_dtypes(nb::module_& module) {
  nb::enum_<DType> type(module, "DType", "The type of a tensor's elements.");
  for (size_t code = OD_BOOL; code < kDTypes.size(); ++code) {
    type.value(std::string(kDTypes[code].name).c_str(), static_cast<DType>(code));
  }
  type.def_prop_ro("bits", [](DType dtype) { return bits_of(dtype); });
  type.def("__str__", [](DType dtype) { return decode(name_of(dtype)); });
  type.def("__repr__",
           [](DType dtype) { return decode(text("opdock.", dtype, dtype == bool_ ? "_" : "")); });
  module.def("as_dtype", &to_dtype);
}

void define_sparse(nb::module_& module) {
  module.def("set_sparse_types", [](nb::type_object coo, nb::type_object csr) {
    sparse_types = {reinterpret_cast<PyTypeObject*>(coo.release().ptr()),
                    reinterpret_cast<PyTypeObject*>(csr.release().ptr())};
  });
}

DType to_dtype(nb::handle object) {
  DType dtype = OD_NO_DTYPE;
  if (nb::try_cast(object, dtype, /*convert=*/false)) {
    return dtype;
  }
  const nb::object name =
      nb::isinstance<nb::str>(object) ? nb::borrow(object) : array_function("dtype_name")(object);
  dtype = find_dtype(utf8(name));
  if (!is_valid(dtype)) {
    fail(OD_INVALID_TYPE, "opdock has no dtype \"", utf8(name), "\"");
  }
  return dtype;
}

nb::object to_python(const od_value& result) {
  if (is_tensor(result)) [[likely]] {
    return wrap(Tensor::adopt(result.as.tensor));
  }
  return borrowed_to_python(Value(result).get());
}

nb::handle Arguments::gather(std::span<PyObject* const> objects) {
  if (objects.size() == 1 && (PyTuple_Check(objects[0]) || PyList_Check(objects[0]))) {
    return objects[0];
  }
  const nb::handle tuple = temporaries_.emplace_front(checked(PyTuple_New(std::ssize(objects))));
  for (Py_ssize_t index = 0; PyObject* object : objects) {
    PyTuple_SET_ITEM(tuple.ptr(), index++, Py_NewRef(object));
  }
  return tuple;
}

bool Arguments::convert_parameter(nb::handle object, od_parameter_type type, od_value& value) {
  if (type == OD_PARAM_DTYPE && !object.is_none()) {
    value = to_value(to_dtype(object));
    return true;
  }
  if (type == OD_PARAM_GRAPH && nb::isinstance<Graph>(object)) {
    value = to_value(nb::cast<const Graph&>(object).get());
    return true;
  }
  if (type == OD_PARAM_ANY) {
    // An array is a list here. What has no value at all goes by its type's name, for the op to
    // refuse.
    const bool is_array = !is_tensor_object(object) && nb::hasattr(object, "tolist");
    if (!convert(is_array ? temporaries_.emplace_front(object.attr("tolist")()) : object, value,
                 0)) {
      value = to_value(std::string_view(Py_TYPE(object.ptr())->tp_name));
    }
    return true;
  }
  if (!convert(object, value, 0)) {
    return false;
  }
  if (type == OD_PARAM_SHAPE) {
    for (const od_value& size : value.tag == OD_TAG_LIST ? items_of(value) : std::span(&value, 1)) {
      work_ *= size.tag == OD_TAG_INT ? static_cast<double>(size.as.integer) : 1;
    }
  }
  return true;
}

bool Arguments::convert(nb::handle object, od_value& value, int depth) {
  PyObject* raw = object.ptr();
  if (PyBool_Check(raw)) {
    value = to_value(raw == Py_True);
  } else if (PyLong_Check(raw)) {
    value = integer_value(object);
  } else if (PyTuple_Check(raw)) {
    return convert_items(object, value, depth);
  } else if (PyList_Check(raw)) {
    // A copy, because another thread may change the list once the GIL is released.
    return convert_items(temporaries_.emplace_front(nb::tuple(object)), value, depth);
  } else if (PyUnicode_Check(raw)) {
    value = to_value(utf8(object));
  } else if (object.is_none()) {
    value = kNone;
  } else if (PyFloat_Check(raw)) {
    value = to_value(PyFloat_AS_DOUBLE(raw));
  } else if (is_tensor_object(object)) {
    set_tensor(object, value);
  } else if (is_sparse_object(raw)) {
    return convert_sparse(object, value, depth);
  } else if (PyComplex_Check(raw)) {
    value = to_value(std::complex(PyComplex_RealAsDouble(raw), PyComplex_ImagAsDouble(raw)));
  } else if (Tensor shared = share_array(object)) {
    set_tensor(temporaries_.emplace_front(wrap(std::move(shared))), value);
  } else {
    const nb::handle simpler = temporaries_.emplace_front(array_function("simplify")(object));
    return !simpler.is(object) && depth < kMaxNesting && convert(simpler, value, depth + 1);
  }
  return true;
}

bool Arguments::convert_sparse(nb::handle object, od_value& value, int depth) {
  const nb::handle items = temporaries_.emplace_front(nb::tuple(object.attr(items_attribute())));
  if (!convert_items(items, value, depth) || value.count == 0) {
    return false;
  }
  const_cast<od_value&>(value.as.items[0]).tag = OD_TAG_ENUM;
  return true;
}

bool Arguments::convert_items(nb::handle tuple, od_value& value, int depth) {
  require(depth < kMaxNesting, "an argument is nested more than ", kMaxNesting, " levels deep");
  const size_t count = PyTuple_GET_SIZE(tuple.ptr());
  std::span<od_value> items;
  if (count <= items_.size() - item_count_) {
    items = std::span(items_).subspan(std::exchange(item_count_, item_count_ + count), count);
  } else {
    items = long_lists_.emplace_front(count);
  }
  for (size_t index = 0; index < count; ++index) {
    if (!convert(PyTuple_GET_ITEM(tuple.ptr(), index), items[index], depth + 1)) {
      return false;
    }
  }
  value = to_value(items);
  return true;
}

}  // namespace opdock::python
