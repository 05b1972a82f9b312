"""Timing several sides fairly, and printing the result."""

import statistics
import time
import timeit
from collections.abc import Mapping
from typing import TypeVar

Side = TypeVar("Side")

TURN_SECONDS = 0.02


def wait_until_idle() -> None:
    """Returns once no thread of this process is spinning, so that the next side has every core."""
    pause = 0.005
    deadline = time.monotonic() + 5
    while time.monotonic() < deadline:
        before = time.process_time()
        time.sleep(pause)
        if time.process_time() - before < pause / 10:
            return
    raise RuntimeError("a thread pool keeps spinning, so no timing would be fair")


def calls_per_turn(timer: timeit.Timer) -> int:
    timer.timeit(1)
    count = 1
    while (seconds := timer.timeit(count)) < TURN_SECONDS / 4:
        count *= 4
    return max(1, round(count * TURN_SECONDS / seconds))


def alternate(timers: Mapping[Side, timeit.Timer], rounds: int) -> dict[Side, float]:
    """The median seconds of one call of each side, over turns that the sides take in rotation."""
    counts = {side: calls_per_turn(timer) for side, timer in timers.items()}
    samples: dict[Side, list[float]] = {side: [] for side in timers}
    for _ in range(rounds):
        for side, timer in timers.items():
            wait_until_idle()
            timer.timeit(max(1, counts[side] // 4))  # Wakes its threads and warms the caches.
            samples[side].append(timer.timeit(counts[side]) / counts[side])
    return {side: statistics.median(values) for side, values in samples.items()}


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    unit, scale = (
        ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6) if seconds >= 1e-6 else ("ns", 1e9)
    )
    return f"{seconds * scale:.4g} {unit}"


def print_row(name: str, *cells: str) -> None:
    print(f"{name:<44}" + "".join(f"{cell:>14}" for cell in cells), flush=True)
