"""The whole catalog runs on a platform with five kernels, built outside the tree."""

import numpy as np
import opdock
import pytest

from tests.support.projects import build_plugin

from .arguments import convert, flatten, invoke, with_arrays
from .cases import CASES
from .specs import SPECS

pytestmark = pytest.mark.filterwarnings(
    "ignore::DeprecationWarning", "ignore::opdock.AccuracyWarning"
)


@pytest.fixture(scope="module")
def runtime(tmp_path_factory):
    plugin = build_plugin(tmp_path_factory.mktemp("acme"), "acme.cpp")
    return opdock.Runtime(plugin_paths=[plugin], fallback="silent")


def results_on(device, op, call):
    opdock.set_seed(0)
    given = convert(call, np.ndarray, lambda array: opdock.tensor(array).to(device))
    with opdock.device(device):
        results = [invoke(op, given)]
    places = set()
    convert(results, opdock.Tensor, lambda tensor: places.add(tensor.device))
    results = flatten(convert(results, opdock.Tensor, lambda tensor: tensor.to("cpu")))
    return [each for each in results if each is not None], places


@pytest.mark.parametrize("op", sorted(SPECS))
def test_each_variant_gives_the_cpus_results(runtime, op):
    cases = [case for case in CASES if case.op == SPECS[op].get("alias_of", op)]
    case = next((case for case in cases if "float32" in case.dtypes), cases[0])
    dtype = "float32" if "float32" in case.dtypes else case.dtypes[-1]
    with runtime:
        for written in case.calls if case.op == op else case.calls[:1]:
            call = with_arrays(case.op, written, dtype)
            expected, _ = results_on("cpu", op, call)
            for device in ("acme:0", "acme:1"):
                results, places = results_on(device, op, call)
                assert places <= {device} or SPECS[op]["kind"] == "host"
                for own, other in zip(results, expected, strict=True):
                    np.testing.assert_allclose(own, other, 1e-4, 1e-4, strict=True)
