"""What the pack takes from the machine that it runs on."""

import importlib.metadata
import importlib.util
import os
import platform
import shutil
from pathlib import Path

HERE = Path(__file__).resolve().parent
PACK = HERE.parent
TOOLKIT = Path(os.getenv("CUDA_HOME", "/usr/local/cuda"))


def cuda_folders() -> list[Path]:
    """PyTorch's wheels come first: a process has one libcudnn, and PyTorch needs its own."""
    wheels = importlib.util.find_spec("nvidia")
    roots = (wheels and wheels.submodule_search_locations) or []
    return [
        *(folder for root in roots for folder in sorted(Path(root).glob("*/lib"))),
        TOOLKIT / "lib64",
    ]


def environment(scratch: Path) -> dict[str, str]:
    """The pack's libstdc++ is newer than PyTorch needs, so it comes first and serves both."""
    libraries = [PACK / "lib", *cuda_folders(), os.getenv("LD_LIBRARY_PATH")]
    variables = {
        "OPDOCK_CACHE_DIR": str(scratch / "kernels"),
        **os.environ,
        "LD_LIBRARY_PATH": os.pathsep.join(map(str, filter(None, libraries))),
        "PYTHONUNBUFFERED": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "OPDOCK_FALLBACK": "error",
    }
    variables.pop("OPDOCK_PLUGIN_PATH", None)
    return variables


def sanitizer() -> str:
    return shutil.which("compute-sanitizer") or str(TOOLKIT / "bin/compute-sanitizer")


def processor_count() -> int:
    return len(os.sched_getaffinity(0))


def describe() -> str:
    versions = {each.name: each.version for each in importlib.metadata.distributions()}
    return (
        f"{platform.platform()}, {processor_count()} processors, Python "
        f"{platform.python_version()}, PyTorch {versions.get('torch', 'not installed')}"
    )
