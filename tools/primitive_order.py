"""Prints the vendor guide's table: the primitives, in the order that unlocks the most ops.

usage: tools/dev exec python tools/primitive_order.py
"""

import collections
import tempfile
from pathlib import Path

import opdock
from opdock import ops, query

PLATFORM = "blank"
MANIFEST = f"{{plugin: blank, version: '1', opset: 1, provides: {{platform: {PLATFORM}}}}}"


def needs_of_each_op() -> list[set[str]]:
    """The kernels that each op's example lacks on a platform with none, in float32 if it can be."""
    with tempfile.TemporaryDirectory() as folder:
        manifest = Path(folder, "blank.yaml")
        manifest.write_text(MANIFEST)
        with opdock.Runtime(plugin_paths=[manifest]):
            return [needs_of(op) for op in ops.__all__]


def needs_of(op: str) -> set[str]:
    ways = query.support(op, PLATFORM, "float32") or query.support(op, PLATFORM)
    kinds = {gap.op: query.describe(gap.op).kind for gap in ways[0].gaps}
    return {"map" if kind == "formula" else name for name, kind in kinds.items()}


def best_next(needs: list[set[str]]) -> str:
    """The kernel that completes the most ops, or failing that, brings the most near to it."""
    completed: collections.Counter[str] = collections.Counter()
    helped: collections.defaultdict[str, float] = collections.defaultdict(float)
    for lacking in needs:
        for name in lacking:
            completed[name] += len(lacking) == 1
            helped[name] += 1 / len(lacking)
    return max(sorted(helped), key=lambda name: (completed[name], helped[name]))


def main() -> None:
    needs = needs_of_each_op()
    done = needs.count(set())
    print(f"| Primitive | Unlocks | Of {len(needs)} ops |\n|---|---|---|\n| None | | {done} |")
    while any(needs):
        name = best_next(needs)
        needs = [lacking - {name} for lacking in needs]
        before, done = done, needs.count(set())
        print(f"| `{name}` | {done - before} | {done} |")


if __name__ == "__main__":
    main()
