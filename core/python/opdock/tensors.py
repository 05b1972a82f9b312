"""Making tensors and parameters."""

from __future__ import annotations

from typing import Any

from opdock import _arrays, _core
from opdock._core import Tensor

_arrays.add_methods()


def tensor(input_data: Any, dtype: Any = None) -> Tensor:
    """A tensor with a copy of `input_data`.

    Python floats give float32 and Python ints give int64. Arrays keep their dtype.
    """
    return Tensor(input_data, dtype)


class Parameter(Tensor):
    """A tensor that graphs read anew at each run, and store their writes to."""

    _name: str | None
    requires_grad: bool  # Kept for the framework above, which owns the gradients.

    def __new__(
        cls,
        default_input: Any,
        name: str | None = None,
        requires_grad: bool = True,
        *,
        dtype: Any = None,
    ) -> Parameter:
        if isinstance(default_input, Tensor) and default_input.is_symbolic:
            raise ValueError("a Parameter needs data: compute it outside the graph's scope")
        if not isinstance(name, str | None):
            raise TypeError(f"a Parameter's name is a string, not {name!r}")
        # Outside any scope, in which the copy would only be recorded.
        with _core.Context.current().device("cpu"):
            parameter = _core.as_parameter(cls, tensor(default_input, dtype))
        parameter._name, parameter.requires_grad = name, requires_grad
        return parameter

    def value(self) -> Tensor:
        """A copy of what it holds now."""
        return self.copy()

    def set_data(self, data: Any) -> Parameter:
        """Stores new values, in its own shape and dtype."""
        self[...] = data
        return self

    @property
    def data(self) -> Parameter:
        return self

    @property
    def name(self) -> str | None:
        return self._name
