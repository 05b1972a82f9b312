"""The backend interface, refusals, and what ONNX's own cases leave out."""

import numpy as np
import opdock
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from onnx.helper import make_node

IMAGE = {"x": (np.float32, [1, 1, 4, 4])}


def run(op, *inputs, opset=21, **attributes):
    node = make_node(op, [f"x{index}" for index in range(len(inputs))], ["y"], **attributes)
    return opdock.onnx.run_node(node, inputs, opset_version=opset)["y"]


def test_devices():
    assert opdock.onnx.supports_device("CPU")
    assert not opdock.onnx.supports_device("abacus")


def test_everything_unsupported_is_named_at_once(onnx_model):
    nodes = [
        make_node("Det", ["x"], ["a"]),
        make_node("Relu", ["a"], ["b"], colour=1),
        make_node("Mystery", ["b"], ["c"], domain="com.acme"),
        make_node("Det", ["c"], ["d"]),
        make_node("Pad", ["d", "d"], ["e"], mode="mirror"),
        make_node("MaxPool", ["e"], ["f", "y"], kernel_shape=[2, 2]),
    ]
    model = onnx_model(nodes, IMAGE)
    assert not opdock.onnx.is_compatible(model)
    with pytest.raises(NotImplementedError) as caught:
        opdock.onnx.prepare(model)
    assert str(caught.value).split(": ")[1].split("; ") == [
        "Det",
        "MaxPool with output 1",
        "Pad with mode mirror",
        "Relu with attribute colour",
        "com.acme.Mystery",
    ]


@pytest.mark.parametrize(("opset", "message"), [(4, "Reshape with opset 4"), (99, "opset 99")])
def test_opsets_that_are_not_followed_are_refused(onnx_model, opset, message):
    model = onnx_model([make_node("Reshape", ["x"], ["y"], shape=[16])], IMAGE, opset=opset)
    with pytest.raises(NotImplementedError, match=message):
        opdock.onnx.load(model)


@pytest.mark.parametrize(
    ("node", "message"),
    [
        (make_node("Add", ["x"], ["y"]), 'Add "y": input 1 is missing'),
        (make_node("Relu", ["x", "x"], ["y"], "act"), 'Relu "act": it has 2 inputs'),
        (make_node("Relu", ["z"], ["y"]), 'earlier node gives "z"'),
        (make_node("Relu", ["x"], ["x"]), "defined twice"),
        (make_node("Relu", ["x"], ["z"]), 'output "y"'),
        (make_node("Concat", ["x"], ["y"]), "attribute axis is missing"),
        (make_node("Softmax", ["x"], ["y"], axis=1.0), "attribute axis has the wrong type"),
        (make_node("Softmax", ["x"], ["y"], axis=7), "axis 7"),
    ],
)
def test_a_malformed_node_is_named(onnx_model, node, message):
    with pytest.raises(ValueError, match=message):
        opdock.onnx.load(onnx_model([node], IMAGE))


