"""Arithmetic, rounding, comparisons, bits and the other ops that are exact or nearly so."""

import functools
import operator

import ml_dtypes
import numpy as np
import opdock

from ..table import (
    ALL,
    BOOL,
    COMPLEX,
    FLOATS,
    INTEGERS,
    NUMBERS,
    REALS,
    SAME,
    SIGNED,
    UNSIGNED,
    Case,
    binary,
    call,
    given,
    mask,
    numpy_dtype,
    unary,
    x,
)

ORDERED = BOOL + REALS
INEXACT = FLOATS + COMPLEX
NONZERO = {"low": 1, "high": 9}
FINITE = {"special": False}
DROPS_NAN = "It gives 0 for NaN."
SIGNED_PAIRS = call(given([7, -7, 7, -7, 6, 0]), given([3, 3, -3, -3, -3, -2]))


def ternary(*rest, third=None, **keywords):
    shapes = [((67,), (67,), (67,)), ((3, 1, 5), (2, 1), ()), ((), (), ()), ((0, 3), (3,), (1,))]
    return [call(x(*a), x(*b), x(*c, **(third or {})), *rest, **keywords) for a, b, c in shapes]


def choices(*rest):
    return [call(mask(*shape), x(*shape), *rest) for shape in [(67,), (3, 2, 5), (), (0, 3)]]


def in_floats(function):
    """For the ops that make integers float32."""
    return lambda *operands: function(*(np.multiply(each, 1.0) for each in operands))


def limit_cases(dtype):
    """The cases whose results depend on the dtype, which an oracle does not otherwise see."""
    own, limits = numpy_dtype(dtype), ml_dtypes.finfo(numpy_dtype(dtype))
    largest = float(limits.max)
    edges = np.array([0, limits.smallest_subnormal, limits.tiny, 1, 2, largest, np.inf], float)
    edges = np.concatenate([edges, -edges, [np.nan]])

    def step(a, b):
        return np.nextafter(a.astype(own), np.asarray(b).astype(own)).astype(float)

    def replace(a, nan=0, posinf=largest, neginf=-largest):
        return np.nan_to_num(a, nan=nan, posinf=posinf, neginf=neginf)

    steps = [*binary(), call(given(edges[:, None], dtype), given(edges, dtype))]
    replaced = [
        *unary(),
        *unary(2.0),
        call(given(edges, dtype), posinf=3),
        call(given(edges, dtype), neginf=-3),
    ]
    reason = "It runs in 64 bits."
    return [
        Case("eps", unary(), [dtype], lambda a: np.full_like(a, float(limits.eps)), tolerance=0),
        Case("nextafter", steps, [dtype], step, reason, tolerance=0, relative=True),
        Case("nan_to_num", replaced, [dtype], replace, reason, tolerance=0, relative=True),
    ]


def division_cases(op, oracle, **keywords):
    def with_keywords(calls):
        return [call(*each.args, **keywords) for each in calls]

    # Quarters are exact in every float dtype, and so is what the oracles give for them.
    quarters = call(
        given(np.arange(-33, 34)[:, None] / 4), given([0.25, -0.75, 2.5, -3, np.inf, 0])
    )
    return [
        Case(op, with_keywords(binary(right=NONZERO)), REALS, oracle),
        Case(op, with_keywords([SIGNED_PAIRS]), SIGNED, oracle),
        Case(op, with_keywords([quarters]), FLOATS, oracle),
    ]


def truncated_quotient(a, b, **_):
    return np.trunc(a / b).astype(np.result_type(a, b))


def population_count(a, bits):
    return np.bitwise_count(a.astype(f"uint{bits}"))


