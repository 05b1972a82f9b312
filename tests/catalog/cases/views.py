import numpy as np

from ..table import ALL, COMPLEX, Case, call, x

CUBE, EMPTY = x(2, 4, 6), x(2, 0, 2)
SPLITS = [call(CUBE, 2), call(CUBE, [1, -1]), call(CUBE, ()), call(EMPTY, 2)]
RANKS = [call(x()), call(x(3)), call([x(2, 3), x(0), CUBE])]


def strided_slice(array, begin, end, strides, *masks):
    key = []
    for entry, (start, stop, step) in enumerate(zip(begin, end, strides, strict=True)):
        no_start, no_stop, ellipsis, new, shrink = (
            mask >> entry & 1 for mask in (*masks, 0, 0, 0, 0, 0)[:5]
        )
        whole = slice(None if no_start else start, None if no_stop else stop, step)
        key.append(... if ellipsis else None if new else start if shrink else whole)
    return array[tuple(key)]


def box(array, begin, size):
    return array[
        (*(slice(b, None if n < 0 else b + n) for b, n in zip(begin, size, strict=True)), ...)
    ]


CASES = [
    Case("reshape", [call(x(2, 3, 4), (4, -1)), call(x(), (1, 1)), call(x(0, 3), (3, 0))]),
    Case("transpose", [call(x(2, 3, 4), (2, 0, -2)), call(x(), ()), call(x(0, 3), (1, 0))]),
    Case("broadcast_to", [call(x(3, 1), (2, -1, 4)), call(x(), (2,)), call(x(0, 1), (0, 3))]),
    Case("expand_dims", [call(x(2, 3), 1), call(x(), 0), call(x(0, 3), -1)]),
    Case("squeeze", [call(x(1, 3, 1)), call(x(1, 3, 1), (0, -1)), call(x()), call(x(0, 1), 1)]),
    Case(
        "diagonal",
        [call(x(3, 4)), call(CUBE, 1, 2, 1), call(CUBE, -1, 0, -1), call(CUBE, 9), call(EMPTY)],
    ),
    Case("view_as_real", [call(CUBE), call(x()), call(EMPTY)], COMPLEX),
    Case("ravel", [call(CUBE), call(x()), call(EMPTY)]),
    Case("t", [call(x(2, 3)), call(x(3)), call(x()), call(x(0, 3))]),
    Case("swapaxes", [call(CUBE, 0, -1), call(CUBE, 1, 1), call(x(), 0, 0), call(EMPTY, 1, 2)]),
    Case(
        "movedim",
        [call(CUBE, 0, -1), call(CUBE, (2, 0), (0, 1)), call(x(), (), ()), call(EMPTY, 1, 0)],
    ),
    Case("atleast_1d", RANKS),
    Case("atleast_2d", RANKS),
    Case("atleast_3d", RANKS),
    Case("meshgrid", [call(x(2), x(3), x(4)), call(x(2), x(), x(0), indexing="ij"), call(x(3))]),
    Case(
        "narrow",
        [call(CUBE, 1, 1, 2), call(CUBE, -1, -2, 2), call(CUBE, 0, 2, 0), call(EMPTY, 0, 1, 1)],
    ),
    Case(
        "slice",
        [call(CUBE, (1, 0, 2), (1, -1, 3)), call(x(), (), ()), call(EMPTY, (0, 0, 1), (2, 0, -1))],
        ALL,
        box,
    ),
    Case(
        "strided_slice",
        [
            call(CUBE, (0, 3), (9, 0), (1, -2)),
            call(CUBE, (1, 1, 4), (2, 2, 2), (1, 1, -1), 0b010, 0b100),
            call(CUBE, (0, 0, 0, -2), (1, 0, 0, 0), (1, 1, 1, 1), 0, 0, 0b0010, 0b0100, 0b1000),
            call(EMPTY, (1,), (2,), (1,)),
        ],
        ALL,
        strided_slice,
    ),
    Case("split", [call(CUBE, 4, 2), call(CUBE, [1, 0, 3], 1), call(CUBE, 9), call(EMPTY, 2, 1)]),
    Case("chunk", [call(CUBE, 4, 2), call(CUBE, 3, 1), call(CUBE, 5), call(EMPTY, 2, 1)]),
    Case(
        "tensor_split",
        [call(CUBE, 4, 2), call(CUBE, [3, 1, 9], 1), call(CUBE, 5), call(EMPTY, 2, 1)],
    ),
    Case("vsplit", SPLITS),
    Case("hsplit", [*SPLITS, call(x(4), 2)]),
    Case("dsplit", SPLITS),
    Case(
        "hsplit", [call(CUBE, 3)], ALL, lambda a, n: np.array_split(a, n, 1), "it wants equal parts"
    ),
    Case("unbind", [call(CUBE), call(CUBE, -1), call(x(3)), call(EMPTY, 1), call(EMPTY, 2)]),
]
