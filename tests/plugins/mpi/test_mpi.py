"""The collective ops among several processes, against NumPy's products of the whole matrices."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from opdock import communication, ops

from tests.support.launcher import launch, needs_mpi

SCRIPT = Path(__file__).with_name("ranks.py")


def play(scenario, ranks, folder, **variables):
    done = launch(ranks, sys.executable, SCRIPT, scenario, folder, **variables)
    assert done.returncode == 0, done.stderr + done.stdout
    assert len(list(folder.glob("passed *"))) == ranks


@needs_mpi
@pytest.mark.parametrize("ranks", [2, 4])
@pytest.mark.parametrize(
    "scenario",
    [
        "gathering",
        "scattering",
        "halves_are_summed_in_float32",
        "graphs",
        "disagreeing",
        "exchanging_unequally",
        "leaving_early",
    ],
)
def test_every_rank_passes(scenario, ranks, tmp_path):
    play(scenario, ranks, tmp_path)


@needs_mpi
@pytest.mark.parametrize(
    ("scenario", "ranks"),
    [("gathering", 1), ("scattering", 3), ("program_that_owns_mpi", 2), ("without_the_plugin", 2)],
)
def test_other_worlds(scenario, ranks, tmp_path):
    play(scenario, ranks, tmp_path)


@needs_mpi
def test_a_product_runs_while_its_exchange_is_under_way(tmp_path):
    play("overlapping", 2, tmp_path, OPDOCK_LOG="dispatch")


@needs_mpi
def test_each_rank_keeps_its_own_dump(tmp_path):
    play("dumping", 2, tmp_path)
    saved = {path.name: np.load(path).item() for path in (tmp_path / "ranks").iterdir()}
    assert saved == {"x_rank0_int64_0.npy": 0, "x_rank1_int64_0.npy": 1}


@needs_mpi
def test_a_rank_that_fails_ends_the_others(tmp_path):
    done = launch(2, sys.executable, SCRIPT, "failing", tmp_path)
    assert done.returncode != 0
    assert "rank 1 gives up" in done.stderr
    assert "TIMED OUT" not in done.stdout + done.stderr


def test_a_single_process_loads_no_mpi():
    script = """if True:
        from opdock import ops
        print(ops.matmul_reduce_scatter(ops.ones((1, 3)), ops.ones((3, 1)), "world", 1).item())
        print("libmpi" in open("/proc/self/maps").read())"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.split() == ["3.0", "False"]


def test_a_single_process_is_rank_0_of_1():
    assert (communication.get_rank(), communication.get_group_size()) == (0, 1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"world_size": 2}, "world_size is 2, and the group has 1 rank: start several"),
        ({"group": "workers"}, 'there is no group "workers"'),
        ({"gather_index": 1}, "gather_index must be 0"),
        ({"comm_turn": 2}, "comm_turn must be 0"),
        ({"trans_input": True}, r"inner sizes differ: input is \[2, 3\] and x2 is \[3, 4\]"),
        ({"x2": ops.ones(3)}, "x2 must have 2 axes"),
        ({"x2": ops.ones((3, 4), "float16")}, "x2 must be float32"),
        ({"bias": ops.ones(3)}, r"bias must have shape \[4\]"),
    ],
)
def test_a_wrong_call_names_its_fault(change, message):
    usual = {"input": ops.ones((2, 3)), "x2": ops.ones((3, 4)), "group": "world", "world_size": 1}
    with pytest.raises((ValueError, TypeError), match=f"^all_gather_matmul: {message}"):
        ops.all_gather_matmul(**usual | change)
