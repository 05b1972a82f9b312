import numpy as np

from ..table import COMPLEX, FLOATS, HALVES, INTEGERS, NUMBERS, SAME, SIGNED, Case, call, x

INEXACT = FLOATS + COMPLEX
SUMMED = (*SIGNED, "uint8", "uint16", "uint32")  # These are summed in int64.
NO_INTEGERS = "it takes no integers"


def finite(*shape):
    """For sums whose order decides between NaN and an infinity."""
    return x(*shape, special=False)


def added(shape, left, right):
    return [
        call(x(*shape), x(*left), x(*right)),
        call(x(shape[-1]), x(*left), x(*right), beta=2, alpha=3),
        call(x(), x(*left), x(*right), beta=0),
    ]


def pairs(*shapes):
    return [call(x(*left), x(*right)) for left, right in shapes]


def einsum(equation, *shapes):
    return call(equation, *(finite(*shape) for shape in shapes))


def vecdot(x, y, axis=-1):
    return (np.conj(x) * y).sum(
        axis, x.dtype if x.dtype.kind != "i" and x.itemsize > 4 else "int64"
    )


def addbmm(input, batch1, batch2, beta=1, alpha=1):
    batch1 = batch1.astype(np.promote_types(batch1.dtype, "int64"))
    return beta * input.astype(batch1.dtype) + alpha * (batch1 @ batch2).sum(0)


def batch_dot(x1, x2, axes=None):
    axes = (x1.ndim - 1, max(x2.ndim - 2, 1)) if axes is None else np.broadcast_to(axes, 2)
    own = [[axes[0] % x1.ndim - 1], [axes[1] % x2.ndim - 1]]
    return np.stack([np.atleast_1d(np.tensordot(*pair, own)) for pair in zip(x1, x2, strict=True)])


def cov(input, correction=1, fweights=None, aweights=None):
    return np.cov(input, ddof=correction, fweights=fweights, aweights=aweights)


ADDBMM = [*added((2, 5), (3, 2, 4), (3, 4, 5)), call(x(2, 5), x(0, 2, 4), x(0, 4, 5))]
VECDOT = [*pairs(((3, 9), (3, 9)), ((5,), (5,)), ((2, 0), (0,))), call(x(4, 3), x(3), axis=0)]
VANDER = [call(x(4)), call(x(5), 3), call(x(2), N=1), call(x(0), 3)]
COUNTS = x(9, low=1, dtype="int32")
SHARES = x(9, low=0.5, dtype="float32", special=False)
COV = [
    call(finite(3, 9)),
    call(finite(9), correction=0),
    call(finite(3, 9), fweights=COUNTS),
    call(finite(3, 9), aweights=SHARES),
    call(finite(3, 9), correction=2, fweights=COUNTS, aweights=SHARES),
    call(finite(0, 9)),
]

