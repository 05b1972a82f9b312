"""An op case: one statement for each side, over the names of operands.py.

Each side also has `ops`; `torch`, `F` and `vision`; or `np` and `scipy`; and its own
`half` and `integer`.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    op: str
    opdock: str
    torch: str | None
    numpy: str | None = None
    variant: str = ""
    # How far the sides' first results may differ, as a share of the largest element. None is for
    # results that are random or not unique, of which only the shapes are compared.
    tolerance: float | None = 1e-4


def alike(op: str, operands: str, numpy: str | None, tolerance: float | None = 1e-4) -> Case:
    """For an op that PyTorch calls in the same way."""
    return Case(op, f"ops.{op}({operands})", f"torch.{op}({operands})", numpy, "", tolerance)


def own(
    op: str, operands: str, torch: str | None, numpy: str | None = None, variant: str = ""
) -> Case:
    """For an op that the peers call in other ways."""
    return Case(op, f"ops.{op}({operands})", torch, numpy, variant)


def renamed(op: str, operands: str, torch: str | None, numpy: str | None) -> Case:
    """For an op that the peers call by other names."""
    peers = [name and f"{name}({operands})" for name in (torch, numpy)]
    return Case(op, f"ops.{op}({operands})", peers[0], peers[1])


def like_numpy(operands: str, *ops: str) -> list[Case]:
    return [alike(op, operands, f"np.{op}({operands})") for op in ops]
