"""The cpu plugin's pooling against NumPy."""

import numpy as np
import pytest
from opdock import ops, tensor

from .operands import BFLOAT16, INTEGERS, LAYOUTS, assert_close, assert_same, sample
from .products import channels_last, pad, per_axis, pool, taps_of, with_non_finite

SAME = {"pad_begin": 1, "pad_end": 1}

CASES = {
    "2x2": ((2, 45, 20, 38), {"window": 2, "stride": 2}),
    "3x3 by 2": ((2, 5, 33, 47), {"window": 3, "stride": 2, **SAME}),
    "3x3 by 1": ((1, 600, 7, 7), {"window": 3, **SAME}),
    "one element": ((1, 1, 3, 3), {"window": 1}),
    "ceil_mode": ((2, 9, 12, 14), {"window": 3, "stride": 2, "ceil_mode": True, **SAME}),
    "uneven": (
        (1, 3, 17, 30),
        {"window": (2, 4), "stride": (1, 3), "dilation": (3, 2), "pad_begin": (1, 2)},
    ),
    "large plane": ((1, 2, 90, 1100), {"window": 3, **SAME}),
    "global": ((2, 37, 7, 7), {"window": 7}),
    "large global": ((1, 9, 30, 30), {"window": 30}),
    "whole rows": ((1, 3, 6, 5), {"window": (2, 5)}),
    "large windows": ((1, 3, 30, 45), {"window": 11, "stride": 9, **SAME}),
    "1-d": ((2, 3, 9000), {"window": 4, "stride": 2, "pad_end": 1}),
    "3-d": ((2, 10, 5, 6, 19), {"window": (3, 2, 3), "stride": (2, 1, 2), **SAME}),
}
IMAGE_LAYOUTS = [tensor, channels_last, LAYOUTS["reversed"], LAYOUTS["transposed"]]


def windows(array, padding, overhang, window, stride=1, dilation=1, ceil_mode=False, **pads):
    """The taps along a new first axis, with these values in the padding and past it."""
    rank = array.ndim - 2
    begin, end = (np.array(per_axis(pads.get(key, 0), rank)) for key in ("pad_begin", "pad_end"))
    padded = pad(array, begin, end, padding)
    if ceil_mode:
        spare = np.array(padded.shape[2:]) - (np.array(window) - 1) * dilation - 1
        last_start = -(-spare // stride) * stride
        extra = np.where(last_start < begin + array.shape[2:], last_start - spare, 0)
        padded = pad(padded, 0, extra, overhang)
    return np.stack([values for _, values in taps_of(padded, window, stride, dilation)])


def maxima(x, **options):
    """The values and the indices."""
    lowest = np.iinfo(x.dtype).min if x.dtype.kind in "iu" else -np.inf
    values = windows(x, lowest, lowest, **options)
    best = values.max(axis=0)
    count = np.prod(x.shape[2:])
    places = windows(np.arange(count).reshape(1, 1, *x.shape[2:]), count, count, **options)
    return best, np.where((values == best) | (values != values), places, count).min(axis=0)


def means(x, count_padding=False, divisor=0, **options):
    counts = windows(np.ones(x.shape), int(count_padding), 0, **options).sum(axis=0)
    with np.errstate(invalid="ignore"):
        return windows(x.astype(np.float64), 0, 0, **options).sum(axis=0) / (divisor or counts)


@pytest.mark.parametrize("dtype", ["float32", "float64", "int16"])
@pytest.mark.parametrize("name", CASES)
def test_maxima_and_their_indices(name, dtype):
    shape, options = CASES[name]
    # Rounded, so that there are ties.
    x = (sample(shape) * 2).astype("int16").astype(dtype) - 3
    x = x if dtype == "int16" else with_non_finite(x)
    values, indices = maxima(x, **options)
    for layout in IMAGE_LAYOUTS:
        assert_same(pool(layout(x), "max", **options), values)
        results = pool(layout(x), "max", return_indices=True, **options)
        assert_same(results[0], values)
        assert_same(results[1], indices)


@pytest.mark.parametrize("counting", [{}, {"count_padding": True}, {"divisor": 5}], ids=str)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", CASES)
def test_means(name, dtype, counting):
    shape, options = CASES[name]
    x = with_non_finite(sample(shape, dtype))
    expected = means(x, **options, **counting)
    scale = means(np.abs(x), **options, **counting)
    for layout in IMAGE_LAYOUTS:
        assert_close(pool(layout(x), "mean", **options, **counting), expected, x.dtype, scale, 8)


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
def test_integers_are_exact(dtype):
    x = sample((1, 2, 4, 6), dtype)
    assert_same(pool(tensor(x), "max", 2), maxima(x, window=2)[0])


@pytest.mark.parametrize("dtype", [np.dtype("float32"), np.dtype("float16"), BFLOAT16], ids=str)
def test_nan_wins_a_maximum(dtype):
    x = np.array([[[np.nan, np.nan, 4, np.nan, 1, 2]]], dtype)
    assert_same(pool(tensor(x), "max", 2, 2), np.array([[[np.nan, np.nan, 2]]], dtype))


def test_padding_never_wins_a_maximum():
    values, indices = pool(ops.full((1, 1, 2, 3), -np.inf), "max", 3, return_indices=True, **SAME)
    assert values.reshape(-1).tolist() == [-np.inf] * 6
    assert indices.reshape(-1).tolist() == [0, 0, 1, 0, 0, 1]


def test_ceil_mode_adds_no_window_without_input():
    assert pool(tensor([[[1.0, 2, 3]]]), "max", 2, 2, ceil_mode=True, **SAME).tolist() == [[[1, 3]]]


@pytest.mark.parametrize("layout", [tensor, channels_last])
def test_a_large_mean_does_not_drift(layout):
    result = pool(layout(np.full((1, 2, 1000, 1000), 0.1, np.float32)), "mean", 1000)
    np.testing.assert_allclose(result.asnumpy(), 0.1, rtol=5e-6)
