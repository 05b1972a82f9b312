"""Times the collective ops on one machine, beside PyTorch's collectives over Gloo and its matmul.

usage: tools/dev exec mpiexec -n 2 .deps/peers/bin/python tools/bench/ranks.py
"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import opdock
import torch
from opdock import communication, ops
from timing import duration, print_row
from torch import distributed

# A rank's rows, the inner size and the columns.
SHAPES = [(4, 16, 16), (120, 250, 500), (1000, 1100, 900)]
ROUNDS = 9


def compare(name: str, ours: Callable[[], Any], theirs: Callable[[], Any], calls: int) -> None:
    np.testing.assert_allclose(ours().asnumpy(), theirs().numpy(), atol=1e-2)
    samples: dict[Callable[[], Any], list[float]] = {ours: [], theirs: []}
    for _ in range(ROUNDS):
        for side, seconds in samples.items():
            side()  # The ranks then start together.
            start = time.perf_counter()
            for _ in range(calls):
                side()
            seconds.append((time.perf_counter() - start) / calls)
    own, other = map(statistics.median, samples.values())
    if communication.get_rank() == 0:
        print_row(name, duration(own), duration(other), f"{other / own:.2f}x")


def compare_both(size: int, m: int, k: int, n: int) -> None:
    rng = np.random.default_rng(communication.get_rank())
    arrays = [rng.standard_normal(shape, np.float32) for shape in [(m, k), (size * m, k), (k, n)]]
    block, whole, weight = map(opdock.tensor, arrays)
    their_block, their_whole, their_weight = map(torch.tensor, arrays)

    def gather() -> Any:
        gathered = torch.empty(size * m, k)
        distributed.all_gather_into_tensor(gathered, their_block)
        return gathered @ their_weight

    def scatter() -> Any:
        share = torch.empty(m, n)
        distributed.reduce_scatter_tensor(share, their_whole @ their_weight)
        return share

    calls = 50 if m * k * n < 1e8 else 2
    compare(
        f"all_gather_matmul {m} x {k} x {n}",
        lambda: ops.all_gather_matmul(block, weight, "world", size)[0],
        gather,
        calls,
    )
    compare(
        f"matmul_reduce_scatter {m} x {k} x {n}",
        lambda: ops.matmul_reduce_scatter(whole, weight, "world", size),
        scatter,
        calls,
    )


def main() -> None:
    rank, size = communication.get_rank(), communication.get_group_size()
    threads = max(1, len(os.sched_getaffinity(0)) // size)
    opdock.set_num_threads(threads)
    torch.set_num_threads(threads)
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    with tempfile.TemporaryDirectory() as own_folder:
        # PyTorch's ranks meet in rank 0's folder, whose name a gather passes on.
        name = opdock.tensor(np.frombuffer(os.fsencode(own_folder), np.uint8)[None])
        names = ops.all_gather_matmul(name, name.T, "world", size)[1].asnumpy()
        store = Path(os.fsdecode(names[0].tobytes()), "store").as_uri()
        distributed.init_process_group("gloo", store, rank=rank, world_size=size)
        if rank == 0:
            print_row(f"{size} ranks, threads in each: {threads}", "opdock", "PyTorch", "speed-up")
        for shape in SHAPES:
            compare_both(size, *shape)
        distributed.destroy_process_group()


if __name__ == "__main__":
    main()
