"""ranks.py SCENARIO FOLDER: what each rank does. It leaves a file in FOLDER if all went well."""

import ctypes
import functools
import os
import sys
import time
from pathlib import Path

import ml_dtypes
import numpy as np
import opdock
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from opdock import Tensor, communication, ops

RANK = int(os.environ["PMI_RANK"])
SIZE = int(os.environ["PMI_SIZE"])
WORLD = (communication.GlobalComm.WORLD_COMM_GROUP, SIZE)
DTYPES = ["int8", "uint64", "float16", ml_dtypes.bfloat16, "float32", "float64", "complex64"]
# The last is long enough for MPI to send it in parts, and for a thread to wait for it.
SHAPES = [(3, 5, 7), (1, 1, 1), (0, 3, 2), (2, 0, 3), (2, 3, 0), (170, 210, 200)]
REDUCTIONS = {"sum": np.add, "prod": np.multiply, "max": np.maximum, "min": np.minimum}


def of_each_rank(shape, dtype="float32"):
    """Every rank draws every rank's operand, of small whole numbers whose sums are exact."""
    rng = np.random.default_rng(shape)
    values = rng.integers(0, 4, (SIZE, *shape))
    return (values * (1 + 2j) if dtype == "complex64" else values).astype(dtype)


def exact(array):
    return array.astype("complex128" if array.dtype.kind == "c" else "int64")


def assert_same(tensor, expected, dtype="float32"):
    assert_array_equal(tensor.asnumpy(), expected.astype(dtype), strict=True)


def gathering(_):
    assert (communication.get_rank(), communication.get_group_size()) == (RANK, SIZE)
    for dtype in DTYPES:
        for m, k, n in SHAPES:
            left, right = of_each_rank((m, k), dtype), of_each_rank((k, n), dtype)[RANK]
            output, gathered = ops.all_gather_matmul(Tensor(left[RANK]), Tensor(right), *WORLD)
            assert_same(gathered, np.concatenate(left), dtype)
            assert_same(output, exact(np.concatenate(left)) @ exact(right), dtype)
    left, right, bias = (of_each_rank(shape) for shape in [(5, 3), (7, 5), (7,)])
    output, gathered = ops.all_gather_matmul(
        *(Tensor(left[RANK]), Tensor(right[RANK]), *WORLD),
        **{"bias": Tensor(bias[RANK]), "trans_input": True, "trans_x2": True},
        gather_output=False,
    )
    assert gathered.shape == (0,)
    assert_same(output, np.concatenate(left.transpose(0, 2, 1)) @ right[RANK].T + bias[RANK])


def scattering(_):
    for dtype in DTYPES:
        for m, k, n in SHAPES:
            left, right = of_each_rank((m * SIZE, k), dtype), of_each_rank((k, n), dtype)
            output = ops.matmul_reduce_scatter(Tensor(left[RANK]), Tensor(right[RANK]), *WORLD)
            assert_same(output, np.split((exact(left) @ exact(right)).sum(0), SIZE)[RANK], dtype)
    left, right, bias = (of_each_rank(shape) for shape in [(5, 2 * SIZE), (7, 5), (7,)])
    left[0, 0, 0] = np.nan
    for name, function in REDUCTIONS.items():
        output = ops.matmul_reduce_scatter(
            *(Tensor(left[RANK]), Tensor(right[RANK]), *WORLD),
            **{"bias": Tensor(bias[RANK]), "trans_input": True, "trans_x2": True},
            reduce_op=name,
        )
        whole = function.reduce(left.transpose(0, 2, 1) @ right.transpose(0, 2, 1))
        assert_allclose(output.asnumpy(), np.split(whole, SIZE)[RANK] + bias[RANK], rtol=1e-6)


def halves_are_summed_in_float32(_):
    large = np.full((SIZE, 1), [300, -300][RANK % 2], "float16")
    output = ops.matmul_reduce_scatter(Tensor(large), Tensor(np.float16([[300]])), *WORLD)
    assert output.tolist() == [[0]]


def graphs(_):
    left, right = of_each_rank((3, 4)), of_each_rank((4, 4))
    for shape in [(3, 4), (None, 4)]:
        graph = opdock.Graph()
        weight = Tensor(right[RANK])
        wide, _ = ops.all_gather_matmul(graph.input("x", "float32", shape), weight, *WORLD)
        assert wide.shape == ((3 * SIZE, 4) if shape[0] else None)
        graph.output("y", ops.matmul_reduce_scatter(wide + 1, weight, *WORLD))
        whole = ((np.concatenate(left) @ right + 1) @ right).sum(0)
        assert_same(graph.prepare().run(left[RANK])[0], np.split(whole, SIZE)[RANK])


