"""Tensors and streams that pass between opdock and PyTorch.

usage: exchange.py PLATFORM

Each check of order first keeps the producer's stream busy, so that a consumer that does not wait
reads memory that has not been written yet.
"""

import sys
import traceback
from collections.abc import Callable
from typing import Any

import opdock
import torch
from opdock import ops
from pairing import Pair

# In the first round, compiling a kernel takes longer than the producer does.
ROUNDS = (1, 2, 3)


def expect_equal(actual: Any, expected: Any) -> None:
    torch.testing.assert_close(actual, expected, rtol=0, atol=0)


def expect_filled(tensor: Any, value: float) -> None:
    expect_equal(tensor, torch.full_like(tensor, value))


def slowly_filled(pair: Pair, value: int, matmul: Callable[..., Any], move: Any) -> Any:
    """A matrix of `value`, at the end of a queue of products that each leave it as it is."""
    side = 4096 if pair.home == "cuda" else 64
    identity = move(torch.eye(side, device=pair.home))
    result = move(torch.full((side, side), float(value), device=pair.home))
    for _ in range(20):
        result = matmul(result, identity)
    return result


def from_torch(pair: Pair, value: int) -> Any:
    return slowly_filled(pair, value, torch.matmul, lambda tensor: tensor)


def from_opdock(pair: Pair, value: int) -> Any:
    return slowly_filled(pair, value, ops.matmul, pair.to_opdock)


def values_and_strides_survive_both_ways(pair: Pair) -> None:
    for dtype in (torch.float32, torch.float16, torch.bfloat16, torch.int64, torch.complex64):
        view = (9 * pair.normal(37, 21)).to(dtype)[1:, ::2].T
        expect_equal(pair.to_torch(ops.neg(pair.to_opdock(view))), -view)


def opdock_waits_for_a_stream_of_torch(pair: Pair) -> None:
    ours, theirs = opdock.Stream(pair.platform), pair.backend.Stream()
    for value in ROUNDS:
        with pair.backend.stream(theirs), ours:
            source = from_torch(pair, value)
            result = ops.neg(pair.to_opdock(source))
        pair.synchronize()
        expect_filled(pair.to_torch(result), -value)


def torch_waits_for_a_stream_of_opdock(pair: Pair) -> None:
    ours, theirs = opdock.Stream(pair.platform), pair.backend.Stream()
    for value in ROUNDS:
        with ours:
            source = from_opdock(pair, value)
        with pair.backend.stream(theirs):
            expect_filled(pair.to_torch(source), value)


def one_stream_of_opdock_waits_for_another(pair: Pair) -> None:
    first, second = opdock.Stream(pair.platform), opdock.Stream(pair.platform)
    for value in ROUNDS:
        with first:
            source = from_opdock(pair, value)
        with second:
            result = ops.neg(source)
        expect_filled(pair.to_torch(result), -value)


def results_are_made_on_the_chosen_device(pair: Pair) -> None:
    with opdock.device(pair.platform):
        ones = ops.ones((3, 5))
    # Operands on different devices are an error.
    expect_filled(pair.to_torch(ops.add(ones, pair.to_opdock(torch.ones(5)))), 2)


def a_fault_is_raised_at_the_next_synchronisation(pair: Pair) -> None:
    table = pair.to_opdock(pair.normal(4, 3))
    ops.gather(table, pair.to_opdock(torch.tensor([4], device=pair.home)), 0)
    try:
        opdock.synchronize(pair.platform)
    except IndexError:
        opdock.synchronize(pair.platform)
    else:
        raise AssertionError("an index out of range raised no error")


def memory_is_shared(pair: Pair) -> None:
    theirs = pair.normal(1000)
    ours = pair.to_opdock(theirs)
    ops.assign(ours, 7.0)
    expect_filled(theirs, 7)
    expect_equal(pair.to_torch(ours).data_ptr(), theirs.data_ptr())


def opdock_works_on_a_stream_of_torch(pair: Pair) -> None:
    theirs = pair.backend.Stream()
    for value in ROUNDS:
        with pair.backend.stream(theirs), opdock.Stream(pair.platform, theirs) as ours:
            expect_equal(ours.handle, theirs.cuda_stream)
            shared = from_torch(pair, value)
            ops.assign(pair.to_opdock(shared), -value)
            expect_filled(shared, -value)


def main(platform: str) -> int:
    pair = Pair(platform)
    checks = [
        values_and_strides_survive_both_ways,
        opdock_waits_for_a_stream_of_torch,
        torch_waits_for_a_stream_of_opdock,
        one_stream_of_opdock_waits_for_another,
        results_are_made_on_the_chosen_device,
        a_fault_is_raised_at_the_next_synchronisation,
    ]
    if platform == "cuda":
        checks += [memory_is_shared, opdock_works_on_a_stream_of_torch]
    else:
        print("PyTorch is on the CPU, so tensors are copied and its streams order nothing.")
    status = 0
    for check in checks:
        name = check.__name__.replace("_", " ")
        try:
            check(pair)
            print(f"passed: {name}")
        except Exception:
            print(f"FAILED: {name}\n{traceback.format_exc()}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
