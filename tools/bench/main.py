"""Times opdock beside its peers. docs/performance.md gives the method."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from layout import HERE, PEERS

SECTIONS = ("calls", "ops", "models")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/dev bench", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="|".join(SECTIONS), help="default: all")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--seed", type=int, default=0, help="draws the ops' shapes, and all data")
    parser.add_argument("--rounds", type=int, default=7, help="turns that each side gets")
    parser.add_argument("--only", default="", metavar="REGEX", help="the cases to run, by name")
    parser.add_argument(
        "--without",
        action="append",
        default=[],
        metavar="PLUGIN",
        help="disable it for what is timed from Python",
    )
    options = parser.parse_args()
    for section in set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {section!r}")
    if options.threads < 1 or options.rounds < 1:
        parser.error("--threads and --rounds must be at least 1")
    return options


def install_peers() -> None:
    wanted = HERE / "requirements.txt"
    stamp = PEERS / wanted.name
    if not stamp.exists() or stamp.read_bytes() != wanted.read_bytes():
        print(f"Installing the peers in {PEERS}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", PEERS], check=True)
        subprocess.run([PEERS / "bin/pip", "install", "--quiet", "-r", wanted], check=True)
        shutil.copy(wanted, stamp)


def run_sections(options: argparse.Namespace) -> None:
    # These import the peers, which only their own environment has.
    import calls
    import models
    import opdock
    import operations
    import torch

    torch.set_num_threads(options.threads)
    torch.set_grad_enabled(False)
    sections = {"calls": calls.run, "ops": operations.run, "models": models.run}
    print(f"opdock {opdock.__version__}, threads: {options.threads}, seed: {options.seed}")
    with opdock.Runtime(thread_count=options.threads, disabled_plugins=options.without):
        for name in options.sections or SECTIONS:
            sections[name](options)


def main() -> None:
    options = parse_options()
    if Path(sys.prefix).resolve() == PEERS:
        run_sections(options)
        return
    install_peers()
    # The peers' libraries read these when they are loaded.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPDOCK_NUM_THREADS"):
        os.environ[variable] = str(options.threads)
    python = str(PEERS / "bin/python")
    os.execv(python, [python, __file__, *sys.argv[1:]])


if __name__ == "__main__":
    main()
