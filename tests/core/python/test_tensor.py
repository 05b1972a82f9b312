import copy
import pickle
import weakref

import ml_dtypes
import numpy as np
import opdock
import pytest
from numpy.testing import assert_array_equal
from opdock import Parameter, Tensor

NUMPY_DTYPES = [np.dtype(code) for code in "?bhilBHILefdFD"] + [np.dtype(ml_dtypes.bfloat16)]


@pytest.mark.parametrize(
    ("data", "dtype"),
    [
        (True, opdock.bool_),
        (3, opdock.int64),
        (1.5, opdock.float32),
        (1j, opdock.complex64),
        ([[1, 2.5]], opdock.float32),
        ([], opdock.float32),
        (np.float64(1), opdock.float64),
        ([np.zeros(2)], opdock.float64),
    ],
)
def test_dtype_follows_the_data(data, dtype):
    assert opdock.tensor(data).dtype is dtype


@pytest.mark.parametrize("dtype", NUMPY_DTYPES, ids=str)
def test_arrays_keep_their_dtype_and_are_copied(dtype):
    array = np.arange(6).reshape(2, 3).astype(dtype)
    tensor = Tensor(array)
    expected = array.copy()
    array[...] = 0
    assert str(tensor.dtype) == dtype.name
    assert_array_equal(tensor.asnumpy(), expected, strict=True)


def test_swapped_and_strided_arrays_are_read_by_value():
    assert Tensor(np.arange(6, dtype=">i4")[::-2]).tolist() == [5, 3, 1]


@pytest.mark.parametrize("dtype", [opdock.float64, np.float64, np.dtype("f8"), "Float64"])
def test_a_given_dtype_keeps_all_digits(dtype):
    assert Tensor([0.1], dtype).tolist() == [0.1]


def test_integers_never_pass_through_a_float():
    assert Tensor([2**64 - 1, 1], opdock.uint64).tolist() == [2**64 - 1, 1]


@pytest.mark.parametrize(
    ("data", "dtype", "error"),
    [
        (["a"], None, TypeError),
        ([None], None, TypeError),
        ([2**70], None, TypeError),
        ([[1], [1, 2]], None, ValueError),
        ([300], opdock.int8, OverflowError),
        ([1], "float31", TypeError),
    ],
)
def test_bad_data_is_refused(data, dtype, error):
    with pytest.raises(error):
        Tensor(data, dtype)


def test_properties():
    tensor = Tensor(np.zeros((2, 3), np.int16)).T
    assert (tensor.shape, tensor.strides, tensor.ndim, tensor.size) == ((3, 2), (1, 3), 2, 6)
    assert (tensor.device, tensor.dtype.bits, len(tensor)) == ("cpu", 16, 3)
    assert (tensor.is_symbolic, tensor.op, tensor.name) == (False, None, None)


def test_one_element_converts_to_a_number():
    assert (int(Tensor(2.5)), float(Tensor([2])), bool(Tensor(0))) == (2, 2.0, False)
    assert Tensor(1.5, opdock.bfloat16).item() == 1.5
    assert f"{Tensor(0.5):.2f}" == "0.50"
    assert "abc"[Tensor(1)] == "b"
    with pytest.raises(ValueError, match=r"\[2\] is not one number"):
        bool(Tensor([1, 2]))


def test_repr():
    assert repr(Tensor([[1, 2], [3, 4]])) == "Tensor([[1, 2],\n        [3, 4]], dtype=int64)"
    assert repr(Parameter(0.5)) == "Parameter(0.5, dtype=float32)"
    assert repr(Tensor(np.zeros((0, 2)))) == "Tensor([], shape=(0, 2), dtype=float64)"
    assert repr(opdock.bool_) == "opdock.bool_"


def test_iteration_gives_rows():
    assert [row.tolist() for row in Tensor([[1], [2]])] == [[1], [2]]
    with pytest.raises(TypeError, match="0-d"):
        iter(Tensor(1))


def test_astype_and_copy_give_new_memory():
    tensor = Tensor([1.5])
    for other in (tensor.astype("float32"), tensor.copy(), Tensor(tensor), copy.deepcopy(tensor)):
        assert not np.shares_memory(other.asnumpy(), tensor.asnumpy())
    assert tensor.astype(np.int8).tolist() == [1]


def test_parameters_survive_pickling():
    restored = pickle.loads(pickle.dumps(Parameter([1, 2], "w", dtype=opdock.int8)))
    assert (type(restored), restored.name, restored.dtype) == (Parameter, "w", opdock.int8)
    assert restored.tolist() == [1, 2]


def test_a_tensor_can_be_a_key_and_weakly_referenced():
    tensor = Tensor([1, 2])
    reference = weakref.ref(tensor)
    assert {tensor: 5}[reference()] == 5
    del tensor
    assert reference() is None


def test_an_unknown_device_is_named():
    with pytest.raises(ValueError, match="abacus"):
        Tensor(1).to("abacus")


def test_large_integers_never_become_floats():
    assert Tensor([1, 2**63 + 1]).tolist() == [1, 2**63 + 1]
    assert Tensor([0.5, 2**63]).dtype == opdock.float32
    with pytest.raises(OverflowError):
        Tensor([-1, 2**63])
