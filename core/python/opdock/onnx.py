"""An `onnx.backend` module. Only `run_node` needs the `onnx` package."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opdock import _core
from opdock.graph import Graph, Model, Step


class Outputs(list[NDArray[Any]]):
    """A model's outputs in order. An output's name is an index too."""

    def __init__(self, arrays: Sequence[NDArray[Any]], names: Sequence[str]) -> None:
        super().__init__(arrays)
        self.names = names

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return dict(zip(self.names, self, strict=True))[key]
        return super().__getitem__(key)


class PreparedModel:
    """What `prepare` gives. `model` has the ports, and runs on tensors in place of arrays."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._names = tuple(port.name for port in model.outputs)

    def run(self, inputs: Any = (), profile: Callable[[Step], object] | None = None) -> Outputs:
        """`inputs` is a list in the model's order, a dict by name, or the only input."""
        return Outputs([each.asnumpy() for each in self.model.run(inputs, profile)], self._names)


def _bytes_of(model: Any) -> bytes:
    if isinstance(model, bytes | bytearray | memoryview):
        return bytes(model)
    if hasattr(model, "SerializeToString"):
        return bytes(model.SerializeToString())
    raise TypeError(f"a model is a path, a ModelProto or bytes, not {type(model).__name__}")


def load(model: Any) -> Graph:
    """The graph of a path, a `ModelProto` or its bytes."""
    graph = Graph()
    if isinstance(model, str | os.PathLike):
        _core.import_onnx_file(graph._graph, os.fsencode(model))
    else:
        _core.import_onnx_bytes(graph._graph, _bytes_of(model))
    return graph


def supports_device(device: str) -> bool:
    try:
        _core.Context.current().device(device)
    except (ValueError, RuntimeError):
        return False
    return True


def is_compatible(model: Any, device: str = "CPU", **_options: Any) -> bool:
    """Whether the device exists and the importer takes every op. A malformed model is an error."""
    try:
        load(model)
    except NotImplementedError:
        return False
    return supports_device(device)


def prepare(model: Any, device: str = "CPU", **_options: Any) -> PreparedModel:
    """Makes a path, a `ModelProto` or its bytes ready to run.

    NotImplementedError names everything in the model that opdock does not support.
    """
    return PreparedModel(load(model).prepare(device))


def run_model(model: Any, inputs: Any, device: str = "CPU", **_options: Any) -> Outputs:
    return prepare(model, device).run(inputs)


def run_node(
    node: Any,
    inputs: Any,
    device: str = "CPU",
    outputs_info: Any = None,
    opset_version: int = _core.newest_onnx_opset,
    **_options: Any,
) -> Outputs:
    """Runs one `NodeProto` on a list or a dict of the inputs that it names."""
    from onnx import helper

    if not isinstance(inputs, Mapping):
        inputs = dict(zip(filter(None, node.input), inputs, strict=True))
    arrays = {name: np.asarray(value) for name, value in inputs.items()}
    graph = helper.make_graph(
        [node],
        node.op_type,
        [
            helper.make_tensor_value_info(
                name, helper.np_dtype_to_tensor_dtype(array.dtype), array.shape
            )
            for name, array in arrays.items()
        ],
        [helper.make_empty_tensor_value_info(name) for name in node.output if name],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset_version)])
    return run_model(model, arrays, device)
