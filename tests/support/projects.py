"""Building outside opdock's tree, as a vendor does: with plain CMake and the system's compilers."""

import os
import shutil
import subprocess
from pathlib import Path

import opdock
import pytest

BUILD = Path(opdock.__file__).parents[2]
SUPPORT = Path(__file__).parent
SYSTEM = ("cc", "c++")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(folder, compilers=SYSTEM, prefix=None):
    """None of the variables of opdock's own environment reach the project."""
    for compiler in compilers:
        if not shutil.which(compiler):
            pytest.skip(f"there is no {compiler} here")
    environment = {"PATH": os.environ["PATH"], "CC": compilers[0], "CXX": compilers[1]}
    options = [f"-DCMAKE_PREFIX_PATH={prefix}"] if prefix else []
    run("cmake", "-G", "Ninja", "-S", folder, "-B", folder / "build", *options, env=environment)
    run("cmake", "--build", folder / "build", env=environment)
    return folder / "build"


def write_project(folder, files, *lines):
    folder.mkdir(parents=True, exist_ok=True)
    for path in files:
        shutil.copy(SUPPORT / path, folder)
    languages = "C CXX" if any(path.endswith(".cpp") for path in files) else "C"
    opening = [
        "cmake_minimum_required(VERSION 3.25)",
        f"project(outside LANGUAGES {languages})",
        "add_compile_options(-Wall -Wextra -Werror)",
        "find_package(opdock 0.1 REQUIRED)",
    ]
    (folder / "CMakeLists.txt").write_text("\n".join([*opening, *lines, ""]))


def build_plugin(folder, source, *lines, compilers=SYSTEM):
    """One of those in plugins/."""
    name = Path(source).stem
    adding = f"opdock_add_plugin({name} MANIFEST {name}.yaml SOURCES {source})"
    write_project(folder, [f"plugins/{source}", f"plugins/{name}.yaml"], adding, *lines)
    return build(folder, compilers, BUILD) / f"{name}.so"
