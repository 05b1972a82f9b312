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
    Case,
    call,
    given,
    index,
    mask,
    x,
)

ORDERED = BOOL + REALS
CUBE, EMPTY = x(3, 37, 4), x(2, 0, 3)
SMALL = x(3, 9, 4, low=-2, high=2)
ALONG = [call(CUBE, 1), call(CUBE, -1, True), call(x(), 0), call(EMPTY, 0)]
AXES = [call(CUBE), call(CUBE, (0, 2), True), *ALONG]
FINITE = x(3, 37, 4, special=False)
SPREAD = [
    call(FINITE),
    call(FINITE, (0, 2), 2, True),
    call(FINITE, 1, 1),
    call(x(special=False)),
    call(EMPTY, 0),
    call(x(2, special=False), 0, 3),
]
SCANS = [call(SMALL, 1), call(SMALL, -1), call(x(), 0), call(EMPTY, 1)]
STARTED = [
    call(CUBE, 1, initial=1),
    call(CUBE, None, True, initial=0, where=mask(37, 1)),
    call(EMPTY, 1, initial=1),
]


def mean_of_integers(array, axis=None, keep=False):
    total = array.astype(object).sum(axis, keepdims=keep)
    return np.trunc(np.asarray(total / (array.size // max(np.size(total), 1) or 1), float)).astype(
        array.dtype
    )


def extreme(function):
    def oracle(array, axis=None, keep=False, initial=None, where=True):
        return function(array, axis, keepdims=keep, initial=array.dtype.type(initial), where=where)

    return oracle


def with_index(pair, find):
    def oracle(array, axis=None, keep=False, initial=None, where=True):
        if initial is not None:
            start = array.dtype.type(initial)
            array = pair(np.where(where, array, start), start)
            array = array if array.size else np.insert(array, 0, start, axis)
        return pair.reduce(array, axis, keepdims=keep), find(array, axis, keepdims=keep)

    return oracle


def median(skips_nan):
    def oracle(array, axis=-1, keep=False):
        slices = np.moveaxis(np.atleast_1d(array), axis, -1)
        is_nan = slices != slices
        middle = np.maximum((~is_nan).sum(-1, keepdims=True) - 1, 0) // 2
        indices = np.take_along_axis(np.argsort(slices, kind="stable"), middle, -1)
        if not skips_nan:
            indices = np.where(
                is_nan.any(-1, keepdims=True), is_nan.argmax(-1, keepdims=True), indices
            )
        results = np.take_along_axis(slices, indices, -1), indices
        return [np.moveaxis(each, -1, axis) if keep else each[..., 0] for each in results]

    return oracle


def histogram(array, bins=100, low=0, high=0):
    if low == high and array.size:
        low, high = (
            array.min() - 1.0 * (np.ptp(array) == 0),
            array.max() + 1.0 * (np.ptp(array) == 0),
        )
    return np.histogram(array, bins, (low, high))[0]


def spread(root, gives_mean):
    def oracle(array, axis=None, ddof=0, keep=False):
        array = array + 0.0
        result = (np.std if root else np.var)(array, axis, ddof=ddof, keepdims=keep)
        return (result, array.mean(axis, keepdims=keep)) if gives_mean else result

    return oracle


CASES = [
    Case(
        "sum",
        [*AXES, call(EMPTY, 1), call(CUBE, 0, dtype=opdock.complex128)],
        BOOL + INTEGERS[:-1] + FLOATS + COMPLEX,
    ),
    Case("sum", AXES, ["uint64"], gives=[SAME]),
    Case(
        "prod",
        [call(x(5)), call(SMALL, 1), call(SMALL, -1, True, SAME), call(x(), 0), call(EMPTY, 1)],
        BOOL + INTEGERS[:-1] + FLOATS + COMPLEX,
        tolerance=16,
    ),
    Case("prod", [call(SMALL, 1)], ["uint64"], gives=[SAME]),
    Case("prod", [call(x(2, 3, 2), (0, 2))], FLOATS, np.prod, "it takes one axis"),
    Case("mean", AXES, FLOATS + COMPLEX, tolerance=16),
    Case("mean", AXES[:4], INTEGERS, mean_of_integers, "it takes no integers"),
    Case("all", [*AXES, call(EMPTY, 1), call(x(5, 2, low=0, high=1), 1)], gives=["bool"]),
    Case("any", [*AXES, call(EMPTY, 1), call(x(5, 2, low=0, high=1), 1)], gives=["bool"]),
    Case("count_nonzero", [call(CUBE, 1), call(CUBE, (0, 2)), call(EMPTY, 1)], gives=["int32"]),
    Case(
        "count_nonzero",
        [call(CUBE, (), True, opdock.int16)],
        ALL,
        lambda a, *_: np.count_nonzero(a, keepdims=True),
        gives=["int16"],
    ),
    Case("logsumexp", [*AXES[1:], call(EMPTY, 1)], ORDERED),
    Case("amax", AXES[1:], ORDERED),
    Case("amin", AXES[1:], ORDERED),
    Case("amax", STARTED, ORDERED, extreme(np.amax)),
    Case("amin", STARTED, ORDERED, extreme(np.amin)),
    Case(
        "aminmax",
        [call(CUBE), call(CUBE, axis=None), call(CUBE, axis=-1, keepdims=True), call(EMPTY)],
        ORDERED,
    ),
    Case("argmax", [call(CUBE), call(CUBE, None, True), *ALONG], REALS, gives=["int64"]),
    Case("argmin", [call(CUBE), call(CUBE, None, True), *ALONG], REALS, gives=["int32"]),
    Case("argmax", ALONG[:1], BOOL, np.argmax, "it takes no bools"),
    Case("argmin", ALONG[:1], BOOL, np.argmin, "it takes no bools", gives=["int32"]),
    Case("max", ALONG, ORDERED),
    Case("min", ALONG, ORDERED),
    Case(
        "max",
        [call(CUBE), *STARTED],
        ORDERED,
        with_index(np.maximum, np.argmax),
        "it gives no index here",
    ),
    Case(
        "min",
        [call(CUBE), *STARTED],
        ORDERED,
        with_index(np.minimum, np.argmin),
        "it gives no index here",
    ),
    Case(
        "median",
        [call(CUBE), *ALONG],
        ORDERED,
        median(False),
        "it may give the index of any equal element",
    ),
    Case(
        "nanmedian",
        [call(CUBE), *ALONG],
        ORDERED,
        median(True),
        "it may give the index of any equal element",
    ),
    Case("median", [call(given([[4, 1, 3, 2]]), 1, True)], REALS),
    Case("nanmedian", [call(given([[4, 1, 3, 2]]), 1, True)], REALS),
    Case("nansum", [*AXES, call(EMPTY, 1)], NUMBERS[:-2], gives=[SAME], tolerance=16),
    Case(
        "nansum",
        [call(CUBE, 1, dtype=opdock.complex128)],
        ALL,
        lambda a, axis, dtype: np.nansum(a, axis, dtype),
        "it takes no complex numbers",
    ),
    Case("nanmean", [*AXES, call(CUBE, 1, dtype=opdock.float64)], FLOATS, tolerance=16),
    Case(
        "nanmean",
        ALONG[:1],
        BOOL + INTEGERS + COMPLEX,
        np.nanmean,
        "it takes only floats",
        tolerance=16,
    ),
    Case(
        "histc",
        [
            call(x(999, special=False)),
            call(CUBE, 7, -1, 2.5),
            call(x(special=False), 3),
            call(EMPTY, 2),
        ],
        FLOATS[2:],
    ),
    Case(
        "histc",
        [call(x(9000, special=False), 5), call(CUBE, 4, -2, 2)],
        FLOATS[:2],
        histogram,
        "it gives a half type",
        gives=["float32"],
    ),
    Case(
        "histc",
        [call(x(9000), 5), call(CUBE, 4, -2, 2)],
        INTEGERS,
        histogram,
        "it takes no integers",
        gives=["int32"],
    ),
    Case(
        "bincount",
        [call(x(3000, low=0)), call(x(0), None, 2), call(x(9, low=0), x(9, dtype="int8"), 7)],
        INTEGERS,
        gives=["float32"],
    ),
    Case("bincount", [call(index(3, 2000), x(2000, special=False))], ["float32", "float64"]),
    Case("cumsum", [call(SMALL, 1), call(x(70), 0, SAME), *SCANS[1:]], NUMBERS, gives=[SAME]),
    Case("cumprod", [call(x(7), 0, SAME), *SCANS], NUMBERS, gives=[SAME]),
    Case("cumsum", SCANS, BOOL),
    Case("cumprod", SCANS, BOOL),
    Case("cummax", SCANS, ORDERED),
    Case("cummin", SCANS, ORDERED, gives=[None, "int32"]),
    Case("logcumsumexp", [*SCANS, call(x(40, low=-300, high=300), 0)], FLOATS),
    Case(
        "logcumsumexp",
        SCANS[:2],
        BOOL + INTEGERS,
        lambda a, axis: np.logaddexp.accumulate(a + 0.0, axis),
        "it takes only floats",
    ),
]
for name in ("var", "std", "var_mean", "std_mean"):
    by_numpy = spread("std" in name, "mean" in name)
    why = "it takes no integers, and its mean of an infinity is NaN"
    CASES.append(Case(name, SPREAD, FLOATS + COMPLEX, tolerance=16))
    CASES.append(Case(name, [call(CUBE, 1, True)], ORDERED, by_numpy, why, tolerance=16))
