"""The pack for a GPU machine is small, runs from any folder, and always leaves a report."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import opdock
import pytest

ROOT = Path(__file__).parents[3]
BUILD = Path(opdock.__file__).parents[2]

needs_opencl = pytest.mark.skipif(
    not (BUILD / "lib/opdock/plugins/opencl.so").exists(), reason="the opencl plugin was not built"
)


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packed")
    subprocess.run([sys.executable, ROOT / "tools/gpu_check/pack.py", BUILD, folder], check=True)
    return folder / "opdock-gpu-check.tar.gz"


@pytest.fixture(scope="module")
def pack(archive, tmp_path_factory):
    folder = tmp_path_factory.mktemp("another folder")
    shutil.unpack_archive(archive, folder, filter="data")
    return folder / "opdock-gpu-check"


@pytest.fixture
def check(pack, tmp_path):
    """Runs the pack without this build on any path, and gives its status and its report."""

    def run(*arguments, **variables):
        kept = {name: os.environ[name] for name in ("OPDOCK_CACHE_DIR", "POCL_CACHE_DIR")}
        environment = {"PATH": os.defpath, "PYTHON": sys.executable, **kept, **variables}
        done = subprocess.run(
            [pack / "check", *arguments], cwd=tmp_path, env=environment, check=False
        )
        return done.returncode, (tmp_path / "gpu-check.md").read_text()

    return run


def test_it_is_under_50_megabytes_even_unpacked(archive, pack):
    assert archive.stat().st_size < sum(path.stat().st_size for path in pack.rglob("*")) < 50e6


def test_it_takes_nothing_from_the_build_or_its_environment(pack):
    binaries = [pack / "bin/opdock", *pack.rglob("*.so")]
    environment = {"LD_LIBRARY_PATH": str(pack / "lib"), "PATH": os.defpath}
    listing = subprocess.check_output(["ldd", *binaries], text=True, env=environment)
    # The libraries of CUDA and OpenCL come from the machine, and so does what they need.
    found = re.findall(r"(?m)^\s(?!libcu|libnv|libOpenCL)\S+ => (.*?)(?: \(0x\w+\))?$", listing)
    assert str(pack / "lib/libstdc++.so.6") in found
    for path in set(found):
        assert path != "not found"
        assert not Path(path).resolve().is_relative_to(Path(sys.prefix).resolve())
        assert not Path(path).is_relative_to(BUILD)


@needs_opencl
def test_it_checks_a_device_from_another_folder(check, pack):
    status, report = check("--platform=opencl", "--small", "--only=plugins|conformance|digits")
    assert status == 0, report
    assert report.count("| passed |") == 3
    assert str(pack / "lib/opdock/plugins/opencl.so") in report
    assert re.search(r"opencl: \d+ kernels, \d+ cases passed, \d+ went elsewhere, 0 failed", report)
    assert "x opencl conv" in report


@needs_opencl
def test_a_step_that_runs_out_of_time_is_ended_and_reported(check):
    start = time.monotonic()
    status, report = check("--platform=opencl", "--only=conformance", "--budget=6")
    assert time.monotonic() - start < 60
    assert status == 1
    assert "| conformance opencl | timed out |" in report


def test_steps_that_fail_or_cannot_start_are_reported(check, tmp_path):
    hidden = {"CUDA_VISIBLE_DEVICES": "", "CUDA_HOME": str(tmp_path)}
    status, report = check("--only=plugins|conformance cuda|memcheck cuda", **hidden)
    assert status == 1
    assert "| plugins | passed |" in report
    assert "| conformance cuda | failed with status 2 |" in report
    assert re.search(r"\| memcheck cuda \| (not run|failed)", report)
