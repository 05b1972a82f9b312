"""The specs, as op-yaml/ has them."""

import inspect
from pathlib import Path

import yaml
from opdock import ops

FOLDER = Path(__file__).parents[2] / "op-yaml"

SPECS = {
    spec["name"]: spec | {"family": path.relative_to(FOLDER).with_suffix("").as_posix()}
    for path in FOLDER.rglob("*.yaml")
    for spec in yaml.load(path.read_text(), yaml.CSafeLoader)
    if spec.get("catalog", True)
}


def bind(op, call):
    """The arguments that a call gives, by name."""
    return inspect.signature(getattr(ops, op)).bind(*call.args, **call.keywords)
