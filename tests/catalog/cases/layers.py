import numpy as np
import opdock
import torch
from torch.nn import functional

from ..table import BOOL, COMPLEX, FLOATS, INTEGERS, REALS, Case, call, x

IMAGES, NO_IMAGES = x(2, 4, 9, 8), x(0, 4, 9, 8)
FILTERS, GROUPED = x(6, 4, 3, 2, special=False), x(6, 2, 3, 2, special=False)
FINITE_IMAGES = x(2, 4, 9, 8, special=False)


def convolve_same(images, filters, *_):
    padded = functional.pad(torch.from_numpy(images), (0, 1, 1, 1))
    return functional.conv2d(padded, torch.from_numpy(filters)).numpy()


def convolve_padded(images, filters, bias, stride, _, padding, dilation, groups):
    tensors = map(torch.from_numpy, (images, filters, bias))
    return functional.conv2d(*tensors, stride, padding, dilation, groups).numpy()


def squared_error(first, second):
    return np.mean((first.astype(float) - second) ** 2)


def softmax(array, dtype):
    return torch.softmax(torch.from_numpy(array.real.astype(dtype)), -1).numpy()


def average(images, size, stride, padding, *rest):
    return functional.avg_pool2d(torch.from_numpy(images), size, stride, padding, *rest).numpy()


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
        "conv2d",
        [call(IMAGES, FILTERS), call(NO_IMAGES, FILTERS), call(IMAGES, GROUPED, x(6), 2, groups=2)],
        FLOATS,
    ),
    Case("conv2d", [call(FINITE_IMAGES, FILTERS, None, 1, "same")], FLOATS, convolve_same),
    Case(
        "conv2d",
        [call(FINITE_IMAGES, GROUPED, x(6), (2, 1), "pad", (1, 2), (2, 3), 2)],
        FLOATS,
        convolve_padded,
    ),
    Case(
        "max_pool2d",
        [
            call(IMAGES, 2),
            call(FINITE_IMAGES, (3, 2), 2, 1, (1, 2), True, True),
            call(NO_IMAGES, 2),
        ],
        REALS,
    ),
    Case(
        "avg_pool2d",
        [
            call(IMAGES, 3, 1, 0, False, True, 5),
            call(IMAGES, (3, 2), 2, 1, True, False, 2),
            call(NO_IMAGES, 2, 2, 0, False, True, 1),
        ],
        FLOATS,
    ),
    Case(
        "avg_pool2d",
        [call(IMAGES, 3, 2, 1, True, False), call(IMAGES, 3, 2, 1, True, True)],
        FLOATS,
        average,
        "it refuses a divisor of 0",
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
