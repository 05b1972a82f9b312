"""Random chains of element-wise ops, which a graph fuses into long formulas."""

import numpy as np
import opdock
import pytest
from opdock import ops, tensor

from .operands import LAYOUTS, assert_same, sample

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

# Each is exact, and is given NumPy or opdock.ops, and three operands.
STEPS = [
    lambda module, x, y, z: x + y,
    lambda module, x, y, z: x * y - z,
    lambda module, x, y, z: 0.5 * x - 3,
    lambda module, x, y, z: module.square(x - y),
    lambda module, x, y, z: module.where(x < y, z, x),
    lambda module, x, y, z: module.sqrt(module.abs(x)),
    lambda module, x, y, z: (x.astype("float64") * 0.1).astype("float32") + y,
]


def chain(module, operands, seed):
    """Values are used again long after they were made, so that many are live at once."""
    generator, values = np.random.default_rng(seed), list(operands)
    for step in generator.integers(len(STEPS), size=20):
        chosen = [values[index] for index in generator.integers(len(values), size=3)]
        values.append(STEPS[step](module, *chosen))
    return sum(values[1:], start=values[0])


@pytest.mark.parametrize("seed", range(24))
def test_a_fused_chain_gives_what_its_ops_do(seed):
    shape = [(3, 5, 7), (2, 60, 150), (700, 9, 3), (2, 2, 5000)][seed % 4]
    shapes = [shape, shape, shape, shape[2:], (shape[1], 1), (shape[0], 1, 1), (1,)]
    arrays = [sample(each, seed=index) for index, each in enumerate(shapes)]
    layouts = np.random.default_rng(seed).choice(list(LAYOUTS), len(arrays))
    operands = [LAYOUTS[name](array) for name, array in zip(layouts, arrays, strict=True)]
    expected = chain(np, arrays, seed)
    for axis in (None, seed % 3):
        graph = opdock.Graph()
        inputs = [graph.input(f"x{index}", "float32", each) for index, each in enumerate(shapes)]
        result = chain(ops, inputs, seed)
        graph.output("y", result if axis is None else ops.amax(result, axis))
        steps = []
        [output] = graph.prepare().run(operands, steps.append)
        assert_same(output, expected if axis is None else expected.max(axis))
        assert max(len(step.nodes) for step in steps) > 3


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_formula_of_several_steps_in_place(layout):
    x, y = sample((70, 150), "float16", 1), sample((150, 70), "float16", 2)
    target = LAYOUTS[layout](x)
    target -= tensor(y).T
    assert_same(target, x - y.T)
