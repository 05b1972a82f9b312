"""Checks opdock on this machine's GPU, and writes a report."""

import argparse
import re
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import machine
from steps import Step, report

PLUGINS = {"cuda": ("cuda", "cublas", "cudnn"), "opencl": ("opencl",)}
OPDOCK = machine.PACK / "bin/opdock"
BENCHMARK = "benchmark"
BENCHMARK_SHARE = 0.25
# To end the last step and write the report.
SPARE_SECONDS = 5


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="check", description=__doc__)
    parser.add_argument("--platform", choices=PLUGINS, default="cuda")
    parser.add_argument("--report", type=Path, default=Path("gpu-check.md"), metavar="FILE")
    parser.add_argument("--budget", type=float, default=480, metavar="SECONDS")
    parser.add_argument(
        "--only", type=re.compile, default="", metavar="REGEX", help="the steps to run, by name"
    )
    parser.add_argument("--small", action="store_true", help="sizes that suit a CPU")
    options = parser.parse_args()
    if not steps_for(options):
        parser.error(f"no step's name matches {options.only.pattern!r}")
    return options


def sanitizer_steps() -> list[Step]:
    def step(tool: str, plugin: str, *selection: str) -> Step:
        # The plugins check each status themselves, and some calls are meant to fail.
        sanitize = ["--tool", tool, "--error-exitcode", "3", "--report-api-errors", "no"]
        check = ["plugin", "check", plugin, "--quick", "--jobs", "0", *selection]
        return Step(f"{tool} {plugin}", [machine.sanitizer(), *sanitize, OPDOCK, *check])

    return [
        *(step("memcheck", plugin) for plugin in PLUGINS["cuda"]),
        step("racecheck", "cuda", "--dtype", "float32"),
    ]


def steps_for(options: argparse.Namespace) -> list[Step]:
    """In order of their worth, since the last are those that a slow machine has no time for."""
    platform = options.platform
    size = "small" if options.small else "full"
    sample = ["--quick", "--dtype", "float32"] if options.small else []
    # More processes than this would spend their time taking turns on the GPU.
    jobs = ["--jobs", str(min(machine.processor_count(), 6))]

    def script(name: str, file: str, *arguments: str) -> Step:
        return Step(name, [sys.executable, machine.HERE / file, platform, *arguments])

    steps = [
        Step("plugins", [OPDOCK, "plugins"]),
        *([Step("driver", ["nvidia-smi"])] if platform == "cuda" else []),
        *(
            Step(f"conformance {plugin}", [OPDOCK, "plugin", "check", plugin, *jobs, *sample])
            for plugin in PLUGINS[platform]
        ),
        script("exchange", "exchange.py"),
        *(
            script(f"model {name}", "networks.py", name, size)
            for name in ("digits", "encoder", "resnet50")
        ),
        *(sanitizer_steps() if platform == "cuda" else []),
        script(BENCHMARK, "speed.py", size),
    ]
    return [step for step in steps if options.only.search(step.name)]


def main() -> int:
    options = parse_options()
    deadline = time.monotonic() + options.budget - SPARE_SECONDS
    steps = steps_for(options)
    heading = f"# opdock on {options.platform}\n\n{machine.describe()}."
    heading += " Sizes are reduced." if options.small else ""
    options.report.write_text(report(heading, steps), encoding="utf-8")
    writing = threading.Lock()

    with tempfile.TemporaryDirectory() as scratch:
        environment = machine.environment(Path(scratch))

        def run(step: Step, until: float) -> None:
            step.run(until, environment)
            with writing:
                print(f"{step.name}: {step.verdict} ({step.seconds:.0f} s)", flush=True)
                options.report.write_text(report(heading, steps), encoding="utf-8")

        # The checks share the machine. The benchmark has it alone, in time that is kept for it.
        timed = [step for step in steps if step.name == BENCHMARK]
        shared_until = deadline - len(timed) * BENCHMARK_SHARE * options.budget
        with ThreadPoolExecutor(max(1, machine.processor_count() // 3)) as pool:
            checks = [pool.submit(run, step, shared_until) for step in steps if step not in timed]
        for check in checks:
            check.result()
        for step in timed:
            run(step, deadline)

    print(f"The report is in {options.report}")
    return 0 if all(step.verdict == "passed" for step in steps) else 1


if __name__ == "__main__":
    sys.exit(main())
