import numpy as np
import opdock

from ..table import COMPLEX, FLOATS, INTEGERS, Case, call, x

INEXACT = FLOATS + COMPLEX
INF = float("inf")


def finite(*shape):
    return x(*shape, special=False)


def integer_norm(a, *args, **keywords):
    return np.linalg.norm(a.astype("float64"), *args, **keywords)


def scaled(x, order, factor_for):
    tensors = x if isinstance(x, list) else [x]
    factor = factor_for(np.linalg.norm(np.concatenate([each.ravel() for each in tensors]), order))
    return [each * factor if factor < 1 else each for each in tensors]


def clip_by_norm(x, max_norm, norm_type=2, error_if_nonfinite=False):
    return scaled(x, norm_type, lambda norm: max_norm / (norm + 1e-6))


def as_gradients(clip):
    def run(parameters, **options):
        holders = [each.clone().requires_grad_() for each in parameters]
        for holder, gradient in zip(holders, parameters, strict=True):
            holder.grad = gradient
        clip(holders, **options)
        return [holder.grad for holder in holders]

    return run


def clip_by_global_norm(x, clip_norm=1, use_norm=None):
    return scaled(x, 2, lambda norm: clip_norm / (use_norm or norm))


def renorm(input, p, axis, maxnorm):
    others = tuple(each for each in range(input.ndim) if each != axis % input.ndim)
    norms = np.linalg.vector_norm(input, axis=others, keepdims=True, ord=p)
    return input * np.where(norms > maxnorm, maxnorm / norms, 1)


RENORM = [call(x(5, 9), 2, 0, 6.5), call(x(2, 3, 4), 1, -2, 15), call(x(3, 4), 3, 1, 4)]

CASES = [
    Case(
        "norm",
        [
            *(call(x(*shape)) for shape in [(2, 3, 4), (67,), (3, 5), (), (0, 3)]),
            *(call(x(6, 9), order, 1) for order in [None, 1, 2, 3, 1.5, 0.5, -1, -2, INF, -INF]),
            *(call(x(4, 5), order) for order in ["fro", 1, -1, INF, -INF]),
            call(finite(6, 9), 0, 1),
            call(x(2, 3, 4), 1, (2, 0), True),
            call(x(2, 3, 4), keepdim=True),
            call(x(3, 0), 3, -1),
        ],
        INEXACT,
    ),
    Case(
        "norm",
        [call(finite(2, 3, 9), order, (-1, 1)) for order in ["nuc", 2, -2]],
        INEXACT,
        tolerance=16,
    ),
    Case("norm", [call(x(3, 4), dim=0, dtype=opdock.float64)], FLOATS, gives=["float64"]),
    Case("norm", [call(x(3, 4)), call(x(3, 4), 1)], INTEGERS, integer_norm, "it takes no integers"),
    Case(
        "cosine_similarity",
        [
            call(finite(5, 9), finite(5, 9)),
            call(finite(3, 1, 4), finite(5, 4), -1, 1e-6),
            call(finite(1, 4), finite(3, 4), 0),
            call(finite(2, 0), finite(2, 0)),
        ],
        FLOATS,
    ),
    Case("renorm", [*RENORM, call(x(0, 3), 2, 0, 1)], INEXACT, renorm, "it adds 1e-7 to the norm"),
    Case("renorm", RENORM, ["float32", "complex64"]),
    Case(
        "clip_by_norm",
        [
            call([x(3, 4), x(19), x(), x(0, 2)], 2.5),
            call(x(3, 4), 1, 1),
            call([x(3), x(4)], 2, INF),
            call([finite(3), finite(4)], 100, 3, True),
        ],
        INEXACT,
        clip_by_norm,
        "it spreads a NaN to every element",
    ),
    Case(
        "clip_by_norm",
        [call([finite(3, 4), finite(5)], 2.5), call([finite(3), finite(4)], 1, 3, True)],
        INEXACT,
        around_torch=as_gradients,
    ),
    Case(
        "clip_by_global_norm",
        [call([x(3, 4), x(19), x(), x(0, 2)]), call(x(3, 4), 100), call([x(3), x(4)], 2, 8.0)],
        INEXACT,
        clip_by_global_norm,
    ),
]