ARITHMETIC = [
    *(Case(op, binary()) for op in ("add", "mul")),
    Case("sub", binary(), NUMBERS),
    Case("subtract", [*binary(), call(x(5), x(5), alpha=2)], NUMBERS),
    Case("subtract", binary(), BOOL, lambda a, b: a - 1 * b, "It refuses bools."),
    Case("addcmul", ternary(), BOOL, lambda a, b, c: a + 1 * b * c, "It refuses bools."),
    Case("div", binary(right=NONZERO), oracle=in_floats(np.divide)),
    *division_cases("div", None, rounding_mode="floor"),
    *division_cases("div", truncated_quotient, rounding_mode="trunc"),
    *division_cases("truncate_div", truncated_quotient),
    *division_cases("floor_divide", np.floor_divide),
    *(case for op in ("fmod", "truncate_mod") for case in division_cases(op, np.fmod)),
    *(case for op in ("remainder", "floor_mod") for case in division_cases(op, np.remainder)),
    Case(
        "xdivy",
        [*binary(right=NONZERO), call(given([0, 0]), given([0, 1]))],
        oracle=in_floats(lambda a, b: np.where((a == 0) & (b == b), 0, a / b)),
    ),
    *(Case(op, unary(**NONZERO)) for op in ("reciprocal", "inv")),
    *(Case(op, unary(), NUMBERS) for op in ("neg", "positive")),
    Case("positive", unary(), BOOL, lambda a: a, "It refuses bools."),
    Case("abs", unary(), NUMBERS),
    Case("abs", unary(), BOOL, np.abs, "It refuses bools."),
    Case("square", unary(), NUMBERS),
    Case("square", unary(), BOOL, lambda a: a, "It makes bools int64."),
    Case("addcmul", [*ternary(), *ternary(3)], NUMBERS),
    Case(
        "addcmul",
        [call(x(3), x(3), x(3), x(1, dtype="float64"))],
        FLOATS,
        lambda a, b, c, value: a + value * b * c,
        "It takes no tensor as the value.",
    ),
    Case("addcdiv", [*ternary(third=NONZERO), *ternary(0.5, third=NONZERO)], INEXACT),
    Case(
        "addcdiv",
        ternary(2, third=NONZERO),
        BOOL + INTEGERS,
        lambda a, b, c, value: a + value * (b / c),
        "It refuses integers.",
    ),
    Case("lerp", [*ternary(third={"low": 0, "high": 1}), call(x(9), x(9), 0.25)], INEXACT),
    Case(
        "lerp",
        [call(x(9), x(9), 0.75)],
        BOOL + INTEGERS,
        in_floats(lambda a, b, weight: a + weight * (b - a)),
        "It refuses integers.",
    ),
    *(
        Case(
            op,
            [call([x(*shape)] * count) for shape in [(67,), (), (0, 3)] for count in (1, 2, 30)],
            oracle=functools.partial(functools.reduce, operator.add),
            tolerance=8,
        )
        for op in ("addn", "accumulate_n")
    ),
    Case("gcd", binary({"low": -60, "high": 60}, {"low": -9, "high": 9}, None), INTEGERS),
    Case("lcm", binary({"low": -11, "high": 11}, {"low": -9, "high": 9}, None), INTEGERS),
]

TIES = given(np.arange(-8, 9) / 2)
ROUNDING = [
    *(Case(op, unary(), REALS, relative=True) for op in ("floor", "ceil", "trunc")),
    Case("frac", unary(), FLOATS),
    Case("frac", unary(), INTEGERS, np.zeros_like, "It refuses integers."),
    Case(
        "round",
        [
            *unary(),
            call(TIES),
            call(x(67), decimals=1),
            call(x(67, low=-900, high=900), decimals=-2),
        ],
        FLOATS,
        relative=True,
    ),
    Case(
        "round",
        [call(x(67, low=-120, high=120), decimals=places) for places in (0, 2, -1, -2, -30)],
        INTEGERS,
        np.round,
        "It takes no decimals for integers.",
    ),
]

BOUNDS = [*unary(0, 2), *unary(1), *unary(None, 2), *unary(3, 1), *ternary()]
LIMITS = [
    *(Case(op, binary(scalar=None), ORDERED) for op in ("maximum", "minimum", "fmax")),
    *(
        case
        for op in ("clamp", "clip_by_value")
        for case in (
            Case(op, BOUNDS, REALS),
            Case(op, ternary(), BOOL, np.clip, "It refuses bools."),
            Case(op, [call(x(9), x(9, dtype="float64"), x(dtype="float64"))], FLOATS),
        )
    ),
    Case(
        "clip_by_value",
        [call([x(3), x(2, 2)], 1, 2)],
        REALS,
        lambda parts, low, high: [np.clip(each, low, high) for each in parts],
        "It takes no list.",
    ),
    Case("nan_to_num", unary(1.0, 2.0, 3.0)),
    Case("nextafter", binary(scalar=None), ["float64"], tolerance=0),
    *(case for dtype in FLOATS for case in limit_cases(dtype)),
]

