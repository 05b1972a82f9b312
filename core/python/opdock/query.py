"""What runs where. The answers come from manifests, so a platform need not be present.

Each function asks the current runtime. A platform's name may end in a variant, as in "acme:gen2".
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

from opdock import _core
from opdock.graph import Graph
from opdock.onnx import _bytes_of
from opdock.runtime import Candidate

_Op = str | Callable[..., Any]


class Platform(NamedTuple):
    name: str
    availability: Literal["declared", "available", "unavailable"]
    reason: str  # Why it is unavailable.
    variants: tuple[str, ...]


class Caveat(NamedTuple):
    kind: Literal["accuracy", "nondeterminism", "performance", "deprecated"]
    text: str
    when: str  # Empty if it is certain.


class Gap(NamedTuple):
    """A call that no kernel of the platform takes."""

    op: str
    dtype: str


class Support(NamedTuple):
    """One way that an op runs on a platform."""

    op: str | None  # None for a model's node that became no op.
    platform: str
    how: Literal["native", "composed", "fallback", "none"]
    dtypes: tuple[str, ...]
    plugins: tuple[str, ...]
    conditions: tuple[str, ...]  # When one fails, the call goes elsewhere.
    warnings: tuple[Caveat, ...]
    gaps: tuple[Gap, ...]


class Node(NamedTuple):
    name: str
    type: str
    remark: str  # Why it needs no kernel or cannot run.
    support: Support


class Wanted(NamedTuple):
    """A missing kernel, and what it would do for a model."""

    op: str
    dtype: str
    nodes: int  # That need it.
    freed: int  # That lack nothing else.


class Report(NamedTuple):
    nodes: list[Node]
    wanted: list[Wanted]  # The most helpful first.


class Kernel(NamedTuple):
    plugin: str
    platforms: tuple[str, ...]
    dtypes: tuple[str, ...]
    priority: int
    limits: tuple[str, ...]
    may_decline: bool


class Details(NamedTuple):
    name: str
    group: str
    kind: Literal["alias", "view", "host", "formula", "composite", "primitive"]
    status: Literal["stable", "experimental", "deprecated"]
    in_catalog: bool
    meaning: str  # The op that an alias names, or else its own name.
    signature: str
    paragraphs: tuple[str, ...]  # The summary, the description and the formula.
    results: tuple[str, ...]
    dynamic_shapes: Literal["any rank", "any sizes", "fixed sizes"]
    data_dependent: bool  # The size of a result depends on data.
    calls: tuple[str, ...]  # The ops that a composite's example is made of.
    kernels: tuple[Kernel, ...]


class Match(NamedTuple):
    """A parameter beside its like. A side that has none is empty."""

    theirs: str
    ours: str
    difference: str


class Counterpart(NamedTuple):
    op: str
    library: Literal["mindspore", "torch", "tensorflow", "onnx"]
    name: str
    difference: str  # In the result.
    parameters: tuple[Match, ...]


def _name(op: _Op) -> str:
    return op if isinstance(op, str) else op.__name__


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _support(row: Any) -> Support:
    plain = Support._make(row)
    return plain._replace(
        warnings=tuple(map(Caveat._make, plain.warnings)), gaps=tuple(map(Gap._make, plain.gaps))
    )


def ops() -> list[str]:
    """The name of every op, with those outside the catalog and the plugins' own."""
    return list(_core.op_names())


def platforms(*, probe: bool = False) -> list[Platform]:
    """With `probe`, it opens their plugins to learn which are available."""
    return [Platform(*row) for row in _core.platforms(probe)]


def support(
    op: _Op | Iterable[_Op], platform: str | Iterable[str] = "cpu", dtype: Any = ()
) -> list[Support]:
    """For each op and then each platform, the ways that it runs, the best first.

    Each argument is one or several. A dtype that an op does not take is in none of its ways.
    """
    rows = _core.support([_name(each) for each in _listed(op)], _listed(platform), _listed(dtype))
    return [_support(row) for row in rows]


def describe(op: _Op) -> Details:
    plain = Details(*_core.describe(_name(op)))
    return plain._replace(kernels=tuple(map(Kernel._make, plain.kernels)))


def counterparts(name: _Op) -> list[Counterpart]:
    """`name` is an op's, here or in another library: "ones", "torch.ones", "tf.ones", "Relu"."""
    rows = map(Counterpart._make, _core.counterparts(_name(name)))
    return [row._replace(parameters=tuple(map(Match._make, row.parameters))) for row in rows]


def check(model: Any, platform: str = "cpu") -> Report:
    """How each node would run, of a `Graph` or of an ONNX path, `ModelProto` or bytes."""
    if isinstance(model, Graph):
        rows, wanted = _core.check_graph(model._graph, platform)
    elif isinstance(model, str | os.PathLike):
        rows, wanted = _core.check_onnx_file(os.fsencode(model), platform)
    else:
        rows, wanted = _core.check_onnx_bytes(_bytes_of(model), platform)
    nodes = [node._replace(support=_support(node.support)) for node in map(Node._make, rows)]
    return Report(nodes, [Wanted(*row) for row in wanted])


def explain(platform: str, op: _Op, /, *args: Any, **keywords: Any) -> list[Candidate]:
    """As `opdock.explain`, but from manifests alone."""
    rows = _core.explain(_name(op), (*args, *keywords.values()), tuple(keywords), platform)
    return [Candidate(*row) for row in rows]
