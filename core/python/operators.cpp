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

enum Mode : uint8_t { kPlain, kInPlace };

PyObject* apply(const od_op* (*op)(), PyObject* left, PyObject* right, Mode mode);

/// Left to Python, `tensor == [1, 2]` would be False, and `[1, 2] * tensor` a longer list.
[[gnu::noinline]] PyObject* apply_to_sequence(const od_op* (*op)(), nb::handle left,
                                              nb::handle right, Mode mode) {
  const bool is_left = !is_tensor_object(left);
  const nb::object made =
      array_function("as_operand")(is_left ? left : right, is_left ? right : left);
  if (made.is_none()) {
    Py_RETURN_NOTIMPLEMENTED;
  }
  return apply(op, is_left ? made.ptr() : left.ptr(), is_left ? right.ptr() : made.ptr(), mode);
}

/// `right` is null for a unary operator.
PyObject* apply(const od_op* (*op)(), PyObject* left, PyObject* right, Mode mode) {
  return for_python([&] {
    Arguments arguments;
    if (!set_operand(arguments, 0, left) ||
        (right != nullptr && !set_operand(arguments, 1, right))) {
      return apply_to_sequence(op, left, right, mode);
    }
    return call(op(), arguments, mode == kInPlace ? left : nullptr).release().ptr();
  });
}

template <Name kName>
PyObject* unary(PyObject* input) {
  return apply(op_named<kName>, input, nullptr, kPlain);
}

template <Name kName, Mode kMode = kPlain>
PyObject* binary(PyObject* left, PyObject* right) {
  return apply(op_named<kName>, left, right, kMode);
}

template <Mode kMode>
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
          slot(Py_nb_and, binary<"bitwise_and">),
          slot(Py_nb_or, binary<"bitwise_or">),
          slot(Py_nb_xor, binary<"bitwise_xor">),
          slot(Py_nb_lshift, binary<"bitwise_left_shift">),
          slot(Py_nb_rshift, binary<"bitwise_right_shift">),
          slot(Py_nb_remainder, binary<"remainder">),
          slot(Py_nb_inplace_add, binary<"add", kInPlace>),
          slot(Py_nb_inplace_subtract, binary<"sub", kInPlace>),
          slot(Py_nb_inplace_multiply, binary<"mul", kInPlace>),
          slot(Py_nb_inplace_true_divide, binary<"div", kInPlace>),
          slot(Py_nb_inplace_floor_divide, binary<"floor_divide", kInPlace>),
          slot(Py_nb_inplace_power, power<kInPlace>),
          slot(Py_nb_inplace_matrix_multiply, binary<"matmul", kInPlace>),
          slot(Py_nb_inplace_and, binary<"bitwise_and", kInPlace>),
          slot(Py_nb_inplace_or, binary<"bitwise_or", kInPlace>),
          slot(Py_nb_inplace_xor, binary<"bitwise_xor", kInPlace>),
          slot(Py_nb_inplace_lshift, binary<"bitwise_left_shift", kInPlace>),
          slot(Py_nb_inplace_rshift, binary<"bitwise_right_shift", kInPlace>),
          slot(Py_nb_inplace_remainder, binary<"remainder", kInPlace>),
          slot(Py_nb_negative, unary<"neg">),
          slot(Py_nb_positive, unary<"copy">),
          slot(Py_nb_absolute, unary<"abs">),
          slot(Py_nb_invert, unary<"invert">),
          slot(Py_tp_richcompare, compare)};
}

}  // namespace opdock::python
