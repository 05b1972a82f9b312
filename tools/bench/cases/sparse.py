"""One element in 16 is stored. Where a peer lacks a sparse function, it works on the values."""

from typing import Any

import numpy as np
import scipy.sparse
from case import Case
from operands import Draw, define


def matrix(draw: Draw, shape: tuple[int, int], density: float) -> Any:
    made = scipy.sparse.random_array(shape, density=density, dtype=np.float32, rng=draw.random)
    return made.tocsr()


def square(draw: Draw) -> Any:
    return matrix(draw, (draw.nodes, draw.nodes), min(8 / draw.nodes, 0.5))


define(
    csr=lambda d: matrix(d, d.shape, 1 / d.pick(2, 16, 16)),
    csr2=lambda d: matrix(d, d.shape, 1 / d.pick(2, 16, 16)),
    coo=lambda d: d.csr.tocoo(),
    coo2=lambda d: d.csr2.tocoo(),
    mostly_zeros=lambda d: d.csr.toarray(),
    nodes=lambda d: d.near(4, 2048, 65536),
    links=square,
    links2=square,
    features=lambda d: d.normal(d.nodes, d.near(4, 48, 48)),
)

IN_BOTH = "abs asin asinh atan atanh ceil expm1 floor log1p neg sin sinh sqrt tan tanh round"
IN_TORCH = "isinf isnan relu square"
IN_NEITHER = "acos acosh cos cosh exp inv isfinite log relu6 sigmoid softsign"
SCIPY = {"abs": "abs({})", "neg": "-{}", "round": "{}.rint()", "square": "{}.power(2)"}
TORCH = {"inv": "torch.reciprocal", "relu6": "F.relu6", "softsign": "F.softsign"}
REBUILT = {
    "coo": "torch.sparse_coo_tensor(coo.indices(), {}(coo.values()), shape, is_coalesced=True)",
    "csr": "torch.sparse_csr_tensor("
    "csr.crow_indices(), csr.col_indices(), {}(csr.values()), shape)",
}


def on_values(kind: str, name: str) -> Case:
    function = TORCH.get(name, f"torch.{name}")
    is_rebuilt = name in IN_NEITHER.split() or (kind, name) == ("csr", "square")
    torch = REBUILT[kind].format(function) if is_rebuilt else f"{function}({kind})"
    method = "{}." + ("arc" + name[1:] if name.startswith("a") else name) + "()"
    in_scipy = name in IN_BOTH.split() or name in SCIPY
    numpy = SCIPY.get(name, method).format(kind) if in_scipy else None
    return Case(f"{kind}_{name}", f"ops.{kind}_{name}({kind})", torch, numpy)


CASES = [
    *(
        on_values(kind, name)
        for kind in ("coo", "csr")
        for name in f"{IN_BOTH} {IN_TORCH} {IN_NEITHER}".split()
    ),
    Case("coo_add", "ops.coo_add(coo, coo2, 0)", "(coo + coo2).coalesce()", "(coo + coo2).tocoo()"),
    Case(
        "coo_concat",
        "ops.coo_concat((coo, coo2))",
        "torch.cat((coo, coo2))",
        "scipy.sparse.vstack((coo, coo2))",
    ),
    Case(
        "csr_add", "ops.csr_add(csr, csr2, 1, 2)", "torch.add(csr, csr2, alpha=2)", "csr + 2 * csr2"
    ),
    Case("csr_mm", "links @ links2", "links @ links2", "links @ links2"),
    Case("csr_mm", "links @ features", "links @ features", "links @ features", "by dense"),
    Case("csr_mm", "csr @ row", "csr @ row", "csr @ row", "by vector"),
    Case("csr_softmax", "ops.csr_softmax(csr, opdock.float32)", "torch.sparse.softmax(coo, 1)"),
    Case("csr_to_coo", "ops.csr_to_coo(csr)", "csr.to_sparse_coo()", "csr.tocoo(copy=False)"),
    Case(
        "dense_to_sparse_coo",
        "ops.dense_to_sparse_coo(mostly_zeros)",
        "mostly_zeros.to_sparse()",
        "scipy.sparse.coo_array(mostly_zeros)",
    ),
    Case(
        "dense_to_sparse_csr",
        "ops.dense_to_sparse_csr(mostly_zeros)",
        "mostly_zeros.to_sparse_csr()",
        "scipy.sparse.csr_array(mostly_zeros)",
    ),
]
