// Ops as built-in functions, driven by their parameter lists.
#include <nanobind/stl/string.h>

#include <optional>

#include "core/python/values.hpp"
#include "opdock/query.hpp"

namespace opdock::python {
namespace {

/// How Python's positional and keyword arguments map to an op's parameters.
class Signature {
 public:
  explicit Signature(const od_op* op) : op_(op) {
    for (const od_parameter* parameter : std::span(op->parameters, op->parameter_count)) {
      if ((parameter->flags & OD_PARAMETER_INTERNAL) != 0) {
        break;
      }
      names_.push_back(nb::steal(PyUnicode_InternFromString(parameter->name)));
      if ((parameter->flags & OD_PARAMETER_KEYWORD_ONLY) == 0) {
        positional_count_ = names_.size();
      }
      is_variadic_ = is_variadic_ || (parameter->flags & OD_PARAMETER_VARIADIC) != 0;
      if ((parameter->flags & OD_PARAMETER_REQUIRED) != 0) {
        required_count_ = names_.size();
      }
    }
  }

  const od_op* op() const { return op_; }

  /// `given` holds `count` positional arguments, then one for each of `keywords`, which may be
  /// null.
  void bind(PyObject* const* given, size_t count, PyObject* keywords, Arguments& arguments) const {
    if (count > positional_count_ && !is_variadic_) {
      refuse("takes at most ", positional_count_, " positional arguments, and got ", count);
    }
    const size_t singles = std::min(count, positional_count_ - (is_variadic_ ? 1 : 0));
    for (size_t position = 0; position < singles; ++position) {
      set(position, given[position], arguments);
    }
    if (is_variadic_) [[unlikely]] {
      set(positional_count_ - 1, arguments.gather({given + singles, count - singles}), arguments);
    }
    for (Py_ssize_t index = 0; keywords != nullptr && index < PyTuple_GET_SIZE(keywords); ++index) {
      const size_t position = position_of(PyTuple_GET_ITEM(keywords, index));
      if (arguments.has(position)) {
        refuse("got two values for ", op_->parameters[position]->name);
      }
      set(position, given[count + index], arguments);
    }
    for (size_t position = count; position < required_count_; ++position) {
      const od_parameter& parameter = *op_->parameters[position];
      if (!arguments.has(position) && (parameter.flags & OD_PARAMETER_REQUIRED) != 0) {
        refuse("is missing the argument ", parameter.name);
      }
    }
  }

 private:
  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail(OD_INVALID_TYPE, op_->name, "() ", parts...);
  }

  void set(size_t position, nb::handle object, Arguments& arguments) const {
    const od_parameter& parameter = *op_->parameters[position];
    if (!arguments.set(position, object, parameter.type)) {
      refuse("cannot take this ", Py_TYPE(object.ptr())->tp_name, " as ", parameter.name);
    }
  }

  size_t position_of(nb::handle keyword) const {
    auto found = std::ranges::find(names_, keyword.ptr(), &nb::object::ptr);
    if (found == names_.end()) {
      found = std::ranges::find_if(names_, [&](nb::handle name) { return name.equal(keyword); });
    }
    if (found == names_.end()) {
      refuse("has no parameter ", nb::repr(keyword).c_str(), ": its parameters are ", listed());
    }
    return found - names_.begin();
  }

  std::string listed() const {
    std::string names;
    for (size_t position = 0; position < names_.size(); ++position) {
      names += text(position > 0 ? ", " : "", op_->parameters[position]->name);
    }
    return names;
  }

