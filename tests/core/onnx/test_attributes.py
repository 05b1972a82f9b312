"""Combinations of attributes that ONNX's own cases leave out, against its reference evaluator."""

import itertools

import numpy as np
import opdock
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from onnx import helper
from onnx.reference import ReferenceEvaluator


def normal(*shape):
    return np.random.default_rng(sum(shape)).normal(size=shape).astype(np.float32)


def node_for(op, inputs, outputs=1, **attributes):
    """An input of None is left out."""
    names = [f"x{index}" if each is not None else "" for index, each in enumerate(inputs)]
    node = helper.make_node(op, names, [f"y{index}" for index in range(outputs)], **attributes)
    return node, {name: each for name, each in zip(names, inputs, strict=True) if name}


def run(op, inputs, outputs=1, **attributes):
    return opdock.onnx.run_node(*node_for(op, inputs, outputs, **attributes))


def check(op, inputs, outputs=1, **attributes):
    node, named = node_for(op, inputs, outputs, **attributes)
    expected = ReferenceEvaluator(node).run(None, named)
    for own, other in zip(opdock.onnx.run_node(node, named), expected, strict=True):
        assert_allclose(own, other, rtol=1e-4, atol=1e-5, strict=True)


@pytest.mark.parametrize(
    ("mode", "coordinates", "antialias", "exclude_outside"),
    [
        *itertools.product(
            ["linear", "cubic"],
            ["half_pixel", "half_pixel_symmetric", "asymmetric"],
            [0, 1],
            [0, 1],
        )
    ],
)
def test_resize_filters(mode, coordinates, antialias, exclude_outside):
    if mode == "linear" and exclude_outside and not antialias:
        pytest.skip("the reference evaluator fails on this combination")
    scales = np.array([1, 0.37, 1.7], np.float32)
    options = {"antialias": antialias, "exclude_outside": exclude_outside}
    inputs = [normal(2, 11, 7), None, scales]
    check("Resize", inputs, mode=mode, coordinate_transformation_mode=coordinates, **options)


@pytest.mark.parametrize("rounding", ["round_prefer_floor", "round_prefer_ceil", "floor", "ceil"])
def test_resize_to_the_nearest(rounding):
    check("Resize", [normal(8, 5), None, None, np.array([4, 13])], nearest_mode=rounding)


@pytest.mark.parametrize(
    ("count", "scale", "expected"),
    [(10, 0.7, [0, 1, 2, 4, 5, 7, 8]), (9, 1 / 3, [0, 3, 6]), (11, 0.2, [0, 5])],
)
def test_a_scale_counts_as_the_number_that_it_was_rounded_from(count, scale, expected):
    inputs = [np.arange(count), None, np.array([scale], np.float32)]
    options = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
    assert run("Resize", inputs, **options)[0].tolist() == expected


def test_aligned_corners_are_kept_at_any_scale():
    inputs = [np.arange(5.0), None, np.array([0.7], np.float32)]
    (result,) = run("Resize", inputs, mode="linear", coordinate_transformation_mode="align_corners")
    assert result.tolist() == [0, 2, 4]


def test_resized_integers_are_rounded_and_saturate():
    row = np.array([0, 0, 255, 255], np.uint8)
    (result,) = run("Resize", [row, None, None, np.array([8])], mode="cubic")
    assert_array_equal(result, np.array([0, 0, 0, 58, 197, 255, 255, 255], np.uint8), strict=True)


@pytest.mark.parametrize(
    ("stride", "dilation", "pad"), [*itertools.product([1, 3], [1, 2], [0, 1])]
)
def test_a_transposed_convolution_is_the_adjoint_of_its_convolution(stride, dilation, pad):
    options = {
        "strides": [stride, 2],
        "dilations": [dilation, 1],
        "pads": [pad, 0, 0, 1],
        "group": 2,
    }
    source, weight = normal(2, 4, 5, 3), normal(4, 3, 3, 2)
    (image,) = run("ConvTranspose", [source, weight], **options)
    probe = normal(*image.shape)
    (convolved,) = run("Conv", [probe, weight], **options)
    assert_allclose((image * probe).sum(), (source * convolved).sum(), rtol=1e-4)


def test_an_infinity_reaches_only_its_window_in_a_transposed_convolution():
    source = np.array([[[np.inf, 1]]], np.float32)
    (result,) = run("ConvTranspose", [source, np.ones((1, 1, 3), np.float32)], strides=[2])
    assert result.tolist() == [[[np.inf, np.inf, np.inf, 1, 1]]]


GATES = {"RNN": 1, "GRU": 3, "LSTM": 4}


