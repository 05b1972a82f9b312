"""Running an example or a call on either library. MindSpore's process imports this too."""

import ast

import numpy as np

DTYPE = "dtype "  # A dtype argument is this, followed by its name.
SPARSE = "sparse "  # A sparse one is a list: this with its class's name, and the class's arguments.
FUNCTION_FIRST = ("jet", "derivative")


def pack(array):
    """In a form that pickles between NumPy 1 and 2."""
    return {"dtype": array.dtype.name, "shape": array.shape, "bytes": array.tobytes()}


def unpack(packed):
    return np.frombuffer(packed["bytes"], packed["dtype"]).reshape(packed["shape"]).copy()


def record(value, library):
    """The tensors and numbers within a value."""
    if isinstance(value, list | tuple):
        return [item for each in value for item in record(each, library)]
    if isinstance(value, library.COOTensor | library.CSRTensor):
        return record(value.to_tuple(), library)
    if isinstance(value, library.Tensor):
        is_bfloat = value.dtype == library.bfloat16
        return [pack((value.astype(library.float32) if is_bfloat else value).asnumpy())]
    if isinstance(value, np.ndarray | np.generic):
        return [pack(np.asarray(value))]
    return [value] if isinstance(value, int | float | complex) else []


def run_example(statements, library):
    """What each statement prints or evaluates to."""
    shown = []
    # A few examples forget to import `ops`.
    names = {"ops": library.ops, "print": lambda *values: shown[-1].extend(record(values, library))}
    np.random.seed(0)
    for statement in statements:
        shown.append([])
        body = ast.parse(statement).body
        if len(body) == 1 and isinstance(body[0], ast.Expr):
            names["print"](eval(statement, names))
        else:
            exec(statement, names)
    return shown


def run_call(op, args, keywords, writes, library):
    def make(value):
        if isinstance(value, list) and value and str(value[0]).startswith(SPARSE):
            return getattr(library, value[0].removeprefix(SPARSE))(*make(value[1:]))
        if isinstance(value, list | tuple):
            return type(value)(map(make, value))
        if isinstance(value, str) and value.startswith(DTYPE):
            return getattr(library, value.removeprefix(DTYPE).replace("bool", "bool_"))
        return library.Tensor(unpack(value)) if isinstance(value, dict) and value else value

    args = make(list(args))
    if op in FUNCTION_FIRST:
        function = getattr(library.ops, args[0])
        args[0] = lambda *inputs: function(*inputs)  # MindSpore traces only Python's functions.
    if writes:
        args[0] = library.Parameter(args[0])
    result = getattr(library.ops, op)(
        *args, **{name: make(each) for name, each in keywords.items()}
    )
    return [record(result, library) + (record(args[0], library) if writes else [])]


def run(job, library):
    """A list of lists of results, or the text of an error."""
    try:
        if "statements" in job:
            return run_example(job["statements"], library)
        return run_call(job["op"], job["args"], job["keywords"], job["writes"], library)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
