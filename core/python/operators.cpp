// Python's arithmetic and comparison operators on tensors.
#include "core/python/values.hpp"

namespace opdock::python {
namespace {

/// An op's name as a template argument, so that each slot looks its op up once.
template <size_t kSize>
struct Name {
  constexpr Name(const char (&literal)[kSize]) { std::copy_n(literal, kSize, letters); }
  char letters[kSize]{};
};

template <Name kName>
const od_op* op_named() {
  static const od_op* const kOp = Op(kName.letters).get();
  return kOp;
}

bool set_operand(Arguments& arguments, size_t position, nb::handle object) {
  return arguments.set(position, object, OD_PARAM_OPERAND) &&
         (is_tensor(arguments.values()[position]) || is_scalar(arguments.values()[position]));
}

/// `&`, `|` and `~` are bitwise on integers, so the logical ops may stand for them on bools alone.
void require_bools(const Arguments& arguments) {
  for (const od_value& value : arguments.values()) {
    if (is_tensor(value) ? tensor_of(value).dtype() > bool_ : value.tag != OD_TAG_BOOL) {
      fail(OD_INVALID_TYPE, "&, | and ~ take bool operands");
    }
  }
}

enum Mode : uint8_t { kPlain = 0, kInPlace = 1, kOnBools = 2 };

PyObject* apply(const od_op* (*op)(), PyObject* left, PyObject* right, int mode);

/// Left to Python, `tensor == [1, 2]` would be False, and `[1, 2] * tensor` a longer list.
[[gnu::noinline]] PyObject* apply_to_sequence(const od_op* (*op)(), nb::handle left,
                                              nb::handle right, int mode) {
  const bool is_left = !is_tensor_object(left);
  const nb::object made =
      array_function("as_operand")(is_left ? left : right, is_left ? right : left);
  if (made.is_none()) {
    Py_RETURN_NOTIMPLEMENTED;
  }
  return apply(op, is_left ? made.ptr() : left.ptr(), is_left ? right.ptr() : made.ptr(), mode);
}

/// `right` is null for a unary operator.
PyObject* apply(const od_op* (*op)(), PyObject* left, PyObject* right, int mode) {
  return for_python([&] {
    Arguments arguments;
    if (!set_operand(arguments, 0, left) ||
        (right != nullptr && !set_operand(arguments, 1, right))) {
      return apply_to_sequence(op, left, right, mode);
    }
    if ((mode & kOnBools) != 0) {
      require_bools(arguments);
    }
    return call(op(), arguments, (mode & kInPlace) != 0 ? left : nullptr).release().ptr();
  });
}

template <Name kName, int kMode = kPlain>
PyObject* unary(PyObject* input) {
  return apply(op_named<kName>, input, nullptr, kMode);
}

template <Name kName, int kMode = kPlain>
PyObject* binary(PyObject* left, PyObject* right) {
  return apply(op_named<kName>, left, right, kMode);
}

template <int kMode>
PyObject* power(PyObject* base, PyObject* exponent, PyObject* modulus) {
  return modulus == Py_None ? binary<"pow", kMode>(base, exponent) : Py_NewRef(Py_NotImplemented);
}

PyObject* compare(PyObject* left, PyObject* right, int relation) {
  // In the order of Py_LT to Py_GE.
  static constexpr std::array kRelations{binary<"less">,    binary<"less_equal">,
                                         binary<"equal">,   binary<"ne">,
                                         binary<"greater">, binary<"greater_equal">};
  return kRelations[relation](left, right);
}

}  // namespace

std::vector<PyType_Slot> operator_slots() {
  return {slot(Py_nb_add, binary<"add">),
          slot(Py_nb_subtract, binary<"sub">),
          slot(Py_nb_multiply, binary<"mul">),
          slot(Py_nb_true_divide, binary<"div">),
          slot(Py_nb_floor_divide, binary<"floor_divide">),
          slot(Py_nb_power, power<kPlain>),
          slot(Py_nb_matrix_multiply, binary<"matmul">),
          slot(Py_nb_and, binary<"logical_and", kOnBools>),
          slot(Py_nb_or, binary<"logical_or", kOnBools>),
          slot(Py_nb_inplace_add, binary<"add", kInPlace>),
          slot(Py_nb_inplace_subtract, binary<"sub", kInPlace>),
          slot(Py_nb_inplace_multiply, binary<"mul", kInPlace>),
          slot(Py_nb_inplace_true_divide, binary<"div", kInPlace>),
          slot(Py_nb_inplace_floor_divide, binary<"floor_divide", kInPlace>),
          slot(Py_nb_inplace_power, power<kInPlace>),
          slot(Py_nb_inplace_matrix_multiply, binary<"matmul", kInPlace>),
          slot(Py_nb_inplace_and, binary<"logical_and", kInPlace | kOnBools>),
          slot(Py_nb_inplace_or, binary<"logical_or", kInPlace | kOnBools>),
          slot(Py_nb_negative, unary<"neg">),
          slot(Py_nb_positive, unary<"copy">),
          slot(Py_nb_absolute, unary<"abs">),
          slot(Py_nb_invert, unary<"logical_not", kOnBools>),
          slot(Py_tp_richcompare, compare)};
}

}  // namespace opdock::python
