import json

import pytest


def counterparts(cli, name):
    return json.loads(cli("map", name, "--format", "json").stdout)["counterparts"]


def test_each_parameter_is_beside_its_like(cli):
    title, _, *rows = cli("map", "torch.ones").stdout.splitlines()
    assert title == "torch.ones is ones(shape, dtype=None)"
    assert [row.split(None, 2) for row in rows] == [
        ["torch", "opdock", "difference"],
        ["size", "shape", "renamed"],
        ["dtype", "dtype", "same"],
        *([name, "-", "only there"] for name in ("out", "layout", "device", "requires_grad")),
    ]


@pytest.mark.parametrize(
    ("name", "op"),
    [
        ("tf.ones", "ones"),
        ("tensorflow.fill", "full"),
        ("Relu", "relu"),
        ("onnx::Relu", "relu"),
        ("F.silu", "silu"),
        ("aten::add", "add"),
        ("torch.Tensor.abs", "abs"),
    ],
)
def test_a_name_of_each_library(cli, name, op):
    assert op in [each["op"] for each in counterparts(cli, name)]


def test_an_own_name_gives_every_library(cli):
    expected = ["mindspore.ops.ones", "torch.ones", "tf.ones"]
    for name in ("ones", "mindspore.ops.ones"):
        assert [each["name"] for each in counterparts(cli, name)] == expected


def test_other_defaults_and_another_order_of_results_are_told(cli):
    assert "the default is 0.01 there, and 0.2 here" in cli("map", "F.leaky_relu").stdout
    assert "order u, s, v." in cli("map", "torch.svd").stdout


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("torch.onez", "did you mean torch.ones?"),
        ("tf.sofmax", "did you mean tf.nn.softmax?"),
        ("onez", "did you mean ones?"),
        ("torch.Tensor.unfold", "no op here is a counterpart"),
        ("iota", "has no counterpart"),
    ],
)
def test_errors_name_their_cause(cli, name, message):
    assert message in cli("map", name, status=1).stderr
