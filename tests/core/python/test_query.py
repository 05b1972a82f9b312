import numpy as np
import opdock
import pytest
from onnx import helper
from opdock import ops, query


@pytest.fixture
def npu(tmp_path):
    """A runtime with a bare manifest, whose kernels for the platform npu are given."""

    def runtime(*kernels, rest=""):
        entries = [f"{{platforms: [npu], dtypes: [float32], {each}}}" for each in kernels]
        path = tmp_path / "npu.yaml"
        path.write_text(
            f"plugin: npu\nversion: 1\nopset: 1\nkernels: [{', '.join(entries)}]\n{rest}"
        )
        return opdock.Runtime(plugin_paths=[path])

    return runtime


def route(op, dtype="float32"):
    (only,) = query.support(op, "npu", dtype)
    return only


def test_a_formula_is_composed_only_of_functions_that_the_platform_evaluates(npu):
    with npu("ops: [map], functions: [mul, sigmoid]"):
        assert (route(ops.silu).how, route(ops.silu).plugins) == ("composed", ("npu",))
        assert (route(ops.exp).how, route(ops.exp).gaps) == ("fallback", (("exp", "float32"),))


def test_a_kernel_for_a_composite_serves_the_composites_that_call_it(npu):
    with npu("ops: [softmax], limits: [rank(input) <= 4]", "ops: [neg]"):
        assert "softmax" in query.describe("softmin").calls
        assert route("softmin").how == "composed"
        assert route("softmin").conditions == ("softmax: rank(input) <= 4",)


def test_a_float32_kernel_serves_a_half_type_only_beside_casts(npu):
    with npu("ops: [exp]"):
        assert route("exp", opdock.float16).how == "fallback"
        assert {gap.op for gap in route("exp", opdock.float16).gaps} == {"cast"}
    with npu("ops: [exp]}, {ops: [cast], platforms: [npu], dtypes: [floats]"):
        assert route("exp", opdock.float16).how == "native"


def test_a_second_kernel_lifts_the_firsts_condition(npu):
    picky = "ops: [exp], priority: 90, may_decline: true"
    with npu(picky):
        assert route("exp").conditions == ("npu does not decline",)
    with npu(picky, "ops: [exp]"):
        assert route("exp").conditions == ()


def test_a_bare_manifests_own_ops(npu):
    specs = """specs:
      - {name: own, summary: A, args: {x: tensor}, returns: tensor, kind: primitive}
      - {name: made, summary: B, args: {x: tensor}, returns: tensor, kind: composite}
composites: [made]"""
    with npu("ops: [own]", rest=specs):
        assert [route("own", dtype).how for dtype in ("float32", "int8")] == ["native", "none"]
        assert route("made").how == "composed"
        assert "cannot be traced" in route("made").conditions[0]


def test_a_bare_manifest_runs_nothing(tmp_path):
    kernels = "kernels: [{ops: [neg], platforms: [cpu], dtypes: [float32], priority: 99}]"
    (tmp_path / "bare.yaml").write_text(f"plugin: bare\nversion: 1\nopset: 1\n{kernels}")
    with opdock.Runtime(plugin_paths=[tmp_path / "bare.yaml"]):
        assert ops.neg(opdock.tensor([1.0])).tolist() == [-1]


def test_a_graph_with_a_size_that_depends_on_data(npu):
    with npu("ops: [argwhere, cast, exp]"):
        graph = opdock.Graph()
        places = ops.nonzero(graph.input("x", opdock.float32, (None, 3)))
        graph.output("y", ops.exp(ops.cast(places, opdock.float32)))
        report = query.check(graph, "npu")
    assert [(node.type, node.support.how) for node in report.nodes] == [
        ("nonzero", "composed"),
        ("cast", "fallback"),
        ("exp", "native"),
    ]
    assert report.wanted == [("cast", "int64", 1, 1)]


def test_constants_and_unused_nodes_need_no_kernel(npu, onnx_model):
    nodes = [
        helper.make_node("Exp", ["w"], ["folded"]),
        helper.make_node("Floor", ["x"], ["unused"]),
        helper.make_node("Add", ["x", "folded"], ["y"]),
    ]
    model = onnx_model(nodes, {"x": (np.float32, [2])}, weights={"w": np.ones(2, np.float32)})
    with npu("ops: [add]"):
        found = query.check(model, "npu").nodes
    assert [(node.name, node.support.how, node.support.plugins) for node in found] == [
        ("folded", "native", ()),
        ("unused", "native", ()),
        ("y", "native", ("npu",)),
    ]


def test_explain_from_manifests(npu):
    with npu("ops: [exp], limits: [rank(input) == 1]"):
        vector, matrix = (query.explain("npu", ops.exp, ops.ones(shape)) for shape in (2, (2, 2)))
    assert [(each.plugin, each.chosen) for each in vector] == [("npu", True)]
    assert [(each.platform, each.chosen) for each in matrix] == [
        ("npu", False),
        ("npu", True),
        ("cpu", True),
    ]


def test_counterparts():
    (ones,) = query.counterparts("torch.ones")
    assert (ones.op, ones.parameters[0]) == ("ones", ("size", "shape", "renamed"))
    with pytest.raises(ValueError, match="did you mean softmax"):
        query.describe("sofmax")
