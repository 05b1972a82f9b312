"""Element-wise arithmetic, casts and layouts against NumPy."""

import itertools

import numpy as np
import opdock
import pytest
from opdock import ops, tensor

from .operands import (
    ALL,
    BFLOAT16,
    COMPLEX,
    EACH_SIZE,
    FLOATS,
    INTEGERS,
    LAYOUTS,
    ORDERED,
    REALS,
    assert_close,
    assert_same,
    extremes,
    sample,
    widest,
)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def pairs(dtype):
    """Every pair of extremes, then random ones. The count leaves a tail at any vector width."""
    left, right = np.meshgrid(extremes(dtype), extremes(dtype))
    return (
        np.concatenate([left.ravel(), sample(203, dtype, 1)]),
        np.concatenate([right.ravel(), sample(203, dtype, 2)]),
    )


def in_float32(function, *arrays):
    if arrays[0].dtype not in FLOATS[:2]:
        return function(*arrays)
    result = function(*(array.astype(np.float32) for array in arrays))
    return result if result.dtype == bool else result.astype(arrays[0].dtype)


def maximum(x, y):
    return np.where((x == 0) & (y == 0), x + y, np.maximum(x, y))


def minimum(x, y):
    return np.where((x == 0) & (y == 0), -(-x - y), np.minimum(x, y))


BINARY = [
    ("add", np.add, ORDERED),
    ("sub", np.subtract, REALS),
    ("mul", np.multiply, ORDERED),
    ("div", np.divide, FLOATS),
    ("truncate_div", lambda x, y: np.trunc(x / y), FLOATS),
    ("floor_divide", np.floor_divide, FLOATS),
    ("maximum", maximum, REALS),
    ("minimum", minimum, REALS),
    ("equal", np.equal, ALL),
    ("ne", np.not_equal, ALL),
    ("less", np.less, ORDERED),
    ("greater_equal", np.greater_equal, ORDERED),
    ("logical_and", np.logical_and, ALL),
    ("logical_or", np.logical_or, ALL),
]
UNARY = [
    ("neg", np.negative, REALS + COMPLEX),
    ("abs", np.abs, REALS),
    ("floor", np.floor, REALS),
    ("ceil", np.ceil, REALS),
    ("sqrt", np.sqrt, FLOATS),
    ("relu", lambda x: maximum(x, np.zeros_like(x)), REALS),
    ("isnan", np.isnan, ALL),
    ("logical_not", np.logical_not, ALL),
]


def each_dtype(table):
    return [
        pytest.param(name, function, dtype, id=f"{name}-{dtype}")
        for name, function, dtypes in table
        for dtype in dtypes
    ]


@pytest.mark.parametrize(("name", "function", "dtype"), each_dtype(BINARY))
def test_binary_functions_are_exact(name, function, dtype):
    x, y = pairs(dtype)
    for left, right in [(x, y), (x, y[-1:]), (x[-1:], y)]:
        assert_same(
            getattr(ops, name)(tensor(left), tensor(right)), in_float32(function, left, right)
        )


@pytest.mark.parametrize(("name", "function", "dtype"), each_dtype(UNARY))
def test_unary_functions_are_exact(name, function, dtype):
    x, _ = pairs(dtype)
    assert_same(getattr(ops, name)(tensor(x)), in_float32(function, x))


@pytest.mark.parametrize("dtype", COMPLEX, ids=str)
def test_complex_functions(dtype):
    x, y = sample(50, dtype, 1), sample(50, dtype, 2)
    binary = {
        "add": np.add,
        "sub": np.subtract,
        "mul": np.multiply,
        "div": np.divide,
        "pow": np.power,
    }
    for name, function in binary.items():
        assert_close(
            getattr(ops, name)(tensor(x), tensor(y)),
            function(widest(x), widest(y)),
            dtype,
            epsilons=8,
        )
    unary = {"sqrt": np.sqrt, "exp": np.exp, "log": np.log, "tanh": np.tanh}
    for name, function in (unary | {"sigmoid": lambda z: 1 / (1 + np.exp(-z))}).items():
        assert_close(getattr(ops, name)(tensor(x)), function(widest(x)), dtype)
    assert_close(ops.abs(tensor(x)), np.abs(widest(x)), x.real.dtype)
    assert ops.pow(tensor(np.array([1j, 0], dtype)), 2).tolist() == [-1, 0]


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_where_moves_elements_unchanged(dtype):
    x, y = pairs(dtype)
    condition = sample(x.shape, bool)
    assert_same(ops.where(tensor(condition), tensor(x), tensor(y)), np.where(condition, x, y))
    assert_same(ops.where(tensor([False]), tensor(x), tensor(y)), y)


