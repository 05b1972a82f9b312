"""The oracles here work on dense arrays, beside a mask of the places that have an entry."""

import dataclasses

import numpy as np
import opdock

from ..oracles import by_oracle, by_torch
from ..specs import SPECS
from ..table import ALL, FLOATS, NUMBERS, REALS, SAME, Case, call, coo, csr, given, x
from . import activations, elementwise, functions

FINITE = {"special": False}


def places_of(sparse):
    if sparse.class_name == "COOTensor":
        return tuple(sparse[0].T)
    return np.repeat(np.arange(sparse[-1][0]), np.diff(sparse[0])), sparse[1]


def dense(sparse):
    values = np.zeros(sparse[-1], sparse[-2].dtype)
    values[places_of(sparse)] = sparse[-2]
    return values


def stored(sparse):
    mask = np.zeros(sparse[-1], bool)
    mask[places_of(sparse)] = True
    return mask


def as_coo(values, mask):
    return np.argwhere(mask).astype("int32"), values[mask], values.shape


def as_csr(values, mask):
    indptr = np.cumsum([0, *mask.sum(1)], dtype="int32")
    return indptr, np.nonzero(mask)[1].astype("int32"), values[mask], values.shape


def on_values(op, dense_case):
    """From a case of the dense op. PyTorch's sparse functions judge it too, where they can."""

    def oracle(sparse):
        values = call(sparse[-2])
        own = dense_case.oracle and by_oracle(dense_case.oracle, values)
        return *sparse[:-2], own or by_torch(dense_case.op, values), sparse[-1]

    make, indices = (coo, ["int32"]) if op.startswith("coo") else (csr, ["int32", "int32"])
    options = {"low": -9, "high": 9, "special": dense_case.calls[0].args[0].special}
    shapes = [(9, 14), (3, 4, 5), (0, 3)]
    calls = [call(make(*shape, **options)) for shape in shapes]
    gives = [*indices, *dense_case.gives]
    return dataclasses.replace(dense_case, op=op, calls=calls, oracle=oracle, gives=gives)


def coo_add(x1, x2, thresh):
    total = dense(x1) + dense(x2)
    return as_coo(total, (stored(x1) | stored(x2)) & ~(abs(total) < thresh))


def coo_concat(sp_input, concat_dim=0):
    joined = (np.concatenate(list(map(each, sp_input)), concat_dim) for each in (dense, stored))
    return as_coo(*joined)


def csr_add(a, b, alpha, beta):
    terms = [np.where(stored(m), factor * dense(m), 0) for m, factor in [(a, alpha), (b, beta)]]
    return as_csr(sum(terms), stored(a) | stored(b))


def csr_mm(a, b, trans_a=False, trans_b=False, adjoint_a=False, adjoint_b=False):
    def read(matrix, flips, conjugates):
        pair = dense(matrix).conj() if conjugates else dense(matrix), stored(matrix)
        return [each.T if flips or conjugates else each for each in pair]

    (left, in_left), (right, in_right) = read(a, trans_a, adjoint_a), read(b, trans_b, adjoint_b)
    meets = in_left[:, :, None] & in_right
    products = np.where(meets, left[:, :, None] * right, 0)
    return as_csr(products.sum(1, left.dtype), meets.any(1))


def through_coo(mm):
    """Without MKL, PyTorch multiplies two sparse matrices only in that format."""
    return lambda input, mat2: mm(input.to_sparse_coo(), mat2.to_sparse_coo()).to_sparse_csr()


def csr_softmax(logits, dtype):
    values = np.where(stored(logits), dense(logits), -np.inf).astype(dtype)
    powers = np.exp(values - values.max(1, keepdims=True, initial=-np.inf))
    return as_csr(powers / powers.sum(1, keepdims=True), stored(logits))


DENSE_CASES = [*activations.CASES, *elementwise.CASES, *functions.CASES]
SOME_ZEROS = [call(given([[0, 2, 0], [0, 0, 0], [1, 0, 3]])), call(x(5, 7)), call(x(0, 3))]
PRODUCTS = [
    call(csr(6, 9), csr(9, 40, seed=1)),
    call(csr(0, 3), csr(3, 2)),
    call(csr(3, 0), csr(0, 2)),
    call(csr(9, 6), csr(9, 5, seed=1), trans_a=True),
    call(csr(6, 9), csr(5, 9, seed=1), trans_b=True),
    call(csr(9, 6), csr(5, 9, seed=1), adjoint_a=True, adjoint_b=True),
]

CASES = [
    *(
        on_values(op, case)
        for op, spec in SPECS.items()
        for case in DENSE_CASES
        if case.op == spec.get("on_values")
    ),
    Case("dense_to_sparse_coo", [*SOME_ZEROS, call(x(6)), call(x(2, 3, 4))], ALL),
    Case("dense_to_sparse_csr", SOME_ZEROS, ALL),
    Case("csr_to_coo", [call(csr(9, 14)), call(csr(40, 1)), call(csr(0, 3)), call(csr(3, 0))], ALL),
    Case(
        "coo_add",
        [
            call(coo(9, 14), coo(9, 14, seed=1), given(0, "int32")),
            call(coo(9, 14), coo(9, 14, seed=1), 2),
            call(coo(3, 1, 5), coo(3, 1, 5, seed=1), given(1, "float32")),
            call(coo(150, 90), coo(150, 90, seed=1), 0),
            call(coo(0, 3), coo(0, 3), 0),
        ],
        NUMBERS,
        coo_add,
    ),
    Case(
        "coo_concat",
        [
            call([coo(4, 6), coo(3, 6, seed=1)]),
            call([coo(4, 6), coo(4, 0), coo(4, 3, seed=1)], -1),
            call([coo(2, 3, 4)], concat_dim=1),
        ],
        ALL,
        coo_concat,
    ),
    Case(
        "csr_add",
        [
            call(csr(9, 14), csr(9, 14, seed=1), given(2), given(3)),
            call(csr(9, 14), csr(9, 14, seed=1), 1, 2),
            call(csr(9, 14), csr(9, 14, seed=1), x(9, 1), x(14)),
            call(csr(9, 14), csr(9, 14), x(9, 14), 1),
            call(csr(0, 3), csr(0, 3), 1, 1),
        ],
        NUMBERS,
        csr_add,
    ),
    Case("csr_mm", PRODUCTS, NUMBERS, csr_mm, "it multiplies only floats"),
    Case(
        "csr_mm",
        [call(csr(6, 9, **FINITE), csr(9, 40, seed=1, **FINITE))],
        FLOATS,
        around_torch=through_coo,
    ),
    Case(
        "csr_softmax",
        [call(csr(9, 14), SAME), call(csr(40, 2), SAME), call(csr(0, 3), SAME)],
        FLOATS,
        csr_softmax,
    ),
    Case("csr_softmax", [call(csr(9, 14), opdock.float32)], REALS, csr_softmax),
]
