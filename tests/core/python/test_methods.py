"""The expected values are those that MindSpore 2.7 gives for the same lines."""

import numpy as np
import opdock
import pytest
from opdock import Tensor, ops

ROWS = [[3, 1, 2], [0, 5, 4]]
COLUMNS = [[3, 0], [1, 5], [2, 4]]


def plain(result):
    if isinstance(result, tuple):
        return tuple(map(plain, result))
    return result.tolist() if isinstance(result, Tensor) else result


def run(line):
    names = {"x": Tensor(ROWS, "float32"), "cube": ops.ones((2, 3, 4)), "np": np}
    return eval(line, vars(opdock) | names)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("x.transpose(0, 1)", COLUMNS),
        ("x.transpose(1, 0)", COLUMNS),
        ("x.transpose((0, 1))", ROWS),
        ("x.permute(0, 1)", ROWS),
        ("x.mT", COLUMNS),
        ("cube.transpose(0, 1).shape", (3, 2, 4)),
        ("cube.transpose(0, 2, 1).shape", (2, 4, 3)),
        ("x.max()", 5),
        ("x.max(0)", ([3, 5, 4], [0, 1, 1])),
        ("x.max(1, True)", ([[3], [5]], [[0], [1]])),
        ("x.min(dim=0)", ([0, 1, 2], [1, 0, 0])),
        ("x.max(axis=0)", [3, 5, 4]),
        ("x.max(0, keepdims=True)", [[3, 5, 4]]),
        ("x.max(axis=0, return_indices=True)", ([3, 5, 4], [0, 1, 1])),
        ("x.sum(0, True)", [[3, 6, 6]]),
        ("x.sum(dim=0, keepdim=True)", [[3, 6, 6]]),
        ("x.sum(0, int32).dtype", opdock.int32),
        ("x.sum(initial=2)", 17),
        ("x.mean(dim=0)", [1.5, 3, 3]),
        ("x.std(0)", [1.5, 2, 1]),
        ("x.var(0, 1)", [4.5, 8, 2]),
        ("x.argmax(axis=0)", [0, 1, 1]),
        ("x.argmin(dim=0)", [1, 0, 0]),
        ("x.cumsum()", [3, 4, 6, 6, 11, 15]),
        ("Tensor([100, 100], int8).cumsum(0)", [100, 200]),
        ("x.gather(1, Tensor([[0], [2]]))", [[3], [4]]),
        ("x.gather(Tensor([0]), 1)", [[3], [0]]),
        ("x.flatten('F')", [3, 0, 1, 5, 2, 4]),
        ("cube.flatten(1).shape", (2, 12)),
        ("x.add(x, alpha=2)", [[9, 3, 6], [0, 15, 12]]),
        ("x.where(x > 2, x * 2)", [[3, 2, 4], [0, 5, 4]]),
        ("x.diagonal(axis1=0, axis2=1)", [3, 5]),
        ("x.long().dtype, x.to(int32).dtype", (opdock.int64, opdock.int32)),
        ("x.dim(), x.itemsize, x.nbytes", (2, 4, 24)),
        ("x[0].expand_as(x)", [ROWS[0]] * 2),
        ("Tensor.from_numpy(np.ones(2))", [1, 1]),
        ("Parameter(x).requires_grad, Parameter(x, 'w', False).requires_grad", (True, False)),
        ("Parameter(x, name='w', requires_grad=False).data", ROWS),
    ],
)
def test_methods_take_what_mindspores_take(line, expected):
    assert plain(run(line)) == expected


@pytest.mark.parametrize(
    ("line", "error", "message"),
    [
        ("x.sum(axis=0, dim=1)", TypeError, "the same parameter"),
        ("x.flatten(2)", IndexError, "start_dim has axis 2"),
        ("x.flatten(1, 0)", ValueError, "after end_dim"),
        ("x.flatten('K')", ValueError, "order must be"),
    ],
)
def test_bad_arguments_are_named(line, error, message):
    with pytest.raises(error, match=message):
        run(line)


@pytest.mark.parametrize(("start", "shape"), [(0, (60,)), (1, (5, 12)), (2, (5, 3, 4))])
def test_flatten_takes_open_sizes(start, shape):
    graph = opdock.Graph()
    graph.output("y", graph.input("x", "float32", (None, None, 4)).flatten(start))
    assert graph.prepare().run(ops.ones((5, 3, 4)))[0].shape == shape
