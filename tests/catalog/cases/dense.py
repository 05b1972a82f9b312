"""The layers without windows."""

import itertools

import numpy as np

from ..table import ALL, COMPLEX, FLOATS, INTEGERS, NUMBERS, Case, call, given, index, x

CUBE = x(3, 4, 5)


def finite(*shape, **values):
    return x(*shape, special=False, **values)


def channels():
    return finite(4), finite(4, low=0.5), x(4), x(4)


def with_reciprocal(function):
    def both(input, weight, eps):
        axes = tuple(range(-weight.ndim, 0))
        root = (input.square().mean(axes, keepdim=True) + eps).rsqrt()
        return function(input, weight.shape, weight, eps), root

    return both


def with_radius(function):
    def by_radius(input, size, k, alpha, beta):
        return function(input, 2 * size + 1, alpha * (2 * size + 1), beta, k)

    return by_radius


def respond(array, radius, bias, alpha, beta, _):
    sums = [
        (array[:, max(c - radius, 0) : c + radius + 1] ** 2).sum(1) for c in range(array.shape[1])
    ]
    return array / (bias + alpha * np.stack(sums, 1)) ** beta


def is_dropped_in(shared):
    def verify(results, array, p=0.5, training=True, seed=None):
        ours = results[0].astype(array.dtype)
        axes = tuple(range(array.ndim - shared, array.ndim))
        is_kept = (ours == array * (2 if training else 1)).all(axes)
        assert (is_kept | ((ours == 0).all(axes) & training)).all()

    return verify


def permute(tokens, indices, limit=None, padded=False):
    if padded:
        return tokens[indices.ravel()], indices.ravel().astype(np.int32)
    order = np.argsort(indices.ravel(), kind="stable")
    copies = np.repeat(tokens, indices.shape[1] if indices.ndim == 2 else 1, 0)
    return copies[order[:limit]], np.argsort(order).astype(np.int32)


def unpermute(rows, places, weights=None, padded=False, shape=None):
    if padded:
        result = np.zeros(shape)
        np.add.at(result, places.ravel(), rows * weights.reshape(-1, 1))
        return result
    copies = np.zeros((len(places), rows.shape[1]))
    copies[places < len(rows)] = rows[places[places < len(rows)]]
    return (
        copies
        if weights is None
        else (copies.reshape(*weights.shape, -1) * weights[..., None]).sum(1)
    )


def decode(scores, lengths, merges=True):
    blank, places, values, totals = scores.shape[2] - 1, [], [], []
    for row, length in enumerate(lengths):
        best = scores[:length, row].argmax(1)
        classes = [each for each, _ in itertools.groupby(best)] if merges else best
        classes = [each for each in classes if each != blank]
        places += [(row, column) for column in range(len(classes))]
        values += classes
        totals.append([-scores[:length, row].max(1).sum()])
    shape = [len(lengths), max((column + 1 for _, column in places), default=0)]
    return (
        np.array(places, int).reshape(-1, 2),
        np.array(values, int),
        np.array(shape),
        np.array(totals),
    )


DENSE = [
    call(CUBE, x(6, 5), x(6)),
    call(x(5), x(5), x()),
    call(x(2, 5), x(5)),
    call(x(0, 5), x(6, 5)),
]
BIDENSE = [
    call(finite(3, 2, 4), finite(3, 2, 5), finite(6, 4, 5), x(6)),
    call(finite(4), finite(5), finite(6, 4, 5)),
    call(x(0, 4), x(0, 5), finite(6, 4, 5)),
]
RMS = [call(CUBE, x(5)), call(CUBE, x(4, 5), 0.1), call(x(0, 5), x(5))]

