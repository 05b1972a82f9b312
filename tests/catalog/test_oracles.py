"""Every case of the tables, against its oracles."""

import re

import ml_dtypes
import numpy as np
import opdock
import pytest

from .arguments import as_view, collect, convert, flatten, invoke, with_arrays
from .cases import CASES
from .oracles import expectations, widen, widened
from .specs import SPECS, bind
from .table import COMPLEX, FLOATS, numpy_dtype

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def updates(op, call):
    (condition,) = set(re.findall(r"\w+", SPECS[op]["updates"]["when"])) & set(SPECS[op]["args"])
    return bind(op, call).arguments.get(condition)


def run_eagerly(op, call, to_tensor):
    given = convert(call, np.ndarray, to_tensor)
    results = flatten(invoke(op, given))
    before, after = collect(call, np.ndarray), flatten(collect(given, opdock.Tensor))
    writes = SPECS[op].get("writes")
    if writes and (isinstance(writes, str) or bind(op, call).arguments.get(writes["when"])):
        before[0] = results[0]
    if "updates" in SPECS[op] and updates(op, call):
        return results  # test_layers.py checks what is stored.
    assert [array.tobytes() for array in after] == [array.tobytes() for array in before], "operands"
    return results


def run_in_graph(op, call, knows_sizes):
    """None if the number or the kind of the results depends on what the graph does not know."""
    graph, inputs = opdock.Graph(), []

    def add_input(array):
        inputs.append(opdock.tensor(array))
        shape = array.shape if knows_sizes else (None,) * array.ndim
        return graph.input(f"x{len(inputs)}", inputs[-1].dtype, shape)

    given = convert(call, np.ndarray, add_input)
    try:
        with graph.scope():
            results = invoke(op, given)
    except RuntimeError as error:
        returns = SPECS[op]["returns"]
        gives_tensors = returns == "tensor" or (
            isinstance(returns, dict)
            and not {"tensors", "one_or_many"} & set(map(str, returns.values()))
        )
        if gives_tensors or knows_sizes or "not known" not in str(error):
            raise
        return None
    symbols = collect([results], opdock.Tensor)
    for number, symbol in enumerate(symbols):
        graph.output(f"y{number}", symbol)
    outputs = iter(graph.prepare().run(inputs) if symbols else ())
    # A size that a graph computes is a 0-d tensor, where an eager call gives an integer.
    is_plain = SPECS[op]["returns"] in ("int", "shape", "bool")
    return flatten(
        convert(
            [results], opdock.Tensor, lambda _: next(outputs).item() if is_plain else next(outputs)
        )
    )


def assert_close(ours, theirs, case):
    if ours.dtype.name not in FLOATS + COMPLEX:
        np.testing.assert_array_equal(ours, theirs.astype(ours.dtype))
        return
    limits = ml_dtypes.finfo(ours.dtype)
    rounded = theirs.astype(ours.dtype).astype(widen(ours.dtype))
    ours, is_finite = ours.astype(rounded.dtype), np.isfinite(rounded)
    np.testing.assert_array_equal(ours[~is_finite], rounded[~is_finite])
    sizes = np.abs(rounded[is_finite])
    scale = np.maximum(sizes if case.relative else sizes.max(initial=0), float(limits.tiny))
    errors = np.abs(ours[is_finite] - theirs[is_finite]) / (scale * float(limits.eps))
    assert (errors <= case.tolerance).all(), f"off by {errors.max():.3g} eps:\n{ours}\n{theirs}"
    if case.relative and ours.dtype.kind == "f":
        np.testing.assert_array_equal(
            np.signbit(ours[theirs == 0]), np.signbit(theirs[theirs == 0])
        )


def judge(case, ours, theirs, dtypes):
    assert len(ours) == len(theirs)
    for own, other, dtype in zip(ours, theirs, dtypes, strict=True):
        if not isinstance(own, np.ndarray):
            assert own == other
            continue
        assert (own.shape, own.dtype) == (np.shape(other), numpy_dtype(dtype))
        if not case.verify:
            with np.errstate(all="ignore"):
                assert_close(own, np.asarray(other), case)


WAYS = {
    "contiguous": lambda op, call: run_eagerly(op, call, opdock.tensor),
    "views": lambda op, call: run_eagerly(op, call, as_view),
    "graph": lambda op, call: run_in_graph(op, call, True),
    "graph with open sizes": lambda op, call: run_in_graph(op, call, False),
}


@pytest.mark.parametrize(
    ("case", "dtype"),
    [pytest.param(case, dtype, id=f"{case.op}-{dtype}") for case in CASES for dtype in case.dtypes],
)
def test_matches(case, dtype):
    for number, written in enumerate(case.calls):
        for special in (False, True) if dtype in FLOATS else (False,):
            call = with_arrays(case.op, written, dtype, special)
            way = "the oracles"
            try:
                expected = list(expectations(case, call, dtype))
                for way, run in WAYS.items():  # noqa: B007
                    if (results := run(case.op, call)) is None:
                        continue
                    for _, theirs, dtypes in expected:
                        judge(case, results, theirs, dtypes)
                    if case.verify:
                        case.verify(results, *widened(call).args, **widened(call).keywords)
            except Exception as error:
                error.add_note(f"in call {number}, {way}, special values: {special}\n{call}")
                raise