NEAR = call(given([1, 1, 1, 100, 0]), given([1, 1.25, 2, 101, 0.125]), 0.01, 0.2)
COMPARISONS = [
    *(Case(op, binary()) for op in ("equal", "eq", "ne")),
    *(
        Case(op, binary(), ORDERED)
        for op in ("less", "less_equal", "le", "greater", "gt", "greater_equal", "ge")
    ),
    *(Case(op, unary()) for op in ("isnan", "isinf", "isfinite", "isreal")),
    Case("isreal", [call(given([1, 1j, 2 + 0j]))], COMPLEX),
    *(Case(op, unary(), ORDERED) for op in ("isneginf", "isposinf", "signbit")),
    Case("isclose", [*binary(scalar=None), NEAR, call(x(40, 1), x(40), 0.5, 1.0, True)]),
    Case(
        "approximate_equal",
        [*binary(), call(*NEAR.args[:2], 0.5), call(*NEAR.args[:2], 1e-30)],
        oracle=lambda a, b, tolerance=1e-5: np.abs(a * 1.0 - b) < tolerance,
    ),
]

SHIFTS = [
    *binary({"low": -100, "high": 100}, {"low": 0, "high": 7}),
    call(x(9), given([[100], [64]])),
]
LOGIC = [
    *(Case(op, binary(scalar=None)) for op in ("logical_and", "logical_or", "logical_xor")),
    Case("logical_not", unary()),
    *(
        Case(op, [*choices(x()), *choices(True), call(mask(2, 1), x(3), x(4, 1, 1))])
        for op in ("where", "select")
    ),
    Case(
        "masked_fill",
        [call(each.args[1], each.args[0], value) for each in choices() for value in (1, x())],
    ),
    Case("masked_fill", [call(x(2, 3), mask(3), 2.5)]),
    *(Case(op, binary(), BOOL + INTEGERS) for op in ("bitwise_and", "bitwise_or", "bitwise_xor")),
    Case("invert", unary(), BOOL + INTEGERS),
    *(Case(op, SHIFTS, INTEGERS) for op in ("bitwise_left_shift", "bitwise_right_shift")),
    *(
        Case(
            "population_count",
            unary(low=-128, high=127),
            [dtype],
            functools.partial(population_count, bits=8 * numpy_dtype(dtype).itemsize),
            gives=["uint8"],
        )
        for dtype in SIGNED + UNSIGNED
    ),
]

SIGNS = [
    Case("sign", unary(**FINITE), ORDERED),
    Case("sgn", unary(**FINITE)),
    *(Case(op, unary(), NUMBERS, np.sign, DROPS_NAN) for op in ("sign", "sgn")),
    Case("copysign", binary(scalar=-2), ORDERED, relative=True),
    Case("heaviside", binary(FINITE, scalar=None), ORDERED),
    Case("heaviside", binary(), FLOATS, np.heaviside, DROPS_NAN),
    *(Case(op, unary()) for op in ("real", "conj", "angle")),
    Case("imag", unary(), COMPLEX),
    Case("imag", unary(), ORDERED, np.imag, "It refuses real numbers."),
    Case("polar", binary(FINITE, FINITE, None), FLOATS),
    Case(
        "polar",
        binary(scalar=None),
        BOOL + INTEGERS,
        in_floats(lambda size, angle: size * np.exp(1j * angle)),
        "It refuses integers.",
    ),
]

CASTS = [
    Case("cast", [*unary(opdock.DType[to], low=0, high=100, **FINITE), call(x(3), SAME)], ALL)
    for to in ("bool", "int8", "int64", "float16", "float64", "complex64")
]

CASES = ARITHMETIC + ROUNDING + LIMITS + COMPARISONS + LOGIC + SIGNS + CASTS
