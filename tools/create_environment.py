"""Creates a conda environment with py-rattler, for a machine that has no conda.

usage: create_environment.py ENVIRONMENT.yml PREFIX
"""

import asyncio
import sys
from pathlib import Path

import rattler
import yaml


async def create(description: Path, prefix: Path) -> None:
    environment = yaml.safe_load(description.read_text())
    packages = await rattler.solve(
        [channel for channel in environment["channels"] if channel != "nodefaults"],
        [rattler.MatchSpec(spec, strict=False) for spec in environment["dependencies"]],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(create(Path(sys.argv[1]), Path(sys.argv[2])))
