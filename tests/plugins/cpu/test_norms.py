"""Norms at the ends of each dtype's range."""

import ml_dtypes
import numpy as np
import opdock
import pytest
from opdock import ops

from .operands import COMPLEX, FLOATS


def scales(dtype):
    limits = ml_dtypes.finfo(dtype)
    return [2.0 ** (limits.minexp + 1), 2.0 ** (limits.maxexp - 7)]


def assert_within_rounding(ours, theirs):
    ours = ours.asnumpy()
    eps = float(ml_dtypes.finfo(ours.dtype).eps)
    np.testing.assert_allclose(ours.astype("complex128"), theirs, rtol=8 * eps)


@pytest.mark.parametrize("dtype", FLOATS + COMPLEX, ids=str)
@pytest.mark.parametrize("order", [None, 1, 3, 40.5, 0.75, -1, -7])
def test_a_norm_that_the_dtype_holds_is_found(dtype, order):
    values = np.array([3, -4, 12]) * (1j if dtype.kind == "c" else 1)
    for scale in scales(dtype):
        ours = ops.norm(opdock.tensor((values * scale).astype(dtype)), order)
        assert_within_rounding(ours, np.linalg.norm(values, order) * scale)


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_scaling_by_a_norm_does_not_overflow(dtype):
    large = opdock.tensor((np.array([[3, 4]]) * scales(dtype)[1]).astype(dtype))
    assert_within_rounding(ops.cosine_similarity(large, large[:, ::-1]), [0.96])
    for clipped in [
        ops.renorm(large, 2, 0, 5),
        ops.clip_by_norm(large, 5),
        ops.clip_by_global_norm([large], 5)[0],
    ]:
        assert_within_rounding(clipped, [[3, 4]])


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_eps_bounds_the_product_of_the_norms(dtype):
    vectors = opdock.tensor(np.array([[0, 0], [0.5, 0], [4, 0]], dtype))
    assert ops.cosine_similarity(vectors, vectors, eps=1).asnumpy().tolist() == [0, 0.25, 1]


@pytest.mark.parametrize("shape", [(1,), (37,), (5, 131), (300, 3), (3, 70_001)])
def test_euclidean_norms_along_each_axis(rng, shape):
    values = rng.standard_normal(shape, np.float32)
    for axis in range(len(shape)):
        expected = np.linalg.norm(values.astype("float64"), axis=axis)
        assert_within_rounding(ops.norm(opdock.tensor(values), dim=axis), expected)


def test_a_long_norm_does_not_drift():
    assert_within_rounding(ops.norm(ops.full((4_000_000,), 0.1)), 200)


def test_a_norm_that_is_not_finite_may_be_an_error():
    with pytest.raises(ValueError, match="the norm is not finite"):
        ops.clip_by_norm([opdock.tensor([np.inf])], 1, error_if_nonfinite=True)


@pytest.mark.parametrize(
    ("shape", "arguments", "message"),
    [
        ((2,), ["fro"], "need two axes"),
        ((2, 2), [3], "matrix norm's order is .* not 3"),
        ((2, 2), ["max"], 'not "max"'),
        ((2, 2, 2), [2], "one axis or two, not 3"),
        ((2, 2), [None, (0, -2)], "twice"),
    ],
)
def test_norm_names_what_is_wrong(shape, arguments, message):
    with pytest.raises(ValueError, match=message):
        ops.norm(ops.ones(shape), *arguments)
