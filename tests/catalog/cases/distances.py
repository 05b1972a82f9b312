import numpy as np

from ..table import FLOATS, Case, call, given, x

ORDERS = [0.0, 0.5, 1.0, 3.0, np.inf]


def finite(*shape):
    return x(*shape, special=False)


def by_norms(first, second, p=2.0):
    gaps = first[..., :, None, :] - second[..., None, :, :]
    return np.where(np.isnan(gaps).any(-1), np.nan, np.linalg.norm(gaps, p, -1))


def upper_triangle(rows, p=2.0):
    return by_norms(rows, rows, p)[np.triu_indices(len(rows), 1)]


CASES = [
    Case(
        "cdist",
        [
            call(finite(5, 7), finite(6, 7)),
            call(finite(2, 1, 5, 3), finite(3, 4, 3)),
            call(x(0, 3), x(2, 3)),
            call(x(2, 0), x(3, 0)),
            *(call(finite(5, 7), finite(35, 7), p) for p in ORDERS),
        ],
        FLOATS,
    ),
    Case(
        "cdist",
        [call(x(9, 3), x(8, 3), p) for p in [2.0, *ORDERS]],
        FLOATS,
        by_norms,
        "its largest difference skips NaN",
    ),
    Case(
        "pdist",
        [
            call(finite(6, 7)),
            call(given([[1, 2], [1, 2], [1, 3]]), 0.0),
            call(x(1, 3)),
            call(x(0, 3)),
            *(call(finite(35, 7), p) for p in ORDERS),
        ],
        FLOATS,
    ),
    Case("pdist", [call(x(9, 3))], FLOATS, upper_triangle),
    Case(
        "dist",
        [
            call(x(3, 37), x(3, 37)),
            call(x(), x()),
            call(x(0, 3), x(3)),
            *(call(finite(3, 5), finite(5), p) for p in (0, 1, 3, np.inf)),
        ],
        FLOATS,
    ),
]
