"""Between tensors and NumPy: making, reading and printing them."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opdock import _core
from opdock._core import DType, Tensor

_cast = _core.bind_op("cast")
_copy = _core.bind_op("copy")
_reshape = _core.bind_op("reshape")
_transpose = _core.bind_op("transpose")

# The other dtypes are those of the ml_dtypes package.
_NUMPY_DTYPES = {
    dtype: np.dtype(dtype.name)
    for dtype in DType
    if dtype.value <= DType.complex128.value and dtype is not DType.bfloat16
}
_DTYPES = {own: dtype for dtype, own in _NUMPY_DTYPES.items()}
_PYTHON_TYPES = {float: "float32", complex: "complex64"}
_NARROWER = {DType.float64: DType.float32, DType.complex128: DType.complex64}
_REFLECTED: dict[np.ufunc, str] = {
    np.add: "__radd__",
    np.subtract: "__rsub__",
    np.multiply: "__rmul__",
    np.divide: "__rtruediv__",
    np.floor_divide: "__rfloordiv__",
    np.power: "__rpow__",
    np.matmul: "__rmatmul__",
    np.bitwise_and: "__rand__",
    np.bitwise_or: "__ror__",
    np.bitwise_xor: "__rxor__",
    np.left_shift: "__rlshift__",
    np.right_shift: "__rrshift__",
    np.remainder: "__rmod__",
    np.equal: "__eq__",
    np.not_equal: "__ne__",
    np.less: "__gt__",
    np.less_equal: "__ge__",
    np.greater: "__lt__",
    np.greater_equal: "__le__",
}


def dtype_name(dtype: Any) -> str:
    if isinstance(dtype, type) and dtype in _PYTHON_TYPES:
        return _PYTHON_TYPES[dtype]
    own = np.dtype(dtype)
    return "string" if own.kind in "SUT" else own.name


def _dtype_of(array: NDArray[Any]) -> DType:
    if array.dtype.kind in "OSUT":
        raise TypeError(f"a tensor is made of numbers of at most 64 bits, not of {array.dtype}")
    return _DTYPES.get(array.dtype) or _core.as_dtype(array.dtype)


def _holds_python_numbers(data: Any) -> bool:
    while isinstance(data, list | tuple) and data:
        data = data[0]
    return not hasattr(data, "dtype") and not isinstance(data, memoryview)


def _lost_integers(data: Any, array: NDArray[Any]) -> bool:
    """NumPy makes floats of a list in which only some integers need uint64."""
    if array.dtype != np.float64 or not array.size or not array.max() >= 2.0**63:
        return False
    return all(isinstance(number, int) for number in np.asarray(data, object).flat)


def _is_foreign(data: Any) -> bool:
    return hasattr(data, "__dlpack__") and not isinstance(data, np.ndarray)


def make(data: Any, dtype: Any = None) -> Tensor:
    """A tensor with a copy of `data`."""
    if _is_foreign(data):
        return astype(_core.from_dlpack(data), dtype)
    wanted = None if dtype is None else _core.as_dtype(dtype)
    array = np.asarray(data)
    own = _dtype_of(array)
    if _holds_python_numbers(data):
        if wanted is None and _lost_integers(data, array):
            wanted = DType.uint64
        if wanted is None:
            own = _NARROWER.get(own, own)
        elif wanted in _NUMPY_DTYPES and array.dtype.kind != "c":
            # Converted anew, so that an integer keeps its digits, or is an error if it cannot.
            array, own = np.asarray(data, _NUMPY_DTYPES[wanted]), wanted
    source = _core.convert_array(array, own)
    return source if wanted in (None, own) else astype(source, wanted)


def import_other(data: Any) -> Tensor:
    """What `_core.borrow` does with anything but a tensor, or an array that it can share."""
    return _core.from_dlpack(data) if _is_foreign(data) else make(data)


def simplify(value: Any) -> Any:
    """An op's argument as a number, a tuple or a tensor; otherwise the argument itself."""
    if isinstance(value, np.generic):
        return value.item()
    if hasattr(value, "__dlpack__"):
        return _core.borrow(value)
    if isinstance(value, range):
        return tuple(value)
    return operator.index(value) if hasattr(value, "__index__") else value


def as_operand(value: Any, other: Any) -> Tensor | None:
    """A sequence beside a tensor in an operator. Its floats take the precision of `other`."""
    if not isinstance(value, list | tuple | range) or not isinstance(other, Tensor):
        return None
    operand = make(value)
    if operand.dtype in _NARROWER.values() and other.dtype in _NARROWER:
        return make(np.asarray(value))
    is_half = other.dtype in (DType.float16, DType.bfloat16)
    return make(value, other.dtype) if is_half and operand.dtype is DType.float32 else operand


