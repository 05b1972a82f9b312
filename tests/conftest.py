"""Fixtures that tests of several folders share."""

import os
import subprocess
from pathlib import Path

import numpy as np
import opdock
import pytest
from onnx import helper, numpy_helper

ROOT = Path(__file__).parent.parent
BUILD = Path(opdock.__file__).parents[2]

# Compiled kernels stay out of the user's own caches.
os.environ["OPDOCK_CACHE_DIR"] = str(BUILD / "cache/opdock")
os.environ["POCL_CACHE_DIR"] = str(BUILD / "cache/pocl")


@pytest.fixture(autouse=True)
def leaves_the_working_directory_as_it_was():
    folder = Path.cwd()
    before = set(folder.glob("[!.]*"))
    yield
    assert set(folder.glob("[!.]*")) == before, "a test keeps its files in tmp_path"


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def cli():
    """Runs the `opdock` program, and checks its exit status."""

    def run(*arguments, status=0, **options):
        command = [BUILD / "bin/opdock", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        assert done.returncode == status, done.stderr or done.stdout
        return done

    return run


@pytest.fixture
def onnx_model():
    """Builds a ModelProto. `inputs` maps names to (dtype, shape), and `weights` to arrays."""

    def build(nodes, inputs, outputs=("y",), weights=None, opset=21):
        graph = helper.make_graph(
            nodes,
            "test",
            [
                helper.make_tensor_value_info(
                    name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape
                )
                for name, (dtype, shape) in inputs.items()
            ],
            [helper.make_empty_tensor_value_info(name) for name in outputs],
            [numpy_helper.from_array(array, name) for name, array in (weights or {}).items()],
        )
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)])

    return build
