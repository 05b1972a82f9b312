import numpy as np
import scipy.linalg
from case import Case, alike
from numpy.typing import NDArray
from operands import Draw, define

Array = NDArray[np.float32]


def conditioned(draw: Draw, *shape: int) -> Array:
    shift = 3 * np.eye(shape[-1], dtype=np.float32)
    return np.asarray(draw.normal(*shape) / np.float32(np.sqrt(shape[-1])) + shift)


def gram(matrices: Array) -> Array:
    return matrices @ matrices.swapaxes(-1, -2)


define(
    side=lambda d: d.near(4, 256, 1280),
    regular=lambda d: conditioned(d, d.side, d.side),
    sides=lambda d: d.normal(d.side, d.side),
    definite=lambda d: gram(d.regular),
    root=lambda d: np.linalg.cholesky(d.definite),
    lu_data=lambda d: np.ascontiguousarray(scipy.linalg.lu_factor(d.regular)[0]),
    lu_pivots=lambda d: scipy.linalg.lu_factor(d.regular)[1] + 1,
    reflectors=lambda d: np.ascontiguousarray(scipy.linalg.qr(d.regular, mode="raw")[0][0]),
    tau=lambda d: scipy.linalg.qr(d.regular, mode="raw")[0][1],
    spectral=lambda d: conditioned(d, *[d.near(4, 96, 512)] * 2),
    many=lambda d: conditioned(d, d.near(4, 1024, 16384), 4, 4),
    many_definite=lambda d: gram(d.many),
    addend=lambda d: d.normal(len(d.left), d.right.shape[1]),
    batch_side=lambda d: d.near(4, 96, 384),
    batch1=lambda d: d.normal(d.pick(2, 16, 32), d.batch_side, d.batch_side),
    batch2=lambda d: d.normal(*d.batch1.shape),
    batch_addend=lambda d: d.normal(d.batch_side, d.batch_side),
    block=lambda d: d.normal(d.near(2, 24, 64), d.near(2, 24, 64)),
    triples=lambda d: d.normal(d.count // 4, 3),
    other_triples=lambda d: d.normal(*d.triples.shape),
    bases=lambda d: d.random.uniform(0.9, 1, d.height).astype(np.float32),
)


def einsum(variant: str, equation: str, operands: str) -> Case:
    given = f"'{equation}', {operands}"
    numpy = f"np.einsum({given}, optimize=True)"
    return Case("einsum", f"ops.einsum({given})", f"torch.einsum({given})", numpy, variant)


def linalg(op: str, theirs: str, operands: str, variant: str = "", exact: bool = True) -> Case:
    """For a function of that name in both `torch.linalg` and `np.linalg`."""
    peers = (f"{library}.linalg.{theirs}({operands})" for library in ("torch", "np"))
    return Case(
        op, f"ops.{op}({operands})", next(peers), next(peers), variant, 1e-3 if exact else None
    )


def svd(operand: str, variant: str = "") -> Case:
    peers = (f"{library}.linalg.svd({operand}, False)[1]" for library in ("torch", "np"))
    return Case("svd", f"ops.svd({operand})[0]", next(peers), next(peers), variant)


CLIP = "[each * min(1, 1 / (norm + 1e-6)) for norm in [{}] for each in (x, y)]"
CLIP_PEERS = (
    CLIP.format("torch.nn.utils.get_total_norm([x, y])"),
    CLIP.format("np.hypot(np.linalg.norm(x), np.linalg.norm(y))"),
)

CASES = [
    alike("matmul", "left, right", "np.matmul(left, right)"),
    alike("mm", "left, right", "left @ right"),
    alike("bmm", "batch1, batch2", "batch1 @ batch2"),
    alike("mv", "x, row", "x @ row"),
    alike("addmm", "addend, left, right", "addend + left @ right"),
    alike("addmv", "column, x, row", "column + x @ row"),
    alike("addr", "x, column, row", "x + np.outer(column, row)"),
    alike("baddbmm", "batch_addend, batch1, batch2", "batch_addend + batch1 @ batch2"),
    alike("addbmm", "batch_addend, batch1, batch2", "batch_addend + (batch1 @ batch2).sum(0)"),
    alike("ger", "column, row", "np.outer(column, row)"),
    alike("outer", "column, row", "np.outer(column, row)"),
    alike("kron", "block, block", "np.kron(block, block)"),
    linalg("vecdot", "vecdot", "x, y"),
    alike("cross", "triples, other_triples, 1", None),
    alike("adjoint", "x", "x.T"),
    alike("trace", "x", "x.trace()"),
    alike("vander", "bases", "np.vander(bases)"),
    alike("cov", "left", "np.cov(left, dtype=np.float32)"),
    einsum("batch", "bij,bkj->bik", "batch1, batch2"),
    einsum("chain", "ij,kj,k->i", "x, y, column"),
    einsum("dots", "ij,ij->j", "x, y"),
    Case(
        "tensor_dot",
        "ops.tensor_dot(batch1, batch2, ((1, 2), (1, 2)))",
        "torch.tensordot(batch1, batch2, ((1, 2), (1, 2)))",
        "np.tensordot(batch1, batch2, ((1, 2), (1, 2)))",
    ),
    Case("dot", "ops.dot(left, right)", "torch.mm(left, right)", "np.dot(left, right)"),
    alike("inner", "left, left", "np.inner(left, left)"),
    Case("batch_dot", "ops.batch_dot(batch1, batch2)", "batch1 @ batch2", "batch1 @ batch2"),
    linalg("norm", "norm", "x", "all"),
    linalg("norm", "norm", "x, 2, 1", "rows"),
    linalg("norm", "norm", "x, 3, 0", "cubes"),
    Case("cosine_similarity", "ops.cosine_similarity(x, y)", "F.cosine_similarity(x, y)"),
    alike("renorm", "x, 2, 0, 1", None),
    Case("clip_by_norm", "ops.clip_by_norm([x, y], 1)", *CLIP_PEERS),
    Case("clip_by_global_norm", "ops.clip_by_global_norm([x, y])", *CLIP_PEERS),
    linalg("cholesky", "cholesky", "definite"),
    linalg("cholesky", "cholesky", "many_definite", "batch"),
    alike("cholesky_solve", "sides, root", "scipy.linalg.cho_solve((root, True), sides)"),
    linalg("inverse", "inv", "regular"),
    linalg("inverse", "inv", "many", "batch"),
    linalg("matrix_solve", "solve", "regular, sides"),
    linalg("matrix_solve", "solve", "many, many_definite", "batch"),
    Case(
        "lu_solve",
        "ops.lu_solve(sides, lu_data, lu_pivots)",
        "torch.linalg.lu_solve(lu_data, lu_pivots, sides)",
        "scipy.linalg.lu_solve((lu_data, lu_pivots - 1), sides)",
    ),
    alike("lu_unpack", "lu_data, lu_pivots", None),
    linalg("slogdet", "slogdet", "regular"),
    linalg("slogdet", "slogdet", "many", "batch"),
    alike("logdet", "regular", None),
    alike("geqrf", "regular", None),
    alike("orgqr", "reflectors, tau", None),
    alike("ormqr", "reflectors, tau, sides", None),
    svd("spectral"),
    svd("many", "batch"),
    linalg("pinv", "pinv", "spectral"),
    linalg("cond", "cond", "spectral"),
    linalg("eigvals", "eigvals", "spectral", exact=False),
]
