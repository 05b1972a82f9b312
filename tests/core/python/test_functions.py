import inspect
import operator
import pickle
import types
import warnings

import numpy as np
import opdock
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from opdock import Tensor, ops


@pytest.mark.parametrize("name", ops.__all__)
def test_each_op_is_a_builtin_with_a_signature(name):
    function = getattr(ops, name)
    assert isinstance(function, types.BuiltinFunctionType)
    assert function.__qualname__ == name
    assert inspect.signature(function).parameters
    assert pickle.loads(pickle.dumps(function)) is function


def test_keywords_skip_over_defaults():
    result = ops.sum(keepdim=True, input=Tensor([[1, 2]]), dtype=np.int8)
    assert (result.tolist(), result.dtype) == ([[3]], opdock.int8)


def test_enums_are_strings():
    assert ops.div(Tensor([-7]), 2, rounding_mode="floor").tolist() == [-4]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: ops.add(x), "missing the argument other"),
        (lambda x: ops.div(x, x, "floor"), "at most 2 positional"),
        (lambda x: ops.add(x, x, input=x), "two values for input"),
        (lambda x: ops.sum(x, axis=0), "no parameter 'axis': its parameters are input, dim"),
        (lambda x: ops.matmul(x, x, epilogue=None), "no parameter 'epilogue'"),
        (lambda x: ops.add(x, {}), "dict as other"),
        (lambda x: ops.ones(2, opdock.string), "string"),
    ],
)
def test_a_wrong_call_is_a_type_error(call, message):
    with pytest.raises(TypeError, match=message):
        call(Tensor([1.0]))


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda x: ops.reshape(x, (3,)), ValueError),
        (lambda x: ops.sum(x, 4), IndexError),
        (lambda x: ops.sum(x, 4), ValueError),
        (lambda x: x + 2**70, ValueError),
        (lambda x: x // 0, ZeroDivisionError),
        (lambda x: ops.ones(2**50), MemoryError),
    ],
)
def test_errors_have_pythons_types(call, error):
    with pytest.raises(error):
        call(Tensor([1, 2]))


def test_a_list_that_holds_itself_is_refused():
    shape = []
    shape.append(shape)
    with pytest.raises(ValueError, match="nested"):
        ops.ones(shape)


def test_numpy_values_are_arguments():
    assert ops.ones((np.int32(2), np.array(1)), "int8").tolist() == [[1], [1]]
    assert ops.add(np.arange(3)[::-1], np.int8(1)).tolist() == [3, 2, 1]
    assert ops.cat([np.array([index]) for index in range(40)]).tolist() == list(range(40))


def test_results_that_are_not_one_tensor():
    image = Tensor([[[[1.0, 4.0], [3.0, 2.0]]]])
    assert ops.max_pool2d(image, 2).item() == 4
    assert [each.item() for each in ops.max_pool2d(image, 2, return_indices=True)] == [4, 1]
    assert (ops.shape(image), ops.rank(image)) == ((1, 1, 2, 2), 4)


def test_a_notice_is_a_python_warning():
    with opdock.Runtime(), pytest.warns(DeprecationWarning, match="shape") as caught:
        assert ops.ones(Tensor([2, 1])).shape == (2, 1)
    assert caught[0].filename == __file__


def test_a_warning_can_be_made_an_error():
    with opdock.Runtime(), warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(DeprecationWarning):
            ops.ones(Tensor([2]))


ARITHMETIC = ["add", "sub", "mul", "truediv", "floordiv", "pow"]


@pytest.mark.parametrize("name", [*ARITHMETIC, "lt", "le", "eq", "ne", "gt", "ge"])
def test_operators_match_numpy(name):
    function = getattr(operator, name)
    left, right = np.float32([1, 2, 7]), np.float32([3, 2, 0.5])
    for operands, expected in [
        ((Tensor(left), Tensor(right)), function(left, right)),
        ((left, Tensor(right)), function(left, right)),
        ((Tensor(left), 2), function(left, 2)),
        ((np.float32(2), Tensor(right)), function(2, right)),
    ]:
        assert_allclose(function(*operands).asnumpy(), expected, rtol=1e-6, strict=True)


@pytest.mark.parametrize("name", [*ARITHMETIC, "matmul"])
def test_in_place_operators_write_their_target(name):
    array = np.float32([[1, 2], [3, 4]])
    tensor = Tensor(array)
    memory = tensor.asnumpy()
    assert getattr(operator, f"i{name}")(tensor, tensor.T) is tensor
    assert_allclose(memory, getattr(operator, name)(array, array.T), rtol=1e-6)


def test_a_formula_calls_another_on_the_parts_of_a_complex_number():
    result = ops.nan_to_num(Tensor(np.array([complex(np.nan, -np.inf)], np.complex64)))
    assert result.tolist() == [complex(0, np.finfo(np.float32).min)]


def test_unary_and_logical_operators():
    tensor = Tensor([-1, 2])
    assert [each.tolist() for each in (-tensor, +tensor, abs(tensor))] == [[1, -2], [-1, 2], [1, 2]]
    assert_array_equal(~(tensor < 0) & True | False, [False, True])
    assert_array_equal(~tensor & 5 | 8, [8, 13])
    with pytest.raises(TypeError, match="not float32"):
        tensor & 0.5


def test_other_objects_are_not_operands():
    assert (Tensor(1) == "one") is False
    with pytest.raises(TypeError, match="unsupported operand"):
        Tensor(1) + None


def test_operators_take_sequences():
    assert (Tensor([1, 2]) == [1, 3]).tolist() == [True, False]
    assert (Tensor([1, 2]) != (1, 3)).tolist() == [False, True]
    assert operator.mul([1, 2], Tensor(2)).tolist() == [2, 4]
    for dtype in (opdock.float16, opdock.float32, opdock.float64):
        assert (Tensor([0.1], dtype) == [0.1]).item()


def test_an_array_is_updated_in_place_by_a_tensor():
    array = np.zeros(3, np.float32)
    tail = array[1:]
    tail += Tensor([1.0, 2.0])
    assert array.tolist() == [0, 1, 2]


def test_numpy_functions_read_tensors():
    x = Tensor([1.0, 4.0])
    assert_array_equal(np.sqrt(x), np.float32([1, 2]), strict=True)
    assert np.sum(x, where=x > 2) == 4
    assert_array_equal(np.nonzero(x), ([0, 1],))
    assert (np.float64(2) * x).dtype == opdock.float32
    assert (np.float64(0.1) == Tensor([0.1])).item()


@pytest.mark.parametrize("dtype", [opdock.int32, opdock.uint32, opdock.int64])
def test_integers_keep_their_digits_against_a_float(dtype):
    assert (Tensor([2**24, 2**24 + 1], dtype) > float(2**24)).tolist() == [False, True]


@pytest.mark.parametrize(
    ("values", "dtype", "mean"),
    [
        ([2**62, 2**62 + 3], opdock.int64, 2**62 + 1),
        ([-(2**63), -(2**63) + 1], opdock.int64, -(2**63) + 1),
        ([-5, 2, 2], opdock.int64, 0),
        ([-4, -2], opdock.int64, -3),
        ([2**64 - 1, 2**64 - 2], opdock.uint64, 2**64 - 2),
    ],
)
def test_an_integer_mean_truncates_and_does_not_overflow(values, dtype, mean):
    result = ops.mean(Tensor(values, dtype))
    assert (result.item(), result.dtype) == (mean, dtype)
