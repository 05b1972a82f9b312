"""The error of the elementary functions over their whole range."""

import math

import numpy as np
import pytest
from opdock import ops, tensor
from scipy import special

from .operands import FLOATS, assert_close, assert_same, extremes, sample, widest

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

# SciPy's erfc loses digits in its tail, and the C library's does not.
FUNCTIONS = {
    "exp": np.exp,
    "log": np.log,
    "tanh": np.tanh,
    "sigmoid": lambda x: np.exp(np.minimum(x, 0)) / (1 + np.exp(-np.abs(x))),
    "erf": np.vectorize(math.erf, otypes=[float]),
    "erfc": np.vectorize(math.erfc, otypes=[float]),
}


def arguments(dtype):
    """Random bits reach every binade, and the even spreads cover where the functions change."""
    if dtype.itemsize == 2:
        return np.arange(2**16, dtype=np.uint16).view(dtype)
    limit = 110 if dtype == np.float32 else 750
    spreads = [np.linspace(-each, each, 50_001).astype(dtype) for each in (2, 11, 28, limit)]
    return np.concatenate(
        [sample(100_000, f"u{dtype.itemsize}").view(dtype), *spreads, extremes(dtype)]
    )


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_error_is_within_4_ulp(name, dtype):
    x = arguments(dtype)
    exact = FUNCTIONS[name](widest(x))
    rounded = exact.astype(dtype)
    result = getattr(ops, name)(tensor(x)).asnumpy()
    ordinary = np.isfinite(rounded) & np.isfinite(x) & (x != 0)
    assert_same(tensor(result[~ordinary]), rounded[~ordinary])
    ulp = np.abs(widest(np.spacing(rounded[ordinary])))
    assert np.max(np.abs(widest(result[ordinary]) - exact[ordinary]) / ulp) <= 4


@pytest.mark.parametrize("dtype", FLOATS[2:], ids=str)
@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_result_does_not_depend_on_its_position_or_neighbours(name, dtype):
    function = getattr(ops, name)
    x = np.random.default_rng(0).permutation(
        np.concatenate([sample(85, dtype) * 4, extremes(dtype)])
    )
    alone = np.array([function(tensor(each)).item() for each in x], dtype)
    assert_same(function(tensor(x)), alone)


@pytest.mark.parametrize("dtype", FLOATS[2:], ids=str)
def test_pow_follows_c99(dtype):
    values = np.concatenate([extremes(dtype), np.array([2, 3, -3], dtype), sample(40, dtype) * 5])
    for exponent in values:
        expected = np.power(widest(values), np.full(values.shape, float(exponent)))
        assert_close(
            ops.pow(tensor(values), tensor(exponent)), expected.astype(dtype), dtype, epsilons=2
        )


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_activations_of_several_steps(dtype):
    x = (sample(5000) * 2).astype(dtype)
    wide = widest(x)
    assert_close(ops.silu(tensor(x)), wide * special.expit(wide), dtype)
    # The rounding of erfc's argument grows with its square.
    gelu = wide * special.ndtr(wide)
    assert_close(ops.gelu(tensor(x)), gelu, dtype, scale=gelu * (1 + wide**2))


def test_gelu_over_the_whole_range():
    x = arguments(np.dtype("float32"))
    wide = widest(x)
    gelu = wide * special.ndtr(wide)
    # Where the probability is subnormal, the product has no more digits than it.
    scale = (
        np.abs(gelu) * (1 + np.clip(wide, -15, 0) ** 2 / 2)
        + np.minimum(np.abs(wide), 15) * 2.0**-127
    )
    assert_close(ops.gelu(tensor(x)), gelu, x.dtype, scale)
