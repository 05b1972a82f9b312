import numpy as np

from ..table import ALL, BOOL, REALS, Case, Operand, call, given, x

ORDERED = BOOL + REALS
CUBE, EMPTY = x(3, 37, 4), x(2, 0, 3)
SORTS = [call(CUBE), call(CUBE, 1, True), call(x()), call(EMPTY, 0)]
DISTINCT = given([[4, 1, 3, 2], [0, 5, 9, 7]])
RUNS = given([[1, 1, 0, 0, 1], [1, 1, 0, 1, 1]])
UNSTABLE = "it may order equal elements in any way"


def ascending(*shape):
    return Operand(lambda rng, _: np.sort(rng.integers(0, 4, shape)))


def order_of(array, axis=-1, descending=False):
    # Ranks reverse the order without reversing ties, and count every NaN as one largest value.
    ranks = np.unique(np.atleast_1d(array), return_inverse=True)[1].reshape(
        np.atleast_1d(array).shape
    )
    return np.argsort(-ranks if descending else ranks, axis, kind="stable").reshape(array.shape)


def top(array, k=None, axis=-1, largest=True, _sorted=True):
    indices = order_of(array, axis, largest)
    if array.ndim == 0:
        return array, indices
    indices = indices if k is None else indices.take(range(k), axis)
    return np.take_along_axis(array, indices, axis), indices


def in_top(scores, targets, k):
    def holds(row, target):
        return 0 <= target < len(row) and np.isfinite(row[target]) and (row > row[target]).sum() < k

    return np.array(list(map(holds, scores, targets)), bool)


def unique(array, padding=None):
    firsts, inverse = [], []
    for value in array.flat:
        inverse.append(next((n for n, first in enumerate(firsts) if first == value), len(firsts)))
        firsts += [value] * (inverse[-1] == len(firsts))
    firsts += [] if padding is None else [padding] * (array.size - len(firsts))
    return np.array(firsts, array.dtype), np.array(inverse, np.int32).reshape(array.shape)


def runs(array):
    return array[np.r_[True, array[1:] != array[:-1]]]


def with_boundary_tensor(function):
    return lambda input, boundaries, right: function(
        input, input.new_tensor(boundaries), right=right
    )


def with_inverse(function):
    return lambda input: function(input, return_inverse=True)


NARROW = [dtype for dtype in ORDERED if dtype != "int64"]
UNIQUE = [call(x(5, 9)), call(RUNS), call(x()), call(EMPTY)]

CASES = [
    Case(
        "sort",
        SORTS,
        ORDERED,
        lambda a, axis=-1, down=False: top(a, None, axis, down),
        UNSTABLE,
        gives=[None, "int32"],
    ),
    Case("sort", [call(DISTINCT, 1, True)], REALS, gives=[None, "int32"]),
    Case("argsort", SORTS, ORDERED, order_of, UNSTABLE, gives=["int32"]),
    Case("argsort", [call(DISTINCT, 1, True)], REALS, gives=["int32"]),
    Case("msort", [call(CUBE), call(x()), call(EMPTY)], ORDERED),
    Case(
        "topk",
        [
            call(CUBE, 2),
            call(CUBE, 37, 1, False),
            call(x(2, 900), 3, -1, True, False),
            call(x(), 1),
            call(CUBE, 0),
            call(EMPTY, 1),
        ],
        ORDERED,
        top,
        UNSTABLE,
        gives=[None, "int32"],
    ),
    Case("topk", [call(DISTINCT, 2, 1, False, True)], REALS, gives=[None, "int32"]),
    Case(
        "intopk",
        [
            call(x(5, 6), given([0, 5, 6, -1, 2], "int32"), 3),
            call(x(2, 0), given([0, 1], "int64"), 1),
        ],
        REALS,
        in_top,
    ),
    Case(
        "searchsorted",
        [
            call(ascending(9), x(3, 7)),
            call(ascending(2, 6), x(2, 11), right=True),
            call(ascending(5), x(), side="right", out_int32=True),
            call(DISTINCT, x(2, 3), sorter=given([[1, 3, 2, 0], [0, 1, 3, 2]], "int64")),
            call(ascending(0), x(2)),
        ],
        REALS,
    ),
    Case(
        "searchsorted",
        [call(ascending(5), 1.5), call(ascending(5), 2)],
        REALS,
        np.searchsorted,
        "it names a number `self`",
    ),
    Case(
        "bucketize",
        [
            call(CUBE, [-1, 0, 0, 2]),
            call(CUBE, [-1.5, 0, 2.0], right=True),
            call(x(), []),
            call(EMPTY, [1]),
        ],
        REALS,
        lambda a, bounds, right=False: np.searchsorted(bounds, a, "right" if right else "left"),
        "it takes a tensor",
        gives=["int32"],
    ),
    Case(
        "bucketize",
        [call(CUBE, [0, 1, 1, 3]), call(CUBE, [0, 2], right=True)],
        REALS,
        gives=["int32"],
        around_torch=with_boundary_tensor,
    ),
    # In these the first occurrences are in ascending order.
    Case(
        "unique",
        [call(given([0, 0, 2, 0, 5, 2]))],
        ["float32"],
        gives=[None, "int32"],
        around_torch=with_inverse,
    ),
    Case("unique", UNIQUE, NARROW, unique, "it sorts"),
    Case("unique", UNIQUE, ["int64"], unique, "it sorts", gives=[None, "int64"]),
    Case("unique_with_pad", [call(x(12), 1), call(x(0), 1)], NARROW, unique),
    Case("unique_with_pad", [call(x(12), -1)], ["int64"], unique, gives=[None, "int64"]),
    Case(
        "unique_consecutive",
        [
            call(RUNS),
            call(RUNS, True, True),
            call(RUNS, False, True, 1),
            call(RUNS, True, dim=0),
            call(x(), True),
            call(x(0)),
        ],
        ORDERED,
    ),
    Case(
        "unique_consecutive", [call(given([1, 1, 0, 1]))], ALL, runs, "it takes no complex numbers"
    ),
]
