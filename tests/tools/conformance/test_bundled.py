"""Every bundled plugin that can run on this machine conforms."""

import os
from pathlib import Path

import opdock
import pytest

BUILD = Path(opdock.__file__).parents[2]
# The first has definitions and no kernels, and the others' kernels need several processes.
UNCHECKED = ("composite", "mpi", "nccl")
BUNDLED = sorted(
    path for path in (BUILD / "lib/opdock/plugins").glob("*.so") if path.stem not in UNCHECKED
)
NEED_A_GPU = ("cuda", "cublas", "cudnn")


@pytest.mark.parametrize(
    "path", [*BUNDLED, BUILD / "docs/examples/tiny.so"], ids=lambda path: path.stem
)
def test_the_plugin_conforms(cli, path):
    if path.stem in NEED_A_GPU and not opdock.onnx.supports_device("cuda"):
        pytest.skip("there is no NVIDIA GPU here")
    cli("plugin", "check", path, env={**os.environ, "OPDOCK_ONEDNN": "always"})
