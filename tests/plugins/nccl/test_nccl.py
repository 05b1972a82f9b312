import pytest

from tests.support.launcher import BUILD, launch, needs_mpi

PROGRAM = BUILD / "tests/nccl_tests"


@needs_mpi
@pytest.mark.skipif(not PROGRAM.exists(), reason="the nccl plugin was not built")
@pytest.mark.parametrize("ranks", [2, 3, 4])
def test_several_ranks_pass_on_the_stand_ins(ranks):
    done = launch(ranks, PROGRAM)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("[  PASSED  ]") == ranks
