"""Ops as methods of `Tensor`, with the parameters that MindSpore's methods have."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

from opdock import _core, ops
from opdock._core import DType, Tensor

# These methods take the op's other parameters as they are.
_PLAIN = """
    abs absolute acos acosh addbmm addcdiv addcmul addmm addmv adjoint all amax amin aminmax angle
    any arccos arccosh arcsin arcsinh arctan arctan2 arctanh argmax argmin argsort argwhere asin
    asinh atan atan2 atanh baddbmm bincount bitwise_and bitwise_left_shift bitwise_or
    bitwise_right_shift bitwise_xor bmm broadcast_to ceil cholesky cholesky_solve chunk clamp clip
    conj copysign cos cosh count_nonzero cov cross cummax cummin cumprod deg2rad diag diagflat
    diagonal diagonal_scatter diff digamma div divide dot dsplit eq equal erf erfc erfinv exp
    expand_dims expm1 flip fliplr flipud float_power floor floor_divide fmax fmod frac
    gather_elements gather_nd gcd ge ger greater greater_equal gt heaviside histc hsplit hypot imag
    index_fill index_select inner inverse is_complex is_floating_point isclose isfinite isinf isnan
    isneginf isposinf isreal lcm ldexp le lerp less less_equal log log10 log1p log2 logaddexp
    logaddexp2 logcumsumexp logdet logical_and logical_not logical_or logical_xor logit logsumexp lt
    masked_fill masked_select matmul maximum mean median minimum mm moveaxis movedim msort mul
    multinomial multiply nan_to_num nanmean nanmedian nansum narrow ne neg negative nextafter
    nonzero norm not_equal numel outer positive pow prod rad2deg ravel real reciprocal remainder
    renorm repeat_interleave roll rot90 round rsqrt scatter select_scatter sgn sigmoid sign signbit
    sin sinc sinh slice_scatter slogdet softmax sort split sqrt square squeeze std subtract svd
    swapaxes swapdims t tan tanh tensor_split tile topk trace tril triu true_divide trunc unbind
    unique_consecutive unsqueeze var vsplit xlogy
