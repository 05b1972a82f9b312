"""Reductions against NumPy."""

import itertools
import math

import numpy as np
import opdock
import pytest
from opdock import ops, tensor

from .operands import (
    ALL,
    COMPLEX,
    FLOATS,
    LAYOUTS,
    ORDERED,
    assert_close,
    assert_same,
    sample,
    widest,
)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

reduce = opdock.find_op("reduce")
arg_reduce = opdock.find_op("arg_reduce")

# Between them: one tile, short axes on either side, several jobs, and jobs cut into parts.
SHAPES = [
    (1,),
    (37,),
    (70_001,),
    (5, 7),
    (3, 9000),
    (30_000, 3),
    (700, 130),
    (2, 40_000),
    (6, 35, 2, 41),
]


def axis_sets(rank):
    return [
        axes for count in range(1, rank + 1) for axes in itertools.combinations(range(rank), count)
    ]


def check_reductions(operand, x, axes):
    if x.dtype in FLOATS + COMPLEX:
        wide = widest(x)
        for name in ("sum", "mean"):
            function = getattr(np, name)
            assert_close(
                reduce(operand, name, axes),
                function(wide, axes),
                x.dtype,
                function(np.abs(wide), axes),
            )
    else:
        assert_same(reduce(operand, "sum", axes), x.sum(axes, x.dtype))
    if x.dtype in ORDERED:
        for name in ("max", "min"):
            assert_same(reduce(operand, name, axes), getattr(x, name)(axes))
            if len(axes) == 1:
                assert_same(arg_reduce(operand, name, axes[0]), getattr(x, f"arg{name}")(axes[0]))


@pytest.mark.parametrize("dtype", ALL, ids=str)
@pytest.mark.parametrize("shape", SHAPES[:-1], ids=str)
def test_every_dtype_along_any_axes(shape, dtype):
    x = sample(shape, dtype)
    for axes in axis_sets(x.ndim):
        check_reductions(tensor(x), x, axes)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_every_layout_along_any_axes(shape, layout):
    x = sample(shape)
    for axes in axis_sets(x.ndim):
        check_reductions(LAYOUTS[layout](x), x, axes)


@pytest.mark.parametrize("stored", [(1, 1, 1), (1, 50, 1), (40, 1, 60), (1, 1, 60)], ids=str)
def test_a_broadcast_input(stored):
    x, shape = sample(stored), (40, 50, 60)
    for axes in axis_sets(3):
        check_reductions(ops.broadcast_to(tensor(x), shape), np.broadcast_to(x, shape), axes)


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_a_0d_input_is_its_own_sum(dtype):
    x = sample((), dtype)
    assert_same(reduce(tensor(x), "sum"), x)


def test_an_empty_axis_sums_to_zero():
    empty = ops.ones((2, 0, 3))
    assert_same(ops.sum(empty, 1), np.zeros((2, 3), np.float32))
    assert_same(ops.sum(empty, 1, True), np.zeros((2, 1, 3), np.float32))
    assert_same(ops.mean(empty, 1), np.full((2, 3), np.nan, np.float32))


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_nan_wins_at_every_position(dtype):
    for count, layout in itertools.product(range(2, 71), ["contiguous", "transposed"]):
        diagonal = np.eye(count, dtype=bool)
        for is_nan in (diagonal, ~diagonal):
            x = LAYOUTS[layout](np.where(is_nan, np.nan, 1).astype(dtype))
            for name in ("max", "min"):
                assert np.isnan(reduce(x, name, 1).asnumpy()).all()
                assert arg_reduce(x, name, 1).tolist() == is_nan.argmax(1).tolist()


@pytest.mark.parametrize("shape", [(200_000,), (20_000, 11)], ids=str)
def test_special_values_survive_tiles_and_parts(shape):
    for values in ([np.nan, np.nan], [np.inf, np.inf], [np.inf, -np.inf], [np.inf, np.nan]):
        x = np.ones(shape, np.float32)
        x[9000], x[-3] = values
        assert_same(ops.sum(tensor(x), 0), x.sum(0))
        assert_same(ops.argmax(tensor(x), 0), x.argmax(0))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("shape", [(8_000_000,), (500_000, 16), (2_000_000, 2)], ids=str)
def test_a_long_sum_does_not_drift(shape, dtype):
    tenth = np.array(0.1, dtype)
    expected = np.full(shape[1:], float(tenth) * shape[0])
    assert_close(ops.sum(ops.full(shape, 0.1, dtype=dtype), 0), expected, tenth.dtype)


def test_halves_accumulate_in_float32():
    assert ops.mean(ops.full((70_000,), 2, dtype=opdock.float16)).item() == 2
    assert ops.sum(ops.ones((768, 40), opdock.bfloat16), 0).tolist() == [768] * 40


def test_large_terms_cancel():
    x = (np.arange(4_000_000) - 1_999_999.5).astype(np.float32)
    assert abs(ops.sum(tensor(x)).item()) <= 1e-6 * math.fsum(np.abs(x[::1000])) * 1000


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
@pytest.mark.parametrize("shape", [(5,), (300, 301), (20_000, 3)], ids=str)
def test_a_prologue_reads_any_layout(shape, dtype):
    x, y = sample(shape, dtype, 1), sample(shape, dtype, 2)
    for layout, target in itertools.product(LAYOUTS.values(), [y, y[:1], y[..., :1]]):
        expected = np.mean((widest(x) - widest(target)) ** 2)
        assert_close(ops.mse_loss(layout(x), tensor(target)), expected, dtype)
        assert_close(ops.mse_loss(tensor(x), layout(target)), expected, dtype)


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint32"])
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_narrow_integers_are_summed_as_int64(shape, dtype):
    x = sample(shape, dtype)
    for axes in axis_sets(x.ndim):
        assert_same(ops.sum(tensor(x), axes), x.sum(axes, np.int64))
