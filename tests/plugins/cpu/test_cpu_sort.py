"""Sorting against NumPy's stable sort."""

import numpy as np
import opdock
import pytest
from opdock import ops, tensor

from .operands import FLOATS, LAYOUTS, ORDERED, assert_same, extremes, sample, widest

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

stable_sort = opdock.find_op("stable_sort")


def check_sort(operand, x, axis):
    ranks = np.unique(widest(x) if x.dtype in FLOATS else x, return_inverse=True)[1].reshape(
        x.shape
    )
    for descending in (False, True):
        order = np.argsort(-ranks if descending else ranks, axis, kind="stable")
        values, indices = stable_sort(operand, axis, descending)
        assert_same(indices, order)
        assert_same(values, np.take_along_axis(x, order, axis))


@pytest.mark.parametrize("dtype", ORDERED, ids=str)
@pytest.mark.parametrize("shape", [(1,), (16,), (20_000,), (3, 50, 40), (9000, 2)], ids=str)
def test_ties_and_special_values_keep_their_order(shape, dtype):
    ties = np.random.default_rng(0).choice(extremes(dtype), shape)
    x = np.where(sample(shape, bool, 1), sample(shape, dtype), ties)
    for axis in range(x.ndim):
        check_sort(tensor(x), x, axis)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_sort_of_a_view(layout):
    x = sample((5, 60, 7))
    check_sort(LAYOUTS[layout](x), x, 1)


@pytest.mark.parametrize(
    "x",
    [
        np.arange(30_000),
        np.zeros(30_000, np.float32),
        sample(30_000, "int8") + np.int64(2**60),
        1 + sample(30_000, "uint8") * 2.0**-52,
    ],
    ids=["sorted", "equal", "close integers", "close doubles"],
)
def test_keys_that_differ_only_in_their_last_bits(x):
    check_sort(tensor(x), x, 0)


def test_nan_sorts_last():
    values, indices = ops.sort(tensor([5, np.nan, -np.inf, np.inf, 0]))
    assert_same(values, np.float32([-np.inf, 0, 5, np.inf, np.nan]))
    assert_same(indices, np.int32([2, 4, 0, 3, 1]))


def test_sort_of_0d_and_empty_inputs():
    assert [each.item() for each in ops.sort(tensor(2.5))] == [2.5, 0]
    assert [each.shape for each in ops.sort(ops.ones((3, 0)))] == [(3, 0), (3, 0)]
