import itertools

import numpy as np

from ..table import ALL, COMPLEX, FLOATS, Case, call, given, x

CUBE, EMPTY = x(2, 3, 4), x(2, 0, 4)
MATRIX = [call(x(3, 4)), call(CUBE), call(EMPTY)]
STACKS = [
    call([CUBE, CUBE]),
    call([x(3), x(3), x(3)]),
    call([x(), x()]),
    call([x(2, 3), x(2, 3, dtype="bool")]),
    call([EMPTY, EMPTY]),
]


def reverse_sequence(array, lengths, seq_dim, batch_dim=0):
    result = array.copy()
    for sequence, length in zip(
        np.moveaxis(result, (batch_dim, seq_dim), (0, 1)), lengths, strict=True
    ):
        sequence[:length] = sequence[:length][::-1].copy()
    return result


def places_in_block(block, pairs):
    sizes = np.broadcast_to(block, len(pairs))
    return [
        (..., *(slice(p, None, n) for p, n in zip(place, sizes, strict=True)))
        for place in np.ndindex(*sizes)
    ]


def space_to_batch(array, block, paddings):
    padded = np.pad(array, [(0, 0)] * (array.ndim - len(paddings)) + paddings)
    return np.concatenate([padded[key] for key in places_in_block(block, paddings)])


def batch_to_space(array, block, crops):
    keys = places_in_block(block, crops)
    parts = np.split(array, len(keys))
    factors = [1] * (array.ndim - len(crops)) + list(np.broadcast_to(block, len(crops)))
    whole = np.zeros(np.multiply(parts[0].shape, factors), array.dtype)
    for key, part in zip(keys, parts, strict=True):
        whole[key] = part
    return whole[(..., *(slice(before, -after or None) for before, after in crops))]


def combinations(array, r=2, with_replacement=False):
    choose = itertools.combinations_with_replacement if with_replacement else itertools.combinations
    rows = list(choose(array, r))
    return np.array(rows, array.dtype).reshape(len(rows), r)


CASES = [
    Case("cat", [call([CUBE, x(2, 1, 4), EMPTY], 1), call([x(3), x(2, dtype="bool")])]),
    Case("stack", [*STACKS, call([CUBE, CUBE], -1), call([CUBE], 2)]),
    Case("hstack", STACKS),
    Case("vstack", STACKS),
    Case("dstack", STACKS),
    Case("column_stack", [*STACKS, call([x(3), x(3, 2)])]),
    Case("block_diag", [call(x(2, 3), x(), x(2), x(0, 2), x(1, 1)), call(x(2, 2))]),
    Case(
        "tile",
        [
            call(CUBE, (2, 1, 3)),
            call(CUBE, (2,)),
            call(x(3), (2, 1, 2)),
            call(x(), ()),
            call(CUBE, (0, 2)),
            call(EMPTY, (2, 2, 2)),
        ],
    ),
    Case("tile", [call(x(*[1] * 10, 2), (2,) * 11)], ALL, np.tile, "it needs too many axes"),
    Case(
        "repeat_elements", [call(CUBE, 2), call(CUBE, 3, -1), call(CUBE, 1, 1), call(EMPTY, 2, 1)]
    ),
    Case(
        "repeat_interleave",
        [call(CUBE, 2), call(CUBE, given([2, 0, 3], "int64"), 1), call(x(), 3), call(EMPTY, 2, 0)],
    ),
    Case("repeat_interleave", [call(CUBE, [1, 2], 0)], ALL, np.repeat, "it takes no list"),
    Case("deepcopy", [call(CUBE), call(x()), call(EMPTY)]),
    Case("flip", [call(CUBE, (0, -1)), call(CUBE, ()), call(x(), (0,)), call(EMPTY, (1,))]),
    Case("fliplr", MATRIX),
    Case("flipud", MATRIX),
    Case("rot90", [*(call(CUBE, k, (2, 0)) for k in range(-2, 5)), call(EMPTY, 1, (0, 1))]),
    Case(
        "roll",
        [
            call(CUBE, 5),
            call(CUBE, -5, 2),
            call(CUBE, (1, 3, 1), (0, 1, 0)),
            call(x(), 1),
            call(EMPTY, 1, 1),
        ],
    ),
    Case(
        "reverse_sequence",
        [
            call(CUBE, given([4, 2], "int32"), 2),
            call(CUBE, given([0, 1, 3, 2], "int64"), 1, 2),
            call(EMPTY, given([0, 0], "int64"), 1),
        ],
        ALL,
        reverse_sequence,
    ),
    Case("channel_shuffle", [call(x(2, 6, 2, 3), 2), call(x(1, 6, 1, 1), 3)]),
    Case(
        "channel_shuffle",
        [call(x(4, 1, 2), 2), call(x(4, 0, 2), 2)],
        ALL,
        lambda a, _: a[[0, 2, 1, 3]],
        "it needs a batch",
    ),
    Case(
        "space_to_batch_nd",
        [
            call(x(2, 3, 4, 5), (2, 3), [[0, 0], [1, 0]]),
            call(x(2, 3), 2, [[2, 1]]),
            call(x(0, 1, 2, 2), 2, [[0, 0], [0, 0]]),
        ],
        ALL,
        space_to_batch,
    ),
    Case(
        "batch_to_space_nd",
        [
            call(x(12, 3, 2, 2), (2, 3), [[0, 1], [1, 2]]),
            call(x(4, 3), 2, [[2, 0]]),
            call(x(4, 0, 2, 2), 2, [[0, 0], [0, 0]]),
        ],
        ALL,
        batch_to_space,
    ),
    Case(
        "combinations",
        [
            call(x(5)),
            call(x(4), 3, True),
            call(x(5), 4),
            call(x(2), 3),
            call(x(0), 1),
            call(x(0), 2, True),
        ],
        ALL,
        combinations,
    ),
    Case("combinations", [call(x(3), 0)], ALL, combinations, "it gives a vector"),
    Case(
        "diff",
        [
            call(CUBE),
            call(CUBE, 2, 1),
            call(CUBE, 1, 0, CUBE, x(1, 3, 4)),
            call(CUBE, 7),
            call(EMPTY),
        ],
        tolerance=8,
    ),
    Case(
        "trapz",
        [call(CUBE), call(CUBE, dx=0.5, dim=1), call(EMPTY, dim=0), call(x(1))],
        ALL,
        lambda y, dx=1.0, dim=-1: np.trapezoid(y + 0.0, dx=dx, axis=dim),
        "it takes no bools",
    ),
    Case("trapz", [call(CUBE, x(3), dim=1), call(CUBE, x(2, 1, 4))], FLOATS + COMPLEX),
]
