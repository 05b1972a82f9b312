import itertools

import numpy as np
import torch
from scipy import ndimage
from torch.nn import functional

from ..table import BOOL, COMPLEX, FLOATS, INTEGERS, Case, call, x

INEXACT = FLOATS + COMPLEX
NO_INTEGERS = "it takes no integers"
WINDOWS = ((3, 2), (1, 2), (2, 1), (2, 3))


def finite(*shape, **values):
    return x(*shape, special=False, **values)


def through_floats(function):
    def oracle(array, *rest):
        return (
            function(torch.from_numpy(array.astype(float)), *rest)
            .numpy()
            .astype(int)
            .astype(array.dtype)
        )

    return oracle


def with_cells_joined(fold):
    return lambda input, **rest: fold(input.flatten(-3, -2), **rest)


def deform(
    images,
    filters,
    offsets,
    window,
    strides,
    padding,
    bias=None,
    dilations=(1,) * 4,
    groups=1,
    offset_groups=1,
    modulated=True,
):
    batch, channels = images.shape[:2]
    rows, columns = np.indices(offsets.shape[2:])
    offsets = offsets.reshape(batch, 2 + modulated, offset_groups, *window, *rows.shape)
    result = np.zeros((batch, len(filters), *rows.shape))
    for n, channel, down, across in itertools.product(*map(range, (batch, channels, *window))):
        moves = offsets[n, :, channel // (channels // offset_groups), down, across]
        points = [
            rows * strides[2] - padding[0] + down * dilations[2] + moves[1],
            columns * strides[3] - padding[2] + across * dilations[3] + moves[0],
        ]
        read = ndimage.map_coordinates(images[n, channel], points, order=1, mode="grid-constant")
        group, member = divmod(channel, channels // groups)
        for own in np.split(np.arange(len(filters)), groups)[group]:
            result[n, own] += (
                filters[own, member, down, across] * read * (moves[2] if modulated else 1)
            )
    return result if bias is None else result + bias[:, None, None]


UNFOLDS = [
    call(x(2, 3, 7, 8), 3),
    call(x(2, 3, 7, 8), *WINDOWS),
    call(x(3, 4, 4), 4),
    call(x(0, 3, 7, 8), 2),
]
FOLDS = [
    call(x(2, 8, 12), (4, 5), 2),
    call(x(2, 18, 15), (7, 8), *WINDOWS),
    call(x(4, 4), 3, 2),
    call(x(0, 8, 12), (4, 5), 2),
]
COLUMNS = [call(x(2, 3, 6, 15), (7, 8), *WINDOWS), call(x(0, 3, 6, 15), (7, 8), *WINDOWS)]
DEFORMED = [
    call(
        finite(2, 3, 5, 6),
        finite(4, 3, 2, 3),
        finite(2, 18, 4, 4),
        (2, 3),
        (1, 1, 1, 1),
        (0, 0, 0, 0),
    ),
    call(
        finite(1, 4, 5, 6),
        finite(6, 2, 2, 2),
        finite(1, 24, 3, 7),
        (2, 2),
        (1, 1, 2, 1),
        (1, 0, 2, 1),
        finite(6),
        (1, 1, 1, 2),
        2,
        2,
    ),
    call(
        finite(1, 2, 3, 3),
        finite(2, 2, 1, 1),
        finite(1, 2, 3, 3),
        (1, 1),
        (1,) * 4,
        (0,) * 4,
        modulated=False,
    ),
    call(finite(0, 2, 3, 3), finite(2, 2, 1, 1), finite(0, 3, 3, 3), (1, 1), (1,) * 4, (0,) * 4),
]

CASES = [
    Case("unfold", UNFOLDS, INEXACT),
    Case("unfold", UNFOLDS[:2], BOOL + INTEGERS, through_floats(functional.unfold), NO_INTEGERS),
    Case("fold", FOLDS, INEXACT),
    Case("fold", FOLDS[:2], INTEGERS, through_floats(functional.fold), NO_INTEGERS),
    Case("col2im", COLUMNS, INEXACT, around_torch=with_cells_joined),
    Case(
        "col2im",
        COLUMNS[:1],
        INTEGERS,
        through_floats(lambda array, *rest: functional.fold(array.flatten(1, 2), *rest)),
        NO_INTEGERS,
    ),
    Case("deformable_conv2d", DEFORMED, FLOATS, deform, tolerance=16),
]
