"""What a call should give, by PyTorch or by a case's own oracle."""

import functools
import inspect
import warnings

import numpy as np
import opdock
import torch

from .arguments import collect, convert, flatten
from .specs import SPECS, bind
from .table import COMPLEX, FLOATS, SAME, Sparse, numpy_dtype

WIDE_UNSIGNED = ("uint16", "uint32", "uint64")  # PyTorch has few ops for these.

# These take no keywords, or others for each overload.
BY_POSITION = {
    torch.atleast_1d,
    torch.atleast_2d,
    torch.atleast_3d,
    torch.is_tensor,
    torch.tensor_split,
    torch.hsplit,
    torch.vsplit,
    torch.dsplit,
}

torch.set_num_threads(1)


def widen(dtype, unsigned="int64"):
    name = dtype.name
    if name in FLOATS or name in COMPLEX:
        return np.dtype("float64" if name in FLOATS else "complex128")
    return np.dtype(unsigned) if name in WIDE_UNSIGNED else numpy_dtype(name)


def widened(call, unsigned="int64"):
    """The call with arrays and dtypes as an oracle gets them."""
    call = convert(call, np.ndarray, lambda array: array.astype(widen(array.dtype, unsigned)))
    return convert(call, opdock.DType, lambda dtype: widen(dtype, unsigned))


def torch_knows(op, call):
    """Whether the op has a counterpart, and the call leaves its extra parameters alone."""
    counterpart = SPECS[op].get("elsewhere", {}).get("torch")
    given = set(bind(op, call).arguments)
    if op == "multinomial_with_replacement":
        given -= {"seed", "offset"}  # No call can leave these out.
    if "head_num" in given and bind(op, call).arguments.get("input_layout") == "BNSD":
        given -= {"head_num", "input_layout"}  # Nor these, and that layout is PyTorch's.
    return counterpart and not set(counterpart.get("extra", ())) & given


def call_torch(function, call):
    if function is torch.trapezoid and "x" in call.keywords:
        del call.keywords["dx"]
    if function in (torch.sum, torch.mean):
        call.keywords.setdefault("dim", None)
    if function is torch.prod and "dim" not in call.keywords and not call.keywords["keepdim"]:
        del call.keywords["keepdim"]
    if function in BY_POSITION:
        return function(*call.args, *call.keywords.values())
    return function(*call.args, **call.keywords)


def torch_sparse(parts):
    if parts.class_name == "CSRTensor":
        return torch.sparse_csr_tensor(*parts, check_invariants=True)
    return torch.sparse_coo_tensor(parts[0].T, *parts[1:], check_invariants=True).coalesce()


def torch_parts(tensor):
    """A sparse result as the arguments of our class, in row-major order."""
    if tensor.layout == torch.strided:
        return tensor
    entries = tensor.to_sparse_coo()
    entries = torch.sparse_coo_tensor(
        entries._indices(), entries._values(), tensor.shape
    ).coalesce()
    if tensor.layout == torch.sparse_coo:
        return entries.indices().T.int(), entries.values(), tuple(tensor.shape)
    indices = tensor.crow_indices().int(), entries.indices()[1].int()
    return *indices, entries.values(), tuple(tensor.shape)


def by_torch(op, call, around=None):
    counterpart = SPECS[op]["elsewhere"]["torch"]
    function = functools.reduce(getattr, counterpart["name"].split(".")[1:], torch)
    bound = bind(op, call)
    bound.apply_defaults()
    if isinstance(bound.arguments.get("dtype"), str):
        bound.arguments["dtype"] = np.dtype(bound.arguments["dtype"])
    kinds = [parameter.kind for parameter in bound.signature.parameters.values()]
    # A method's tensor goes by position, and so does all that comes before a list of `*operands`.
    by_position = 1 if ".Tensor." in counterpart["name"] else 0
    names = list(bound.arguments)[by_position:]
    if inspect.Parameter.VAR_POSITIONAL in kinds:
        by_position, names = len(bound.args), list(bound.kwargs)
    keywords = {
        counterpart.get("args", {}).get(name, name): bound.arguments[name]
        for name in names
        if name not in counterpart.get("extra", ()) and bound.arguments[name] is not None
    }
    given = type(call)(bound.args[:by_position], keywords)
    given = convert(given, np.ndarray, lambda array: torch.from_numpy(array.copy()))
    given = convert(given, np.dtype, lambda dtype: getattr(torch, dtype.name))
    given = convert(given, Sparse, torch_sparse)
    results = call_torch(around(function) if around else function, given)
    results = (
        [results[place] for place in counterpart["order"]] if "order" in counterpart else results
    )
    results = convert(flatten(results), torch.Tensor, torch_parts)
    return convert(
        flatten(results), torch.Tensor, lambda tensor: tensor.resolve_conj().resolve_neg().numpy()
    )


def by_oracle(oracle, call):
    return convert(flatten(oracle(*call.args, **call.keywords)), np.generic, np.asarray)


def expected_dtype(theirs, dtype, asked):
    """Reads an oracle's 64-bit dtype as the one that was asked for, or else is under test."""
    for name in [*asked, dtype]:
        if name in FLOATS or name in COMPLEX:
            is_double = name in ("float64", "complex128")
            part = name if name in FLOATS else "float64" if is_double else "float32"
            whole = "complex128" if is_double else "complex64"
            if theirs in ("float64", "complex128"):
                return part if theirs == "float64" else whole
        elif name in WIDE_UNSIGNED and theirs == "uint8":
            return name
    return {"float64": "float32", "complex128": "complex64"}.get(theirs, theirs)


def expectations(case, call, dtype):
    """Yields each oracle's name, results, and the dtypes that ours should have."""
    oracles = {}
    if case.oracle:
        oracles["the oracle"] = functools.partial(by_oracle, case.oracle)
    if not case.not_torch and torch_knows(case.op, call):
        oracles["PyTorch"] = functools.partial(by_torch, case.op, around=case.around_torch)
    assert oracles or case.verify, f"nothing judges {call}"
    asked = [each.name for each in collect(call, opdock.DType)]
    for name, oracle in oracles.items():
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            results = oracle(widened(call))
            # An int64 result may be the operands' dtype or an index's. With uint8 the two differ.
            is_wide = {dtype, *asked} & set(WIDE_UNSIGNED)
            typed = oracle(widened(call, "uint8")) if is_wide else results
        dtypes = [
            expected_dtype(each.dtype.name, dtype, asked) if isinstance(each, np.ndarray) else None
            for each in typed
        ]
        for place, own in enumerate(case.gives):
            if own and place < len(dtypes):
                dtypes[place] = dtype if own == SAME else own
        yield name, results, dtypes
