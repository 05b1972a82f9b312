import functools

import numpy as np

from ..table import ALL, BOOL, COMPLEX, FLOATS, NUMBERS, REALS, Case, call, given, index, mask, x

CUBE, EMPTY = x(4, 3, 5), x(4, 0, 5)
NONZERO = {"low": 1, "high": 3, "special": False}


def divide(left, right):
    return np.true_divide(left, right) if left.dtype.kind in "fc" else np.trunc(left / right)


COMBINATIONS = {
    "update": (lambda _, update: update, ALL),
    "add": (np.add, ALL),
    "sub": (np.subtract, NUMBERS),
    "mul": (np.multiply, ALL),
    "div": (divide, NUMBERS),
    "max": (np.maximum, BOOL + REALS),
    "min": (np.minimum, BOOL + REALS),
}


def at_points(combine, array, points, updates, *_):
    result = array.copy()
    for place in np.ndindex(points.shape[:-1]):
        result[tuple(points[place])] = combine(result[tuple(points[place])], updates[place])
    return result


def at_rows(combine, array, rows, updates):
    return at_points(combine, array, np.array(rows, int)[..., None], updates)


def point_calls(*rest):
    points = given([[[0, 1], [3, -1]], [[0, 1], [2, 0]]], "int32")
    return [
        call(CUBE, points, x(2, 2, 5, **NONZERO), *rest),
        call(x(3), index(3, 6, 1), x(6, **NONZERO)),
        call(x(2), index(1, 2, 0), x(2, 2, **NONZERO)),
        call(CUBE, index(1, 0, 3), x(0)),
    ]


ROW_CALLS = [
    call(x(4, 19), given([[1, -1], [1, 0]], "int32"), x(2, 2, 19, **NONZERO)),
    call(x(3), index(3), x(**NONZERO)),
    call(EMPTY, index(4, 2), x(2, 0, 5)),
]
LISTED = [call(CUBE, x(3, 3, 5), (2, 0, 2)), call(x(3), x(1), 1), call(EMPTY, x(1, 0, 5), [3])]
SLICES = [
    (CUBE, given([2, 0, 2], "int32"), x(4, 3, 5), 1),
    (x(3, 20), index(3, 5), x(5, 20), 0),
    (EMPTY, index(5, 2), x(4, 0, 2), -1),
]
ELEMENTS = [
    (index(3, 4, 2, 5), x(4, 2, 5), 1),
    (index(4, 2, 2, 3), x(3, 2, 4), 0),
    (index(5, 4, 3, 9), x(4, 3, 9), -1),
    (index(1, 4, 0, 5), EMPTY, 1),
]


def add_elements(array, indices, updates, axis, _):
    points = np.stack(np.indices(indices.shape), -1)
    points[..., axis] = indices
    return at_points(np.add, array, points, updates)


def segments(combine, empty, array, ids, count):
    groups = [array[ids == number] for number in range(count)]
    rows = [
        combine.reduce(group, 0, array.dtype)
        if len(group)
        else np.full(group.shape[1:], empty, array.dtype)
        for group in groups
    ]
    return np.array(rows, array.dtype).reshape(count, *array.shape[ids.ndim :])


def segment_mean(array, indices, ids):
    count = ids.max(initial=-1) + 1
    sizes = np.maximum(np.bincount(ids), 1).reshape(-1, *[1] * (array.ndim - 1))
    return segments(np.add, 0, array[indices], ids, count) / sizes


FULL_SEGMENTS = [
    call(CUBE, given([1, 0, -1, 1], "int32"), 2),
    call(x(2, 2), given([[0, 1], [1, 1]], "int64"), 2),
    call(x(0, 3), index(1, 0), 0),
]
SEGMENTS = [*FULL_SEGMENTS, call(x(3), given([2, 0, 2], "int64"), 4)]

