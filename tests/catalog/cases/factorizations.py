import ml_dtypes
import numpy as np

from ..table import COMPLEX, FLOATS, NUMBERS, Case, Operand, call, given, x

INEXACT = FLOATS + COMPLEX
INF = float("inf")
TOLERANCE = 32  # The matrices are well conditioned.


def finite(*shape):
    return x(*shape, special=False)


def derived(function, *shape):
    return Operand(lambda rng, dtype: function(finite(*shape).make(rng, dtype)))


def adjoint(matrix):
    return np.conj(matrix).swapaxes(-1, -2)


def dominant(*shape):
    return derived(lambda a: a / (4 * shape[-1] + 1) + 2 * np.eye(*shape[-2:]), *shape)


def regular(*shape):
    """Its factorisation swaps rows."""
    return Operand(lambda rng, dtype: rng.permutation(dominant(*shape).make(rng, dtype), -2))


def definite(*shape):
    return derived(lambda a: a @ adjoint(a) / (16 * shape[-1] + 1) + np.eye(shape[-1]), *shape)


def pivots(rows, *shape):
    return x(*shape, low=1, high=rows, dtype="int32")


def reflectors(*shape):
    return derived(lambda a: a / 16, *shape)


def scales(*shape):
    return x(*shape, low=0.5, high=1, special=False)


def allowance(result):
    """Half types are rounded only at the end."""
    return (4 if result.itemsize == 2 else TOLERANCE) * float(ml_dtypes.finfo(result.dtype).eps)


def verify_svd(results, input, full_matrices=False, compute_uv=True):
    close = {"rtol": 0, "atol": allowance(results[0]) * max(1, np.abs(input).max(initial=0))}
    values, *vectors = (each.astype("complex128") for each in results)
    np.testing.assert_allclose(values, np.linalg.svd(input, compute_uv=False), **close)
    for each in vectors:
        assert np.allclose(adjoint(each) @ each, np.eye(each.shape[-1]), **close)
    if compute_uv:
        left, right = (each[..., : values.shape[-1]] for each in vectors)
        np.testing.assert_allclose(left * values[..., None, :] @ adjoint(right), input, **close)


def svd(input, full_matrices=False, compute_uv=True):
    left, values, right = np.linalg.svd(input, full_matrices)
    return (values, left, adjoint(right)) if compute_uv else values


def verify_eigvals(results, a):
    distances = np.abs(results[0][..., None] - np.linalg.eigvals(a)[..., None, :])
    # The errors of both sides follow the largest eigenvalue, as in every other comparison.
    scale = max(1, np.abs(results[0]).max(initial=0))
    for axis in (-1, -2):
        assert (distances.min(axis, initial=INF) <= scale * allowance(results[0])).all()


def lu_unpack(data, swaps, unpack_data=True, unpack_pivots=True):
    order = np.arange(len(data))
    for row, other in enumerate(swaps - 1):
        order[[row, other]] = order[[other, row]]
    identity = np.eye(len(data), dtype=data.dtype)
    lower = np.tril(data, -1)[:, : len(swaps)] + identity[:, : len(swaps)]
    parts = (lower, np.triu(data)[: len(swaps)]) if unpack_data else (None, None)
    return identity[:, order] if unpack_pivots else None, *parts


def solve_adjoint(matrix, rhs, _):
    return np.linalg.solve(adjoint(matrix), rhs)


def case(op, calls, **options):
    return Case(op, calls, INEXACT, tolerance=TOLERANCE, **options)


SQUARES = [(2, 3, 4, 4), (1, 1), (29, 29), (0, 3, 3), (2, 0, 0)]

