"""The op cases: one statement for each side, on operands of three size classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

SIZES = ("small", "cache", "large")


@dataclass(frozen=True)
class Case:
    op: str
    opdock: str
    torch: str
    numpy: str | None = None
    variant: str = ""


def alike(op: str, operands: str, numpy: str | None) -> Case:
    return Case(op, f"ops.{op}({operands})", f"torch.{op}({operands})", numpy)


def reductions(op: str, numpy: str) -> list[Case]:
    return [
        Case(op, f"ops.{op}(x{axis})", f"torch.{op}(x{axis})", f"x.{numpy}({axis[2:]})", variant)
        for variant, axis in (("all", ""), ("inner", ", 1"), ("outer", ", 0"))
    ]


CASES = [
    alike("ones", "shape", "np.ones(shape, np.float32)"),
    alike("zeros", "shape", "np.zeros(shape, np.float32)"),
    alike("full", "shape, 1.5", "np.full(shape, 1.5, np.float32)"),
    alike("add", "x, y", "np.add(x, y)"),
    Case("add", "ops.add(x, row)", "torch.add(x, row)", "np.add(x, row)", "broadcast"),
    alike("sub", "x, y", "np.subtract(x, y)"),
    alike("mul", "x, y", "np.multiply(x, y)"),
    Case("mul", "ops.mul(x, 1.5)", "torch.mul(x, 1.5)", "np.multiply(x, 1.5)", "scalar"),
    alike("div", "x, positive", "np.divide(x, positive)"),
    alike("exp", "x", "np.exp(x)"),
    alike("log", "positive", "np.log(positive)"),
    alike("tanh", "x", "np.tanh(x)"),
    alike("erf", "x", None),
    alike("sigmoid", "x", "1 / (1 + np.exp(-x))"),
    alike("relu", "x", "np.maximum(x, 0)"),
    Case("gelu", "ops.gelu(x)", "F.gelu(x)"),
    Case("silu", "ops.silu(x)", "F.silu(x)", "x / (1 + np.exp(-x))"),
    alike("where", "mask, x, y", "np.where(mask, x, y)"),
    Case("cast", "ops.cast(x, half)", "x.to(half)", "x.astype(half)", "float16"),
    Case("cast", "ops.cast(x, integer)", "x.to(integer)", "x.astype(integer)", "int32"),
    *reductions("sum", "sum"),
    *reductions("mean", "mean"),
    *reductions("amax", "max"),
    *reductions("argmax", "argmax"),
    alike("softmax", "x, -1", None),
    Case("layer_norm", "ops.layer_norm(x, width, row, row)", "F.layer_norm(x, width, row, row)"),
    alike("matmul", "left, right", "np.matmul(left, right)"),
    Case("conv2d", "ops.conv2d(images, filters)", "F.conv2d(images, filters)"),
    Case("max_pool2d", "ops.max_pool2d(images, 3, 2)", "F.max_pool2d(images, 3, 2)"),
    Case("avg_pool2d", "ops.avg_pool2d(images, 2, 2)", "F.avg_pool2d(images, 2, 2)"),
    alike("reshape", "x, (-1,)", "x.reshape((-1,))"),
    Case("transpose", "ops.transpose(x, (1, 0))", "x.permute((1, 0))", "x.transpose((1, 0))"),
    Case("reshape", "ops.reshape(xt, (-1,))", "xt.reshape((-1,))", "xt.reshape((-1,))", "copying"),
    alike("cat", "(x, y), 1", "np.concatenate((x, y), 1)"),
    Case("gather", "ops.gather(x, rows, 0)", "torch.index_select(x, 0, rows)", "x.take(rows, 0)"),
    Case("sort", "ops.sort(x)", "torch.sort(x)", "np.sort(x), np.argsort(x)"),
    Case("mse_loss", "ops.mse_loss(x, y)", "F.mse_loss(x, y)", "np.square(x - y).mean()"),
]


def operands(size: str, seed: int) -> dict[str, Any]:
    """NumPy's operands. Each size beyond the small ones is drawn near its nominal value."""
    random = np.random.default_rng([seed, SIZES.index(size)])

    def near(nominal: int) -> int:
        return nominal if size == "small" else round(nominal * random.uniform(0.88, 1.12))

    def normal(*shape: int) -> NDArray[np.float32]:
        return random.standard_normal(shape, np.float32)

    side, inner, batch, channels, pixels = {
        "small": (4, 4, 1, 1, 4),
        "cache": (512, 256, 1, 64, 56),
        "large": (4096, 2048, 16, 64, 128),
    }[size]
    shape = (near(side), near(side))
    depth = near(inner)
    x = normal(*shape)
    return {
        "shape": shape,
        "width": shape[1:],
        "x": x,
        "xt": x.T,
        "y": normal(*shape),
        "row": normal(shape[1]),
        "positive": np.abs(x) + 0.1,
        "mask": normal(*shape) > 0,
        "rows": random.integers(0, shape[0], shape[0]),
        "left": normal(near(inner), depth),
        "right": normal(depth, near(inner)),
        "images": normal(batch, channels, near(pixels), near(pixels)),
        "filters": normal(channels, channels, 3, 3),
    }
