"""A model gives on a platform what it gives on the CPU.

usage: networks.py PLATFORM digits|encoder|resnet50 small|full
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import opdock
from opdock.graph import Step

HERE = Path(__file__).resolve().parent
# Of the largest output. TF32 would be over it.
TOLERANCE = 1e-4


def compare(path: Path, inputs: list[Any], platform: str) -> bool:
    expected = opdock.onnx.prepare(path).run(inputs)[0]
    model = opdock.onnx.prepare(path, platform)
    steps: list[Step] = []
    # A profiler waits after each kernel, which would hide a fault in their order.
    results = [model.run(inputs)[0], model.run(inputs)[0], model.run(inputs, steps.append)[0]]
    for (plugin, op), count in Counter((step.plugin, step.op) for step in steps).items():
        print(f"{count:4} x {plugin} {op}")
    error = np.abs(np.stack(results) - expected).max() / np.abs(expected).max()
    print(f"{expected.shape} outputs differ from the CPU's by {error:.1e} of the largest")
    return bool(error <= TOLERANCE)


def main(platform: str, name: str, size: str) -> bool:
    if name == "digits":
        return compare(HERE / "digits.onnx", [np.load(HERE / "images.npy")], platform)
    # The demo needs no PyTorch.
    from exports import export

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        return compare(path, export(name, size == "small", path), platform)


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