def as_index(value: Any) -> Tensor | int:
    if isinstance(value, list | tuple | range | bool | np.bool_):
        array = np.asarray(value)
        return _core.borrow(array if array.size else array.astype(np.int64))
    if hasattr(value, "__dlpack__") and not isinstance(value, np.generic):
        return _core.borrow(value)
    if not hasattr(value, "__index__"):
        raise TypeError(
            "an index is made of integers, slices, None, ..., and lists or tensors of integers or "
            f"bools, not of {type(value).__name__}"
        )
    return operator.index(value)


def astype(self: Tensor, dtype: Any) -> Tensor:
    """A copy with its elements in another dtype."""
    keeps_dtype = dtype is None or _core.as_dtype(dtype) is self.dtype
    result: Tensor = _copy(self) if keeps_dtype else _cast(self, dtype)
    return result


def copy(self: Tensor) -> Tensor:
    """The same elements in new, contiguous memory."""
    return astype(self, None)


def reshape(self: Tensor, *shape: Any) -> Any:
    """The same elements in a shape that is given as one sequence, or size by size."""
    return _reshape(self, shape[0] if len(shape) == 1 else shape)


def tolist(self: Tensor) -> Any:
    """The elements as nested lists of Python numbers."""
    return _core.readable(self).tolist()


def _array(self: Tensor, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
    if copy is False and self.device != "cpu":
        raise ValueError(f"a tensor on {self.device} cannot become an array without a copy")
    return np.array(self.asnumpy(), dtype, copy=copy)


def _array_ufunc(self: Tensor, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
    """`array + tensor` is the tensor's operator. NumPy does the rest, such as `array += tensor`."""
    if method == "__call__" and not options and ufunc in _REFLECTED and inputs[0] is not self:
        name, other = _REFLECTED[ufunc], inputs[0]
        # A NumPy scalar turns itself into a 0-d array before it compares.
        if not name.startswith("__r") and isinstance(other, np.ndarray) and other.ndim == 0:
            other = other[()]
        return getattr(self, name)(other)
    written = inputs[:1] if method == "at" else options.get("out", ())
    if any(isinstance(each, Tensor) for each in written):
        return NotImplemented
    return _array_function(self, getattr(ufunc, method), (), inputs, options)


def _as_arrays(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_as_arrays, value))
    return value.asnumpy() if isinstance(value, Tensor) else value


def _array_function(self: Tensor, function: Any, types: Any, args: Any, keywords: Any) -> Any:
    """Left alone, NumPy would call the method of the same name, whose meaning may differ."""
    return function(
        *_as_arrays(args), **{name: _as_arrays(each) for name, each in keywords.items()}
    )


def _reverse_axes(self: Tensor) -> Any:
    if self.ndim is None:
        raise RuntimeError("the rank is not known until the graph runs")
    return _transpose(self, range(self.ndim)[::-1])


def _repr(self: Tensor) -> str:
    prefix = f"{type(self).__name__}("
    details = [f"dtype={self.dtype}"]
    if self.is_symbolic or self.size == 0:
        details.insert(0, f"shape={self.shape}")
    if self.device != "cpu":
        details.append(f"device={self.device!r}")
    if self.is_symbolic:
        contents = f"name={self.name!r}, op={self.op!r}"
    elif self.dtype.bits < 8 or self.dtype is DType.string:
        contents = f"shape={self.shape}"
    else:
        contents = np.array2string(_core.readable(self), separator=", ", prefix=prefix)
    return f"{prefix}{contents}, {', '.join(details)})"


def _str(self: Tensor) -> str:
    is_readable = not self.is_symbolic and self.dtype.bits >= 8 and self.dtype is not DType.string
    return str(_core.readable(self)) if is_readable else _repr(self)


def _format(self: Tensor, specification: str) -> str:
    return format(self.item(), specification) if specification else str(self)


def add_methods() -> None:
    """Gives `Tensor` the methods that are written here."""
    methods = {
        "T": property(_reverse_axes),
        "__array__": _array,
        "__array_function__": _array_function,
        "__array_ufunc__": _array_ufunc,
        "__complex__": lambda self: complex(self.item()),
        "__contains__": lambda self, value: bool((self == value).asnumpy().any()),
        "__format__": _format,
        "__reduce__": lambda self: (type(self), (self.asnumpy(),), getattr(self, "__dict__", None)),
        "__repr__": _repr,
        "__str__": _str,
    }
    methods |= {each.__name__: each for each in (astype, copy, reshape, tolist)}
    for name, method in methods.items():
        setattr(Tensor, name, method)
