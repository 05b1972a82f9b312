"""The cuda plugin without a GPU: as users meet it, and against the simulated runtime library."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import opdock
import pytest

BUILD = Path(opdock.__file__).parents[2]
SIMULATOR = BUILD / "tests/libsimulated_cuda.so"
SIMULATED = {**os.environ, "LD_PRELOAD": str(SIMULATOR)}

pytestmark = pytest.mark.skipif(
    not (BUILD / "lib/opdock/plugins/cuda.so").exists(), reason="the cuda plugin was not built"
)

# The protocol as PyTorch speaks it, around a tensor of ours.
EXCHANGE = """
import opdock

class Foreign:
    def __init__(self, tensor):
        self.tensor = tensor
    def __dlpack_device__(self):
        return self.tensor.__dlpack_device__()
    def __dlpack__(self, *, stream, max_version):
        self.stream = stream
        return self.tensor.__dlpack__(stream=stream, max_version=max_version)

# The simulator copies only when something waits, so the values show that the streams are ordered.
with opdock.Stream("cuda:1"):
    foreign = Foreign(opdock.tensor([[1, 2], [3, 4]]).to("cuda:1")[1])
assert foreign.__dlpack_device__() == (2, 1)
with opdock.Stream("cuda:1") as stream:
    shared = opdock.from_dlpack(foreign)
assert foreign.stream == stream.handle
assert shared.device == "cuda:1" and shared.asnumpy().tolist() == [3, 4]
assert opdock.from_dlpack(foreign).asnumpy().tolist() == [3, 4] and foreign.stream == 1

class TorchStream:
    cuda_stream = stream.handle
assert opdock.Stream("cuda:1", TorchStream()).handle == stream.handle
"""


def test_dlpack_names_the_consumers_stream_and_orders_it():
    subprocess.run([sys.executable, "-c", EXCHANGE], env=SIMULATED, check=True)


def test_every_kernel_compiles_for_sm_90_and_is_launched_with_its_parameters(cli, tmp_path):
    # Plugins are found beside the core. This copy has no cuBLAS or cuDNN, which need a real driver.
    core = shutil.copy(BUILD / "lib/libopdock.so", tmp_path)
    (tmp_path / "opdock/plugins").mkdir(parents=True)
    for name in ("composite.so", "cpu.so", "cuda.so"):
        (tmp_path / "opdock/plugins" / name).symlink_to(BUILD / "lib/opdock/plugins" / name)
    alone = {**os.environ, "LD_PRELOAD": f"{SIMULATOR}:{core}"}
    assert "cublas" not in cli("plugins", env=alone).stdout
    summary = cli("plugin", "check", "cuda", "--no-compare", env=alone).stdout
    assert re.search(r"cuda: \d+ kernels, \d+ cases ran .*, 0 failed", summary)


def test_the_tables_show_what_it_declares_whether_or_not_it_can_run(cli):
    table = json.loads(cli("ops", "--platform", "cuda:sm_90", "--format", "json").stdout)
    how = {op["name"]: next(iter(op["platforms"].values()))["how"] for op in table["ops"]}
    assert (how["matmul"], how["sort"]) == ("native", "composed")


@pytest.mark.skipif(Path("/proc/driver/nvidia").exists(), reason="there is an NVIDIA driver")
def test_without_a_driver_it_says_so(cli):
    assert "skipped: no NVIDIA driver is installed" in cli("plugins").stdout
    with pytest.raises(ValueError, match=r"cuda is not available: .* no NVIDIA driver"):
        opdock.tensor([1]).to("cuda")