CASES = [
    Case(
        "gather",
        [
            call(CUBE, index(3, 2, 2), 1),
            call(CUBE, given(-1, "int32"), -1),
            call(EMPTY, index(4, 2), 0),
        ],
        ALL,
        np.take,
    ),
    Case(
        "gather",
        [call(x(2, 5), index(5, 2, 3), 1, 1)],
        ALL,
        lambda a, i, *_: np.take_along_axis(a, i, 1),
    ),
    Case(
        "index_select",
        [
            call(CUBE, 1, index(3, 5)),
            call(CUBE, -1, index(5, dtype="int32")),
            call(EMPTY, 0, index(4, 2)),
        ],
    ),
    Case(
        "gather_elements",
        [*(call(CUBE, axis, indices) for indices, _, axis in ELEMENTS), call(x(), 0, index(1))],
    ),
    Case(
        "gather_nd",
        [call(*each.args[:2]) for each in point_calls()],
        ALL,
        lambda a, p: np.broadcast_to(
            a[tuple(np.moveaxis(p, -1, 0))], p.shape[:-1] + a.shape[p.shape[-1] :]
        ),
    ),
    Case("argwhere", [call(x(3, 4, low=-1, high=1)), call(x()), call(EMPTY)], gives=["int64"]),
    Case(
        "nonzero",
        [
            call(x(3, 4, low=-1, high=1)),
            call(given([[0, 1], [1, 0]]), as_tuple=True),
            call(x(), as_tuple=True),
            call(EMPTY),
        ],
        gives=["int64"] * 2,
    ),
    Case("masked_select", [call(CUBE, mask(3, 1)), call(x(), mask(4)), call(EMPTY, mask(5))]),
    Case("scatter", [*(call(CUBE, axis, indices, updates) for indices, updates, axis in ELEMENTS)]),
    Case(
        "scatter",
        [call(x(2, 3), 1, given([[2], [0]], "int32"), 1)],
        ALL,
        lambda a, *_: np.where([[0, 0, 1], [1, 0, 0]], a.dtype.type(1), a),
        "it names a number `value`",
    ),
    Case("tensor_scatter_elements", [call(CUBE, *each) for each in ELEMENTS]),
    Case(
        "tensor_scatter_elements",
        [call(CUBE, *each, "add") for each in ELEMENTS],
        ALL,
        add_elements,
    ),
    Case(
        "index_fill",
        [
            call(CUBE, 1, given([2, -3], "int64"), 1),
            call(x(3, 20), 0, index(3, 2), x()),
            call(x(), 0, index(1, 1), 0),
            call(EMPTY, 0, index(4, 2), 1),
        ],
    ),
    Case(
        "select_scatter",
        [call(CUBE, x(4, 5), 1, -1), call(x(3), x(), 0, 1), call(EMPTY, x(0, 5), 0, 2)],
    ),
    Case(
        "slice_scatter",
        [call(CUBE, CUBE), call(CUBE, x(4, 3, 2), 2, 1, 4, 2), call(CUBE, x(0, 3, 5), 0, 3, 1)],
    ),
    Case(
        "scatter_nd",
        [
            call(*each.args[1:], shape)
            for each, shape in zip(point_calls(), [(4, 3, 5), (3,), (2,), (4, 3, 5)], strict=True)
        ],
        ALL,
        lambda p, u, s: at_points(np.add, np.zeros(s, u.dtype), p, u),
    ),
    Case("index_add", [call(*each) for each in SLICES]),
    Case(
        "index_add",
        [call(x(3), given([1, 3, -4, -1], "int64"), x(4), 0, False, False)],
        ALL,
        lambda a, _, u, *__: at_rows(np.add, a, [1, 2], u[[0, 3]]),
    ),
    Case("inplace_index_add", [call(*each) for each in SLICES]),
    Case("assign", [call(CUBE, x(3, 1)), call(x(), x()), call(EMPTY, x(5))]),
    Case("assign_add", [call(CUBE, x(3, 1)), call(x(), 2), call(EMPTY, x(5))], NUMBERS),
    Case("assign_sub", [call(CUBE, x(3, 1)), call(x(), 2), call(EMPTY, x(5))], NUMBERS),
    Case("unsorted_segment_sum", SEGMENTS, ALL, functools.partial(segments, np.add, 0)),
    Case("unsorted_segment_prod", SEGMENTS, ALL, functools.partial(segments, np.multiply, 1)),
    # What an empty segment has depends on the dtype, which an oracle does not see.
    Case(
        "unsorted_segment_max",
        FULL_SEGMENTS,
        BOOL + REALS,
        functools.partial(segments, np.maximum, 0),
    ),
    Case(
        "unsorted_segment_min",
        FULL_SEGMENTS,
        BOOL + REALS,
        functools.partial(segments, np.minimum, 0),
    ),
    Case(
        "sparse_segment_mean",
        [
            call(CUBE, index(4, 5), given([0, 0, 2, 2, 2], "int32")),
            call(x(3), index(1, 0), index(1, 0)),
        ],
        FLOATS + COMPLEX,
        segment_mean,
    ),
]
for name, (combine, dtypes) in COMBINATIONS.items():
    if name != "sub":
        CASES.append(
            Case(f"scatter_{name}", ROW_CALLS, dtypes, functools.partial(at_rows, combine))
        )
    if name != "update":
        CASES.append(
            Case(
                f"tensor_scatter_{name}",
                point_calls(),
                dtypes,
                functools.partial(at_points, combine),
            )
        )
        CASES.append(
            Case(
                f"scatter_nd_{name}",
                point_calls(True),
                dtypes,
                functools.partial(at_points, combine),
            )
        )
    if name in ("update", "add", "sub"):
        CASES.append(
            Case(
                f"inplace_{name}",
                LISTED,
                dtypes,
                lambda a, v, i, f=combine: at_rows(f, a, np.atleast_1d(i), v),
            )
        )
