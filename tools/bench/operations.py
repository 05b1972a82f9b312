"""Eager ops from Python, beside the faster of PyTorch and NumPy."""

import argparse
import re
import statistics
import timeit
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import opdock
import torch
from cases import CASES, SIZES, Case, operands
from timing import alternate, duration, print_row

Names = dict[str, Any]


def names_for_each_side(size: str, seed: int) -> dict[str, Names]:
    """Each side gets its own copy of the operands, in memory that it allocated itself."""
    arrays = operands(size, seed)

    def converted(convert: Callable[[Any], Any], library: Any, **modules: Any) -> Names:
        names = {k: convert(v) if isinstance(v, np.ndarray) else v for k, v in arrays.items()}
        return names | modules | {"half": library.float16, "integer": library.int32}

    sides = {
        "opdock": converted(opdock.tensor, opdock, ops=opdock.ops),
        "torch": converted(torch.tensor, torch, torch=torch, F=torch.nn.functional),
        "numpy": converted(lambda array: array, np, np=np),
    }
    sides["opdock"]["xt"] = opdock.ops.transpose(sides["opdock"]["x"], (1, 0))
    sides["torch"]["xt"] = sides["torch"]["x"].T
    return sides


def check_results(case: Case, statements: dict[str, str], sides: dict[str, Names]) -> None:
    """Compares the first results. Those of `sort` are its values, which ties cannot change."""
    results = {side: eval(statement, sides[side]) for side, statement in statements.items()}
    arrays = {
        side: (result[0] if isinstance(result, tuple) else result)
        for side, result in results.items()
    }
    expected = arrays.pop("torch").numpy().astype(np.float64)
    # Sums of random numbers cancel, so they are judged by the size of their terms.
    scale = max(np.abs(expected).max(), 1.0) * (100 if case.op == "sum" else 1)
    for side, result in arrays.items():
        actual = np.asarray(result).astype(np.float64)
        tolerance = 0 if case.op in ("argmax", "cast", "sort") else 1e-4 * scale
        if actual.shape != expected.shape or not np.abs(actual - expected).max() <= tolerance:
            raise AssertionError(f"{side} and PyTorch disagree on {statements[side]}")


def geometric_mean(ratios_by_op: Iterable[list[float]]) -> float:
    """Each op counts once, however many cases it has."""
    return statistics.geometric_mean(map(statistics.geometric_mean, ratios_by_op))


def run(options: argparse.Namespace) -> None:
    print(f"\nOps in float32, beside PyTorch {torch.__version__} and NumPy {np.__version__}")
    print_row("", "opdock", "PyTorch", "NumPy", "speed-up")
    means = {}
    for size in SIZES:
        sides = names_for_each_side(size, options.seed)
        ratios = defaultdict(list)
        for case in CASES:
            name = " ".join(filter(None, [size, case.op, case.variant]))
            if not re.search(options.only, name):
                continue
            statements = {side: getattr(case, side) for side in sides if getattr(case, side)}
            check_results(case, statements, sides)
            timers = {side: timeit.Timer(s, globals=sides[side]) for side, s in statements.items()}
            seconds = alternate(timers, options.rounds)
            ratio = min(seconds[side] for side in seconds if side != "opdock") / seconds["opdock"]
            ratios[case.op].append(ratio)
            print_row(name, *(duration(seconds.get(side)) for side in sides), f"{ratio:.2f}x")
        if ratios:
            means[size] = geometric_mean(ratios.values())
    for size, mean in means.items():
        print_row(f"geometric mean, {size}", f"{mean:.2f}x")
    if means:
        print_row("geometric mean, all", f"{statistics.geometric_mean(means.values()):.2f}x")
