from case import Case
from operands import define

define(paired=lambda d: d.normal(d.height, d.width // 2 * 2))


def functional(op: str, operands: str = "x", tolerance: float | None = 1e-4) -> Case:
    return Case(op, f"ops.{op}({operands})", f"F.{op}({operands})", tolerance=tolerance)


CASES = [
    *map(functional, ("celu", "elu", "selu", "mish", "logsigmoid", "softsign", "relu6")),
    *map(functional, ("hardshrink", "softshrink", "hardsigmoid", "hardswish", "hardtanh")),
    functional("leaky_relu", "x, 0.1"),
    functional("prelu", "x, row"),
    functional("threshold", "x, 0.5, 2.0"),
    functional("glu", "paired"),
    functional("log_softmax", "x, -1"),
    functional("softmin", "x, -1"),
    functional("gumbel_softmax", tolerance=None),
    Case("rrelu", "ops.rrelu(x)", "F.rrelu(x, training=True)", tolerance=None),
    Case("fast_gelu", "ops.fast_gelu(x)", "x * torch.sigmoid(1.702 * x)"),
    Case(
        "swiglu",
        "ops.swiglu(paired)",
        "F.silu(paired[:, : width // 2]) * paired[:, width // 2 :]",
    ),
]
