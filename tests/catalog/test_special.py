"""The error of the special functions, against mpmath."""

import mpmath as mp
import numpy as np
import opdock
import pytest
from opdock import ops, tensor
from scipy import special

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

DTYPES = ["float32", "float64"]


def draw(low, high, count=150):
    """Half are spread evenly, and half over the binades."""
    rng = np.random.default_rng(0)
    start = max(low, 1e-30)
    binades = np.exp(rng.uniform(np.log(start), np.log(high), count))
    return rng.permutation(np.concatenate([rng.uniform(low, min(high, 20), count), binades]))


def lgamma(x):
    return ops.mvlgamma(x, 1)


def errors(function, exact, dtype, *operands, floor=None):
    """In units of the last place of the result, or of `floor(*operands)` if that is larger."""
    operands = [each.astype(dtype) for each in operands]
    results = function(*map(tensor, operands)).asnumpy()
    found = []
    with mp.workdps(40):
        for result, *point in zip(
            results.tolist(), *(each.tolist() for each in operands), strict=True
        ):
            expected = exact(*map(mp.mpf, point))
            rounded = np.array(max(abs(float(expected)), floor(*point) if floor else 0), dtype)
            if np.isinf(rounded):
                assert result == np.inf * float(mp.sign(expected)), point
            else:
                found.append(float(abs(result - expected) / float(np.spacing(rounded))))
    return np.array(found)


def envelope(x):
    """The height of the waves of J and Y, beside which their error is small."""
    return abs(x) ** -0.5 if abs(x) > 0.5 else 0


def hurwitz(s, q):
    # mpmath's own error is relative to 1.
    with mp.workdps(40 + int(s * abs(mp.log10(abs(q))))):
        return mp.zeta(s, q)


UNARY = {
    "erfinv": (mp.erfinv, np.tanh(draw(-6, 6)), None),
    "digamma": (mp.digamma, draw(-20, 1e30), lambda x: 1 + abs(np.log(abs(x))) * (x < 0)),
}
for n in (0, 1):
    UNARY |= {
        f"bessel_i{n}": (lambda x, n=n: mp.besseli(n, x), draw(-20, 800), None),
        f"bessel_i{n}e": (lambda x, n=n: mp.besseli(n, x) * mp.exp(-abs(x)), draw(-20, 1e9), None),
        f"bessel_k{n}": (lambda x, n=n: mp.besselk(n, x), draw(0, 800, 60), None),
        f"bessel_k{n}e": (lambda x, n=n: mp.besselk(n, x) * mp.exp(x), draw(0, 1e9, 60), None),
        f"bessel_j{n}": (lambda x, n=n: mp.besselj(n, x), draw(-20, 1e15), envelope),
        f"bessel_y{n}": (lambda x, n=n: mp.bessely(n, x), draw(0, 1e15), envelope),
    }


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("name", UNARY)
def test_a_function_of_one_operand(name, dtype):
    exact, x, floor = UNARY[name]
    assert errors(getattr(ops, name), exact, dtype, x, floor=floor).max() <= 4


@pytest.mark.parametrize("dtype", DTYPES)
def test_lgamma(dtype):
    assert errors(lgamma, mp.loggamma, dtype, draw(0, 1e36)).max() <= 4


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("s", [1.001, 1.5, 2, 3, 7.25, 40])
def test_zeta(s, dtype):
    q = draw(0, 1e4, 20)
    assert errors(ops.zeta, hurwitz, dtype, np.full_like(q, s), q).max() <= 10 + s


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("n", [1, 2, 5, 30])
def test_polygamma(n, dtype):
    def exact(n, x):
        return (-1) ** (n + 1) * mp.factorial(n) * hurwitz(n + 1, x)

    def floor(n, x):
        return special.factorial(n) * 2 ** (n + 1) * (x < 0)

    x = draw(-20, 1e4, 20)
    assert errors(ops.polygamma, exact, dtype, np.full_like(x, n), x, floor=floor).max() <= 5 + n


def test_polygamma_where_its_factors_leave_the_range():
    for n, x in [(100, 1e4), (300, 200.0), (2000, 740.0)]:
        result = ops.polygamma(n, tensor(x, opdock.float64)).item()
        assert result == pytest.approx(float(mp.polygamma(n, x)), rel=1e-11, abs=0)


