"""Products and windows at each thread count."""

import opdock
import pytest
from opdock import tensor

from .operands import sample
from .products import channels_last, constant, conv, pool, run_in_graph, with_non_finite

IMAGES = with_non_finite(sample((1, 48, 30, 30)))
MATRIX = sample((150, 900))

CALLS = {
    "matmul": lambda: tensor(MATRIX) @ tensor(MATRIX).T,
    "packed": lambda: run_in_graph(lambda x: x @ constant(MATRIX.T), MATRIX)[0],
    "matrix and vector": lambda: tensor(MATRIX.reshape(3, -1)) @ tensor(sample(45_000)),
    "vector and matrix": lambda: tensor(sample(150)) @ tensor(MATRIX),
    "direct": lambda: conv(tensor(IMAGES), tensor(sample((70, 48, 2, 5)))),
    "winograd": lambda: conv(tensor(IMAGES), tensor(sample((100, 48, 3, 3)))),
    "depthwise": lambda: conv(tensor(IMAGES), tensor(sample((48, 1, 5, 5))), groups=48),
    "mean": lambda: pool(channels_last(IMAGES), "mean", 5),
}


@pytest.fixture(scope="module")
def runtimes():
    return [opdock.Runtime(disabled_plugins=["onednn"], thread_count=count) for count in (1, 2, 7)]


@pytest.mark.parametrize("name", CALLS)
def test_results_have_the_same_bits_at_any_thread_count(name, runtimes):
    results = set()
    for runtime in runtimes:
        with runtime:
            results.add(CALLS[name]().asnumpy().tobytes())
    assert len(results) == 1
