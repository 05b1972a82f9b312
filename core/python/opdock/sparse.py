"""Sparse tensors. docs/sparse.md gives what holds of each one."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from opdock import _core, ops
from opdock._core import DType, Tensor, bind_op

if TYPE_CHECKING:
    from typing_extensions import Self

_make_coo: Callable[..., COOTensor] = bind_op("make_coo")
_coo_gather: Callable[..., Tensor] = bind_op("coo_gather")
_coo_sort: Callable[..., COOTensor] = bind_op("coo_sort")
_coo_to_csr: Callable[..., CSRTensor] = bind_op("coo_to_csr")
_coo_to_dense: Callable[..., Tensor] = bind_op("coo_to_dense")
_make_csr: Callable[..., CSRTensor] = bind_op("make_csr")
_csr_gather: Callable[..., Tensor] = bind_op("csr_gather")
_csr_rows: Callable[..., Tensor] = bind_op("csr_rows")
_csr_to_dense: Callable[..., Tensor] = bind_op("csr_to_dense")


class _SparseTensor:
    """What both formats have. A subclass gives `_NAMES`, `to_dense`, `_gather` and `_plus`."""

    __slots__ = ("_items",)
    __array_ufunc__ = None  # An array's operators defer to those below.

    _NAMES: tuple[str, ...]  # Of the tensors.
    _items: tuple[Any, ...]  # The core's form: the format's number, the tensors, each size.

    def _build(self, make: Any, parts: tuple[Any, ...], shape: Any, source: Any) -> None:
        name = type(self).__name__
        if source is None and not any(each is None for each in (*parts, shape)):
            source = make(*map(_core.borrow, parts), shape)
        elif not isinstance(source, type(self)) or any(it is not None for it in (*parts, shape)):
            raise TypeError(f"{name} takes {', '.join(self._NAMES)} and shape, or only a {name}")
        self._items = source._items

    def _with_tensors(self, *tensors: Tensor) -> Self:
        made = object.__new__(type(self))
        made._items = (self._items[0], *tensors, *self.shape)
        return made

    def _with_values(self, values: Tensor) -> Self:
        return self._with_tensors(*self._items[1 : len(self._NAMES)], values)

    @property
    def indices(self) -> Tensor:
        return cast("Tensor", self._items[len(self._NAMES) - 1])

    @property
    def values(self) -> Tensor:
        return cast("Tensor", self._items[len(self._NAMES)])

    @property
    def shape(self) -> tuple[int, ...]:
        return self._items[len(self._NAMES) + 1 :]

    @property
    def dtype(self) -> DType:
        return self.values.dtype

    @property
    def device(self) -> str:
        return self.values.device

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        """The number of stored values."""
        return self.values.size

    @property
    def itemsize(self) -> int:
        return self.dtype.bits // 8

    def to_tuple(self) -> tuple[Any, ...]:
        """The arguments that build it."""
        return (*self._items[1 : len(self._NAMES) + 1], self.shape)

    def to(self, device: str) -> Self:
        return self._with_tensors(*(part.to(device) for part in self.to_tuple()[:-1]))

    def astype(self, dtype: Any) -> Self:
        return self._with_values(self.values.astype(dtype))

    def abs(self) -> Self:
        return self._with_values(abs(self.values))

    __abs__ = abs

    def __neg__(self) -> Self:
        return self._with_values(-self.values)

    def _at_entries(self: Any, dense: Any) -> Any:
        if isinstance(dense, int | float | complex):
            return dense
        if isinstance(dense, _SparseTensor):
            raise TypeError("a sparse tensor is multiplied or divided only by a dense one")
        dense = _core.borrow(dense)
        if not dense.is_symbolic and dense.shape == self.shape:
            # One slice stands for an axis that repeats it, which would otherwise be written out.
            dense = dense[tuple(slice(None if step else 1) for step in dense.strides)]
        return self._gather(dense)

    def __mul__(self, dense: Any) -> Self:
        return self._with_values(self.values * self._at_entries(dense))

    __rmul__ = __mul__

    def __truediv__(self, dense: Any) -> Self:
        return self._with_values(self.values / self._at_entries(dense))

    def __add__(self: Any, other: Any) -> Any:
        if isinstance(other, _SparseTensor):
            return self._plus(other)
        return self.to_dense() + other

    __radd__ = __add__

    def __sub__(self: Any, other: Any) -> Any:
        if isinstance(other, _SparseTensor):
            # Negated in the result's dtype: a narrower one would wrap at another place.
            dtype = (self.values[:0] + other.values[:0]).dtype
            return self._plus(-other.astype(dtype))
        return self.to_dense() - other

    def __rsub__(self: Any, dense: Any) -> Any:
        return dense - self.to_dense()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.to_tuple()

    def __repr__(self) -> str:
        parts = zip(self._NAMES, self.to_tuple(), strict=False)
        lines = [f"{name}={part!r}".replace("\n", "\n " + " " * len(name)) for name, part in parts]
        prefix = f"{type(self).__name__}("
        text = ",\n".join([f"shape={self.shape}", *lines])
        return prefix + text.replace("\n", "\n" + " " * len(prefix)) + ")"


class COOTensor(_SparseTensor):
    """A value for each row of `indices`, which holds its coordinates."""

    __slots__ = ()
    _NAMES = ("indices", "values")

    def __init__(
        self,
        indices: Any = None,
        values: Any = None,
        shape: Any = None,
        coo_tensor: COOTensor | None = None,
    ) -> None:
        if isinstance(indices, list) and not indices and shape is not None:
            indices = ops.zeros((0, len(shape)), DType.int64)
        self._build(_make_coo, (indices, values), shape, coo_tensor)

    @classmethod
    def from_scipy(cls, matrix: Any) -> COOTensor:
        """A copy of a SciPy sparse array or matrix of any format."""
        matrix = matrix.tocoo()
        indices = ops.stack([Tensor(each) for each in matrix.coords], 1)
        return cls(indices, Tensor(matrix.data), matrix.shape)

    def to_scipy(self) -> Any:
        """A copy, as a `scipy.sparse.coo_array`."""
        parts = self.values.asnumpy(), tuple(self.indices.asnumpy().T)
        return importlib.import_module("scipy.sparse").coo_array(parts, self.shape, copy=True)

    def to_dense(self) -> Tensor:
        return _coo_to_dense(self)

    def to_csr(self) -> CSRTensor:
        return _coo_to_csr(self)

    def coalesce(self) -> COOTensor:
        """The same entries in row-major order. Repeated ones were added when it was built."""
        return _coo_sort(self)

    def add(self, other: COOTensor, thresh: Tensor | float) -> COOTensor:
        return ops.coo_add(self, other, thresh)

    def _plus(self, other: COOTensor) -> COOTensor:
        return ops.coo_add(self, other, 0)

    def _gather(self, dense: Any) -> Any:
        return _coo_gather(self, dense)


class CSRTensor(_SparseTensor):
    """Row `r` has the values from `indptr[r]` to before `indptr[r + 1]`, in the columns `indices`.

    With more than two axes, each value is a dense slice.
    """

    __slots__ = ()
    _NAMES = ("indptr", "indices", "values")

    def __init__(
        self,
        indptr: Any = None,
        indices: Any = None,
        values: Any = None,
        shape: Any = None,
        csr_tensor: CSRTensor | None = None,
    ) -> None:
        if isinstance(indices, list) and not indices:
            indices = ops.zeros(0, DType.int32)
        self._build(_make_csr, (indptr, indices, values), shape, csr_tensor)

    @classmethod
    def from_scipy(cls, matrix: Any) -> CSRTensor:
        """A copy of a SciPy sparse array or matrix of any format."""
        matrix = matrix.tocsr()
        return cls(Tensor(matrix.indptr), Tensor(matrix.indices), Tensor(matrix.data), matrix.shape)

    def to_scipy(self) -> Any:
        """A copy, as a `scipy.sparse.csr_array`."""
        parts = tuple(each.asnumpy() for each in (self.values, self.indices, self.indptr))
        return importlib.import_module("scipy.sparse").csr_array(parts, self.shape, copy=True)

    @property
    def indptr(self) -> Tensor:
        return cast("Tensor", self._items[1])

    def to_dense(self) -> Tensor:
        return _csr_to_dense(self)

    def to_coo(self) -> COOTensor:
        return ops.csr_to_coo(self)

    def add(self, b: CSRTensor, alpha: Tensor | complex, beta: Tensor | complex) -> CSRTensor:
        return ops.csr_add(self, b, alpha, beta)

    def mm(self, matrix: Any) -> Any:
        """The product with a CSR or a dense matrix, in that matrix's format."""
        return ops.csr_mm(self, matrix)

    __matmul__ = mm

    def mv(self, dense_vector: Any) -> Any:
        return self.mm(dense_vector)

    def sum(self, axis: int) -> Tensor:
        """The dense sums along one of the first two axes, which stays with size 1."""
        if axis not in (0, 1, -self.ndim, 1 - self.ndim):
            raise ValueError(f"a CSRTensor is summed along one of its first two axes, not {axis}")
        axis %= self.ndim
        values = ops.sum(self.values[None], 0)  # In the dtype of a dense sum.
        segments = _csr_rows(self) if axis == 1 else self.indices
        return ops.unsqueeze(ops.unsorted_segment_sum(values, segments, self.shape[1 - axis]), axis)

    def _plus(self, other: CSRTensor) -> CSRTensor:
        return ops.csr_add(self, other, 1, 1)

    def _gather(self, dense: Any) -> Any:
        return _csr_gather(self, dense)


_core.set_sparse_types(COOTensor, CSRTensor)
