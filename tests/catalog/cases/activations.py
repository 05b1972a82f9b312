import numpy as np
import opdock
import torch
from scipy import special

from ..table import (
    ALL,
    BOOL,
    FLOATS,
    INTEGERS,
    REALS,
    SAME,
    Case,
    call,
    given,
    unary,
    x,
)

WIDE = [call(x(300, low=-30, high=30)), call(x(67, low=-0.01, high=0.01))]
ALONG = [call(x(3, 38)), call(x(3, 6, 4), 1), call(x(4, 5), 0), call(x(0, 4)), call(x(3, 0))]
FLOATS_ONLY = "it takes only floats"


def leaky(values, slopes=0.2):
    return np.where(values < 0, values * slopes, values)


def hardsigmoid(values):
    return np.clip(values.astype(float) / 6 + 0.5, 0, 1)


def hardswish(values):
    return np.where(values <= -3, 0, values * hardsigmoid(values))


def selu(values):
    return torch.selu(torch.from_numpy(values.astype(float))).numpy()


def softsign(values):
    return np.where(np.isinf(values), np.sign(values), values / (1 + abs(values)))


def swiglu(values, dim=-1):
    gates, rest = np.split(values, 2, dim)
    return gates * special.expit(gates) * rest


def softmin(values, axis=-1, dtype=float):
    return special.softmax(-values.real.astype(dtype), axis)


def has_slopes_between(results, values, lower=1 / 8, upper=1 / 3):
    slopes = results[0].astype(float)[values < 0] / values[values < 0]
    assert ((slopes > lower * 0.99) & (slopes < upper * 1.01)).all()
    np.testing.assert_array_equal(results[0].astype(float)[values >= 0], values[values >= 0])


def sums_to_one(results, _, tau=1, hard=False, dim=-1):
    shares = results[0].astype(float)
    np.testing.assert_allclose(shares.sum(dim), 1, 0.01)
    assert np.isin(shares, (0, 1)).all() if hard else (shares >= 0).all()


def finite(*shape):
    return x(*shape, special=False)


CASES = [
    *(Case(op, unary() + WIDE, FLOATS) for op in ("selu", "hardsigmoid", "mish")),
    Case("logsigmoid", unary(), FLOATS),
    *(
        Case(op, [call(x(300, low=low, high=high, special=False))], FLOATS, relative=True)
        for op in ("logsigmoid", "elu", "celu", "selu", "mish")
        for low, high in [(-30, 30), (-0.01, 0.01)]
    ),
    *(Case(op, unary() + unary(0.25), FLOATS) for op in ("elu", "hardshrink", "softshrink")),
    Case("celu", [*unary(), *unary(0.25), call(finite(9), -2.0)], FLOATS),
    Case("relu6", unary(low=-9, high=9), REALS),
    Case("leaky_relu", unary() + unary(-3), FLOATS),
    Case("leaky_relu", [call(x(3, 5), x(5)), call(x(9), 2)], REALS, leaky, "its slope is a float"),
    Case("leaky_relu", [call(x(9))], BOOL + INTEGERS, leaky, FLOATS_ONLY),
    Case(
        "prelu",
        [
            call(x(2, 3, 5), finite(3)),
            call(x(67), finite(1)),
            call(x(), finite()),
            call(x(0, 3), x(3)),
        ],
        FLOATS,
    ),
    Case("prelu", [call(x(2, 3), x(3))], INTEGERS, leaky, FLOATS_ONLY),
    Case(
        "rrelu",
        [*unary(special=False), call(finite(67), 0.5, 0.75)],
        FLOATS,
        verify=has_slopes_between,
    ),
    Case("hardswish", unary(special=False), FLOATS),
    Case("hardswish", unary(), FLOATS, hardswish, "it gives NaN for -inf"),
    *(
        Case(oracle.__name__, [call(x(67))], BOOL + INTEGERS, oracle, FLOATS_ONLY)
        for oracle in (selu, hardsigmoid, hardswish)
    ),
    Case("hardtanh", unary() + unary(-2.5, 0.25), FLOATS),
    Case("hardtanh", unary(1, 3), INTEGERS),
    Case(
        "hardtanh",
        [call(x(67))],
        INTEGERS,
        lambda values: np.clip(values, -1, 1),
        "it refuses a negative bound for unsigned integers",
        gives=[SAME],
    ),
    Case("threshold", [*unary(0.5, 9), call(given([1, 2, 3]), 2, -1.5)], FLOATS),
    Case(
        "fast_gelu", unary() + WIDE, FLOATS, lambda values: values * special.expit(1.702 * values)
    ),
    Case("softsign", unary(special=False), FLOATS),
    Case("softsign", unary(), FLOATS, softsign, "it gives NaN for an infinity"),
    Case("glu", ALONG, FLOATS),
    Case("swiglu", ALONG, FLOATS, swiglu),
    *(Case(op, [*ALONG, call(x(), 0)], FLOATS) for op in ("log_softmax", "softmin")),
    Case("softmin", [call(x(3, 5), (0,), dtype=opdock.float64)], ALL, softmin, "it takes no list"),
    Case(
        "gumbel_softmax",
        [call(finite(3, 37)), call(finite(3, 5, 2), 0.5, True, 1), call(finite(0, 3), 2.0, True)],
        FLOATS,
        verify=sums_to_one,
    ),
]
