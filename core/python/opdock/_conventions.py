"""MindSpore's ways of calling that no spec can state."""

import dataclasses
import operator
import os
import string
import sys
from collections import deque
from collections.abc import Callable, ItemsView, Iterable, Mapping, Sequence, ValuesView
from typing import Any

from opdock import _core, ops
from opdock._core import Tensor, bind_op
from opdock.graph import Graph
from opdock.sparse import COOTensor, CSRTensor

LETTERS = string.ascii_uppercase + string.ascii_lowercase


def subscripts(sublist: Sequence[Any]) -> str:
    def letter(label: Any) -> str:
        if not 0 <= operator.index(label) < len(LETTERS):
            raise ValueError(f"einsum: a label must be from 0 to {len(LETTERS) - 1}, not {label}")
        return LETTERS[operator.index(label)]

    return "".join("..." if label is ... else letter(label) for label in sublist)


def with_sublists(einsum: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def call(equation: Any, *operands: Any) -> Tensor:
        if not isinstance(equation, Tensor):
            return einsum(equation, *operands)
        given = [equation, *operands]
        if not operands or not all(isinstance(each, list | tuple) for each in given[1::2]):
            raise TypeError("einsum: give an equation first, or a list of labels after each tensor")
        output = "->" + subscripts(given.pop()) if len(given) % 2 else ""
        return einsum(",".join(map(subscripts, given[1::2])) + output, *given[::2])

    return call


def with_nones(lu_unpack: Callable[..., Any]) -> Callable[..., Any]:
    """Other ops leave out the results that are not asked for."""

    def call(*args: Any, **keywords: Any) -> Any:
        results = lu_unpack(*args, **keywords)
        if isinstance(results, Tensor):
            return results, None, None
        return (None,) * (3 - len(results)) + results

    return call


def printed_items(value: Any) -> Iterable[object]:
    """What a container holds, with each name before its value."""
    if isinstance(value, COOTensor | CSRTensor):
        tensors = dict(zip(value._NAMES, value.to_tuple(), strict=False))
        return f"{type(value).__name__}(shape={list(value.shape)})", tensors
    if dataclasses.is_dataclass(type(value)):
        value = {
            each.name: getattr(value, each.name) for each in dataclasses.fields(value) if each.repr
        }
    if isinstance(value, Mapping):
        return [part for key, item in value.items() for part in (f"{key}:", item)]
    return value if isinstance(value, list | tuple | set | deque | ValuesView | ItemsView) else ()


def printed_parts(value: object) -> list[Tensor | str]:
    """A container that holds tensors is taken apart, as a graph knows their values only later."""
    if isinstance(value, Tensor):
        return [value]
    parts = [part for item in printed_items(value) for part in printed_parts(item)]
    return parts if any(isinstance(part, Tensor) for part in parts) else [str(value)]


def with_any_objects(print_: Callable[..., Tensor]) -> Callable[..., None]:
    def call(*values: object) -> None:
        if sys.stdout:
            sys.stdout.flush()  # What Python has printed so far comes first.
        print_([part for value in values for part in printed_parts(value)])

    return call


def with_any_path(tensordump: Callable[..., Tensor]) -> Callable[..., None]:
    def named(value: object) -> object:
        return os.fsdecode(value) if isinstance(value, os.PathLike) else value

    def call(*args: Any, **keywords: Any) -> None:
        tensordump(*map(named, args), **{key: named(value) for key, value in keywords.items()})

    return call


def with_dense_operand(csr_mm: Callable[..., Any]) -> Callable[..., Any]:
    by_dense = bind_op("csr_dense_mm")

    def call(a: Any, b: Any, *flags: Any, **keywords: Any) -> Any:
        is_sparse = isinstance(b, CSRTensor | COOTensor)
        return (csr_mm if is_sparse else by_dense)(a, b, *flags, **keywords)

    return call


def listed(one_or_many: Any) -> Sequence[Any]:
    return one_or_many if isinstance(one_or_many, list | tuple) else [one_or_many]


def with_traced_function(differentiate: Callable[..., Any]) -> Callable[..., Any]:
    def call(fn: Any, primals: Any, *rest: Any, **keywords: Any) -> Any:
        if not callable(fn):
            return differentiate(fn, primals, *rest, **keywords)
        graph = Graph()
        inputs: list[Tensor] = []
        for given in listed(primals):
            primal = _core.borrow(given)
            is_inexact = ops.is_floating_point(primal) or ops.is_complex(primal)
            dtype = primal.dtype if is_inexact else _core.DType.float32
            inputs.append(graph.input(f"primal {len(inputs)}", dtype, primal.shape))
        with graph.scope():
            results = fn(*inputs)
        for number, result in enumerate(listed(results)):
            if not isinstance(result, Tensor):
                raise TypeError(f"{differentiate.__name__}: fn must give tensors, not {result!r}")
            graph.output(f"result {number}", result)
        return differentiate(graph._graph, primals, *rest, **keywords)

    return call


def with_any_value(stop_gradient: Callable[..., Any]) -> Callable[..., Any]:
    def call(value: Any) -> Any:
        if type(value) in (list, tuple):
            return type(value)(map(call, value))
        if isinstance(value, dict):
            return {key: call(item) for key, item in value.items()}
        return stop_gradient(value) if isinstance(value, Tensor) else value

    return call


def adapt_ops() -> None:
    adapters: dict[str, Callable[[Any], Any]] = {
        "csr_mm": with_dense_operand,
        "derivative": with_traced_function,
        "einsum": with_sublists,
        "jet": with_traced_function,
        "lu_unpack": with_nones,
        "print_": with_any_objects,
        "stop_gradient": with_any_value,
        "tensordump": with_any_path,
    }
    for name, adapt in adapters.items():
        plain = getattr(ops, name)
        doc = f"{name}{plain.__text_signature__}\n--\n\n{plain.__doc__}"
        setattr(ops, name, bind_op(name, doc, adapt(plain)))
