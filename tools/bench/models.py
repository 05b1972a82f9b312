"""Real models through `opdock.onnx` and `opdock run`, beside ONNX Runtime."""

import argparse
import re
import shutil
import subprocess
import tempfile
import timeit
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import opdock
from layout import BUILD, MODELS
from numpy.typing import NDArray
from timing import alternate, duration, print_row

TOLERANCE = 1e-4

Feeds = dict[str, NDArray[Any]]
Inputs = Iterator[tuple[str, Feeds]]


def fetch_minilm(path: Path) -> None:
    from huggingface_hub import hf_hub_download

    shutil.copy(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"), path)


def export_resnet(path: Path) -> None:
    import timm
    import torch

    torch.onnx.export(
        timm.create_model("resnet50.a1_in1k", pretrained=True).eval(),
        (torch.zeros(2, 3, 224, 224),),
        path,
        input_names=["input"],
        dynamic_shapes=({0: "batch"},),
        external_data=False,
        verbose=False,
    )


def sentences(random: np.random.Generator) -> Inputs:
    for batch, length in ((1, 8), (1, 32), (1, 128), (1, 512), (3, 77), (8, 32), (8, 128)):
        mask = np.arange(length) < random.integers(length // 2, length + 1, (batch, 1))
        feeds = {
            "input_ids": random.integers(0, 30000, (batch, length)),
            "attention_mask": mask.astype(np.int64),
            "token_type_ids": np.zeros((batch, length), np.int64),
        }
        yield f"batch {batch}, length {length}", feeds


def images(random: np.random.Generator) -> Inputs:
    for batch in (1, 8):
        yield f"batch {batch}", {"input": random.standard_normal((batch, 3, 224, 224), np.float32)}


MODEL_CASES: dict[str, tuple[Callable[[Path], None], Callable[[np.random.Generator], Inputs]]] = {
    "minilm": (fetch_minilm, sentences),
    "resnet50": (export_resnet, images),
}


def run_command(path: Path, feeds: Feeds) -> list[NDArray[Any]]:
    with tempfile.TemporaryDirectory() as folder:
        command: list[str | Path] = [BUILD / "bin/opdock", "run", path, "-o", f"{folder}/out"]
        for name, array in feeds.items():
            np.save(f"{folder}/{name}.npy", array)
            command += ["-i", f"{name}={folder}/{name}.npy"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return [np.load(file) for file in sorted(Path(folder, "out").iterdir())]


def relative_error(actual: Sequence[NDArray[Any]], expected: Sequence[NDArray[Any]]) -> float:
    pairs = zip(actual, expected, strict=True)
    error = float(
        np.max([np.abs(ours - theirs).max() / np.abs(theirs).max() for ours, theirs in pairs])
    )
    if not error <= TOLERANCE:
        raise AssertionError(f"the outputs differ by {error:.1e} of the largest")
    return error


def run_model(path: Path, cases: Sequence[tuple[str, Feeds]], options: argparse.Namespace) -> None:
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = options.threads
    session = onnxruntime.InferenceSession(path, settings, providers=["CPUExecutionProvider"])
    model = opdock.onnx.prepare(path)
    for name, feeds in cases:
        packs = opdock.counters().packs
        expected = session.run(None, feeds)
        error = max(
            relative_error(model.run(feeds), expected),
            relative_error(run_command(path, feeds), expected),
        )
        timers = {
            "opdock": timeit.Timer(partial(model.run, feeds)),
            "peer": timeit.Timer(partial(session.run, None, feeds)),
        }
        # A turn is often one run, so it takes more of them to see past the noise.
        ours, theirs = alternate(timers, 3 * options.rounds).values()
        packed = opdock.counters().packs - packs
        cells = (
            duration(ours),
            duration(theirs),
            f"{theirs / ours:.2f}x",
            f"{error:.1e}",
            str(packed),
        )
        print_row(name, *cells)


def run(options: argparse.Namespace) -> None:
    print(f"\nModels, beside ONNX Runtime {onnxruntime.__version__}")
    print_row("", "opdock", "ONNX Runtime", "speed-up", "difference", "new packs")
    MODELS.mkdir(exist_ok=True)
    for name, (make, inputs) in MODEL_CASES.items():
        every = [(f"{name}, {k}", v) for k, v in inputs(np.random.default_rng(options.seed))]
        cases = [case for case in every if re.search(options.only, case[0])]
        path = MODELS / f"{name}.onnx"
        if cases and not path.exists():
            make(path.with_suffix(".partial"))
            path.with_suffix(".partial").rename(path)
        if cases:
            run_model(path, cases, options)