def test_a_far_negative_start_takes_no_longer():
    x = tensor(-1e15 + 0.5, opdock.float64)
    assert ops.zeta(2, x).item() == pytest.approx(np.pi**2, rel=1e-14)
    assert ops.polygamma(1, x).item() == pytest.approx(np.pi**2, rel=1e-14)


@pytest.mark.parametrize(
    ("name", "exact"), [("igamma", special.gammainc), ("igammac", special.gammaincc)]
)
def test_incomplete_gamma(name, exact):
    a, x = (each.astype("float32") for each in np.meshgrid(draw(0, 2000, 80), draw(0, 2e4, 80)))
    a, x = (
        np.concatenate([a, a]),
        np.concatenate([x, a * np.linspace(0.7, 1.4, len(a), dtype="float32")[:, None]]),
    )
    expected = exact(a.astype(float), x.astype(float))
    function = getattr(ops, name)
    narrow = function(tensor(a), tensor(x)).asnumpy()
    assert np.max(np.abs(narrow - expected) / np.spacing(expected.astype("float32"))) <= 1
    wide = function(tensor(a.astype(float)), tensor(x.astype(float))).asnumpy()
    np.testing.assert_allclose(wide, expected, rtol=1e-11, atol=1e-300)


@pytest.mark.parametrize("a", [9e4, 1e5, 1e6, 9.9e6, 1e9, 1e12, 1e15, 1e25])
@pytest.mark.parametrize("deviations", [-30, -6, -1, 0, 0.1, 5, 30])
def test_incomplete_gamma_of_a_large_shape(a, deviations):
    x = a + deviations * a**0.5
    with mp.workdps(60):
        shape, spread = mp.mpf(a), mp.sqrt(a)
        peak = (shape - 1) * mp.log(x) - x

        def density(step):
            t = x + step * spread
            return mp.exp((shape - 1) * mp.log(t) - t - peak)

        steps = [0, 0.5, 2, 15] if deviations >= 0 else [-15, -2, -0.5, 0]
        area = mp.quad(density, steps, method="gauss-legendre", maxdegree=4)
        smaller = float(area * spread * mp.exp(peak - mp.loggamma(shape)))
    operands = tensor(np.array(a)), tensor(np.array(x))
    tails = [ops.igamma(*operands).item(), ops.igammac(*operands).item()]
    expected = [1 - smaller, smaller] if deviations >= 0 else [smaller, 1 - smaller]
    np.testing.assert_allclose(tails, expected, rtol=1e-11)


@pytest.mark.parametrize("a", [1e-320, 1e-300, 1e-40])
def test_incomplete_gamma_of_a_tiny_shape(a):
    x = np.array([1e-320, 1e-40, 0.5, 3, 1e4])
    assert ops.igamma(a, tensor(x)).tolist() == [1] * len(x)
    upper = ops.igammac(a, tensor(x)).asnumpy()
    np.testing.assert_allclose(upper, a * special.exp1(x), rtol=1e-13, atol=1e-323)


EDGES = [0.0, -0.0, 1.0, -1.0, -2.0, 2.0, np.inf, -np.inf, np.nan]


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(
    ("name", "exact"),
    [
        ("erfinv", special.erfinv),
        ("digamma", special.digamma),
        ("bessel_k0e", special.k0e),
        ("bessel_k1e", special.k1e),
        ("bessel_i1e", special.i1e),
    ],
)
def test_poles_and_limits(name, exact, dtype):
    result = getattr(ops, name)(tensor(np.array(EDGES, dtype))).asnumpy()
    np.testing.assert_allclose(result, exact(EDGES), rtol=1e-6)


def test_an_order_that_polygamma_lacks_gives_nan():
    assert np.isnan(ops.polygamma(tensor([-1, 0.5, np.inf, np.nan]), 2.0).asnumpy()).all()


def test_mvlgamma_refuses_an_element_outside_its_domain():
    with pytest.raises(ValueError, match=r"above \(p - 1\) / 2, which is 1"):
        ops.mvlgamma(tensor([3.0, 1.0]), 3)