  const od_op* op_;
  std::vector<nb::object> names_;
  size_t positional_count_ = 0;
  size_t required_count_ = 0;
  bool is_variadic_ = false;  // Its last positional parameter is.
};

struct Function {
  Signature signature;
  std::string doc;
  PyMethodDef definition{};
};

// A function's state is that of a module made for it. CPython treats a built-in that is bound to
// anything else as a method, in its name, its repr and its pickle.
Function*& function_of(void* module) {
  return *static_cast<Function**>(PyModule_GetState(static_cast<PyObject*>(module)));
}

PyModuleDef holder_definition{PyModuleDef_HEAD_INIT,
                              "opdock.ops",
                              nullptr,
                              sizeof(Function*),
                              nullptr,
                              nullptr,
                              nullptr,
                              nullptr,
                              [](void* module) { delete function_of(module); }};

PyObject* invoke(PyObject* holder, PyObject* const* given, Py_ssize_t count, PyObject* keywords) {
  return for_python([&] {
    const Signature& signature = function_of(holder)->signature;
    Arguments arguments;
    signature.bind(given, count, keywords, arguments);
    return call(signature.op(), arguments).release().ptr();
  });
}

PyObject* invoke_adapter(PyObject* holder, PyObject* const* given, Py_ssize_t count,
                         PyObject* keywords) {
  return for_python([&] {
    return PyObject_Vectorcall(nb::getattr(holder, "adapter").ptr(), given, count, keywords);
  });
}

/// With an `adapter`, the built-in hands its arguments to that in place of the op.
nb::object bind_op(const std::string& name, const std::string& doc, nb::handle adapter) {
  const od_op* op = Op(name).get();
  const nb::object holder = checked(PyModule_Create(&holder_definition));
  auto* function = new Function{Signature(op), doc.empty() ? op->summary : doc};
  function_of(holder.ptr()) = function;
  nb::setattr(holder, "adapter", adapter);
  const auto entry = adapter.is_none() ? invoke : invoke_adapter;
  function->definition = {op->name, _PyCFunction_CAST(entry), METH_FASTCALL | METH_KEYWORDS,
                          function->doc.c_str()};
  return checked(PyCFunction_NewEx(&function->definition, holder.ptr(),
                                   nb::str(holder_definition.m_name).ptr()));
}

/// `given` ends with the values of `keywords`.
/// With a platform, it answers from manifests.
nb::list explain(const std::string& name, const nb::tuple& given, const nb::tuple& keywords,
                 const std::string& platform) {
  require(keywords.size() <= given.size(), "each keyword needs a value");
  const Signature signature(Op(name).get());
  Arguments arguments;
  signature.bind(PySequence_Fast_ITEMS(given.ptr()), given.size() - keywords.size(), keywords.ptr(),
                 arguments);
  const auto values = arguments.values();
  nb::list rows;
  for (const query::Candidate& row : platform.empty()
                                         ? query::explain(signature.op(), values)
                                         : query::explain(signature.op(), values, platform)) {
    rows.append(nb::make_tuple(row.chosen, decode(row.op), decode(row.plugin), decode(row.platform),
                               row.priority, decode(row.reason)));
  }
  return rows;
}

/// A view of a contiguous tensor never copies, however large that is.
bool is_instant(const od_op* op, std::span<const od_value> values) {
  return op->kind == OD_KIND_VIEW && is_tensor(values[0]) && tensor_of(values[0]).is_contiguous();
}

void run(const od_op* op, const Arguments& arguments, od_value* results) {
  const auto values = arguments.values();
  const od_context* context = detail::context_for(values);
  std::optional<nb::gil_scoped_release> unlocked;
  if (arguments.is_large() && !is_instant(op, values)) {
    unlocked.emplace();
  }
  check(api().call(context, op, values.data(), values.size(), results));
}

nb::object several_results(const od_op* op, const Arguments& arguments) {
  std::array<od_value, OD_MAX_RESULTS> results{};
  run(op, arguments, results.data());
  nb::list present;
  for (const od_value& result : results) {
    if (!is_none(result)) {
      present.append(to_python(result));
    }
  }
  return present.size() == 1 ? nb::object(present[0]) : nb::tuple(present);
}

nb::object one_result(const od_op* op, const Arguments& arguments, nb::handle target) {
  od_value result = target.is_valid() ? to_value(borrow_tensor(target)) : kNone;
  run(op, arguments, &result);
  return target.is_valid() ? nb::borrow(target) : to_python(result);
}

}  // namespace

nb::object call(const od_op* op, const Arguments& arguments, nb::handle target) {
  nb::object result =
      op->result_count == 1 ? one_result(op, arguments, target) : several_results(op, arguments);
  raise_warnings();
  return result;
}

void define_functions(nb::module_& module) {
  module.def("bind_op", &bind_op, nb::arg("name"), nb::arg("doc") = "",
             nb::arg("adapter") = nb::none());
  module.def("explain", &explain);
}

}  // namespace opdock::python