CASES = [
    Case(
        "bias_add",
        [call(CUBE, x(4)), call(x(3, 4), x(4)), call(x(0, 4), x(4))],
        NUMBERS,
        lambda array, bias: (array.T + bias[:, None]).T,
    ),
    Case(
        "dense",
        DENSE,
        NUMBERS,
        lambda array, weight, bias=0: array @ weight.T + bias,
        "it takes few integers",
    ),
    Case("dense", [DENSE[0], *DENSE[2:]], FLOATS + COMPLEX),
    Case("bidense", BIDENSE, FLOATS),
    Case(
        "bidense",
        BIDENSE,
        INTEGERS + COMPLEX,
        lambda first, second, weight, bias=0: (
            np.einsum("...i,oij,...j->...o", first, weight, second) + bias
        ),
        "it takes only floats",
    ),
    Case(
        "flatten",
        [call(CUBE), call(CUBE, start_dim=0, end_dim=-2), call(x(), start_dim=0), call(x(2, 0, 3))],
    ),
    Case(
        "flatten",
        [call(CUBE, "F", start_dim=0), call(x(4), "F")],
        ALL,
        lambda array, order, **_: array.ravel(order),
    ),
    Case(
        "embedding",
        [call(index(7, 2, 5), x(7, 3)), call(index(7), x(7, 3), -1), call(index(7, 0), x(7, 3))],
    ),
    Case(
        "embedding",
        [
            call(index(7, 9), finite(7, 3), 2, 4.0, 2.0, True),
            call(index(7, 9), finite(7, 3), None, 5.0, 1.0),
        ],
        FLOATS,
    ),
    Case("rms_norm", RMS, FLOATS[2:], around_torch=with_reciprocal),
    Case("rms_norm", RMS, FLOATS[:2], around_torch=with_reciprocal, gives=[None, "float32"]),
    Case(
        "group_norm",
        [
            call(finite(3, 4, 5), 2),
            call(finite(2, 6, 3, 4), 3, finite(6), x(6), 0.1),
            call(x(0, 4, 5), 4),
        ],
        FLOATS,
    ),
    Case(
        "batch_norm",
        [
            call(finite(3, 4, 5), finite(4), finite(4, low=0.5), finite(4), finite(4)),
            call(finite(9, 4), finite(4), finite(4, low=0.5), finite(4), finite(4), True, 0.3, 0.1),
            call(x(0, 4, 2), *channels(), True),
        ],
        FLOATS,
    ),
    Case(
        "lrn",
        [call(finite(2, 7, 3, 4)), call(finite(2, 7, 3), 2, 2.0, 0.3, 0.75), call(x(0, 3, 2, 2))],
        FLOATS,
        around_torch=with_radius,
    ),
    Case("lrn", [call(x(3, 9), 1, 1.0, 1.0, 0.5, "ACROSS_CHANNELS")], FLOATS, respond),
    Case(
        "dropout",
        [call(finite(70)), call(finite(3, 4), 0.3, False), call(finite()), call(x(0))],
        FLOATS,
        verify=is_dropped_in(0),
    ),
    Case(
        "dropout",
        [call(finite(70), 0.5, True, 3)],
        NUMBERS,
        lambda array, *_: array,
        verify=is_dropped_in(0),
    ),
    Case(
        "moe_token_permute",
        [
            call(x(7, 3), index(4, 7, 2)),
            call(x(7, 3), index(4, 7, dtype="int32"), 5),
            call(x(7, 3), index(7, 4, 2), None, True),
            call(x(0, 3), index(4, 0, 2)),
        ],
        ALL,
        permute,
    ),
    Case(
        "moe_token_unpermute",
        [
            call(x(6, 3), index(6, 6, unique=True)),
            call(x(6, 3), index(6, 6, dtype="int32", unique=True), x(3, 2)),
            call(x(4, 3), index(6, 6, unique=True), x(2, 3)),
            call(x(6, 3), index(5, 3, 2), x(3, 2), True, (5, 3)),
            call(x(0, 3), index(1, 0)),
        ],
        FLOATS,
        unpermute,
    ),
    Case(
        "ctc_greedy_decoder",
        [
            call(x(12, 4, 3), given([12, 0, 7, 1], "int32")),
            call(x(12, 2, 3), given([9, 12], "int64"), False),
            call(x(0, 1, 3), given([0], "int32")),
        ],
        FLOATS,
        decode,
    ),
]
for n in (1, 2, 3):
    planes = [2] * n
    dropped = [
        call(finite(5, 9, *planes)),
        call(finite(9, *planes), 0.3, False),
        call(x(0, 3, *planes)),
    ]
    CASES.append(Case(f"dropout{n}d", dropped, FLOATS, verify=is_dropped_in(n)))
    CASES.append(
        Case(
            f"dropout{n}d",
            dropped[:1],
            INTEGERS + COMPLEX,
            lambda array: array,
            "it takes only floats",
            verify=is_dropped_in(n),
        )
    )
