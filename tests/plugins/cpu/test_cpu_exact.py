"""Element-wise functions whose results are exact, over whole dtypes and at their edges."""

import operator

import numpy as np
import opdock
import pytest
from opdock import ops, tensor

from .operands import COMPLEX, FLOATS, INTEGERS, assert_close, assert_same, extremes, sample, widest

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def pairs(dtype):
    """Every pair of some edges, small numbers and random bits."""
    bits = sample(120, f"u{dtype.itemsize}").view(dtype)
    small = (sample(60) * 30).astype("int8" if dtype.kind in "iu" else "float32").astype(dtype)
    values = np.concatenate([extremes(dtype), bits, small, np.array([-1, 3]).astype(dtype)])
    return [each.ravel() for each in np.meshgrid(values, values)]


@pytest.mark.parametrize("dtype", INTEGERS + FLOATS[2:], ids=str)
@pytest.mark.parametrize("name", ["fmod", "remainder"])
def test_remainders(name, dtype):
    x, y = pairs(dtype)
    if dtype in INTEGERS:
        x, y = x[y != 0], y[y != 0]
    assert_same(getattr(ops, name)(tensor(x), tensor(y)), getattr(np, name)(x, y))


@pytest.mark.parametrize("dtype", INTEGERS + FLOATS[2:], ids=str)
def test_floor_divide(dtype):
    x, y = pairs(dtype)
    # Above this, NumPy's own float quotient may be off by one.
    kept = y != 0 if dtype in INTEGERS else ~(np.abs(x / y) > 1e6) | np.isinf(x / y)
    assert_same(tensor(x[kept]) // tensor(y[kept]), x[kept] // y[kept])


@pytest.mark.parametrize("dtype", ["int8", "int32", "uint64"])
@pytest.mark.parametrize("place", [0, 50_000, 100_002])
def test_a_remainder_by_zero_leaves_its_target_unchanged(dtype, place):
    x, y = ops.full((100_003,), 7, dtype=dtype), ops.full((100_003,), 4, dtype=dtype)
    y[place] = 0
    with pytest.raises(ZeroDivisionError, match="7 by zero"):
        x %= y
    assert (x.asnumpy() == 7).all()
    with pytest.raises(ZeroDivisionError):
        ops.fmod(x, y)


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
@pytest.mark.parametrize(
    "name",
    [
        "bitwise_and",
        "bitwise_or",
        "bitwise_xor",
        "bitwise_left_shift",
        "bitwise_right_shift",
        "gcd",
    ],
)
def test_functions_of_integers(name, dtype):
    x, y = pairs(dtype)
    assert_same(getattr(ops, name)(tensor(x), tensor(y)), getattr(np, name)(x, y))


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
@pytest.mark.parametrize("name", ["copysign", "nextafter"])
def test_functions_of_two_floats(name, dtype):
    x, y = pairs(dtype)
    # Of two equal zeros C gives the second, and NumPy's half types the first.
    expected = np.where(x == y, y, np.nextafter(x, y)) if name == "nextafter" else np.copysign(x, y)
    kept = ~np.isnan(y) if name == "copysign" else slice(None)
    assert_same(getattr(ops, name)(tensor(x[kept]), tensor(y[kept])), expected[kept])


@pytest.mark.parametrize("dtype", FLOATS[:2], ids=str)
@pytest.mark.parametrize("toward", [np.inf, -np.inf])
def test_nextafter_of_every_half(dtype, toward):
    x = np.arange(2**16, dtype=np.uint16).view(dtype)
    assert_same(ops.nextafter(tensor(x), toward), np.nextafter(x, np.full_like(x, toward)))


@pytest.mark.parametrize("dtype", FLOATS[2:], ids=str)
@pytest.mark.parametrize("name", ["trunc", "round", "signbit", "isinf", "isfinite", "nan_to_num"])
def test_functions_of_one_float(name, dtype):
    x = np.concatenate(
        [pairs(dtype)[0][:200], np.arange(-9, 9, 0.25, dtype), np.array([2**23 - 0.5], dtype)]
    )
    assert_same(getattr(ops, name)(tensor(x)), getattr(np, name)(x))


@pytest.mark.parametrize("dtype", FLOATS[2:], ids=str)
def test_ldexp_scales_exactly_across_the_range(dtype):
    x, exponents = pairs(dtype)[0][:200, None], np.arange(-2200, 2200, 13, dtype="int32")
    assert_same(ops.ldexp(tensor(x), tensor(exponents)), np.ldexp(x, exponents))


@pytest.mark.parametrize("dtype", FLOATS[2:], ids=str)
def test_whole_powers_and_logarithms_are_exact(dtype):
    counts = np.arange(11).astype(dtype)
    for base, logarithm in [(2, ops.log2), (10, ops.log10)]:
        powers = (base ** np.arange(11)).astype(dtype)
        assert_same(ops.pow(base, tensor(counts)), powers)
        assert_same(logarithm(tensor(powers)), counts)


@pytest.mark.parametrize("dtype", COMPLEX, ids=str)
def test_complex_arithmetic_neither_overflows_early_nor_loses_infinities(dtype):
    huge = float(np.finfo(dtype).max) / 8
    z = np.tile(np.array([3 * huge + 4j * huge, 3 / huge + 4j / huge, 1 - 2j], dtype), 7)
    assert_close(abs(tensor(z)), np.abs(widest(z)), z.real.dtype)
    assert_close(tensor(z) / tensor(z), np.ones(z.shape), dtype)
    infinite = tensor(np.full(9, complex(np.inf, np.nan), dtype))
    assert np.isinf(abs(infinite).asnumpy()).all()
    assert np.isinf((infinite * (1 + 1j)).asnumpy()).all()
    assert ((1 / infinite).asnumpy() == 0).all()


@pytest.mark.parametrize("name", ["mod", "and", "or", "xor", "lshift", "rshift"])
def test_pythons_operators(name):
    plain, in_place = getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")
    x, y = np.array([-7, 5, 12], "int32"), np.array([3, 2, 5], "int32")
    for left, right in [(tensor(x), tensor(y)), (x, tensor(y)), (tensor(x), y)]:
        assert_same(plain(left, right), plain(x, y))
    assert_same(plain(9, tensor(y)), plain(9, y))
    target = tensor(x)
    assert in_place(target, 3) is target
    assert_same(target, plain(x, 3))


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_the_sign_of_extreme_floats(dtype):
    x = extremes(dtype)
    assert_same(ops.sign(tensor(x)), np.where(x == 0, x, np.sign(x)))


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
def test_the_sign_of_extreme_complex_numbers(dtype):
    limits = np.finfo(dtype)
    sizes = np.array([limits.smallest_subnormal, limits.tiny, 1, limits.max])
    result = ops.sign(tensor(sizes.astype(dtype) * (1 - 1j))).asnumpy()
    np.testing.assert_allclose(result, (1 - 1j) / 2**0.5, rtol=2 * limits.eps)


def test_two_steps_in_one_loop_give_the_same_bits():
    x, y = (each[:9999] for each in pairs(np.dtype("float32")))
    z = x[::-1].copy()
    a, b, c = map(tensor, (x, y, z))
    assert_same(ops.addcmul(a, b, c, 3), x + 3 * (y * z))
    assert_same(ops.subtract(a, b, alpha=c), x - z * y)
    assert_same(ops.clamp(a, b, c), ops.minimum(ops.maximum(a, b), c).asnumpy())


def test_lerp_and_fmax_in_one_loop_give_the_bits_of_their_steps():
    x, y = pairs(np.dtype("float32"))
    weight = np.resize(np.float32([0, 0.3, -0.5, 0.5, 0.9, 1, -7, np.nan, np.inf]), x.shape)
    steps = np.where(abs(weight) < 0.5, x + weight * (y - x), y - (1 - weight) * (y - x))
    assert_same(ops.lerp(tensor(x), tensor(y), tensor(weight)), steps)
    numbers = [tensor(np.where(np.isnan(own), other, own)) for own, other in [(x, y), (y, x)]]
    assert_same(ops.fmax(tensor(x), tensor(y)), ops.maximum(*numbers).asnumpy())


@pytest.mark.parametrize(("dtype", "exponent"), [("complex64", 150), ("complex128", 1050)])
def test_ldexp_scales_complex_numbers_exactly(dtype, exponent):
    x = np.array([2.0**-100 * (1 - 3j)], dtype)
    expected = np.array([2.0 ** (exponent - 100) * (1 - 3j)], dtype)
    for other in (exponent, tensor([exponent]), tensor([float(exponent)])):
        assert_same(ops.ldexp(tensor(x), other), expected)


@pytest.mark.parametrize("wrap", [complex, tensor])
def test_ldexp_takes_a_complex_exponent_in_the_wider_dtype(wrap):
    result = ops.ldexp(tensor(np.ones(1)), wrap(1j))
    np.testing.assert_allclose(result.asnumpy(), 2**1j, rtol=1e-15)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("decimals", [-3, 1, 7])
def test_rounding_keeps_a_float_that_has_no_such_place(dtype, decimals):
    least = 2.1 / np.finfo(dtype).eps * 10.0**-decimals
    x = (np.linspace(1, 50, 500) * least).astype(dtype)
    assert_same(ops.round(tensor(x), decimals=decimals), x)


def test_the_sign_of_zero():
    assert ops.signbit(tensor([-0.0, 0.0, -1.0])).tolist() == [True, False, True]


def test_integers_are_compared_and_rounded_without_floats():
    x = tensor([2**62 + 1, -(2**63)])
    assert ops.isclose(x, tensor([2**62, 2**63 - 1]), 0, 0.5).tolist() == [False, False]
    assert ops.masked_fill(x, tensor([False, True]), 2.5).tolist() == [2**62 + 1, 2]
    assert ops.round(tensor([10**18 + 15, 25, -35]), decimals=-1).tolist() == [10**18 + 20, 20, -40]


def test_rounding_to_more_places_than_a_float_has():
    x = np.array([1.5, 3e38, 0, -np.inf], "float32")
    assert_same(ops.round(tensor(x), decimals=50), x)
    assert_same(ops.round(tensor(x), decimals=-50), np.array([0, 0, 0, -np.inf], "float32"))


def test_float_bounds_promote_integers():
    assert_same(ops.clamp(tensor([0, 1, 2]), 0.5, 1.5), np.array([0.5, 1, 1.5], "float32"))


def test_a_formula_on_halves_rounds_once():
    x = np.array([0, 0.5], "float16")
    assert_close(ops.logit(tensor(x), 1e-9), np.array([np.log(1e-9), 0]), x.dtype)


def test_a_fused_constant_keeps_its_operands_shape():
    graph = opdock.Graph()
    x = graph.input("x", opdock.float32, (2, 3))
    graph.output("y", ops.imag(ops.relu(x)) + ops.eps(x * 2))
    assert_same(graph.prepare().run([ops.ones((2, 3))])[0], np.full((2, 3), 2**-23, "float32"))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (ops.clamp, ValueError, "at least one bound"),
        (lambda x: ops.clip_by_value([x]), ValueError, "at least one bound"),
        (lambda x: ops.addn([x, x[:1]]), ValueError, r"one shape, not \[2\] and \[1\]"),
        (lambda x: ops.isclose(x, x, -1), ValueError, "must not be negative"),
        (lambda x: ops.masked_fill(x, x > 0, 1j), ValueError, "complex value"),
        (lambda x: ops.masked_fill(x.astype("int8"), x > 0, 300), IndexError, "does not fit int8"),
        (lambda x: ops.copysign(x, 1j), ValueError, "no sign"),
        (lambda x: x & 1, TypeError, "not float32"),
        (lambda _: ops.hann_window(-1), ValueError, "at least 0"),
    ],
)
def test_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call(tensor([1.0, 2.0]))
