"""The cpu plugin's convolutions against NumPy."""

import os

import numpy as np
import opdock
import pytest
from opdock import ops, tensor

from .operands import BFLOAT16, LAYOUTS, assert_same, sample
from .products import (
    EPILOGUES,
    ONLY_CPU,
    assert_convolution,
    channels_last,
    check_epilogue,
    constant,
    conv,
    convolve,
    model_of,
    run_in_graph,
    with_non_finite,
)

FREE_BYTES = os.sysconf("SC_AVPHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
SAME = {"pad_begin": 1, "pad_end": 1}

# The shapes of the input and the weights, and the other arguments.
CASES = {
    "one pixel": ((3, 5, 1, 1), (7, 5, 1, 1), {}),
    "pointwise": ((2, 19, 7, 9), (37, 19, 1, 1), {}),
    "pointwise to one channel": ((2, 19, 7, 9), (1, 19, 1, 1), {}),
    "strided pointwise": ((2, 128, 9, 9), (20, 128, 1, 1), {"stride": 2}),
    "first layer": ((2, 3, 45, 41), (24, 3, 7, 7), {"stride": 2, "pad_begin": 3, "pad_end": 3}),
    "deep and strided": ((1, 60, 13, 13), (150, 60, 3, 3), {"stride": 2, **SAME}),
    "uneven": (
        (2, 4, 11, 23),
        (9, 4, 2, 4),
        {"stride": (3, 2), "pad_begin": (0, 5), "pad_end": (2, 1), "dilation": (2, 3)},
    ),
    "dilated past the image": (
        (1, 4, 6, 6),
        (5, 4, 3, 3),
        {"dilation": 20, "pad_begin": 20, "pad_end": 20},
    ),
    "patches": ((1, 3, 16, 24), (10, 3, 8, 8), {"stride": 8}),
    "wide": ((1, 2, 3, 700), (5, 2, 3, 3), SAME),
    "groups": ((2, 12, 8, 8), (30, 4, 3, 3), {"groups": 3, **SAME}),
    "1-d": ((2, 6, 600), (18, 6, 5), {"stride": 2, "pad_begin": 2}),
    "3-d": ((2, 3, 5, 6, 7), (9, 3, 3, 2, 3), {"stride": (2, 1, 1), **SAME}),
    "depthwise": ((2, 115, 20, 19), (115, 1, 3, 3), {"groups": 115, **SAME}),
    "strided depthwise": ((1, 9, 40, 43), (9, 1, 5, 5), {"groups": 9, "stride": 2, **SAME}),
    "depthwise, two filters each": ((2, 5, 9, 9), (10, 1, 3, 3), {"groups": 5, "dilation": 2}),
    "1-d depthwise": ((2, 3, 5000), (3, 1, 4), {"groups": 3, "pad_begin": 3}),
    "3-d depthwise": ((1, 4, 4, 5, 6), (4, 1, 3, 3, 3), {"groups": 4, **SAME}),
    "one large plane": ((1, 1, 70, 600), (1, 1, 3, 3), SAME),
    "winograd 4x4": ((2, 35, 22, 27), (83, 35, 3, 3), SAME),
    "winograd 2x2": ((2, 96, 5, 10), (130, 96, 3, 3), SAME),
    "wide winograd": ((1, 16, 14, 90), (32, 16, 3, 3), {"pad_end": (0, 2)}),
    "deep winograd": ((1, 520, 12, 12), (48, 520, 3, 3), SAME),
}
ONE_OF_EACH_METHOD = ["pointwise", "first layer", "groups", "depthwise", "winograd 4x4"]


@pytest.fixture(autouse=True)
def only_cpu():
    with ONLY_CPU:
        yield


def operands(name, dtype="float32"):
    x, weight, options = CASES[name]
    return sample(x, dtype), sample(weight, dtype, 1), sample(weight[0], dtype, 2), options


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", CASES)
def test_eager_calls_in_both_layouts(name, dtype):
    x, weight, bias, options = operands(name, dtype)
    assert_convolution(conv(tensor(x), tensor(weight), **options), x, weight, **options)
    result = conv(channels_last(x), tensor(weight), tensor(bias), **options)
    assert_convolution(result, x, weight, bias, **options)


@pytest.mark.parametrize("name", CASES)
def test_constant_weights_and_non_finite_inputs(name):
    x, weight, bias, options = operands(name)
    x = with_non_finite(x)
    result, _ = run_in_graph(lambda x: conv(x, constant(weight), constant(bias), **options), x)
    assert_convolution(result, x, weight, bias, **options)


@pytest.mark.parametrize("layout", ["transposed", "rotated", "reversed", "gapped"])
@pytest.mark.parametrize("name", ONE_OF_EACH_METHOD)
def test_strided_operands(name, layout):
    *arrays, options = operands(name)
    assert_convolution(conv(*map(LAYOUTS[layout], arrays), **options), *arrays, **options)


@pytest.mark.parametrize("epilogue", EPILOGUES)
@pytest.mark.parametrize("name", ONE_OF_EACH_METHOD)
def test_epilogues_are_fused_and_keep_non_finite_values(name, epilogue):
    x, weight, bias, options = operands(name)
    x = with_non_finite(x)
    check_epilogue(
        EPILOGUES[epilogue],
        lambda x: conv(x, constant(weight), constant(bias), **options),
        x,
        convolve(x, weight, bias, **options),
        "cpu",
        channel_axis=-3,
        layout=channels_last,
    )


def test_an_epilogue_input_that_repeats_along_rows():
    x, weight, _, options = operands("groups")
    row = sample((8,))
    result, _ = run_in_graph(lambda x: conv(x, constant(weight), **options) + constant(row), x)
    np.testing.assert_allclose(result.asnumpy(), convolve(x, weight, **options) + row, atol=1e-4)


def test_winograd_does_not_overflow_where_the_direct_sum_is_finite():
    x, weight, _, options = operands("winograd 4x4")
    x, weight = x * np.float32(3e37), weight * np.float32(1e-3)
    assert_convolution(conv(tensor(x), tensor(weight), **options), x, weight, **options)


@pytest.mark.parametrize("name", ONE_OF_EACH_METHOD)
def test_a_new_batch_size_repacks_no_weight(name):
    x, weight, _, options = operands(name)
    weights = constant(weight)
    model = model_of(lambda x: conv(x, weights, **options), x, free_axes=(0,))
    before = opdock.counters().packs
    for images in (1, 9):
        x = sample((images, *x.shape[1:]))
        assert_convolution(model.run(x)[0], x, weight, **options)
        assert opdock.counters().packs == before + 1


@pytest.mark.parametrize("dtype", [np.dtype("float32"), BFLOAT16], ids=str)
def test_padded_borders(dtype):
    x, weight = channels_last(np.ones((1, 16, 4, 4), dtype)), np.ones((16, 16, 3, 3), dtype)
    plane = 16 * np.outer([2, 3, 3, 2], [2, 3, 3, 2])
    expected = np.broadcast_to(plane, (1, 16, 4, 4)).astype(dtype)
    assert_same(conv(x, tensor(weight), **SAME), expected)


def test_a_broadcast_weight():
    weight = ops.broadcast_to(tensor([3.0]), (5, 1, 1, 1))
    assert conv(ops.full((1, 1, 1, 1), 4.0), weight).reshape(-1).tolist() == [12] * 5


@pytest.mark.parametrize("window", [1, 3])
def test_without_channels_the_result_is_the_bias(window):
    result = conv(ops.ones((1, 0, 3, 3)), ops.ones((2, 0, window, window)), tensor([1.0, 2.0]))
    assert result.asnumpy().reshape(2, -1).T.tolist() == [[1, 2]] * (4 - window) ** 2


def test_a_huge_padding_needs_no_huge_buffer():
    far = 10**9
    x, weight = ops.full((1, 2, 1, 1), 3.0), ops.ones((1, 2, 2, 2))
    result = conv(x, weight, stride=far, pad_begin=far, pad_end=far, dilation=far)
    assert result.reshape(-1).tolist() == [6] * 4


@pytest.mark.skipif(FREE_BYTES < 12 << 30, reason="the result takes 8.1 GiB of memory")
def test_more_than_2_to_the_31_outputs():
    weight = np.arange(1, 130, dtype=np.float32).reshape(129, 1, 1, 1)
    result = conv(ops.ones((1, 1, 4096, 4096)), tensor(weight)).asnumpy()
    assert (result[0, -1] == 129).all()
    assert result[0, :, -1, -1].tolist() == list(range(1, 130))
