"""The elementary and special functions, and windows. Their accuracy is measured elsewhere."""

import numpy as np
from scipy import special

from ..table import (
    ALL,
    BOOL,
    COMPLEX,
    FLOATS,
    INTEGERS,
    NUMBERS,
    REALS,
    SAME,
    Case,
    binary,
    call,
    given,
    unary,
    x,
)

ORDERED = BOOL + REALS
WHOLE = BOOL + INTEGERS
POSITIVE = {"low": 0.1, "high": 9}
FINITE = {"special": False}


def cases(op, calls, dtypes=ALL, **options):
    """A real result is judged by its own size, and a complex one by the largest."""
    return [
        Case(op, calls, [each for each in dtypes if each not in COMPLEX], relative=True, **options),
        Case(op, calls, [each for each in dtypes if each in COMPLEX], **options),
    ]


def scipy_cases(op, function, ordinary, calls, floats=FLOATS, **options):
    """SciPy judges every dtype and the special values, and PyTorch ordinary floats."""

    def oracle(*operands):
        return function(*(np.multiply(each, 1.0) for each in operands))

    reason = "It differs at the poles and infinities, or refuses integers."
    return [
        Case(op, ordinary, floats, **options),
        Case(op, calls, ORDERED, oracle, reason, **options),
    ]


def at_infinity(function, limit):
    """SciPy gives NaN for some limits that exist."""
    return lambda a: np.where(np.isinf(a), limit(a), function(a))


def rough_floats(op):
    """PyTorch's J and Y have only ten digits, so they cannot judge float64."""
    return FLOATS[:-1] if op[-2] in "jy" else FLOATS


def zeta(s, q):
    return np.where(
        s > 1, at_infinity(lambda q: special.zeta(s, q), np.zeros_like)(q), special.zeta(s, q)
    )


ELEMENTARY = [
    case
    for op in (
        *("exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sqrt", "sigmoid"),
        *("sin", "cos", "tan", "asin", "acos", "atan"),
        *("sinh", "cosh", "tanh", "asinh", "acosh", "atanh"),
    )
    for case in cases(op, unary() + unary(low=-1, high=1))
]

POWERS = [
    *cases("rsqrt", unary(**POSITIVE)),
    *cases("pow", binary(right={"low": 0, "high": 3}), NUMBERS, tolerance=8),
    Case("float_power", binary(right={"low": 0, "high": 3}), ORDERED, gives=["float64"]),
    Case("float_power", binary(), COMPLEX, gives=["complex128"], tolerance=16),
    Case("ldexp", binary(scalar=None), FLOATS + COMPLEX),
    Case("ldexp", binary(), WHOLE, lambda a, b: a * 2.0**b, "It keeps the powers integers."),
    *cases("atan2", binary(scalar=None), ORDERED),
    *scipy_cases("hypot", np.hypot, binary(scalar=None), binary(), relative=True),
    *scipy_cases("logaddexp", np.logaddexp, binary(scalar=None), binary()),
    *scipy_cases("logaddexp2", np.logaddexp2, binary(scalar=None), binary()),
    Case("xlogy", [*binary(right=POSITIVE), call(given([[0], [1]]), given([0, 1]))], ORDERED),
    Case("xlogy", binary(), COMPLEX, special.xlogy, "It refuses complex numbers."),
    Case(
        "logit", [*unary(low=0, high=1), *unary(0.125), *unary(2.0**-20, low=-1, high=0.9)], ORDERED
    ),
    Case(
        "sinc",
        [*unary(**FINITE)[:2], *unary(low=-0.9, high=0.9), call(given([0, 1, 3]))],
        tolerance=16,
    ),
    *(Case(op, unary(), ORDERED, relative=True) for op in ("deg2rad", "rad2deg")),
]

