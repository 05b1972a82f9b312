"""Scans, selection and statistics at sizes that use threads, and on values that are hard."""

import numpy as np
import opdock
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from opdock import ops

SHAPES = [((300_001,), 0), ((3, 70_001), 1), ((300, 777), 1), ((300, 777), 0), ((5, 90, 4100), 1)]


@pytest.mark.parametrize(("shape", "axis"), SHAPES)
def test_scans_match_numpy_with_the_same_bits_at_any_thread_count(rng, shape, axis):
    values = rng.standard_normal(shape)
    integers = rng.integers(-100, 100, shape, np.int8) | 1
    assert_array_equal(ops.cumsum(integers, axis), integers.cumsum(axis, np.int8))
    assert_array_equal(ops.cumprod(integers, axis), integers.cumprod(axis, np.int8))
    assert_array_equal(ops.prod(integers, axis), integers.prod(axis))
    assert_array_equal(ops.cummin(values, axis)[0], np.minimum.accumulate(values, axis))
    assert_allclose(
        ops.logcumsumexp(values, axis), np.logaddexp.accumulate(values, axis), atol=1e-11
    )
    results = set()
    for count in (1, 2, 7):
        with opdock.Runtime(thread_count=count):
            results.add(ops.cumsum(values, axis).asnumpy().tobytes())
    assert len(results) == 1


def test_a_running_sum_does_not_drift():
    tenth = np.float32(0.1)
    assert_allclose(
        ops.cumsum(np.full(3_000_000, tenth), 0), np.arange(1, 3_000_001) * float(tenth), rtol=1e-7
    )
    assert ops.cumsum(np.ones(5000, np.float16), 0)[-1].item() == 5000


@pytest.mark.parametrize("term", [0.1, 0.1 - 0.3j])
@pytest.mark.parametrize("shape", [(1_000_000,), (50_000, 9)])
def test_a_running_sum_of_doubles_does_not_drift(term, shape):
    sums = ops.cumsum(np.full(shape, term), 0).asnumpy().reshape(shape[0], -1)
    assert_allclose(sums[:, -1], np.arange(1, shape[0] + 1) * term, rtol=5e-16)


@pytest.mark.parametrize("size", [1e-200, 1e200, 1e308])
def test_a_deviation_overflows_only_if_its_value_does(size):
    deviation, mean = ops.std_mean(np.array([[size, -size], [size, size]]), 1)
    assert_allclose([deviation, mean], [[size, 0], [0, size]], rtol=1e-15)


def test_too_many_bins_are_refused():
    with pytest.raises(ValueError, match="too many bins"):
        ops.bincount(np.array([2**63 - 1]))


@pytest.mark.parametrize("dtype", ["float32", "float64", "int32", "int64"])
@pytest.mark.parametrize(("first", "count"), [(0, 1), (0, 7), (0, 3000), (2500, 1), (4000, 1000)])
@pytest.mark.parametrize("data", ["random", "ties", "ascending", "close"])
def test_a_sorted_part_is_that_of_a_stable_sort(rng, dtype, first, count, data):
    values = {
        "random": rng.standard_normal((3, 5000)) * 1e6,
        "ties": rng.integers(0, 3, (3, 5000)),
        "ascending": np.arange(15000).reshape(3, -1),
        "close": 1 + rng.integers(0, 9999, (3, 5000)) * 2.0**-52,
    }[data].astype(dtype)
    for sign, descending in ((1, False), (-1, True)):
        expected = np.argsort(sign * values, kind="stable")[:, first : first + count]
        found, indices = opdock.find_op("sorted_part")(values.T, 0, first, count, descending)
        assert_array_equal(indices.T, expected)
        assert_array_equal(found.T, np.take_along_axis(values, expected, 1))


def test_nan_is_the_top_element():
    values, indices = ops.topk(np.float32([5, np.nan, -np.inf, np.inf, 0]), 1)
    assert np.isnan(values.item()) and indices.item() == 1


def test_searches_match_numpy(rng):
    bounds = np.sort(np.r_[rng.integers(0, 500, 999), np.nan, np.nan])
    values = np.r_[rng.integers(-5, 505, 20_000), np.nan, np.inf]
    for side in ("left", "right"):
        assert_array_equal(
            ops.searchsorted(bounds, values, side=side), np.searchsorted(bounds, values, side)
        )


def test_log_sum_exp_does_not_overflow():
    assert_allclose(ops.logsumexp(np.float32([200, 200, 200]), 0), 201.0986, rtol=1e-6)


@pytest.mark.parametrize(
    ("values", "deviation"),
    [
        (np.float32([1e8, 1e8 + 8]), 4),
        (np.float64([2**53, 2**53 + 2]), 1),
        (np.float32([-3e38, 3e38]), 3e38),
        (np.float32([-1e-30, 1e-30]), 1e-30),
        (np.float16([-6e4, 6e4] * 40_000), 6e4),
    ],
)
def test_a_standard_deviation_survives_any_mean_and_scale(values, deviation):
    assert_allclose(ops.std(values).item(), deviation, rtol=1e-6)


def test_the_index_of_a_maximum_over_all_axes_is_its_own():
    assert ops.max(np.float32([[3, 1], [8, 7]]))[1].item() == 2


def test_a_count_that_does_not_fit_is_an_error():
    with pytest.raises(ValueError, match="a count does not fit int8"):
        ops.count_nonzero(ops.ones(200), dtype=opdock.int8)