@pytest.mark.parametrize("declared", [["batch", "length", 6], [-1, -1, 6], None])
def test_shapes_are_computed_for_each_input(onnx_model, declared):
    nodes = [
        make_node("Shape", ["x"], ["sizes"]),
        make_node("Gather", ["sizes", "one"], ["length"]),
        make_node("Unsqueeze", ["length", "zeros"], ["lengths"]),
        make_node("Concat", ["zeros", "lengths", "heads"], ["target"], axis=0),
        make_node("Reshape", ["x", "target"], ["split"]),
        make_node("Range", ["zero", "length", "one"], ["positions"]),
        make_node("Div", ["positions", "two"], ["halves"]),
        make_node("Gather", ["split", "halves"], ["y"], axis=1),
    ]
    numbers = {"zero": 0, "one": 1, "two": 2, "zeros": [0], "heads": [2, 3]}
    weights = {name: np.array(value) for name, value in numbers.items()}
    model = opdock.onnx.prepare(onnx_model(nodes, {"x": (np.int32, declared)}, weights=weights))
    for batch, length in [(1, 1), (2, 5), (3, 2)]:
        x = np.arange(batch * length * 6, dtype=np.int32).reshape(batch, length, 6)
        expected = x.reshape(batch, length, 2, 3)[:, np.arange(length) // 2]
        assert_array_equal(model.run(x)[0], expected, strict=True)


def test_outputs_may_be_inputs_or_repeat(onnx_model):
    model = onnx_model([make_node("Identity", ["x"], ["y"])], {"x": (np.int8, [1])}, ["x", "y"])
    x = np.int8([3])
    outputs = opdock.onnx.run_model(model, x)
    assert [each.tolist() for each in outputs] == [[3], [3]]
    assert not np.shares_memory(outputs[0], x)


def test_a_wrong_input_is_named(onnx_model):
    model = opdock.onnx.prepare(onnx_model([make_node("Relu", ["x"], ["y"])], IMAGE))
    with pytest.raises(TypeError, match=r"x.*float64"):
        model.run(np.zeros((1, 1, 4, 4)))
    with pytest.raises(ValueError, match=r"x.*\[4, 4\]"):
        model.run(np.zeros((4, 4), np.float32))


def test_old_softmax_spans_the_remaining_axes():
    assert_allclose(run("Softmax", np.zeros((2, 2, 2), np.float32), opset=11), 0.25)
    assert_allclose(run("Softmax", np.zeros((2, 2, 2), np.float32), axis=1, opset=13), 0.5)


def test_integer_division_truncates():
    assert run("Div", np.int64([-7, 2**62 + 1]), np.int64([2, 1])).tolist() == [-3, 2**62 + 1]


def test_a_backward_slice_clamps_its_start_to_the_first_element():
    bounds = np.int64([[-9], [-(2**63)], [0], [-1]])
    assert run("Slice", np.int8([5, 6]), *bounds).tolist() == [5]


def test_negative_pads_crop():
    assert run("Pad", np.int8([1, 2, 3]), np.int64([-1, 2])).tolist() == [2, 3, 0, 0]


@pytest.mark.parametrize(
    ("op", "exact"),
    [
        ("Elu", lambda x: np.where(x < 0, np.expm1(np.minimum(x, 0)), x)),
        ("Softplus", lambda x: np.logaddexp(0, x)),
        ("LogSoftmax", lambda x: x - np.logaddexp.reduce(x)),
    ],
)
def test_activations_keep_their_digits_at_the_extremes(op, exact):
    x = np.float32([-80, -20, -1e-10, 0, 1e-10, 200])
    assert_allclose(run(op, x), exact(x.astype(np.float64)), rtol=1e-6, atol=1e-37)


@pytest.mark.parametrize(
    "op", ["Celu", "Elu", "HardSigmoid", "HardSwish", "LeakyRelu", "Mish", "Sign", "Softplus"]
)
def test_activations_keep_nan(op):
    assert np.isnan(run(op, np.float32([np.nan])))


def test_log_sum_exp_neither_overflows_nor_makes_nan():
    x = np.float32([[200, 200, 200], [-np.inf] * 3])
    result = run("ReduceLogSumExp", x, np.int64([1]), keepdims=0)
    assert_allclose(result, [200 + np.log(3), -np.inf], rtol=1e-6)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_an_integer_exponent_keeps_its_parity(dtype):
    exponents = np.int64([3, -3, 2049, 2**24 + 1, 2**53 + 1, 2**53])
    assert run("Pow", dtype([-1]), exponents).tolist() == [-1, -1, -1, -1, -1, 1]


def test_round_goes_to_even_and_keeps_the_sign_of_zero():
    x = np.float32([-2.5, -1.5, -0.5, -0.3, 0.49999997, 0.5, 1.5, 2**23 + 1, np.inf])
    assert run("Round", x).tobytes() == np.rint(x).tobytes()


def test_gather_nd_checks_each_coordinate():
    assert run("GatherND", np.int8([[1, 2], [3, 4]]), np.int64([[-1, -2]])).tolist() == [3]
    with pytest.raises(IndexError):
        run("GatherND", np.int8([[1, 2], [3, 4]]), np.int64([[0, 2]]))


@pytest.mark.parametrize("has_shape", [True, False])
@pytest.mark.parametrize(
    ("node", "expected"),
    [
        (make_node("Mean", ["a", "a"], ["y"]), [[6e4, 6e4]]),
        (make_node("Sum", ["a", "a", "negated"], ["y"]), [[6e4, 6e4]]),
        (make_node("LpNormalization", ["a"], ["y"], p=1), [[0.5, 0.5]]),
        (make_node("Gemm", ["a", "a"], ["y"], transB=1, alpha=2.0**-20), [[2 * 6e4**2 / 2**20]]),
    ],
)
def test_half_types_accumulate_in_float32(onnx_model, node, expected, has_shape):
    nodes = [make_node("Transpose", ["x"], ["a"]), make_node("Neg", ["a"], ["negated"]), node]
    model = onnx_model(nodes, {"x": (np.float16, [2, 1] if has_shape else None)})
    result = opdock.onnx.run_model(model, np.full((2, 1), 6e4, np.float16))[0]
    assert_array_equal(result, np.float16(expected), strict=True)


def test_float_attributes_do_not_round_integers():
    large = np.int32([[2**24 + 1]])
    assert run("Gemm", large, np.int32([[1]]), large, alpha=2.0).item() == 3 * (2**24 + 1)
    assert run("Gemm", large, np.int32([[2]]), alpha=0.5).item() == 2**24 + 1
    assert run("Shrink", large, bias=2.0).item() == 2**24 - 1


@pytest.mark.parametrize("alpha", [2.0, -2.0])
def test_celu_follows_its_definition(alpha):
    x = np.float32([-3, -1e-10, 0, 3])
    expected = np.maximum(0, x) + np.minimum(0, alpha * np.expm1(x / alpha))
    assert_allclose(run("Celu", x, alpha=alpha), expected, rtol=1e-6)
