"""softmax and layer_norm against their definitions in higher precision."""

import numpy as np
import opdock
import pytest
from opdock import ops, tensor
from scipy import special

from .operands import FLOATS, LAYOUTS, assert_close, sample, widest

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

SHAPES = [(1,), (16,), (37, 10), (1500, 3), (9, 300), (3, 8192), (2, 20_001), (3, 17, 1100)]


def check_softmax(operand, x, axis):
    wide = widest(x).astype(np.longdouble)
    expected = special.softmax(wide, axis)
    # The rounding of a logit's distance from the peak grows with that distance.
    distance = np.nan_to_num(wide.max(axis, keepdims=True) - wide, posinf=0)
    assert_close(ops.softmax(operand, axis), expected, x.dtype, expected * (1 + distance / 4))


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_softmax_along_each_axis(shape, dtype):
    x = (sample(shape) * 5 + 200).astype(dtype)
    for axis in range(x.ndim):
        check_softmax(tensor(x), x, axis)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_softmax_of_a_view(layout):
    x = sample((5, 6, 7))
    check_softmax(LAYOUTS[layout](x), x, 1)


@pytest.mark.parametrize(("shape", "axis"), [((3, 50), 1), ((3, 30_000), 1), ((50, 3), 0)], ids=str)
@pytest.mark.parametrize("value", [-np.inf, np.finfo(np.float32).min, -1e4, np.inf, np.nan])
def test_softmax_with_special_logits(shape, axis, value):
    x = sample(shape)
    np.moveaxis(x, axis, 1)[1, : shape[axis] // 2] = value
    np.moveaxis(x, axis, 1)[2] = value
    check_softmax(tensor(x), x, axis)


def test_softmax_of_nothing_but_minus_infinity_is_nan():
    for count in range(1, 261):
        assert np.isnan(ops.softmax(ops.full((count,), -np.inf)).asnumpy()).all()


def test_softmax_of_0d_and_empty_inputs():
    assert ops.softmax(tensor(3.0)).item() == 1
    assert ops.softmax(ops.ones((2, 0))).shape == (2, 0)


def test_softmax_casts_first_when_given_a_dtype():
    x = sample((4, 9), "float16")
    result = ops.softmax(tensor(x), dtype=opdock.float32)
    assert_close(result, special.softmax(widest(x), -1), np.dtype("float32"))


def normalized(x, rank=1, eps=1e-5):
    axes = tuple(range(-rank, 0))
    wide = widest(x).astype(np.longdouble)
    centred = wide - wide.mean(axes, keepdims=True)
    return centred / np.sqrt(centred.var(axes, keepdims=True) + eps)


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_layer_norm_with_and_without_weight_and_bias(shape, dtype):
    x = sample(shape, dtype)
    for rank in range(1, x.ndim + 1):
        sizes, plain = shape[-rank:], normalized(x, rank)
        weight, bias = sample(sizes, dtype, 1), sample(sizes, dtype, 2)
        for operands, expected in [
            ((None, None), plain),
            ((tensor(weight), None), plain * widest(weight)),
            ((None, tensor(bias)), plain + widest(bias)),
            ((tensor(weight), tensor(bias)), plain * widest(weight) + widest(bias)),
        ]:
            assert_close(
                ops.layer_norm(tensor(x), sizes, *operands), expected, dtype, np.abs(expected) + 2
            )


@pytest.mark.parametrize("length", [5, 768, 100_000])
@pytest.mark.parametrize("mean", [1e3, 1e6])
def test_layer_norm_keeps_a_small_spread_about_a_large_mean(length, mean):
    x = sample((3, length)) + np.float32(mean)
    assert_close(ops.layer_norm(tensor(x), (length,)), normalized(x), x.dtype, scale=4)


def test_layer_norm_keeps_nan_within_its_row():
    x = sample((4, 20))
    x[1, 19], x[2, 0] = np.nan, np.inf
    assert_close(
        ops.layer_norm(tensor(x), (20,), eps=0.5), normalized(x, eps=0.5), x.dtype, scale=2
    )


def test_layer_norm_with_a_weight_of_another_dtype():
    x, weight = sample((4, 20), "float16"), sample(20)
    assert_close(
        ops.layer_norm(tensor(x), (20,), tensor(weight)), normalized(x) * weight, x.dtype, scale=2
    )


def test_layer_norm_refuses_a_wrong_shape():
    with pytest.raises(ValueError, match="weight must have the shape"):
        ops.layer_norm(ops.ones((2, 8)), (8,), ops.ones(4))
