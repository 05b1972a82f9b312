"""An operator runtime: tensors, a catalog of ops, graphs and an ONNX backend."""

from opdock import _core, onnx, ops
from opdock._core import DType, Tensor, from_dlpack
from opdock.devices import Stream, device, synchronize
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
from opdock.tensors import Parameter, tensor

__version__ = _core.version

bool_ = DType.bool
int8 = DType.int8
int16 = DType.int16
int32 = DType.int32
int64 = DType.int64
uint8 = DType.uint8
uint16 = DType.uint16
uint32 = DType.uint32
uint64 = DType.uint64
float16 = DType.float16
bfloat16 = DType.bfloat16
float32 = DType.float32
float64 = DType.float64
complex64 = DType.complex64
complex128 = DType.complex128
string = DType.string

__all__ = [
    "AccuracyWarning",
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
    "bool_",
    "complex64",
    "complex128",
    "counters",
    "device",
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
