"""Starting several ranks on this machine alone."""

import os
import shutil
import subprocess
from pathlib import Path

import opdock
import pytest

BUILD = Path(opdock.__file__).parents[2]

needs_mpi = pytest.mark.skipif(
    not (BUILD / "lib/opdock/plugins/mpi.so").exists() or not shutil.which("mpiexec"),
    reason="the mpi plugin was not built, or there is no mpiexec",
)

# MPICH's launcher is reached over the loopback, and the ranks talk through shared memory.
LOOPBACK = ["-launcher", "fork", "-hosts", "127.0.0.1", "-localhost", "127.0.0.1"]
SHARED_MEMORY = {"MPIR_CVAR_CH4_NETMOD": "ucx", "UCX_TLS": "self,sm"}


def launch(ranks, *command, **variables):
    """The launcher ends ranks that hang."""
    environment = os.environ | SHARED_MEMORY | {"MPIEXEC_TIMEOUT": "100"} | variables
    line = ["mpiexec", *LOOPBACK, "-n", str(ranks), *map(str, command)]
    return subprocess.run(line, env=environment, capture_output=True, text=True, check=False)
