"""The kernels at each thread count, and past 2^31 elements."""

import os
import subprocess
import sys

import numpy as np
import opdock
import pytest
from opdock import ops, tensor

from .operands import sample

CALLS = {
    "sum": ops.sum,
    "sum of columns": lambda x: ops.sum(x, 0),
    "mean of rows": lambda x: ops.mean(x, 1),
    "argmax": lambda x: ops.argmax(ops.floor(x), 0),
    "mse_loss": lambda x: ops.mse_loss(x, x[0]),
    "gelu": ops.gelu,
    "softmax": lambda x: ops.softmax(x.reshape(2, -1)),
    "softmax of columns": lambda x: ops.softmax(x, 0),
    "layer_norm": lambda x: ops.layer_norm(x, x.shape[1:]),
    "sort": lambda x: ops.sort(x.reshape(-1))[1],
    "sort of columns": lambda x: ops.sort(x.reshape(-1, 3), 0)[1],
}


@pytest.fixture(scope="module")
def runtimes():
    return [opdock.Runtime(thread_count=count) for count in (1, 2, 7)]


@pytest.mark.parametrize("name", CALLS)
def test_results_have_the_same_bits_at_any_thread_count(name, runtimes):
    x, results = sample((1500, 302)), set()
    for runtime in runtimes:
        with runtime:
            results.add(CALLS[name](tensor(x)).asnumpy().tobytes())
    assert len(results) == 1


def test_more_than_2_to_the_31_elements():
    count = 2**31 + 100
    x = ops.zeros(count, opdock.int8)
    x[-7] = 4
    x += 1
    assert x[-8:].tolist() == [1, 5, 1, 1, 1, 1, 1, 1]
    assert ops.argmax(x).item() == count - 7
    assert ops.sum(x).item() == count + 4
    assert ops.gather(x, tensor(np.array([count - 7, 0])), 0).tolist() == [5, 1]


def test_an_unknown_instruction_set_is_named():
    command = [sys.executable, "-c", "import opdock; print(opdock.plugins(load=True))"]
    environment = os.environ | {"OPDOCK_CPU_ISA": "avx3"}
    assert 'OPDOCK_CPU_ISA is "avx3"' in subprocess.check_output(
        command, env=environment, text=True
    )
