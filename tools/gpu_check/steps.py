"""Running a command against a deadline, and reporting what became of it."""

import contextlib
import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

MOST_CHARACTERS = 30_000


@dataclass
class Step:
    name: str
    command: Sequence[str | Path]
    verdict: str = "not run"
    seconds: float = 0
    output: str = ""

    def run(self, deadline: float, environment: Mapping[str, str]) -> None:
        start = time.monotonic()
        if start >= deadline:
            self.verdict = "not run: no time was left"
            return
        # A file, since a pipe would stay open for as long as any of the command's children.
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
            try:
                process = subprocess.Popen(
                    self.command, stdout=log, stderr=log, env=environment, start_new_session=True
                )
            except OSError as error:
                self.verdict = f"not run: {error}"
                return
            self.verdict = wait_for(process, deadline - start)
            self.seconds = time.monotonic() - start
            log.seek(0)
            self.output = log.read()


def wait_for(process: "subprocess.Popen[bytes]", seconds: float) -> str:
    try:
        status = process.wait(seconds)
    except subprocess.TimeoutExpired:
        return "timed out"
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    return "passed" if status == 0 else f"failed with status {status}"


def fenced(output: str) -> str:
    if len(output) > MOST_CHARACTERS:
        half = MOST_CHARACTERS // 2
        output = f"{output[:half]}\n[{len(output) - 2 * half} characters cut]\n{output[-half:]}"
    fence = "`" * (1 + max(map(len, re.findall("`+", output + " ``"))))
    return f"{fence}\n{output.rstrip()}\n{fence}"


def report(heading: str, steps: Sequence[Step]) -> str:
    lines = [heading, "", "| Step | Verdict | Seconds |", "|---|---|---|"]
    lines += [f"| {step.name} | {step.verdict} | {step.seconds:.0f} |" for step in steps]
    for step in steps:
        if step.output:
            lines += ["", f"## {step.name}", "", fenced(step.output)]
    return "\n".join(lines) + "\n"
