"""The cpu plugin's matrix products against NumPy."""

import numpy as np
import opdock
import pytest
from opdock import ops, tensor

from .operands import BFLOAT16, COMPLEX, INTEGERS, LAYOUTS, assert_close, assert_same, sample
from .products import (
    EPILOGUES,
    ONLY_CPU,
    assert_product,
    check_epilogue,
    constant,
    model_of,
    multiply,
    run_in_graph,
    with_non_finite,
)

SHAPES = [
    ((1, 1), (1, 1)),
    ((4, 4), (4, 4)),
    ((5, 1), (1, 9)),
    ((7, 33), (33, 17)),
    ((50, 513), (513, 41)),
    ((530, 70), (70, 600)),
    ((9, 1000), (1000, 230)),
    ((37,), (37,)),
    ((20_001,), (20_001,)),
    ((300,), (300, 2100)),
    ((35,), (3, 35, 19)),
    ((131, 4200), (4200,)),
    ((3, 21, 150), (150, 1)),
    ((3, 1, 20), (20, 11)),
    ((3, 10, 20), (20, 11)),
    ((10, 20), (3, 20, 11)),
    ((2, 1, 7, 8), (3, 8, 24)),
    ((700, 3, 3), (700, 3, 3)),
]


@pytest.fixture(autouse=True)
def only_cpu():
    with ONLY_CPU:
        yield


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("shapes", SHAPES, ids=str)
def test_products_of_floats(shapes, dtype):
    left, right = sample(shapes[0], dtype), sample(shapes[1], dtype, 1)
    for layout in LAYOUTS.values():
        assert_product(layout(left) @ tensor(right), left, right)
        assert_product(tensor(left) @ layout(right), left, right)


@pytest.mark.parametrize("layout", ["contiguous", "transposed", "reversed"])
@pytest.mark.parametrize("shapes", SHAPES, ids=str)
def test_constant_weights(shapes, layout):
    left, right = sample(shapes[0]), sample(shapes[1], seed=1)
    weights = constant(LAYOUTS[layout](right))
    assert_product(run_in_graph(lambda x: x @ weights, left)[0], left, right)


def test_every_size_of_a_last_tile():
    for rows in range(1, 21):
        for columns in range(1, 35):
            left, right = sample((rows, 5)), sample((5, columns), seed=1)
            assert_product(tensor(left) @ tensor(right), left, right)


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
def test_integers_wrap_and_lose_no_bits(dtype):
    for left_shape, right_shape in [((2, 70, 45), (45, 530)), ((9,), (9,)), ((3, 4), (2, 4, 1))]:
        left, right = sample(left_shape, dtype), sample(right_shape, dtype, 1)
        assert_same(tensor(left) @ LAYOUTS["transposed"](right), left @ right)


def test_products_of_bytes_do_not_saturate():
    left, right = tensor(np.full((3, 4), 255, np.uint8)), tensor(np.full((4, 3), 127, np.int8))
    assert_same(left.astype("int32") @ right, np.full((3, 3), 129540, np.int32))


@pytest.mark.parametrize("dtype", COMPLEX, ids=str)
def test_complex_numbers(dtype):
    left, right = sample((2, 70, 45), dtype), sample((45, 80), dtype, 1)
    expected = left.astype(np.complex128) @ right
    assert_close(tensor(left) @ tensor(right), expected, dtype, np.abs(left) @ np.abs(right))


@pytest.mark.parametrize(("dtype", "depth"), [(BFLOAT16, 768), (np.dtype("float16"), 4096)])
def test_halves_accumulate_in_float32(dtype, depth):
    result = tensor(np.ones((2, depth), dtype)) @ tensor(np.ones((depth, 2), dtype))
    assert_same(result, np.full((2, 2), depth, dtype))


@pytest.mark.parametrize("dtype", ["float32", "int32"])
def test_an_empty_sum_is_zero(dtype):
    result = tensor(np.ones((2, 3, 0), dtype)) @ tensor(np.ones((0, 20), dtype))
    assert_same(result, np.zeros((2, 3, 20), dtype))


def test_a_long_dot_product_does_not_drift():
    count = 2**25
    assert (ops.ones(count) @ ops.full(count, 0.1)).item() == pytest.approx(count / 10, rel=1e-5)


@pytest.mark.parametrize("name", EPILOGUES)
@pytest.mark.parametrize(
    ("left", "right", "dtype"),
    [
        ((2, 13, 600), (600, 147), "float32"),
        ((2, 3, 14, 8), (2, 3, 8, 37), "float32"),
        ((2, 20, 30), (30, 1), "float32"),
        ((6, 1, 200), (6, 200, 30), "float32"),
        ((2, 13, 20), (20, 19), "float64"),
    ],
    ids=str,
)
def test_epilogues_are_fused_and_keep_non_finite_values(name, left, right, dtype):
    x, weights = with_non_finite(sample(left, dtype)), sample(right, dtype, 1)
    operand = constant(weights) if weights.ndim == 2 else opdock.Parameter(weights)
    check_epilogue(EPILOGUES[name], lambda x: x @ operand, x, multiply(x, weights), "cpu")


def test_a_new_length_repacks_no_weight():
    right = sample((64, 48))
    weights = constant(right)
    model = model_of(lambda x: x @ weights, sample((1, 1, 64)), free_axes=(0, 1))
    before = opdock.counters().packs
    for shape in [(1, 1, 64), (1, 7, 64), (4, 300, 64)]:
        left = sample(shape)
        assert_product(model.run(left)[0], left, right)
        assert opdock.counters().packs == before + 1
