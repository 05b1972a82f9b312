"""Ops as methods of `Tensor`, with the parameters that MindSpore's methods have."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from opdock import ops
from opdock._core import Tensor

# These methods take the op's other parameters as they are.
_PLAIN = """
    abs acos acosh all amax amin any argsort asin asinh atan atan2 atanh bitwise_and bitwise_or
    bitwise_xor bmm broadcast_to ceil cholesky chunk clamp clip conj cos cosh cummax cummin diag
    diagflat diff div equal erf erfc erfinv exp expand_dims expm1 flip fliplr flipud floor
    floor_divide fmod gather gather_elements gather_nd ge greater greater_equal gt imag index_select
    inverse isclose isfinite isinf isnan le lerp less less_equal log log10 log1p log2 logical_and
    logical_not logical_or logical_xor logsumexp lt masked_fill masked_select matmul maximum mean
    median minimum mm movedim mul narrow ne neg nonzero norm numel outer pow prod ravel real
    reciprocal remainder repeat_interleave roll round rsqrt sigmoid sign sin sinh softmax sort split
    sqrt square squeeze swapaxes t tan tanh tensor_split tile topk tril triu trunc unbind unsqueeze
""".split()  # noqa: SIM905


def _method_for(op: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: Tensor, *args: Any, **keywords: Any) -> Any:
        return op(self, *args, **keywords)

    method.__name__, method.__doc__ = op.__name__, op.__doc__
    return method


def sum(self: Tensor, axis: Any = None, dtype: Any = None, keepdims: bool = False) -> Tensor:
    """The sum along axes."""
    return ops.sum(self, axis, keepdims, dtype=dtype)


def max(self: Tensor, axis: Any = None, keepdims: bool = False) -> Tensor:
    """The largest element along axes, without its index."""
    return ops.amax(self, axis, keepdims)


def min(self: Tensor, axis: Any = None, keepdims: bool = False) -> Tensor:
    """The smallest element along axes, without its index."""
    return ops.amin(self, axis, keepdims)


def argmax(self: Tensor, axis: int | None = None, keepdims: bool = False) -> Tensor:
    """The index of the first largest element along an axis."""
    return ops.argmax(self, axis, keepdims)


def permute(self: Tensor, *axes: Any) -> Tensor:
    """A view with its axes in the given order, or else in reverse."""
    if not axes:
        return self.T
    return ops.transpose(self, axes[0] if len(axes) == 1 else axes)


def flatten(self: Tensor, *, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    """The same elements, with the axes from `start_dim` to `end_dim` as one."""
    sizes = self.shape or (1,)
    first, last = range(len(sizes))[start_dim], range(len(sizes))[end_dim]
    if first > last:
        raise ValueError(f"start_dim is axis {first}, which comes after end_dim, axis {last}")
    return self.reshape((*sizes[:first], math.prod(sizes[first : last + 1]), *sizes[last + 1 :]))


def add_methods() -> None:
    methods: dict[str, Any] = {
        name: _method_for(getattr(ops, name)) for name in _PLAIN if hasattr(ops, name)
    }
    methods |= {each.__name__: each for each in (sum, max, min, argmax, permute, flatten)}
    methods |= {"numpy": Tensor.asnumpy, "transpose": permute, "view": Tensor.reshape}
    for name, method in methods.items():
        setattr(Tensor, name, method)
