"""test_derivatives.py has the functions of several ops."""

import numpy as np

from ..table import ALL, NUMBERS, Case, call, x

FINITE = {"special": False, "low": 0, "high": 2}


def inexact(array):
    return array + 0.0 if array.dtype.kind in "fc" else array.astype("float64")


def jet(fn, primals, series):
    """By Faà di Bruno's formula for exp, and by Leibniz's for a product."""
    if fn == "mul":
        (a, b), ((a1, a2), (b1, b2)) = map(inexact, primals), map(inexact, series)
        return a * b, np.stack([a1 * b + a * b1, a2 * b + 2 * a1 * b1 + a * b2])
    value, series = np.exp(inexact(primals)), inexact(series)
    if series.shape == primals.shape:
        return value, value * series[None]
    x1, x2, x3 = series
    return value, value * np.stack([x1, x2 + x1**2, x3 + 3 * x1 * x2 + x1**3])


def derivative(fn, primals, order):
    angle = inexact(primals)
    return np.sin(angle), [np.sin, np.cos][order % 2](angle) * (-1) ** (order // 2)


CASES = [
    Case(
        "jet",
        [
            call("exp", x(4, 5, **FINITE), x(3, 4, 5, **FINITE)),
            call("exp", x(**FINITE), x(**FINITE)),
            call("exp", x(0, 2), x(3, 0, 2)),
            call(
                "mul",
                (x(4, **FINITE), x(3, 1, **FINITE)),
                (x(2, 4, **FINITE), x(2, 3, 1, **FINITE)),
            ),
        ],
        NUMBERS,
        jet,
    ),
    Case(
        "derivative",
        [call("sin", x(4, 5), 1), call("sin", x(), 6), call("sin", x(9), 43), call("sin", x(0), 2)],
        NUMBERS,
        derivative,
    ),
    Case("stop_gradient", [call(x(2, 3)), call(x()), call(x(0, 2))], ALL),
]
