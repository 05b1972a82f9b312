import numpy as np
import opdock
import torch

from ..table import BOOL, COMPLEX, FLOATS, INTEGERS, REALS, Case, call, x


def squared_error(first, second):
    return np.mean((first.astype(float) - second) ** 2)


def softmax(array, dtype):
    return torch.softmax(torch.from_numpy(array.real.astype(dtype)), -1).numpy()


CASES = [
    Case(
        "softmax",
        [call(x(3, 37)), call(x(3, 5, 4), 1), call(x(), 0), call(x(0, 3))],
        FLOATS,
    ),
    Case("softmax", [call(x(3, 5), dtype=opdock.float64)], BOOL + REALS + COMPLEX, softmax),
    Case(
        "layer_norm",
        [
            call(x(3, 37), (37,)),
            call(x(3, 5, 4), (5, 4), x(5, 4), x(5, 4), 0.1),
            call(x(0, 3), (3,)),
        ],
        FLOATS,
    ),
    Case(
        "mse_loss",
        [
            call(x(3, 37), x(3, 37)),
            call(x(3, 5), x(5), "sum"),
            call(x(), x(), "none"),
            call(x(0), x(0)),
        ],
        FLOATS,
    ),
    Case("mse_loss", [call(x(9), x(9))], BOOL + INTEGERS, squared_error, "it takes only floats"),
]
