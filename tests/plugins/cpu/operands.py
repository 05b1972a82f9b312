"""Seeded operands of every dtype and layout, and comparisons with NumPy's results."""

import ml_dtypes
import numpy as np
import opdock

BFLOAT16 = np.dtype(ml_dtypes.bfloat16)
INTEGERS = [np.dtype(f"{kind}int{bits}") for kind in ("", "u") for bits in (8, 16, 32, 64)]
FLOATS = [np.dtype("float16"), BFLOAT16, np.dtype("float32"), np.dtype("float64")]
COMPLEX = [np.dtype("complex64"), np.dtype("complex128")]
REALS = INTEGERS + FLOATS
ORDERED = [np.dtype("bool"), *REALS]
ALL = ORDERED + COMPLEX
EACH_SIZE = [np.dtype(name) for name in ("uint8", "int16", "float32", "int64", "complex128")]


def sample(shape, dtype="float32", seed=0):
    """Integers cover their whole range, and floats are normal."""
    dtype, generator = np.dtype(dtype), np.random.default_rng(seed)
    if dtype.kind == "b":
        return np.asarray(generator.random(shape) < 0.5)
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return np.asarray(generator.integers(limits.min, limits.max, shape, dtype, endpoint=True))
    values = generator.standard_normal(shape)
    if dtype.kind == "c":
        values = values + 1j * generator.standard_normal(shape)
    return np.asarray(values).astype(dtype)


def extremes(dtype):
    """The values at the edges of a dtype."""
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return np.array([limits.min, limits.min + 1, 0, 1, 2, limits.max - 1, limits.max], dtype)
    limits = ml_dtypes.finfo(dtype)
    magnitudes = [
        0,
        float(limits.smallest_subnormal),
        0.5,
        1,
        2.5,
        float(limits.max),
        np.inf,
        np.nan,
    ]
    return np.array([sign * each for each in magnitudes for sign in (1, -1)]).astype(dtype)


def _permuted(array, order):
    stored = opdock.tensor(array.transpose(order).copy())
    return opdock.ops.transpose(stored, tuple(np.argsort(order).tolist()))


def _gapped(array):
    return opdock.tensor(np.repeat(array, 2, axis=-1))[..., ::2]


def _padded(array):
    return opdock.tensor(np.concatenate([array, array[..., :1]], axis=-1))[..., :-1]


# Each gives a tensor with the array's values.
LAYOUTS = {
    "contiguous": opdock.tensor,
    "transposed": lambda array: _permuted(array, list(range(array.ndim))[::-1]),
    "rotated": lambda array: _permuted(array, [*range(1, array.ndim), 0]),
    "reversed": lambda array: opdock.tensor(np.flip(array).copy())[
        (slice(None, None, -1),) * array.ndim
    ],
    "gapped": _gapped,
    "padded": _padded,
}


def widest(array):
    return array.astype(np.complex128 if array.dtype.kind == "c" else np.float64)


def assert_same(tensor, expected):
    """Equal in dtype, shape, values and the signs of zeros."""
    actual, expected = tensor.asnumpy(), np.asarray(expected)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    if actual.dtype in FLOATS:
        actual, expected = widest(actual), widest(expected)
        zeros = expected == 0
        np.testing.assert_array_equal(np.signbit(actual[zeros]), np.signbit(expected[zeros]))
    np.testing.assert_array_equal(actual, expected)


def assert_close(tensor, expected, dtype, scale=None, epsilons=4):
    """Within a few roundings of `scale`, which by default is each expected value."""
    actual, expected = tensor.asnumpy(), np.asarray(expected)
    assert (actual.dtype, actual.shape) == (dtype, expected.shape)
    limits = ml_dtypes.finfo(dtype)
    finite = np.isfinite(expected)
    np.testing.assert_array_equal(widest(actual)[~finite], expected[~finite])
    with np.errstate(invalid="ignore"):
        error = np.abs(widest(actual) - expected)
    bound = epsilons * float(limits.eps) * np.abs(expected if scale is None else scale)
    assert np.all((error <= bound + float(limits.smallest_subnormal)) | ~finite), np.nanmax(error)
