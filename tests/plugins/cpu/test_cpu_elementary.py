"""The error of the elementary functions over their whole range."""

import math

import numpy as np
import pytest
from opdock import ops, tensor
from scipy import special

from .operands import COMPLEX, FLOATS, assert_close, assert_same, extremes, sample, widest

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

# SciPy's erfc loses digits in its tail, and the C library's does not.
FUNCTIONS = {
    **{
        name: getattr(np, name)
        for name in (
            *("exp", "exp2", "expm1", "log", "log2", "log10", "log1p"),
            *("sin", "cos", "tan", "asin", "acos", "atan"),
            *("sinh", "cosh", "tanh", "asinh", "acosh", "atanh"),
        )
    },
    "sigmoid": lambda x: np.exp(np.minimum(x, 0)) / (1 + np.exp(-np.abs(x))),
    "erf": np.vectorize(math.erf, otypes=[float]),
    "erfc": np.vectorize(math.erfc, otypes=[float]),
}
SPECIAL = ["erfinv", "digamma", "bessel_i1", "bessel_j0", "bessel_k1", "bessel_y0"]


def arguments(dtype):
    """Random bits reach every binade, and the even spreads cover where the functions change."""
    if dtype.itemsize == 2:
        return np.arange(2**16, dtype=np.uint16).view(dtype)
    limit = 110 if dtype == np.float32 else 750
    spreads = [np.linspace(-each, each, 50_001).astype(dtype) for each in (2, 11, 28, limit)]
    near_one = 1 + np.outer([-1, 1], np.geomspace(1e-16, 1, 5_000)).ravel()
    right_angles = np.arange(50_000) * np.pi / 2
    spreads += [near_one.astype(dtype), -near_one.astype(dtype), right_angles.astype(dtype)]
    return np.concatenate(
        [sample(100_000, f"u{dtype.itemsize}").view(dtype), *spreads, extremes(dtype)]
    )


def largest_error(name, function, *operands):
    """In ULP. Where an operand or the result is zero or not finite, it must be exactly right."""
    dtype = operands[0].dtype
    is_extended = dtype == np.float64 and name not in ("erf", "erfc")
    exact = function(*(each.astype(np.longdouble if is_extended else float) for each in operands))
    rounded = exact.astype(dtype)
    result = getattr(ops, name)(*map(tensor, operands)).asnumpy()
    ordinary = np.all([np.isfinite(each) & (each != 0) for each in operands], 0)
    ordinary &= np.isfinite(rounded) & (exact != 0)
    assert_same(tensor(result[~ordinary]), rounded[~ordinary])
    ulp = np.abs(widest(np.spacing(rounded[ordinary])))
    return np.max(np.abs(widest(result[ordinary]) - exact[ordinary]) / ulp)


def two_arguments(dtype):
    x = arguments(dtype)
    edges = np.meshgrid(extremes(dtype), extremes(dtype))
    near = np.random.default_rng(0).uniform(-3, 3, x.shape).astype(dtype)
    # The exponents that bring a base near 1 anywhere into the range.
    steep = near * (30 if dtype == np.float32 else 240) / np.log(np.abs(x))
    firsts = [x, x, x, x, edges[0].ravel()]
    seconds = [x * near, near, steep, np.random.default_rng(0).permutation(x), edges[1].ravel()]
    # Arithmetic quiets the signalling NaNs among the random bits.
    return np.concatenate(firsts) * 1, np.concatenate(seconds) * 1


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_error_is_within_4_ulp(name, dtype):
    assert largest_error(name, FUNCTIONS[name], arguments(dtype)) <= 4


@pytest.mark.parametrize("dtype", FLOATS[2:], ids=str)
@pytest.mark.parametrize("name", ["pow", "atan2", "hypot"])
def test_the_error_of_two_operands_is_within_4_ulp(name, dtype):
    assert largest_error(name, getattr(np, name), *two_arguments(dtype)) <= 4


def test_the_sine_of_a_large_argument():
    assert ops.sin(tensor([3e9])).item() == pytest.approx(0.9870049, rel=2e-7)


@pytest.mark.parametrize("dtype", COMPLEX, ids=str)
def test_complex_functions_keep_their_digits_near_zero(dtype):
    z = sample(50, dtype) * np.float32(1e-20)
    assert_close(ops.expm1(tensor(z)), z, dtype)
    assert_close(ops.log1p(tensor(z)), z, dtype)


@pytest.mark.parametrize("dtype", FLOATS[2:], ids=str)
@pytest.mark.parametrize("name", [*FUNCTIONS, *SPECIAL])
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