def wrapped(values, dtype):
    return np.array([value % 2**64 for value in values], np.uint64).astype(dtype)


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
def test_integer_division_and_powers_match_python(dtype):
    x, y = pairs(dtype)
    y[y == 0] = wrapped([-1], dtype)[0]
    both = list(zip(x.tolist(), y.tolist(), strict=True))
    truncated = [abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) for a, b in both]
    assert_same(ops.floor_divide(tensor(x), tensor(y)), wrapped([a // b for a, b in both], dtype))
    assert_same(ops.truncate_div(tensor(x), tensor(y)), wrapped(truncated, dtype))
    exponents = y % 70
    powers = [a**b for a, b in zip(x.tolist(), exponents.tolist(), strict=True)]
    assert_same(ops.pow(tensor(x), tensor(exponents)), wrapped(powers, dtype))


def test_negative_integer_powers_truncate():
    assert ops.pow(tensor([2, 1, -1, -1]), tensor([-1, -5, -3, -2])).tolist() == [0, 1, -1, 1]
    with pytest.raises(ZeroDivisionError, match="power -2"):
        ops.pow(tensor([0]), -2)


@pytest.mark.parametrize("count", [5, 100_000])
def test_a_failed_division_in_place_changes_nothing(count):
    target, divisors = tensor(np.full(count, 12)), np.full(count, 3)
    divisors[-1] = 0
    with pytest.raises(ZeroDivisionError, match="12 by zero"):
        target //= tensor(divisors)
    assert_same(target, np.full(count, 12))


def test_a_scalar_may_change_between_calls():
    x = np.abs(sample(100))
    for exponent in [2, 3, 5, 2.0, 0.5, -1.0, 0.0]:
        assert_close(ops.pow(tensor(x), exponent), widest(x) ** exponent, x.dtype, epsilons=1)
    assert_same(ops.pow(tensor(x), 2), x * x)


def test_a_scalar_does_not_wrap_to_the_tensor_dtype():
    assert ops.less(tensor([5], opdock.int8), 200).tolist() == [True]


def cast(array, dtype):
    if array.dtype.kind == "c" and dtype.kind not in "cb":
        array = array.real
    if array.dtype in FLOATS and dtype.kind in "iu":
        limits = np.iinfo(dtype)
        values = np.nan_to_num(widest(array)).tolist()
        return np.array([min(max(int(each), limits.min), limits.max) for each in values], dtype)
    return (widest(array) if array.dtype in FLOATS else array).astype(dtype)


@pytest.mark.parametrize("source", ALL, ids=str)
def test_casts_between_all_dtypes(source):
    values = [extremes(source), sample(131, source)]
    if source in FLOATS:
        edges = np.outer([1, -1], 2.0 ** np.array([7, 8, 15, 16, 31, 32, 63, 64])).ravel()
        values += [(sample(64) * 300).astype(source), edges.astype(source)]
    x = np.concatenate(values)
    for dtype in ALL:
        assert_same(ops.cast(tensor(x), dtype), cast(x, dtype))


@pytest.mark.parametrize(
    ("value", "source", "dtype", "rounded"),
    [
        (1 + 2**-11 + 2**-40, "float64", "float16", 1 + 2**-10),
        (1 + 2**-8 + 2**-40, "float64", BFLOAT16, 1 + 2**-7),
        (2**24 + 2**16 + 1, "int32", BFLOAT16, 2**24 + 2**17),
        (2**60 + 2**52 + 1, "int64", BFLOAT16, 2**60 + 2**53),
        (-(2**60) - 2**52 - 1, "int64", BFLOAT16, -(2**60) - 2**53),
        (2**63 + 2**55 + 1, "uint64", BFLOAT16, 2**63 + 2**56),
        (2**60 + 2**36 + 1, "int64", "float32", 2**60 + 2**37),
    ],
)
def test_a_cast_rounds_once(value, source, dtype, rounded):
    assert ops.cast(tensor(np.full(19, value, source)), dtype).tolist() == [rounded] * 19


@pytest.mark.parametrize("dtype", FLOATS[:2], ids=str)
def test_every_half_and_every_tie_between_two_converts(dtype):
    halves = np.arange(2**16, dtype=np.uint16).view(dtype)
    floats = halves.astype(np.float32)
    assert_same(ops.cast(tensor(halves), "float32"), floats)
    ties = ((widest(halves)[1:] + widest(halves)[:-1]) / 2).astype(np.float32)
    payloads = np.array([0x7F800001, 0x7FFFFFFF, 0xFFFFFFFF], np.uint32).view(np.float32)
    for values in (floats, ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf), payloads):
        assert_same(ops.cast(tensor(values), dtype), values.astype(dtype))


@pytest.mark.parametrize("dtype", EACH_SIZE, ids=str)
@pytest.mark.parametrize(
    "shape", [(7,), (3, 5), (130, 270), (3, 3000), (3000, 3), (5, 33, 9, 17)], ids=str
)
def test_any_two_layouts_combine(shape, dtype):
    x, y = sample(shape, dtype, 1), sample(shape, dtype, 2)
    lefts, rights = ([layout(each) for layout in LAYOUTS.values()] for each in (x, y))
    for left, right in itertools.product(lefts, rights):
        assert np.array_equal(ops.sub(left, right).asnumpy(), x - y)


@pytest.mark.parametrize("shape", [(2, 3, 4), (9, 700, 3), (3, 70, 64), (4, 5, 5000)], ids=str)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_operands_broadcast_along_any_axes(shape, layout):
    x = sample(shape)
    for kept in itertools.product([False, True], repeat=3):
        y = sample(np.where(kept, shape, 1), seed=1)
        assert_same(ops.sub(LAYOUTS[layout](x), tensor(y)), x - y)
        assert_same(ops.where(tensor(y > 0), tensor(y), LAYOUTS[layout](x)), np.where(y > 0, y, x))


@pytest.mark.parametrize(
    "shape", [(), (0,), (3, 0), *[(count,) for count in range(1, 70, 3)]], ids=str
)
def test_an_op_in_place_writes_only_its_target(shape):
    x = sample((3, *shape))
    whole = tensor(x)
    middle = whole[1]
    middle *= 3
    x[1] *= 3
    assert_same(whole, x)


@pytest.mark.parametrize("dtype", ALL, ids=str)
@pytest.mark.parametrize("count", [0, 1, 15, 67, 100_003])
def test_full_repeats_its_value(count, dtype):
    for value in (1, 0):
        assert_same(ops.full((count,), value, dtype=dtype), np.full(count, value, dtype))
