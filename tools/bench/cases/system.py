"""In one process. ranks.py times the collective ops among several."""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from case import Case
from operands import define


def unheard(write: Callable[[Any], object], value: Any) -> int:
    sys.stdout.flush()
    terminal, nowhere = os.dup(1), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    try:
        write(value)
        sys.stdout.flush()
    finally:
        os.dup2(terminal, 1)
        os.close(terminal)
        os.close(nowhere)
    return 0


def unkept(save: Callable[[str, Any], object], value: Any) -> int:
    """Each dump is a new file, so they would soon fill the disk."""
    with tempfile.TemporaryDirectory() as folder:
        save(str(Path(folder, "x")), value)
    return 0


define(unheard=lambda _: unheard, unkept=lambda _: unkept)

CASES = [
    Case("print_", "unheard(ops.print_, x)", "unheard(print, x)", "unheard(print, x)"),
    Case(
        "tensordump",
        "unkept(ops.tensordump, x)",
        "unkept(lambda path, x: torch.save(x, path), x)",
        "unkept(np.save, x)",
    ),
    Case(
        "all_gather_matmul",
        "ops.all_gather_matmul(left, right, 'world', 1)",
        "left @ right, left.clone()",
        "left @ right, left.copy()",
    ),
    Case(
        "matmul_reduce_scatter",
        "ops.matmul_reduce_scatter(left, right, 'world', 1)",
        "left @ right",
        "left @ right",
    ),
]
