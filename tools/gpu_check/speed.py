"""Times a platform beside PyTorch, against the targets for a GPU.

usage: speed.py PLATFORM small|full

A missed target is counted and shown. Only a wrong result or an error fails.
"""

import re
import sys
import time
import timeit
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import opdock
import torch
from case import Case
from cases import CASES
from pairing import Pair
from timing import alternate, duration, print_row

ROUNDS = 5
STREAMING = ("add", "mul", "exp", "tanh", "relu", "gelu", "where", "sum", "mean", "amax", "argmax")
LAUNCHED = ("add", "mul", "relu", "sum")

HALF_TOLERANCE = 2e-2

Names = dict[str, Any]
Seconds = dict[str, float]


def cases_of(*ops: str) -> list[Case]:
    variants = ("", "broadcast", "scalar", "all", "inner", "outer")
    return [case for case in CASES if case.op in ops and case.variant in variants]


class WaitingTimer(timeit.Timer):
    """A call returns before the device has done it, so a turn lasts until the device is idle."""

    def __init__(self, statement: str, names: Names, pair: Pair) -> None:
        super().__init__(statement, globals=names)
        self.pair = pair

    def timeit(self, number: int = 1) -> float:
        self.pair.synchronize()
        start = time.perf_counter()
        super().timeit(number)
        self.pair.synchronize()
        return time.perf_counter() - start


class Benchmark:
    def __init__(self, platform: str, is_small: bool) -> None:
        self.pair = Pair(platform)
        self.is_small = is_small
        self.verdicts: Counter[str] = Counter()

    def measure(self, case: Case, operands: Names, **others: str) -> tuple[Seconds, Any]:
        """The time of one call of each side, and the result that they agree on."""
        ours = {name: self.pair.to_opdock(each) for name, each in operands.items()}
        ours["ops"] = opdock.ops
        theirs = {**operands, "torch": torch, "F": torch.nn.functional}
        assert case.torch is not None and case.tolerance is not None
        expected = eval(case.torch, theirs)
        actual = self.pair.to_torch(eval(case.opdock, ours)).double()
        share = HALF_TOLERANCE if expected.element_size() == 2 else case.tolerance
        allowed = share * float(expected.abs().max())
        torch.testing.assert_close(actual, expected.double(), rtol=0, atol=allowed)

        timers = {"opdock": WaitingTimer(case.opdock, ours, self.pair)}
        for side, statement in {"torch": case.torch, **others}.items():
            timers[side] = WaitingTimer(statement, theirs, self.pair)
        return alternate(timers, ROUNDS), expected

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """A case that fails costs the report no other."""
        try:
            yield
        except Exception:
            self.verdicts["failed"] += 1
            print(f"FAILED: {name}\n{traceback.format_exc()}")

    def judge(self, name: str, seconds: Seconds, figure: float, target: float, *notes: str) -> None:
        verdict = "met" if figure >= target else "MISSED"
        self.verdicts[verdict] += 1
        times = duration(seconds["opdock"]), duration(seconds["torch"])
        print_row(name, *times, f"{figure:.2f}", verdict, *notes)

    def operands(self, side: int) -> Names:
        x, y = self.pair.normal(side, side), self.pair.normal(side, side)
        return {"x": x, "y": y, "row": self.pair.normal(side), "mask": y > 0}

    def bandwidth(self) -> None:
        print_row("Large ops: 0.85 of copy bandwidth", "opdock", "PyTorch", "share", "", "copy")
        operands = self.operands(512 if self.is_small else 8192)
        operands["spare"] = torch.empty_like(operands["x"])
        for case in cases_of(*STREAMING):
            with self.attempt(name := f"{case.op} {case.variant}"):
                seconds, result = self.measure(case, operands, copy="spare.copy_(x)")
                read = set(re.findall(r"\w+", case.opdock)) & operands.keys()
                moved = result.nbytes + sum(operands[each].nbytes for each in read)
                copying = 2 * operands["x"].nbytes / seconds["copy"]
                share = moved / seconds["opdock"] / copying
                self.judge(name, seconds, share, 0.85, f"{copying / 1e9:.0f} GB/s")

    def race(self, name: str, case: Case, operands: Names, target: float) -> None:
        with self.attempt(name):
            seconds, _ = self.measure(case, operands)
            self.judge(name, seconds, seconds["torch"] / seconds["opdock"], target)

    def products(self) -> None:
        print_row("Products: no slower", "opdock", "PyTorch", "speed-up")
        side, batch, channels, pixels = (128, 1, 16, 14) if self.is_small else (4096, 32, 128, 56)
        normal = self.pair.normal
        for dtype in (torch.float32, torch.float16, torch.bfloat16):
            images = normal(batch, channels, pixels, pixels).to(dtype)
            filters = normal(channels, channels, 3, 3).to(dtype)
            left, right = normal(side, side).to(dtype), normal(side, side).to(dtype)
            last = torch.channels_last
            for name, operands in {
                "matmul": {"left": left, "right": right},
                "matmul transposed": {"left": left, "right": right.T},
                "matmul batched": {
                    "left": left.view(-1, side // 8, side // 8),
                    "right": right.view(-1, side // 8, side // 8),
                },
                "conv2d": {"images": images, "filters": filters},
                "conv2d channels-last": {
                    "images": images.contiguous(memory_format=last),
                    "filters": filters.contiguous(memory_format=last),
                },
            }.items():
                label = f"{name} {str(dtype).removeprefix('torch.')}"
                self.race(label, cases_of(name.split()[0])[0], operands, 1)

    def launches(self) -> None:
        print_row("Small ops: half the time", "opdock", "PyTorch", "speed-up")
        for case in cases_of(*LAUNCHED):
            self.race(f"{case.op} {case.variant}", case, self.operands(4), 2)


def main(platform: str, size: str) -> int:
    # Equal precision: opdock uses no TF32, and sums half types in float32.
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
    torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False
    torch.manual_seed(0)
    benchmark = Benchmark(platform, size == "small")
    print(f"opdock on {platform}, and PyTorch on {benchmark.pair.home}\n")
    for section in (benchmark.launches, benchmark.bandwidth, benchmark.products):
        section()
        print()
    print(f"{benchmark.verdicts['met']} of {benchmark.verdicts.total()} targets are met.")
    return 1 if benchmark.verdicts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
