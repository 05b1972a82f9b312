"""Turning a table's calls into arguments, and results into arrays."""

import zlib

import numpy as np
import opdock

from .table import COMPLEX, FLOATS, SAME, Call, Operand, Sparse, numpy_dtype, opdock_dtype

SPECIAL = [np.nan, np.inf, -np.inf, 0.0, -0.0]


def convert(value, kind, function):
    """`value` with `function(item)` for each item of that kind, within calls and lists too."""
    if isinstance(value, Call):
        keywords = {name: convert(item, kind, function) for name, item in value.keywords.items()}
        return Call(convert(value.args, kind, function), keywords)
    if isinstance(value, kind):
        return function(value)
    if isinstance(value, list | tuple):
        return type(value)(convert(item, kind, function) for item in value)
    return value


def collect(value, kind):
    found = []
    convert(value, kind, found.append)
    return found


def with_arrays(op, call, dtype, special=False):
    """The call with an array for each operand. The same call always gets the same values."""
    rng = np.random.default_rng(zlib.crc32(op.encode()))

    def make(operand):
        name = operand.dtype or dtype
        array = np.array(operand.make(rng, name))
        if name not in COMPLEX and array.dtype.kind == "c":
            array = array.real
        array = array.astype(numpy_dtype(name))
        if special and operand.special and name in FLOATS:
            places = rng.permutation(array.size)[: (array.size + 3) // 4]
            array.flat[places] = rng.choice(SPECIAL, len(places))
        return array

    call = convert(call, str, lambda word: opdock_dtype(dtype) if word == SAME else word)
    return convert(call, Operand, make)


def as_view(array):
    """A tensor of the same values that is reversed, has gaps, and has its axes in another order."""
    spread = np.zeros([2 * size + 1 for size in reversed(array.shape)], array.dtype).T
    key = tuple(slice(-2, None, -2) for _ in array.shape)
    spread[key] = array
    return opdock.tensor(np.ascontiguousarray(spread.T)).T[key] if key else opdock.tensor(array)


def invoke(op, call):
    """Calls an op with tensors. A sparse result comes back as the arguments of its class."""
    call = convert(call, Sparse, lambda parts: getattr(opdock, parts.class_name)(*parts))
    results = getattr(opdock.ops, op)(*call.args, **call.keywords)
    return convert(results, opdock.COOTensor | opdock.CSRTensor, lambda each: each.to_tuple())


def flatten(results):
    """The results as one list of arrays and plain values."""
    if isinstance(results, list | tuple):
        return [item for result in results for item in flatten(result)]
    return [np.array(results.asnumpy()) if isinstance(results, opdock.Tensor) else results]
