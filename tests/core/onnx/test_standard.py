"""ONNX's own test cases, from the installed package: each passes or is refused."""

import re
from pathlib import Path

import numpy as np
import onnx
import opdock
import pytest
from onnx.backend.test.loader import load_model_tests

FLOORS = {"node": 1337, "simple": 7, "pytorch-converted": 67, "pytorch-operator": 27}

# test_attributes.py has the right values.
WRONGLY_EXPECTED = {
    r"test_qlinearmatmul_.D_int8_\w+": "wraps where the standard says to saturate",
    r"test_attention_\w+_qk_matmul_(bias(_.d_mask)?(_causal)?|softcap)": "is masked before the cap",
    r"test_resize_downsample_scales_\w+_align_corners": "misses the last corner",
}


def arrays(folder, prefix):
    count = len(list(folder.glob(f"{prefix}_*.pb")))
    paths = [folder / f"{prefix}_{index}.pb" for index in range(count)]
    return [onnx.numpy_helper.to_array(onnx.load_tensor(path)) for path in paths]


def supported_cases(kind):
    cases = load_model_tests(kind=kind)
    return [c for c in cases if opdock.onnx.is_compatible(Path(c.model_dir) / "model.onnx")]


SUPPORTED = {kind: supported_cases(kind) for kind in FLOORS}


@pytest.mark.parametrize("kind", FLOORS)
def test_enough_cases_are_supported(kind):
    assert len(SUPPORTED[kind]) >= FLOORS[kind]


@pytest.mark.parametrize(
    "case", [case for cases in SUPPORTED.values() for case in cases], ids=lambda case: case.name
)
def test_a_supported_case_passes(case):
    for pattern, fault in WRONGLY_EXPECTED.items():
        if re.fullmatch(pattern, case.name):
            pytest.skip(f"its expected result {fault}")
    model = opdock.onnx.prepare(Path(case.model_dir) / "model.onnx")
    folders = list(Path(case.model_dir).glob("test_data_set_*"))
    assert folders
    for folder in folders:
        outputs = model.run(arrays(folder, "input"))
        for actual, expected in zip(outputs, arrays(folder, "output"), strict=True):
            assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
            if expected.dtype.kind in "biu":
                np.testing.assert_array_equal(actual, expected)
            else:
                wide = [each.astype(np.float64) for each in (actual, expected)]
                np.testing.assert_allclose(*wide, rtol=case.rtol, atol=case.atol)