""".split()  # noqa: SIM905

# MindSpore's methods take both NumPy's and PyTorch's names for these parameters.
_SYNONYMS = (
    {"axis", "dim"},
    {"axis1", "dim1"},
    {"axis2", "dim2"},
    {"keepdims", "keepdim", "keep_dims"},
    {"ddof", "correction"},
)

_CONVERSIONS = {
    "bfloat16": DType.bfloat16,
    "bool": DType.bool,
    "double": DType.float64,
    "float": DType.float32,
    "half": DType.float16,
    "int": DType.int32,
    "long": DType.int64,
    "short": DType.int16,
}

_to_device = Tensor.to


@functools.cache
def _own_names(function: Callable[..., Any]) -> dict[str, str]:
    parameters = inspect.signature(function).parameters
    return {
        name: own for names in _SYNONYMS for own in names if own in parameters for name in names
    }


def _method_for(function: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: Tensor, *args: Any, **keywords: Any) -> Any:
        if not keywords:
            return function(self, *args)
        names = _own_names(function)
        renamed = {names.get(name, name): value for name, value in keywords.items()}
        if len(renamed) < len(keywords):
            raise TypeError(f"{function.__name__}: two of {list(keywords)} are the same parameter")
        return function(self, *args, **renamed)

    method.__name__, method.__doc__ = function.__name__, function.__doc__
    return method


def _extreme(values: Callable[..., Any], pair: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: Tensor, *args: Any, return_indices: bool = False, **keywords: Any) -> Any:
        """An extreme. Given an axis as PyTorch takes it, or `return_indices`, its index too."""
        axis = args[0] if args else keywords.get("dim")
        is_like_torch = isinstance(axis, int) and keywords.keys() <= {"dim", "keepdim"}
        return _method_for(pair if return_indices or is_like_torch else values)(
            self, *args, **keywords
        )

    return method


def sum(
    self: Tensor, axis: Any = None, dtype: Any = None, keepdims: bool = False, initial: Any = None
) -> Tensor:
    """The sum along axes. A bool after the axis is `keepdims`."""
    if isinstance(dtype, bool):
        dtype, keepdims = None, dtype
    total = ops.sum(self, axis, keepdims, dtype=dtype)
    return total if initial is None else total + initial


def cumsum(self: Tensor, axis: int | None = None, dtype: Any = None) -> Tensor:
    """The running sum along an axis, or else of all the elements. Narrow integers give int32."""
    if dtype is None and self.dtype.bits < 32 and not ops.is_floating_point(self):
        dtype = DType.int32
    return ops.cumsum(self.reshape(-1) if axis is None else self, axis or 0, dtype)


def add(self: Tensor, other: Any, *, alpha: Any = 1) -> Tensor:
    """The sum with `alpha * other`."""
    return ops.add(self, other if alpha == 1 else other * alpha)


def sub(self: Tensor, other: Any, *, alpha: Any = 1) -> Tensor:
    """The difference from `alpha * other`."""
    return ops.sub(self, other if alpha == 1 else other * alpha)


def where(self: Tensor, condition: Tensor, y: Any) -> Tensor:
    """Its own elements where the condition holds, and elsewhere those of `y`."""
    return ops.where(condition, self, y)


def gather(self: Tensor, *args: Any, **keywords: Any) -> Tensor:
    """`ops.gather` if the indices come first, and `ops.gather_elements` if the axis does."""
    picks_elements = "index" in keywords or (len(args) > 1 and isinstance(args[1], Tensor))
    if picks_elements and not (args and isinstance(args[0], Tensor)):
        return ops.gather_elements(self, *args, **keywords)
    return ops.gather(self, *args, **keywords)


def permute(self: Tensor, *axes: Any) -> Tensor:
    """A view with its axes in the given order, or else in reverse."""
    if not axes:
        return self.T
    return ops.transpose(self, axes[0] if len(axes) == 1 else axes)


def transpose(self: Tensor, *axes: Any) -> Tensor:
    """`permute`, except that two separate axes are swapped."""
    return ops.swapaxes(self, *axes) if len(axes) == 2 else permute(self, *axes)


def flatten(self: Tensor, start_dim: Any = 0, end_dim: int = -1, order: Any = "C") -> Tensor:
    """The same elements, with some axes as one. The order, "C" or "F", may also come first."""
    if isinstance(start_dim, str):
        start_dim, order = 0, start_dim
    return ops.flatten(self, order, start_dim=start_dim, end_dim=end_dim)


def _sizes_of(tensor: Tensor) -> tuple[Any, ...]:
    """Those that a graph leaves open are computed when it runs."""
    return tuple(
        ops.dyn_shape(tensor)[axis] if size is None else size
        for axis, size in enumerate(tensor.shape)
    )


def to(self: Tensor, device: str | DType) -> Tensor:
    """The tensor on a device such as "cuda", or in a dtype: itself, or a copy."""
    if isinstance(device, DType):
        return self if device is self.dtype else self.astype(device)
    return _to_device(self, device)


def add_methods() -> None:
    adapted = (sum, cumsum, add, sub, where, flatten)
    methods: dict[str, Any] = {name: _method_for(getattr(ops, name)) for name in _PLAIN}
    methods |= {each.__name__: _method_for(each) for each in adapted}
    methods |= {each.__name__: each for each in (gather, permute, transpose, to)}
    methods |= {name: functools.partialmethod(to, dtype) for name, dtype in _CONVERSIONS.items()}
    methods |= {
        "clone": Tensor.copy,
        "dim": lambda self: self.ndim,
        "expand_as": lambda self, other: ops.broadcast_to(self, _sizes_of(other)),
        "from_numpy": staticmethod(_core.borrow),
        "itemsize": property(lambda self: self.dtype.bits // 8),
        "mT": property(lambda self: ops.swapaxes(self, -2, -1)),
        "max": _extreme(ops.amax, ops.max),
        "min": _extreme(ops.amin, ops.min),
        "nbytes": property(lambda self: self.size * self.dtype.bits // 8),
        "numpy": Tensor.asnumpy,
        "reshape_as": lambda self, other: self.reshape(_sizes_of(other)),
        "type_as": lambda self, other: to(self, other.dtype),
        "view": Tensor.reshape,
        "view_as": lambda self, other: self.reshape(_sizes_of(other)),
    }
    for name, method in methods.items():
        setattr(Tensor, name, method)