CASES = [
    Case(
        "matmul",
        pairs(
            ((3, 9), (9, 5)),
            ((2, 1, 3, 4), (5, 4, 2)),
            ((4,), (2, 4, 3)),
            ((2, 3, 4), (4,)),
            ((7,), (7,)),
            ((2, 0), (0, 3)),
        ),
        NUMBERS,
    ),
    Case("mm", pairs(((3, 9), (9, 5)), ((2, 0), (0, 3)), ((0, 2), (2, 3))), NUMBERS),
    Case("bmm", pairs(((2, 3, 9), (2, 9, 5)), ((0, 2, 3), (0, 3, 1))), NUMBERS),
    Case(
        "bmm",
        pairs(((2, 1, 3, 4), (5, 4, 2)), ((2, 3, 4), (4, 2))),
        NUMBERS,
        np.matmul,
        "it does not broadcast",
    ),
    Case("mv", pairs(((5, 9), (9,)), ((2, 0), (0,))), NUMBERS),
    Case("addmm", [*added((3, 5), (3, 4), (4, 5)), call(x(2, 3), x(2, 0), x(0, 3))], NUMBERS),
    Case("addmm", [call(x(3, 5), x(3, 4), x(4, 5), beta=-0.5, alpha=0.25)], INEXACT),
    Case("addmm", [call(x(3, 5), x(3, 4), x(4, 5), beta=1j, alpha=1 + 2j)], COMPLEX),
    Case("addmv", [*added((5,), (5, 4), (4,)), call(x(0), x(0, 3), x(3))], NUMBERS),
    Case("addr", [*added((3, 5), (3,), (5,)), call(x(0, 3), x(0), x(3))], NUMBERS),
    Case(
        "baddbmm",
        [*added((2, 3, 5), (2, 3, 4), (2, 4, 5)), call(x(3), x(0, 2, 4), x(0, 4, 3))],
        NUMBERS,
    ),
    Case("addbmm", ADDBMM, (*INEXACT, "uint64")),
    Case("addbmm", ADDBMM, SUMMED, addbmm, "it keeps the dtype"),
    Case("addbmm", [call(x(5), x(3, 2, 4), x(4, 5))], INEXACT, addbmm, "it does not broadcast"),
    Case("ger", pairs(((3,), (19,)), ((0,), (2,)))),
    Case("outer", pairs(((3,), (19,)), ((0,), (2,)))),
    Case("outer", pairs(((2, 3), (4,)), ((), (2,))), oracle=np.outer, not_torch="it takes vectors"),
    Case(
        "kron", pairs(((2, 3), (4, 2)), ((3,), (2, 1, 2)), ((), (2,)), ((), ()), ((0, 2), (3, 3)))
    ),
    Case("vecdot", VECDOT, INEXACT),
    Case("vecdot", VECDOT, SUMMED, vecdot, NO_INTEGERS),
    Case("vecdot", VECDOT, ["uint64"], vecdot, NO_INTEGERS, gives=[SAME]),
    Case(
        "cross",
        [
            *pairs(((5, 3), (5, 3)), ((3, 3), (3, 3)), ((3,), (3,)), ((0, 3), (0, 3))),
            call(x(3, 1, 3), x(3, 4, 3), -1),
        ],
        NUMBERS,
    ),
    Case("adjoint", [call(x(2, 3, 4)), call(x(0, 2))]),
    Case("trace", [call(x(5, 5)), call(x(2, 4)), call(x(0, 3))], NUMBERS, gives=[SAME]),
    Case("vander", VANDER, INEXACT, tolerance=16),
    Case("vander", VANDER, SUMMED, gives=["int64"]),
    Case("vander", VANDER, ["uint64"], gives=[SAME]),
    Case("cov", COV, ("float32", "float64", *COMPLEX)),
    Case("cov", COV, HALVES, gives=["float32"]),
    Case("cov", COV[:-1], INTEGERS, cov, "it computes in float32"),
    Case(
        "einsum",
        [
            einsum("ij,jk->ik", (3, 4), (4, 5)),
            einsum("ij,jk", (2, 0), (0, 3)),
            einsum("ba", (2, 3)),
            einsum("aB,c", (2, 3), (4,)),
            einsum("ii->i", (4, 4)),
            einsum("iji,jkk->ki", (3, 2, 3), (2, 4, 4)),
            einsum("i,i", (9,), (9,)),
            einsum(",->", (), ()),
            einsum("bij,bji->b", (2, 3, 4), (2, 4, 3)),
            einsum("...ij, ...jk -> ...ki", (2, 1, 3, 4), (5, 4, 2)),
            einsum("i...j,j", (2, 3, 2, 4), (4,)),
            einsum("ij,jk->ik", (3, 1), (4, 5)),
            einsum("ij,ij->ij", (3, 1), (1, 5)),
            einsum("bhqd,bkhd->bqhk", (2, 3, 4, 5), (2, 6, 3, 5)),
            einsum("ij,jk,kl,l->i", (3, 4), (4, 5), (5, 2), (2,)),
            einsum("bi,oij,bj->bo", (2, 3), (4, 3, 5), (2, 5)),
        ],
        NUMBERS,
        gives=[SAME],
    ),
    Case(
        "einsum",
        [einsum("ii", (4, 4)), einsum("...i->i", (2, 3, 4)), einsum("ij,k->", (2, 3), (4,))],
        NUMBERS,
        gives=[SAME],
        tolerance=16,
    ),
    Case(
        "tensor_dot",
        [
            call(x(2, 3, 4), x(3, 4, 5), 2),
            call(x(2, 3), x(4), 0),
            call(x(3, 2, 4), x(4, 5, 3), ((0, -1), (2, 0))),
            call(x(2, 0), x(0, 3), 1),
        ],
        NUMBERS,
    ),
    Case(
        "tensor_dot",
        [call(x(3, 2), x(4, 3), (0, 1))],
        NUMBERS,
        np.tensordot,
        "it needs lists",
    ),
    Case("dot", pairs(((9,), (9,)), ((0,), (0,))), NUMBERS),
    Case(
        "dot",
        pairs(((3, 4), (4, 5)), ((2, 3, 4), (5, 4, 2)), ((2, 3), (3,))),
        NUMBERS,
        np.dot,
        "it takes vectors",
    ),
    Case("inner", pairs(((2, 3, 4), (5, 4)), ((7,), (7,)), ((), (3,)), ((2, 0), (3, 0))), NUMBERS),
    Case(
        "batch_dot",
        [
            *pairs(((2, 3, 4), (2, 5, 4, 2)), ((3, 4), (3, 4)), ((3, 4), (3, 4, 2))),
            *pairs(((3, 2, 4), (3, 4)), ((2, 3, 0), (2, 0, 4))),
            call(x(2, 3, 4), x(2, 5, 3), (1, -1)),
            call(x(2, 3, 4), x(2, 3, 5), 1),
        ],
        NUMBERS,
        batch_dot,
    ),
]
