"""Two of MindSpore's ways of calling that no spec can state."""

import operator
import string
from collections.abc import Callable, Sequence
from typing import Any

from opdock import ops
from opdock._core import Tensor, bind_op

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


def adapt_ops() -> None:
    for name, adapt in [("einsum", with_sublists), ("lu_unpack", with_nones)]:
        plain = getattr(ops, name)
        doc = f"{name}{plain.__text_signature__}\n--\n\n{plain.__doc__}"
        setattr(ops, name, bind_op(name, doc, adapt(plain)))
