"""PyTorch has no Taylor mode, so it nests forward derivatives."""

from case import Case
from operands import define

define(
    primals=lambda d: d.normal(d.near(4, 512, 2048), d.near(4, 512, 2048)),
    tangents=lambda d: d.normal(*d.primals.shape),
)

FUNCTION = "lambda a: a.sin().exp()"


def nested(function: str, tangent: str) -> str:
    return f"lambda a: torch.func.jvp({function}, (a,), ({tangent},))[1]"


ONES = "torch.ones_like(a)"
CASES = [
    Case(
        "jet",
        f"ops.jet({FUNCTION}, primals, tangents)[1][0]",
        f"({nested(FUNCTION, 'tangents')})(primals)",
    ),
    Case(
        "derivative",
        f"ops.derivative({FUNCTION}, primals, 3)[1]",
        f"({nested(nested(nested(FUNCTION, ONES), ONES), ONES)})(primals)",
    ),
    Case("stop_gradient", "ops.stop_gradient(x)", "x.detach()"),
]
