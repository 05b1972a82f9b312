"""Recording op calls as a graph, and running it."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from opdock import _core
from opdock._core import Context, DType, Tensor


class Port(NamedTuple):
    """A model's input or output. None stands for what is not known until it runs."""

    name: str
    dtype: DType | None
    shape: tuple[int | None, ...] | None


class Step(NamedTuple):
    """One kernel of a model's run."""

    op: str
    plugin: str
    nodes: tuple[str, ...]  # Several, if they were fused.
    seconds: float


class Graph:
    """Records the op calls that are made on its tensors, or within one of its scopes."""

    def __init__(self) -> None:
        self._runtime = Context.current().device("cpu")
        self._graph = _core.Graph(self._runtime)
        self._scopes = [self._graph.root()]

    def input(self, name: str, dtype: Any, shape: Sequence[int | None] | None = None) -> Tensor:
        """A symbolic tensor. A size may be None, and without a shape the rank is unknown too."""
        return self._graph.input(name, dtype, shape)

    def output(self, name: str, value: Tensor) -> None:
        self._graph.output(name, _core.borrow(value))

    @contextlib.contextmanager
    def scope(self, name: str | None = None) -> Iterator[None]:
        """Records every op call of this thread. The nodes' names start with `name`."""
        outer = self._scopes[-1]
        self._scopes.append(outer if name is None else outer.scope(name))
        try:
            with self._scopes[-1]:
                yield
        finally:
            self._scopes.pop()

    def prepare(self, device: str = "cpu") -> Model:
        return Model(_core.Model(self._graph, self._runtime.device(device)))


class Model:
    """A prepared graph. It plans once for each input shape, and runs on several threads at once."""

    def __init__(self, model: _core.Model) -> None:
        self._model = model
        self.inputs = tuple(Port(*row) for row in model.inputs())
        self.outputs = tuple(Port(*row) for row in model.outputs())
        self._names = [port.name for port in self.inputs]

    def run(
        self, inputs: Any = (), profile: Callable[[Step], object] | None = None
    ) -> list[Tensor]:
        """Gives the outputs in order.

        `inputs` is a list in the order of `self.inputs`, a dict by name, or the only input.
        `profile` is called afterwards with each kernel that ran.
        """
        tensors = [_core.borrow(value) for value in self._in_order(inputs)]
        if profile is None:
            return self._model.run(tensors, None)
        steps: list[Any] = []
        outputs = self._model.run(tensors, steps)
        for step in steps:
            profile(Step(*step))
        return outputs

    def _in_order(self, inputs: Any) -> Sequence[Any]:
        if isinstance(inputs, list | tuple):
            return inputs
        if not isinstance(inputs, Mapping):
            return [inputs]
        if inputs.keys() != set(self._names):
            raise ValueError(f"the model's inputs are {self._names}, and got {list(inputs)}")
        return [inputs[name] for name in self._names]
