"""That the tables leave nothing out."""

import importlib
import inspect

import numpy as np
import opdock
import pytest
from opdock import ops

from .arguments import collect, convert, flatten, invoke, with_arrays
from .cases import CASES
from .oracles import torch_knows
from .specs import FOLDER, SPECS, bind
from .table import ALL, SAME, Operand

OPS = sorted(SPECS)

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def cases_of(op):
    cases = [case for case in CASES if case.op == op]
    assert cases, "it has no case"
    return cases


def calls_of(op):
    return [call for case in cases_of(op) for call in case.calls]


@pytest.mark.parametrize("op", [op for op in OPS if SPECS[op]["kind"] != "alias"])
class TestEachOp:
    def test_sets_every_parameter(self, op):
        given = {name for call in calls_of(op) for name in bind(op, call).arguments}
        assert given == set(inspect.signature(getattr(ops, op)).parameters)

    def test_has_an_empty_operand(self, op):
        arrays = collect([with_arrays(op, call, "float32") for call in calls_of(op)], np.ndarray)
        is_excused = not arrays or any(case.not_empty for case in cases_of(op))
        assert is_excused or any(array.size == 0 for array in arrays)

    def test_checks_its_mapping_to_pytorch(self, op):
        if "torch" in SPECS[op].get("elsewhere", {}):
            calls = [call for case in cases_of(op) if not case.not_torch for call in case.calls]
            assert any(torch_knows(op, call) for call in calls)

    def test_refuses_the_dtypes_that_are_not_tested(self, op):
        first = calls_of(op)[0]
        varies = SAME in collect(first, str) or any(
            not each.dtype for each in collect(first, Operand)
        )
        tested = {dtype for case in cases_of(op) for dtype in case.dtypes}
        for dtype in set(ALL) - tested if varies else ():
            call = convert(with_arrays(op, first, dtype), np.ndarray, opdock.tensor)
            with pytest.raises(TypeError):
                invoke(op, call)
                pytest.fail(f"it takes {dtype}")


@pytest.mark.parametrize("op", [op for op in OPS if SPECS[op]["kind"] == "alias"])
def test_an_alias_gives_what_its_op_does(op):
    target = SPECS[op]["alias_of"]
    case = cases_of(target)[0]
    call = convert(with_arrays(target, case.calls[0], case.dtypes[-1]), np.ndarray, opdock.tensor)
    ours, theirs = (getattr(ops, name)(*call.args, **call.keywords) for name in (op, target))
    for own, other in zip(flatten(ours), flatten(theirs), strict=True):
        np.testing.assert_array_equal(own, other, strict=True)


def test_every_op_is_in_the_benchmark(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER.parent / "tools/bench")
    timed = {case.op for case in importlib.import_module("cases").CASES}
    assert [op for op in OPS if SPECS[op].get("alias_of", op) not in timed] == []