def disagreeing(_):
    """The last rank makes another call than the rest, which may be a wrong one in itself."""
    usual = {"input": ops.ones((SIZE, 3)), "x2": ops.ones((3, 2)), "group": "world"}
    for op in (ops.all_gather_matmul, ops.matmul_reduce_scatter):
        call = functools.partial(op, **usual, world_size=SIZE)
        for change in [
            {"input": ops.ones((2 * SIZE, 3))},
            {"input": ops.ones((SIZE + 1, 3))},
            {"input": ops.ones((SIZE, 4))},
            {"input": ops.ones((0, 3))},
            {"input": ops.ones(3)},
            {"input": ops.ones((SIZE, 3), "float64")},
            {"x2": ops.ones((3, 5))},
            {"trans_x2": True},
            {"group": "wrld" * 100},
            {"world_size": 1},
            {"comm_turn": 1},
        ]:
            with pytest.raises(ValueError, match=f"disagree: rank 0 has .*rank {SIZE - 1} has"):
                call(**change if RANK == SIZE - 1 else {})
        with pytest.raises(ValueError, match=f"world_size is 1, and the group has {SIZE} ranks"):
            call(world_size=1)
        with pytest.raises(ValueError, match="inner sizes differ"):
            call(trans_x2=True)
    with pytest.raises(ValueError, match="rank 1 has a gather without gather_output"):
        ops.all_gather_matmul(**usual, world_size=SIZE, gather_output=RANK != 1)
    op = ops.matmul_reduce_scatter if RANK else ops.all_gather_matmul
    with pytest.raises(ValueError, match=r"a gather of input float32\[.*a scattered sum"):
        op(**usual, world_size=SIZE)

    graph = opdock.Graph()
    shape = (SIZE, 4 if RANK else 3)
    given = usual | {"input": graph.input("x", "float32", shape)}
    graph.output("y", ops.matmul_reduce_scatter(**given, world_size=SIZE))
    with pytest.raises(ValueError, match="disagree"):
        graph.prepare().run(ops.ones(shape))
    assert ops.matmul_reduce_scatter(**usual, world_size=SIZE).tolist() == [[3 * SIZE] * 2]


def exchanging_unequally(_):
    exchange, beside = map(opdock.find_op, ["exchange", "exchange_beside_matmul"])
    matrix = ops.ones((2, 2))
    for count in (2, 1 << 18):
        usual = {"sent": ops.full((count,), float(RANK)), "group": "world", "distance": 1}
        for change in [
            {"sent": ops.ones(2 * count)},
            {"sent": ops.ones(0)},
            {"sent": ops.ones((1, count))},
            {"sent": ops.ones(count, "float64")},
            {"distance": 2},
        ]:
            given = usual | change if RANK == 1 else usual
            message = rf"rank 0 has an exchange of float32\[{count}\] at distance 1, and rank 1"
            with pytest.raises(ValueError, match=message):
                exchange(**given)
            with pytest.raises(ValueError, match=message):
                beside(**given, input=matrix, other=matrix)
        assert_same(exchange(**usual), np.full(count, (RANK - 1) % SIZE))


def dumping(folder):
    ops.tensordump(folder / "ranks/x", Tensor(RANK))


def leaving_early(_):
    communication.init()
    for _ in range(2 if RANK != 1 else 0):
        with pytest.raises(ValueError, match="rank 1 has nothing, since it is exiting"):
            ops.all_gather_matmul(ops.ones((1, 1)), ops.ones((1, 1)), *WORLD)


def failing(_):
    communication.init()
    assert RANK != 1, "rank 1 gives up"
    opdock.find_op("exchange")(ops.ones(1 << 20), "world", 1)


def overlapping(folder):
    """Rank 1 takes part only once rank 0 has come to its product."""
    trace = folder / "trace"
    communication.init()
    if RANK == 0:
        os.dup2(os.open(trace, os.O_WRONLY | os.O_CREAT), sys.stderr.fileno())
    while RANK == 1 and not (trace.exists() and " matmul on cpu" in trace.read_text()):
        time.sleep(0.01)
    sent, matrix = ops.full((1 << 20,), RANK), ops.ones((2, 2))
    received, _ = opdock.find_op("exchange_beside_matmul")(sent, "world", 1, matrix, matrix)
    assert (received.asnumpy() == (RANK - 1) % SIZE).all()


def program_that_owns_mpi(folder):
    library = ctypes.CDLL(str(Path(sys.prefix, "lib/libmpi.so")), ctypes.RTLD_GLOBAL)
    assert library.MPI_Init(None, None) == 0
    gathering(folder)
    assert library.MPI_Finalize() == 0
    with pytest.raises(ValueError, match="has finalised MPI"):
        communication.get_rank()


def without_the_plugin(_):
    with opdock.Runtime(disabled_plugins=["mpi"]), pytest.raises(Exception, match="mpi plugin"):
        ops.all_gather_matmul(ops.ones((1, 1)), ops.ones((1, 1)), "world", 1)


if __name__ == "__main__":
    globals()[sys.argv[1]](Path(sys.argv[2]))
    Path(sys.argv[2], f"passed {RANK}").touch()
