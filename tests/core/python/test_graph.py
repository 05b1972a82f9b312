import gc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import opdock
import pytest
from opdock import Graph, Parameter, ops


@pytest.fixture
def model():
    graph = Graph()
    x = graph.input("x", opdock.float32, (None, 2))
    shift = graph.input("shift", "float32", ())
    with graph.scope("layer"):
        graph.output("y", ops.relu(x + shift))
    return graph.prepare()


def test_a_symbolic_tensor_knows_its_op_and_part_of_its_shape():
    graph = Graph()
    x = graph.input("x", opdock.float32, (None, 3))
    with graph.scope("outer"), graph.scope("inner"):
        y = ops.ones(ops.shape(x), opdock.int8)
    assert (x.op, x.name, x.size, x.is_symbolic) == (None, "x", None, True)
    assert (y.op, y.name, y.dtype, y.shape) == ("ones", "outer/inner/ones", opdock.int8, (None, 3))
    assert repr(y) == "Tensor(name='outer/inner/ones', op='ones', shape=(None, 3), dtype=int8)"
    assert graph.input("anything", opdock.int8).shape is None


def test_a_symbolic_tensor_has_no_data():
    x = Graph().input("x", opdock.float32, (1,))
    for read in (bool, np.asarray, np.from_dlpack):
        with pytest.raises(ValueError, match="no data"):
            read(x)


def test_a_symbolic_tensor_outlives_its_graph():
    x = Graph().input("x", opdock.float32, (1,))
    gc.collect()
    assert (x.name, x.device) == ("x", "cpu")
    with pytest.raises(ValueError, match="graph has been released"):
        x + 1


def test_inputs_go_by_position_or_name(model):
    x = np.float32([[-2, 3]])
    assert model.inputs[0] == ("x", opdock.float32, (None, 2))
    assert model.run([x, 1.0])[0].tolist() == [[0, 4]]
    assert model.run({"shift": 1.0, "x": x})[0].tolist() == [[0, 4]]
    with pytest.raises(ValueError, match="shift"):
        model.run({"x": x})


def test_a_profile_names_nodes_and_plugins(model):
    steps = []
    model.run([np.float32([[1, 2]]), 1.0], profile=steps.append)
    assert {node for step in steps for node in step.nodes} == {"layer/add", "layer/relu"}
    assert {step.plugin for step in steps} == {"cpu"}


def test_a_model_runs_from_several_threads(model):
    def total(rows):
        return model.run([np.ones((rows, 2), np.float32), 1.0])[0].asnumpy().sum()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(total, range(40))) == [4 * rows for rows in range(40)]


def test_a_parameter_is_read_at_each_run():
    weight = Parameter([1.0])
    graph = Graph()
    x = graph.input("x", opdock.float32, (1,))
    x *= weight
    graph.output("y", x)
    model = graph.prepare()
    first = model.run(np.float32([3]))[0]
    weight += 1
    assert (first.item(), model.run(np.float32([3]))[0].item()) == (3, 6)


def run_on(array, shape, compute):
    graph = Graph()
    x = graph.input("x", array.dtype, shape)
    with graph.scope():
        graph.output("y", compute(x))
    return graph.prepare().run(array)[0]


@pytest.mark.parametrize("shape", [(2,), (None,), None])
def test_a_write_keeps_its_targets_dtype(shape):
    def compute(x):
        y = x + 1
        y += np.float64([0.5, 0.25])
        return y

    result = run_on(np.float32([1, 2]), shape, compute)
    assert (result.dtype, result.tolist()) == (opdock.float32, [2.5, 3.25])


def test_a_write_does_not_grow_its_target():
    def compute(x):
        x += np.float32([1, 2, 3])
        return x

    with pytest.raises(ValueError, match=r"\[3\].*\[1\]"):
        run_on(np.float32([1]), (None,), compute)


def test_a_write_to_a_dynamic_shape_is_still_fused():
    graph = Graph()
    y = graph.input("x", opdock.float32, (None,)) * 2
    y += 1
    graph.output("y", ops.relu(y))
    steps = []
    assert graph.prepare().run(np.float32([-1, 1]), steps.append)[0].tolist() == [0, 3]
    assert len(steps) == 1


def test_an_in_place_op_gives_its_target():
    def compute(x):
        same = ops.relu(x, inplace=True)
        same += 1
        return x

    assert run_on(np.float32([-1, 1]), (2,), compute).tolist() == [1, 2]


def test_a_write_that_would_miss_its_parameter_is_refused():
    with Graph().scope():
        stored = ops.assign(Parameter([1.0]), 2)
        with pytest.raises(ValueError, match="would not reach"):
            stored += 1


def test_a_parameter_is_made_within_a_scope():
    def compute(x):
        with pytest.raises(ValueError, match="outside the graph's scope"):
            Parameter(ops.ones(1))
        return x * Parameter(opdock.tensor([2.0]), "a") * Parameter(np.int8([3]), dtype="float32")

    assert run_on(np.float32([5]), (1,), compute).tolist() == [30]


@pytest.mark.parametrize("shape", [(None, 2), (2, None), (None, None)])
def test_a_mask_selects_from_a_dynamic_shape(shape):
    assert run_on(np.int32([[1, -2], [3, 4]]), shape, lambda x: x[x > 0]).tolist() == [1, 3, 4]


@pytest.mark.parametrize("shape", [(None,), None])
@pytest.mark.parametrize("mask", [[True], [True, False], [True, False, False, False]])
def test_a_mask_of_the_wrong_length_fails_when_the_graph_runs(mask, shape):
    with pytest.raises(ValueError, match="shape"):
        run_on(np.int32([1, 2, 3]), shape, lambda x: x[mask])


def test_a_mask_selects_from_an_unknown_rank():
    assert run_on(np.int32([[1], [2], [3]]), None, lambda x: x[[True, False, True]]).size == 2


def test_a_range_may_mix_constant_tensors_with_inputs():
    graph = opdock.Graph()
    graph.output("y", ops.arange(opdock.tensor(1.0), graph.input("end", opdock.float32, ())))
    assert graph.prepare().run(opdock.tensor(3.0))[0].tolist() == [1, 2]