@pytest.mark.parametrize("op", GATES)
def test_each_direction_of_each_sequence_stops_at_its_length(op):
    width, lengths = 3 * GATES[op], np.array([4, 2], np.int32)
    source = normal(4, 2, 5)
    weights = [normal(2, width, 5), normal(2, width, 3), normal(2, 2 * width)]
    outputs, last = run(
        op, [source, *weights, lengths], 2, direction="bidirectional", hidden_size=3
    )
    for sample, direction in itertools.product(range(2), range(2)):
        order = slice(None, None, -1 if direction else 1)
        steps = source[: lengths[sample], sample : sample + 1][order]
        node, named = node_for(
            op, [steps, *(each[[direction]] for each in weights)], 2, hidden_size=3
        )
        expected = ReferenceEvaluator(node).run(None, named)[0][:, 0, 0]
        assert_allclose(outputs[: lengths[sample], direction, sample], expected[order], atol=1e-5)
        assert_allclose(last[direction, sample], expected[-1], atol=1e-5)
    assert not outputs[2:, :, 1].any()


def test_a_gru_may_reset_after_its_product():
    inputs = [normal(4, 2, 5), normal(1, 9, 5), normal(1, 9, 3), normal(1, 18)]
    check("GRU", inputs, 2, linear_before_reset=1, hidden_size=3)


@pytest.mark.parametrize("softcap", [0.0, 2.0])
def test_causal_attention_never_sees_a_later_key(softcap):
    query, key, value = normal(1, 2, 3, 4), normal(1, 1, 3, 4), normal(1, 1, 3, 5)
    (result,) = run("Attention", [query, key, value], is_causal=1, softcap=softcap)
    assert_allclose(result[0, :, 0], value[0, [0, 0], 0], rtol=1e-6)


def test_causal_queries_are_the_last_of_their_samples_keys():
    values = np.array([0.0, 10, 20, 30]).reshape(1, 1, 4, 1)
    inputs = [
        np.zeros((1, 1, 2, 2)),
        np.zeros((1, 1, 4, 2)),
        values,
        None,
        None,
        None,
        np.array([3]),
    ]
    assert_allclose(run("Attention", inputs, is_causal=1)[0].ravel(), [5, 10])


def test_a_softcap_does_not_uncover_what_a_large_bias_hides():
    zeros, values = np.zeros((1, 1, 2, 2)), np.array([0.0, 100]).reshape(1, 1, 2, 1)
    assert not run("Attention", [zeros, zeros, values, np.array([0, -1e30])], softcap=2.0)[0].any()


@pytest.mark.parametrize("mode", range(3))
def test_scores_are_capped_and_then_masked(mode):
    query, key, mask = normal(1, 1, 2, 4), normal(1, 1, 3, 4), normal(2, 3)
    products = query @ key.swapaxes(2, 3) / 2
    stages = [products, 2 * np.tanh(products / 2), 2 * np.tanh(products / 2) + mask]
    scores = run("Attention", [query, key, key, mask], 4, softcap=2.0, qk_matmul_output_mode=mode)
    assert_allclose(scores[3], stages[mode], rtol=1e-5)


def test_a_recurrent_layer_must_fit_its_attributes():
    inputs = [normal(2, 1, 5), normal(1, 3, 5), normal(1, 3, 3)]
    for attributes in ({"hidden_size": 5}, {"direction": "bidirectional"}):
        with pytest.raises(ValueError, match="does not fit direction and hidden_size"):
            run("RNN", inputs, **attributes)
    with pytest.raises(ValueError, match="sequence_lens must be from 0 to 2"):
        run("RNN", [*inputs, None, np.array([7], np.int32)])


def test_an_integer_product_has_a_zero_point_for_each_row_and_column():
    rng = np.random.default_rng(0)
    a, b = rng.integers(0, 256, (3, 4000), np.uint8), rng.integers(-128, 128, (4000, 2), np.int8)
    (result,) = run("MatMulInteger", [a, b, a[:, 0].copy(), b[0]])
    assert_array_equal(
        result, (a.astype(np.int32) - a[:, :1]) @ (b.astype(np.int32) - b[0]), strict=True
    )


def test_a_quantised_product_saturates():
    a, one, zero = np.array([[100], [-100], [3]], np.int8), np.float32(1), np.int8(0)
    (result,) = run("QLinearMatMul", [a, one, zero, a[2:], one, zero, one, zero])
    assert result.tolist() == [[127], [-128], [9]]


def test_a_quantised_convolution_scales_its_bias_for_each_filter():
    rng = np.random.default_rng(0)
    source, weight = (
        rng.integers(0, 256, shape, np.uint8) for shape in [(1, 2, 5, 5), (3, 2, 2, 2)]
    )
    scales, zeros = np.array([0.01, 0.02, 0.005], np.float32), np.array([120, 128, 131], np.uint8)
    one, middle, bias = (
        np.array(0.5, np.float32),
        np.array(128, np.uint8),
        np.array([900, -70, 5000], np.int32),
    )
    (result,) = run(
        "QLinearConv", [source, one, middle, weight, scales, zeros, 3 * one, middle, bias]
    )
    steps = [source - 128.0, weight - zeros.reshape(3, 1, 1, 1).astype(float), bias.astype(float)]
    sums = run("Conv", steps)[0] * scales.reshape(3, 1, 1).astype(float) / 3
    assert_array_equal(result, np.clip(np.rint(sums) + 128, 0, 255))
