"""Eager ops from Python, beside the faster of PyTorch and NumPy with SciPy."""

import argparse
import re
import statistics
import timeit
import warnings
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import opdock
import scipy
import torch
import torchvision
from case import Case
from cases import CASES
from operands import MAKERS, SIZES, Draw
from timing import alternate, duration, print_row

LIBRARIES: dict[str, tuple[Any, dict[str, Any]]] = {
    "opdock": (opdock, {"ops": opdock.ops, "opdock": opdock}),
    "torch": (torch, {"torch": torch, "F": torch.nn.functional, "vision": torchvision.ops}),
    "numpy": (np, {"np": np, "scipy": scipy}),
}


def own_sparse(side: str, matrix: Any) -> Any:
    is_csr = matrix.format == "csr"
    if side == "opdock":
        return (opdock.CSRTensor if is_csr else opdock.COOTensor).from_scipy(matrix)
    if side == "numpy":
        return matrix.copy()
    parts = map(torch.tensor, (matrix.tocsr().indptr, matrix.tocsr().indices, matrix.data))
    tensor = torch.sparse_csr_tensor(*parts, matrix.shape)
    return tensor if is_csr else tensor.to_sparse_coo()


def as_array(result: Any) -> Any:
    """A sparse result is compared by its product with a fixed vector."""
    if torch.is_tensor(result) and result.layout != torch.strided:
        entries = result.to_sparse_coo().coalesce()
        parts = entries.values().numpy(), tuple(entries.indices().numpy())
        result = scipy.sparse.coo_array(parts, tuple(result.shape))
    result = result.to_scipy() if hasattr(result, "to_scipy") else result
    if scipy.sparse.issparse(result):
        return result @ np.cos(np.arange(result.shape[1]))
    return result.resolve_conj().resolve_neg().numpy() if torch.is_tensor(result) else result


def own_copy(side: str, value: Any) -> Any:
    """In memory that the side allocated itself, since a statement may write it."""
    if scipy.sparse.issparse(value):
        return own_sparse(side, value)
    if not isinstance(value, np.ndarray):
        return value
    if not value.flags.c_contiguous:
        return own_copy(side, np.ascontiguousarray(value.T)).T
    return value.copy() if side == "numpy" else LIBRARIES[side][0].tensor(value)


def names_for(side: str, statement: str, draw: Draw) -> dict[str, Any]:
    library, modules = LIBRARIES[side]
    used = MAKERS.keys() & set(re.findall(r"(?<![.\w])\w+", statement))
    operands = {name: own_copy(side, getattr(draw, name)) for name in used}
    return operands | modules | {"half": library.float16, "integer": library.int32}


def check_results(case: Case, results: dict[str, Any]) -> None:
    def first(result: Any) -> Any:
        result = result[0] if isinstance(result, tuple | list) else result
        return np.asarray(as_array(result)) + 0.0

    ours = first(results.pop("opdock"))
    scale = max(np.abs(ours[np.isfinite(ours)]).max(initial=0), 1.0)
    for side, result in results.items():
        theirs = first(result)
        if theirs.shape != ours.shape or not (
            case.tolerance is None or np.allclose(theirs, ours, 0, case.tolerance * scale, True)
        ):
            raise AssertionError(f"opdock and {side} disagree on {case.opdock}")


def measure(case: Case, draw: Draw, rounds: int, torch_threads: set[int]) -> dict[str, float]:
    """PyTorch counts with the best of its thread counts."""
    statements = {side: getattr(case, side) for side in LIBRARIES if getattr(case, side)}
    names = {side: names_for(side, statement, draw) for side, statement in statements.items()}
    check_results(case, {side: eval(statements[side], names[side]) for side in statements})
    timers = {
        (side, count): timeit.Timer(
            statements[side], partial(torch.set_num_threads, count), globals=names[side]
        )
        for side in names
        for count in (torch_threads if side == "torch" else {max(torch_threads)})
    }
    seconds = alternate(timers, rounds)
    torch.set_num_threads(max(torch_threads))
    return {side: min(seconds[key] for key in seconds if key[0] == side) for side in names}


def geometric_mean(ratios_by_op: Iterable[list[float]]) -> float:
    """Each op counts once, however many cases it has."""
    return statistics.geometric_mean(map(statistics.geometric_mean, ratios_by_op))


def run(options: argparse.Namespace) -> None:
    print(f"\nOps in float32, beside PyTorch {torch.__version__} and NumPy {np.__version__}")
    print_row("", "opdock", "PyTorch", "NumPy", "speed-up")
    warnings.simplefilter("ignore")
    means, failures = {}, []
    for size in SIZES:
        draw = Draw(size, options.seed)
        ratios = defaultdict(list)
        # Below the large size, waking PyTorch's other threads may cost more than they save.
        torch_threads = {options.threads} if size == "large" else {1, options.threads}
        for case in CASES:
            name = " ".join(filter(None, [size, case.op, case.variant]))
            if not re.search(options.only, name):
                continue
            try:
                seconds = measure(case, draw, options.rounds, torch_threads)
            except Exception as error:  # The other cases have taken too long to lose.
                failures.append(f"{name}: {error}")
                continue
            ratio = min(seconds[side] for side in seconds if side != "opdock") / seconds["opdock"]
            ratios[case.op].append(ratio)
            print_row(name, *(duration(seconds.get(side)) for side in LIBRARIES), f"{ratio:.2f}x")
        if ratios:
            means[size] = geometric_mean(ratios.values())
    for size, mean in means.items():
        print_row(f"geometric mean, {size}", f"{mean:.2f}x")
    if means:
        print_row("geometric mean, all", f"{statistics.geometric_mean(means.values()):.2f}x")
    if failures:
        raise SystemExit("\n".join(["These cases failed, and are in no mean:", *failures]))