ACTIVATIONS = [
    Case("relu", [*unary(), call(x(5), True)], REALS),
    Case("gelu", [*unary(**FINITE), *unary("tanh", **FINITE)], FLOATS),
    Case("silu", unary(), FLOATS + COMPLEX),
    Case("silu", unary(), WHOLE, lambda a: a * special.expit(a * 1.0), "It refuses integers."),
    Case("tanhshrink", unary(), FLOATS + COMPLEX, tolerance=8),
    Case("tanhshrink", unary(), WHOLE, lambda a: a - np.tanh(a * 1.0), "It refuses bools."),
]

BESSEL = {
    "i0": at_infinity(special.i0, np.abs),
    "bessel_i0": at_infinity(special.i0, np.abs),
    "bessel_i1": at_infinity(special.i1, np.positive),
    "bessel_j0": at_infinity(special.j0, np.zeros_like),
    "bessel_j1": at_infinity(special.j1, np.zeros_like),
    "bessel_y0": at_infinity(special.y0, lambda a: np.where(a > 0, 0, np.nan)),
    "bessel_y1": at_infinity(special.y1, lambda a: np.where(a > 0, 0, np.nan)),
    **{
        f"bessel_{name}": getattr(special, name)
        for name in ("i0e", "i1e", "k0", "k0e", "k1", "k1e")
    },
}
SMALL = {"low": 0.1, "high": 4, **FINITE}
ORDERS = [call(order, x(67, low=0.1, **FINITE)) for order in (0, 2, 5)]

SPECIAL = [
    *(Case(op, unary(), ORDERED, relative=True, tolerance=8) for op in ("erf", "erfc")),
    Case("erfinv", unary(low=-1, high=1), ORDERED, relative=True, tolerance=8),
    *(
        case
        for op, function in BESSEL.items()
        for case in scipy_cases(
            op, function, unary(**SMALL), unary(low=-9, high=30), rough_floats(op), tolerance=16
        )
    ),
    *scipy_cases(
        "digamma", special.digamma, unary(low=2, high=9, **FINITE), unary(high=30), tolerance=16
    ),
    *scipy_cases(
        "polygamma",
        special.polygamma,
        ORDERS,
        [
            *ORDERS,
            *(call(x(*shape, dtype="uint8"), x(*shape, **SMALL)) for shape in [(9,), (), (0,)]),
        ],
        tolerance=16,
    ),
    Case(
        "mvlgamma", [*unary(1, **SMALL), *unary(4, low=2, high=9, **FINITE)], FLOATS, tolerance=16
    ),
    *scipy_cases(
        "zeta", zeta, binary({**SMALL, "low": 1.1}, SMALL), binary(FINITE, SMALL), tolerance=16
    ),
    *scipy_cases(
        "igamma",
        special.gammainc,
        binary(SMALL, SMALL, None),
        binary(POSITIVE, POSITIVE),
        tolerance=32,
    ),
    *scipy_cases(
        "igammac",
        special.gammaincc,
        binary(SMALL, SMALL, None),
        binary(POSITIVE, POSITIVE),
        tolerance=32,
    ),
]


def window_cases(op, oracle, default, *more):
    calls = [
        call(size, periodic, dtype=SAME) for size in (0, 1, 2, 67) for periodic in (True, False)
    ]
    return [
        Case(op, [*calls, call(10, False, *more, dtype=SAME)], FLOATS, tolerance=8),
        Case(op, [call(10, False)], [default], oracle, "It computes in float32.", tolerance=8),
    ]


WINDOWS = [
    *window_cases("bartlett_window", lambda size, _: np.bartlett(size), "float32"),
    *window_cases("blackman_window", lambda size, _: np.blackman(size), "float32"),
    *window_cases("hamming_window", lambda size, _: np.hamming(size), "float32", 0.6, 0.4),
    *window_cases("hann_window", lambda size, _: np.hanning(size), "float64"),
    *window_cases("kaiser_window", lambda size, _: np.kaiser(size, 12), "float64", 5.0),
]

CASES = [case for case in ELEMENTARY + POWERS + ACTIVATIONS + SPECIAL + WINDOWS if case.dtypes]
