"""The format of the tables in cases/.

    Case("cumsum", [call(x(3, 5), 1), call(x(0, 2), 0), call(x(4), -1, dtype=FLOAT64)], NUMBERS)

Each call runs in each of the case's dtypes. What it should give is computed in 64 bits by PyTorch,
called as the op's spec says, and by the case's oracle if it has one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import ml_dtypes
import numpy as np
import opdock

BOOL = ("bool",)
SIGNED = ("int8", "int16", "int32", "int64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
INTEGERS = SIGNED + UNSIGNED
HALVES = ("float16", "bfloat16")
FLOATS = (*HALVES, "float32", "float64")
COMPLEX = ("complex64", "complex128")
REALS = INTEGERS + FLOATS
NUMBERS = REALS + COMPLEX
ALL = BOOL + NUMBERS

SAME = "the dtype under test"  # As a dtype argument, or in `gives`.


def numpy_dtype(name):
    return np.dtype(ml_dtypes.bfloat16 if name == "bfloat16" else name)


def opdock_dtype(name):
    return opdock.DType[name]


@dataclass(frozen=True)
class Operand:
    """A tensor argument. `make(rng, dtype)` gives its values, which are then cast to the dtype."""

    make: Callable[[np.random.Generator, str], Any]
    dtype: str | None = None  # By default the one under test.
    special: bool = False  # Whether NaN, infinities and signed zeros may be put into it.


def x(*shape, low=-4, high=4, dtype=None, special=True):
    """Random values from `low` to `high`. Unsigned ones start no lower than 0."""

    def make(rng, name):
        if name in FLOATS:
            return rng.uniform(low, high, shape)
        if name in COMPLEX:
            return rng.uniform(low, high, shape) + 1j * rng.uniform(low, high, shape)
        least = int(np.ceil(low if name in SIGNED else max(low, 0)))
        most = max(least, int(high if name != "bool" else min(high, 1)))
        return rng.integers(least, most, shape, endpoint=True)

    return Operand(make, dtype, special)


def mask(*shape):
    return x(*shape, dtype="bool")


def index(size, *shape, dtype="int64", unique=False):
    """Indices below `size`."""
    return Operand(lambda rng, _: rng.choice(size, shape, replace=not unique), dtype)


def given(values, dtype=None):
    return Operand(lambda *_: np.array(values), dtype)


class Sparse(tuple):
    """A sparse argument, as the arguments of its class. A sparse result counts as those too."""

    @property
    def class_name(self):
        return "COOTensor" if len(self) == 3 else "CSRTensor"


def pattern(shape, seed):
    return np.random.default_rng(seed).random(shape) < 0.4


def coo(*shape, seed=0, **values):
    """Entries in row-major order at some of the places. `values` are as for `x`."""
    places = np.argwhere(pattern(shape, seed))
    return Sparse([given(places, "int32"), x(len(places), **values), shape])


def csr(*shape, seed=0, **values):
    rows, columns = np.nonzero(pattern(shape[:2], seed))
    indptr = given(np.searchsorted(rows, np.arange(shape[0] + 1)), "int32")
    return Sparse([indptr, given(columns, "int32"), x(len(rows), *shape[2:], **values), shape])


@dataclass(frozen=True)
class Call:
    args: tuple
    keywords: dict


def call(*args, **keywords):
    """Operands may lie within lists. A dtype is `opdock.float32` and so on, or SAME."""
    return Call(args, keywords)


def unary(*rest, **values):
    """The usual calls of an element-wise op. `values` are as for `x`."""
    return [call(x(*shape, **values), *rest) for shape in [(67,), (3, 2, 5), (), (0, 3)]]


def binary(left=None, right=None, scalar=3):
    """The same for two operands that broadcast. `left` and `right` hold options for `x`."""
    shapes = [((67,), (67,)), ((3, 1, 5), (2, 1)), ((), ()), ((4,), ()), ((0, 3), (3,))]
    calls = [call(x(*a, **(left or {})), x(*b, **(right or {}))) for a, b in shapes]
    return calls + ([] if scalar is None else [call(x(9, **(left or {})), scalar)])


@dataclass(frozen=True)
class Case:
    """An op may have several cases. Together they must cover every dtype that it takes."""

    op: str
    calls: Sequence[Call]
    dtypes: Sequence[str] = ALL
    # Takes the call's arguments, with arrays in 64 bits and NumPy's dtypes, and gives the results.
    oracle: Callable | None = None
    # Why PyTorch's counterpart cannot judge these calls.
    not_torch: str = ""
    # For results that are not unique: `verify(results, *args, **keywords)` replaces the oracle's
    # comparison. PyTorch then judges only shapes and dtypes.
    verify: Callable | None = None
    # Each result's dtype, SAME, or None for the oracle's with 64 bits read as the dtype under test.
    gives: Sequence[str | None] = field(default_factory=tuple)
    # In units of the result's epsilon times its largest element, or with `relative`, each element.
    tolerance: float = 4
    relative: bool = False
    # Why none of the op's calls has an empty operand.
    not_empty: str = ""
    # Takes PyTorch's counterpart, and gives a function that returns what that leaves elsewhere.
    around_torch: Callable | None = None
