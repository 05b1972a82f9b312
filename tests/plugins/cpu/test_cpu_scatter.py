"""scatter_along at sizes that reach each of its methods, and what it promises beyond values."""

import ml_dtypes
import numpy as np
import opdock
import pytest
from opdock import ops, tensor

scatter_along = opdock.find_op("scatter_along")

# The input's shape, the axis, the number of updates along it, and whether the slices share indices.
LAYOUTS = [
    ((50, 700), 0, 900, True),
    ((3, 2, 40), 1, 5000, True),
    ((40, 50, 3), 1, 600, True),
    ((90, 300), 1, 400, False),
    ((30, 37), 0, 2000, False),
    ((9000, 3), 0, 300, False),
    ((7,), 0, 70_000, False),
]


def operands(rng, layout, dtype):
    shape, axis, length, is_shared = layout
    moved = (*shape[:axis], length, *shape[axis + 1 :])
    indices = (
        rng.integers(-min(shape[axis], 20), 0, length if is_shared else moved) // 2 % shape[axis]
    )

    def make(shape):
        return (rng.integers(-9, 9, shape) + (1j if dtype == "complex64" else 0)).astype(dtype)

    return make(shape), indices, make(moved), axis


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
@pytest.mark.parametrize(
    ("combination", "dtype"),
    [
        ("add", "float32"),
        ("add", "complex64"),
        ("add", "int16"),
        ("max", "float64"),
        ("assign", "int8"),
    ],
)
def test_matches_numpy(rng, layout, combination, dtype):
    array, indices, updates, axis = operands(rng, layout, dtype)
    key = list(np.indices(updates.shape))
    key[axis] = indices[key[axis]] if indices.ndim == 1 else indices
    expected = array.copy()
    if combination == "assign":
        expected[tuple(key)] = updates
    else:
        {"add": np.add, "max": np.maximum}[combination].at(expected, tuple(key), updates)
    np.testing.assert_array_equal(
        scatter_along(array, indices, updates, axis, combination), expected
    )


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_has_the_same_bits_at_any_thread_count(rng, layout):
    array, indices, updates, axis = operands(rng, layout, "float32")
    results = set()
    for count in (1, 2, 7):
        with opdock.Runtime(thread_count=count):
            results.add(scatter_along(array, indices, updates / 7, axis, "add").asnumpy().tobytes())
    assert len(results) == 1


@pytest.mark.parametrize(("rows", "width"), [(2, 1), (2, 16), (3_000_000, 1)])
@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64", "complex128"])
def test_a_long_sum_does_not_drift(rows, width, dtype):
    count = 300_000
    updates = np.full((count, width), 0.1, dtype)
    sums = ops.unsorted_segment_sum(updates, np.zeros(count, np.int32), rows).asnumpy()
    expected = count * updates[0, 0].item()
    np.testing.assert_allclose(sums[0], expected, rtol=0.8 * np.finfo(dtype).eps)


def test_half_types_are_summed_in_float32():
    assert (
        ops.unsorted_segment_sum(np.ones(5000, np.float16), np.zeros(5000, np.int64), 1).item()
        == 5000
    )


@pytest.mark.parametrize(
    "dtype", ["int8", "uint64", "float16", ml_dtypes.bfloat16, "float32", "float64"]
)
def test_an_empty_segment_has_the_finite_extreme(dtype):
    limits = ml_dtypes.iinfo(dtype) if np.dtype(dtype).kind in "iu" else ml_dtypes.finfo(dtype)
    values, ids = np.ones(1, dtype), np.zeros(1, np.int32)
    assert ops.unsorted_segment_max(values, ids, 2).tolist() == [1, limits.min]
    assert ops.unsorted_segment_min(values, ids, 2).tolist() == [1, limits.max]


def test_an_update_in_place_copies_nothing():
    table = opdock.Parameter(ops.zeros((100_000, 16)))
    rows, points, updates = tensor([5, 7]), tensor([[5], [7]]), ops.ones((2, 16))
    before = opdock.counters().allocated_bytes
    ops.scatter_add(table, rows, updates)
    ops.scatter_nd_add(table, points, updates)
    table[rows] = table[rows] + 1
    assert opdock.counters().allocated_bytes - before < 10_000
    assert table[4:8, 0].tolist() == [0, 3, 0, 3]


def test_the_updates_may_be_the_target():
    table = tensor([1, 10, 100])
    assert ops.scatter_add(table, tensor([1, 2, 0]), table).tolist() == [101, 11, 110]


@pytest.mark.parametrize(
    ("rows", "divisors", "error"),
    [([0, 2], [2, 2], IndexError), ([0, 1], [2, 0], ZeroDivisionError)],
)
def test_a_failed_update_leaves_its_target_unchanged(rows, divisors, error):
    table = tensor([4, 6])
    with pytest.raises(error):
        ops.scatter_div(table, tensor(rows), tensor(divisors))
    assert table.tolist() == [4, 6]