CASES = [
    case(
        "cholesky",
        [*(call(definite(*shape)) for shape in SQUARES), call(definite(2, 5, 5), True)],
    ),
    case(
        "cholesky_solve",
        [
            call(finite(2, 5, 3), dominant(2, 5, 5)),
            call(finite(3, 1, 5, 1), dominant(2, 5, 5), True),
            call(finite(40, 3), dominant(40, 40), True),
            call(finite(3, 0), dominant(3, 3)),
        ],
    ),
    case("inverse", [call(regular(*shape)) for shape in SQUARES]),
    case(
        "matrix_solve",
        [
            call(regular(2, 5, 5), finite(2, 5, 3)),
            call(regular(3, 1, 4, 4), finite(2, 4, 1)),
            call(regular(40, 40), finite(40, 1)),
            call(regular(0, 0), finite(0, 2)),
        ],
    ),
    case("matrix_solve", [call(regular(2, 5, 5), finite(2, 5, 3), True)], oracle=solve_adjoint),
    case(
        "lu_solve",
        [
            call(finite(2, 5, 3), dominant(2, 5, 5), pivots(5, 2, 5)),
            call(finite(3, 20, 2), dominant(20, 20), pivots(20, 20)),
            call(finite(3, 0), dominant(3, 3), pivots(3, 3)),
        ],
    ),
    Case(
        "lu_unpack",
        [
            call(x(2, 4, 4), pivots(4, 2, 4)),
            call(x(5, 3), pivots(5, 3)),
            call(x(3, 5), pivots(3, 3)),
            call(x(0, 3, 3), pivots(3, 0, 3)),
        ],
        INEXACT,
    ),
    Case(
        "lu_unpack",
        [
            call(finite(4, 3), pivots(4, 3), *flags)
            for flags in [(True, True), (True, False), (False, True), (False, False)]
        ],
        NUMBERS,
        lu_unpack,
        "it gives empty tensors for none, and takes no integers",
    ),
    case("slogdet", [*(call(regular(*shape)) for shape in SQUARES), call(given([[1, 2], [2, 4]]))]),
    case("logdet", [*(call(dominant(*shape)) for shape in SQUARES), call(regular(6, 3, 3))]),
    case("geqrf", [call(dominant(*shape)) for shape in [(2, 5, 3), (3, 5), (40, 37), (0, 3)]]),
    case(
        "orgqr",
        [
            call(reflectors(2, 5, 3), scales(2, 3)),
            call(reflectors(20, 18), scales(7)),
            call(reflectors(3, 2), scales(0)),
        ],
    ),
    case(
        "ormqr",
        [
            call(reflectors(2, 5, 3), scales(2, 3), finite(2, 5, 4)),
            call(reflectors(20, 7), scales(7), finite(20, 3), transpose=True),
            call(reflectors(20, 7), scales(7), finite(3, 20), False),
            call(reflectors(4, 4), scales(4), finite(3, 4), False, True),
            call(reflectors(4, 4), scales(4), finite(4, 0)),
        ],
    ),
    case(
        "svd",
        [
            *(call(finite(*shape)) for shape in [(2, 5, 3), (3, 5), (1, 1), (0, 3)]),
            *(call(finite(*shape), True) for shape in [(2, 5, 3), (3, 5), (3, 0), (0, 3)]),
            call(finite(2, 4, 6), compute_uv=False),
        ],
        oracle=svd,
        verify=verify_svd,
    ),
    case(
        "pinv",
        [
            *(call(dominant(*shape)) for shape in [(2, 5, 3), (3, 5), (0, 3)]),
            call(given([[1, 2], [2, 4], [3, 6]])),
            call(given(np.diag([4, 1, 0.25])), atol=0.5),
            call(given(np.diag([4, 1, 0.25])), rtol=0.5),
            call(dominant(2, 4, 4), hermitian=True),
        ],
    ),
    case(
        "cond",
        [
            call(regular(2, 5, 3)),
            *(call(regular(2, 4, 4), order) for order in ["fro", "nuc", 1, -1, 2, -2, INF, -INF]),
            call(given([[1, 2], [2, 4]]), 1),
            call(regular(0, 3, 3)),
        ],
    ),
    case("eigvals", [call(finite(*shape)) for shape in SQUARES], verify=verify_eigvals),
]
