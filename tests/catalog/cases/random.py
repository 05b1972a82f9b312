"""Shapes, dtypes and ranges. test_random.py checks the distributions."""

import numpy as np
import opdock

from ..table import ALL, BOOL, COMPLEX, FLOATS, REALS, SAME, Case, call, given, x

INEXACT = FLOATS + COMPLEX
ORDERED = BOOL + REALS
ONCE = ["float32"]
LIKE = [x(5, 7), x(), x(0, 2)]
POSITIVE = {"low": 1, "high": 3, "special": False}
WEIGHTS = given([[0, 1, 1, 0], [1, 0, 0, 1]])


def within(low, high):
    def verify(results, *_, **__):
        drawn = np.asarray(results[0])
        parts = np.array([drawn.real, drawn.imag] if np.iscomplexobj(drawn) else drawn, float)
        assert ((low <= parts) & (parts < high)).all()

    return verify


FINITE = within(-100, 100)


def broadcast(shape, *rest):
    return np.zeros(np.broadcast_shapes(shape, *map(np.shape, rest[:2])))


def for_each(shape, parameters, *_):
    return np.zeros(shape + parameters.shape)


def picks_positive_weights(results, weights, *_):
    assert np.take_along_axis(weights, results[0].astype(int), -1).all()


def sized(weights, count, *_):
    return np.zeros((*weights.shape[:-1], count), np.int64)


def is_permutation(results, source, *_, **__):
    rows = np.arange(source) if isinstance(source, int) else source
    np.testing.assert_array_equal(
        np.sort(np.atleast_1d(results[0]).astype(rows.dtype), 0), np.sort(np.atleast_1d(rows), 0)
    )


def with_parameters(op, verify):
    calls = [
        call((4, 1), x(3, **POSITIVE), x(**POSITIVE), 5),
        call((2,), 1, 2.5),
        call((0,), x(0), 1),
    ]
    return Case(
        op,
        calls[:1] + calls[2:],
        ["float32", "float64"],
        broadcast,
        "it broadcasts otherwise",
        verify,
    ), Case(
        op,
        calls,
        [dtype for dtype in ORDERED if dtype != "float64"],
        broadcast,
        "it broadcasts otherwise",
        verify,
        ["float32"],
    )


CASES = [
    *(
        case
        for op, verify in [("rand", within(0, 1)), ("randn", FINITE)]
        for case in [
            Case(
                op,
                [call(40, 50, dtype=SAME), call(0, 2, dtype=SAME), call(3)],
                INEXACT,
                verify=verify,
            ),
            Case(op, [call((), seed=3)], ONCE, lambda *_, **__: np.zeros(()), verify=verify),
            Case(
                f"{op}_like",
                [*map(call, LIKE), call(x(2), dtype=opdock.float16)],
                INEXACT,
                verify=verify,
            ),
            Case(f"{op}_like", [call(x(2), 3)], INEXACT, lambda a, _: a, verify=verify),
        ]
    ),
    Case(
        "randint",
        [call(0, 2, (40,), dtype=SAME), call(0, 1, ()), call(0, 2, (0,))],
        ORDERED,
        verify=within(0, 2),
    ),
    Case(
        "randint",
        [call(-(2**63) + 1, 2**63 - 1, (9,), 3)],
        ONCE,
        lambda *a: np.zeros(a[2], int),
        verify=within(-(2.0**63), 2.0**63),
    ),
    Case(
        "randint_like",
        [*(call(each, 0, 2) for each in LIKE), call(x(9), 0, 2, dtype=opdock.int8)],
        ORDERED,
        verify=within(0, 2),
    ),
    Case("randint_like", [call(x(9), -5, -2, 3)], ONCE, lambda a, *_: a, verify=within(-5, -2)),
    Case(
        "uniform",
        [call((900, 1), given([-2, 1], "int8"), 3, 5, SAME), call((0,), x(0), 9, None, SAME)],
        ("int32", *FLOATS),
        broadcast,
        verify=within(-2, 3),
        gives=[SAME],
    ),
    Case("standard_normal", [call((3, 4)), call(()), call((0,))], ONCE, verify=FINITE),
    Case("standard_normal", [call((3,), 1)], ONCE, broadcast, verify=FINITE),
    Case(
        "standard_laplace", [call((3, 4)), call((), 1), call((0,))], ONCE, broadcast, verify=FINITE
    ),
    *with_parameters("normal", FINITE),
    Case("normal", [call((2, 3), 1.0, 2.0)], ONCE, verify=FINITE),
    *with_parameters("laplace", FINITE),
    *with_parameters("gamma", within(0, 100)),
    Case(
        "random_gamma",
        [call((4,), x(2, 3, **POSITIVE), 1), call((), x(**POSITIVE)), call((2,), x(0))],
        ORDERED,
        for_each,
        verify=within(0, 100),
    ),
    Case(
        "random_poisson",
        [call((4,), x(2, 3, **POSITIVE), 1, SAME), call((2,), x(0), None, SAME)],
        REALS,
        for_each,
        verify=within(0, 100),
        gives=[SAME],
    ),
    Case("bernoulli", [call(each, 0.3) for each in LIKE], ORDERED, verify=within(0, 2)),
    Case(
        "bernoulli",
        [call(x(2, 3), given([0, 1, 0], "float64"), 1)],
        ALL,
        lambda a, p, _: (p + np.zeros(a.shape)).astype(a.dtype),
    ),
    Case(
        "multinomial",
        [call(WEIGHTS, 9), call(WEIGHTS, 2, False), call(x(3, **POSITIVE), 1), call(x(0, 3), 2)],
        FLOATS,
        verify=picks_positive_weights,
        gives=["int32"],
    ),
    Case(
        "multinomial",
        [call(WEIGHTS, 9, True, 1)],
        ORDERED,
        sized,
        verify=picks_positive_weights,
        gives=["int32"],
    ),
    Case(
        "multinomial_with_replacement",
        [call(WEIGHTS, 1, 0, 2), call(WEIGHTS, -1, 7, 9, True), call(x(0, 3), 1, 0, 2)],
        ORDERED,
        lambda weights, _, __, count, *___: sized(weights, count),
        "it takes only floats, and no empty batch",
        verify=picks_positive_weights,
        gives=["int64"],
    ),
    Case(
        "multinomial_with_replacement",
        [call(WEIGHTS, 1, 0, 2), call(WEIGHTS, -1, 7, 9, True)],
        FLOATS,
        verify=picks_positive_weights,
    ),
    Case("randperm", [call(100, dtype=SAME), call(0)], REALS, verify=is_permutation),
    Case(
        "randperm",
        [call(9, -1), call(9, 4, 2)],
        ONCE,
        lambda n, *_: np.arange(n),
        verify=is_permutation,
    ),
    Case(
        "shuffle",
        [call(x(9, 2)), call(x(), 1), call(x(0, 2))],
        ALL,
        lambda a, *_: a,
        verify=is_permutation,
    ),
]
