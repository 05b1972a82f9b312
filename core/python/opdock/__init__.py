"""An operator runtime: tensors, a catalog of ops, graphs and an ONNX backend."""

from opdock import _conventions, _core, _methods, communication, dtype, onnx, ops, query
from opdock._core import DType, Tensor, from_dlpack
from opdock.devices import Stream, device, synchronize
from opdock.dtype import (
    bfloat16,
    bool,
    bool_,
    complex64,
    complex128,
    float16,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    string,
    uint8,
    uint16,
    uint32,
    uint64,
)
from opdock.errors import (
    AccuracyWarning,
    FallbackWarning,
    NondeterminismWarning,
    OutOfRangeError,
    PerformanceWarning,
)
from opdock.graph import Graph, Model
from opdock.runtime import (
    Runtime,
    counters,
    explain,
    find_op,
    get_num_threads,
    plugins,
    set_num_threads,
    set_seed,
)
from opdock.sparse import COOTensor, CSRTensor
from opdock.tensors import Parameter, tensor

__version__ = _core.version

_conventions.adapt_ops()
_methods.add_methods()

__all__ = [
    "AccuracyWarning",
    "COOTensor",
    "CSRTensor",
    "DType",
    "FallbackWarning",
    "Graph",
    "Model",
    "NondeterminismWarning",
    "OutOfRangeError",
    "Parameter",
    "PerformanceWarning",
    "Runtime",
    "Stream",
    "Tensor",
    "bfloat16",
    "bool",
    "bool_",
    "communication",
    "complex64",
    "complex128",
    "counters",
    "device",
    "dtype",
    "explain",
    "find_op",
    "float16",
    "float32",
    "float64",
    "from_dlpack",
    "get_num_threads",
    "int8",
    "int16",
    "int32",
    "int64",
    "onnx",
    "ops",
    "plugins",
    "query",
    "set_num_threads",
    "set_seed",
    "string",
    "synchronize",
    "tensor",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
]
