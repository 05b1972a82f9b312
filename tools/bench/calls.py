"""What the smallest call costs from C++ and Python, and what the library costs to have."""

import argparse
import os
import re
import statistics
import subprocess
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import opdock
import torch
from layout import BUILD, HERE, ROOT
from timing import alternate, duration, print_row


def compile_program(name: str, *flags: str) -> Path:
    """Built here, as a user would, since the peers are no part of the CMake build."""
    source = HERE / "programs" / f"{name}.cpp"
    program = BUILD / "bench" / name
    program.parent.mkdir(exist_ok=True)
    includes = [ROOT / "registry/include", ROOT / "core/include", BUILD / "generated/include"]
    compiler = [os.environ["CXX"], "-std=c++20", "-O2"]
    compiled = [f"-I{folder}" for folder in includes] + [f for f in flags if f.startswith("-I")]
    subprocess.run(["ccache", *compiler, *compiled, "-c", source, "-o", f"{program}.o"], check=True)
    linked = [
        f"-L{BUILD}/lib",
        f"-Wl,-rpath,{BUILD}/lib",
        "-lopdock",
        *os.environ["LDFLAGS"].split(),
    ]
    linked += ["-Wl,--allow-shlib-undefined", *flags]
    subprocess.run([*compiler, f"{program}.o", "-o", program, *linked], check=True)
    return program


def time_cpp_add() -> tuple[float, float]:
    home = Path(torch.__file__).parent
    flags = [f"-I{home}/include", f"-L{home}/lib", f"-Wl,-rpath,{home}/lib", "-ltorch_cpu", "-lc10"]
    ours, theirs = subprocess.check_output([compile_program("small_add", *flags)]).split()
    return float(ours), float(theirs)


def time_python_add(rounds: int) -> tuple[float, float]:
    array = np.arange(16, dtype=np.float32)
    tensor = opdock.tensor(array)
    np.testing.assert_array_equal(opdock.ops.add(tensor, tensor).asnumpy(), array + array)
    timers = {
        "opdock": timeit.Timer("add(x, x)", globals={"add": opdock.ops.add, "x": tensor}),
        "numpy": timeit.Timer("add(x, x)", globals={"add": np.add, "x": array}),
    }
    ours, theirs = alternate(timers, rounds).values()
    return ours, theirs


def time_first_add() -> float:
    """The whole life of a process that adds once, exit included."""
    program = compile_program("first_add")
    samples = []
    for _ in range(21):
        start = time.perf_counter()
        subprocess.run([program], check=True)
        samples.append(time.perf_counter() - start)
    return statistics.median(samples)


def stripped_size() -> int:
    stripped = BUILD / "bench/stripped.so"
    stripped.parent.mkdir(exist_ok=True)
    strip = os.environ["CXX"].removesuffix("g++") + "strip"
    subprocess.run([strip, "-o", stripped, BUILD / "lib/libopdock.so"], check=True)
    return stripped.stat().st_size


def beside(ours: float, theirs: float) -> list[str]:
    return [duration(ours), duration(theirs), f"{ours / theirs:.3f}"]


def run(options: argparse.Namespace) -> None:
    print("\nCalls")
    print_row("", "opdock", "peer", "share")
    rounds = 3 * options.rounds
    cases: dict[str, Callable[[], list[str]]] = {
        "add of 16 floats, C++, beside libtorch": lambda: beside(*time_cpp_add()),
        "add of 16 floats, Python, beside NumPy": lambda: beside(*time_python_add(rounds)),
        "a C++ program, from start to exit": lambda: [duration(time_first_add())],
        "libopdock.so, stripped": lambda: [f"{stripped_size() / 1e6:.2f} MB"],
    }
    for name, measure in cases.items():
        if re.search(options.only, name):
            print_row(name, *measure())
