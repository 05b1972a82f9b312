"""Packs a build with the libraries that it needs, for a GPU machine with no network.

usage: pack.py BUILD DESTINATION
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
NAME = "opdock-gpu-check"
LIMIT = 50_000_000

# These must match the machine's driver, and the copies that its PyTorch loads.
FROM_THE_MACHINE = re.compile(r"lib(cu|nv|OpenCL)")
# These are large, and have no part in checking a GPU.
LEFT_OUT = ("lapack.so", "mpi.so", "nccl.so", "onednn.so")

LAUNCHER = """#!/bin/sh
exec "${PYTHON:-python3}" "$(dirname "$0")/python/check.py" "$@"
"""


def binaries(build: Path) -> list[Path]:
    patterns = ("bin/opdock", "lib/libopdock*.so", "lib/opdock/plugins/*.so", "python/opdock/*.so")
    return [path for each in patterns for path in build.glob(each) if path.name not in LEFT_OUT]


def libraries(paths: list[Path]) -> dict[str, Path]:
    """Those of this environment that the binaries need, by the names that they are asked for by."""
    listing = subprocess.check_output(["ldd", *paths], text=True)
    environment = Path(sys.prefix).resolve()
    return {
        name: Path(found)
        for name, found in re.findall(r"(\S+) => (/.*) \(0x", listing)
        if Path(found).resolve().is_relative_to(environment) and not FROM_THE_MACHINE.match(name)
    }


def copy_stripped(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    strip = next(Path(sys.prefix, "bin").glob("*-linux-gnu-strip"))
    subprocess.run([strip, "--strip-unneeded", "-o", target, source], check=True)


def fill(folder: Path, build: Path) -> None:
    native = binaries(build)
    for path in native:
        copy_stripped(path, folder / path.relative_to(build))
    for name, path in libraries(native).items():
        copy_stripped(path, folder / "lib" / name)
    for path in build.glob("python/opdock/*.py"):
        shutil.copy(path, folder / "python/opdock")
    shared = [ROOT / "tools/bench" / name for name in ("case.py", "operands.py", "timing.py")]
    example = [ROOT / "docs/examples/digits" / name for name in ("digits.onnx", "images.npy")]
    for path in {*HERE.glob("*.py"), *shared, *example} - {HERE / "pack.py"}:
        shutil.copy(path, folder / "python")
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "tools/bench/cases", folder / "python/cases", ignore=caches)
    shutil.copy(ROOT / "LICENSE", folder)
    (folder / "check").write_text(LAUNCHER)
    (folder / "check").chmod(0o755)


def main(build: Path, destination: Path) -> None:
    folder = destination / NAME
    shutil.rmtree(folder, ignore_errors=True)
    fill(folder, build)
    size = sum(path.stat().st_size for path in folder.rglob("*"))
    if size >= LIMIT:
        sys.exit(f"{folder} holds {size / 1e6:.1f} MB, and the limit is {LIMIT / 1e6:.0f} MB")
    archive = Path(shutil.make_archive(str(folder), "gztar", destination, NAME))
    print(f"{os.path.relpath(archive)}: {archive.stat().st_size / 1e6:.1f} MB", end="")
    print(f", and {size / 1e6:.1f} MB unpacked. On the GPU machine:")
    print(f"    tar xf {archive.name} && {NAME}/check")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
