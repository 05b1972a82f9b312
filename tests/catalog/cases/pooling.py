import numpy as np
import torch
from torch.nn import functional

from ..table import FLOATS, INTEGERS, REALS, Case, Operand, call, x

SIZES = {1: (11,), 2: (9, 8), 3: (5, 6, 7)}
NO_INTEGERS = "it takes no integers"


def batch(n, **values):
    return x(2, 3, *SIZES[n], **values)


def nothing(n):
    return x(0, 3, *SIZES[n])


def through_floats(function):
    def oracle(array, *rest):
        return function(torch.from_numpy(array.astype(float)), *rest).numpy().astype(array.dtype)

    return oracle


def average(array, size, stride, padding, *rest):
    padded = functional.pad(
        torch.from_numpy(array), np.reshape(padding, (3, 2))[::-1].ravel().tolist()
    )
    return functional.avg_pool3d(padded, size, stride).numpy()


def places(n, *planes):
    """Distinct in each plane of twos."""

    def make(rng, _):
        rows = [rng.permutation(3**n)[: 2**n] for _ in range(np.prod(planes, dtype=int))]
        return np.reshape(rows, (*planes, *[2] * n))

    return Operand(make, "int64")


def samples(*shape):
    return x(*shape, low=0, high=0.99, dtype="float64", special=False)


def is_among_the_input(results, array, *_, **__):
    assert np.isin(results[0], array).all()


IMAGES, NO_IMAGES = x(2, 4, 9, 8), x(0, 4, 9, 8)
FINITE_IMAGES = x(2, 4, 9, 8, special=False)
VOLUMES = batch(3, special=False)
FRACTIONAL = [
    call(VOLUMES, 2, (2, 3, 4), None, True, samples(2, 3, 3)),
    call(batch(3), (1, 3, 2), None, 0.5, False, samples(2, 3, 3)),
    call(x(3, 5, 6, 7), 2, 1, None, False, samples(1, 3, 3)),
    call(nothing(3), 2, 2, None, False, samples(0, 3, 3)),
]


def average_images(images, size, stride, padding, *rest):
    return functional.avg_pool2d(torch.from_numpy(images), size, stride, padding, *rest).numpy()


CASES = [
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
        average_images,
        "it refuses a divisor of 0",
    ),
    Case(
        "max_pool3d",
        [
            call(batch(3), 2),
            call(VOLUMES, (3, 2, 2), 2, 1, (1, 2, 1), True, True),
            call(nothing(3), 2),
        ],
        REALS,
    ),
    Case(
        "avg_pool1d",
        [call(batch(1), 3, 2), call(batch(1), 4, 3, 1, True, False), call(nothing(1), 2, 1)],
        FLOATS,
    ),
    Case(
        "avg_pool3d",
        [
            call(batch(3), (3, 2, 2), 2, 1, True, False, 5),
            call(nothing(3), 2, 2, 0, False, True, 1),
        ],
        FLOATS,
    ),
    Case(
        "avg_pool3d", [call(batch(3), 3, 2, (0, 1, 2, 0, 1, 1))], FLOATS, average, "it pads evenly"
    ),
    Case(
        "adaptive_max_pool2d",
        [call(batch(2, special=False), size, True) for size in (1, (3, 4), (4, 5), (12, None))],
        FLOATS,
    ),
    Case(
        "adaptive_max_pool2d",
        [call(batch(2), (4, 3))],
        INTEGERS,
        through_floats(functional.adaptive_max_pool2d),
        NO_INTEGERS,
    ),
    Case(
        "adaptive_max_pool1d",
        [call(batch(1), 4)],
        INTEGERS,
        through_floats(functional.adaptive_max_pool1d),
        NO_INTEGERS,
    ),
    Case("fractional_max_pool3d", FRACTIONAL, FLOATS),
    Case(
        "fractional_max_pool3d",
        [call(VOLUMES, 2, 2)],
        REALS,
        lambda array, *_: array[..., :2, :2, :2],
        "it draws other numbers",
        verify=is_among_the_input,
    ),
]
for n in (1, 2, 3):
    sizes = (1, 3, 4, 13, SIZES[n]) if n == 1 else (1, 3, (4, 2, None)[-n:], (13,) * n)
    adaptive = [
        *(call(batch(n), size) for size in sizes),
        call(x(3, *SIZES[n]), 2),
        call(nothing(n), 2),
    ]
    CASES.append(Case(f"adaptive_avg_pool{n}d", adaptive, FLOATS, tolerance=16))
    twos = [2] * n
    unpooled = [
        call(x(2, 3, *twos), places(n, 2, 3), [2] * n),
        call(x(3, *twos), places(n, 3), [3] * n, [2] * n, [1] * n, [4] * n),
        call(x(0, 3, *twos), places(n, 0, 3), [2] * n),
    ]
    CASES.append(Case(f"max_unpool{n}d", unpooled, FLOATS))
    by_torch = getattr(functional, f"max_unpool{n}d")
    CASES.append(
        Case(
            f"max_unpool{n}d",
            unpooled[:1],
            INTEGERS,
            lambda array, indices, size, f=by_torch: through_floats(f)(
                array, torch.from_numpy(indices), size
            ),
            NO_INTEGERS,
        )
    )
    if n < 3:
        CASES.append(Case(f"adaptive_max_pool{n}d", adaptive, FLOATS))
        powered = [
            call(batch(n), 2, 3),
            call(batch(n, low=0.5, special=False), 3.5, 3, 2, True),
            call(x(3, *SIZES[n], low=0.5, special=False), -1, 2),
            call(nothing(n), 2, 2),
        ]
        CASES.append(Case(f"lp_pool{n}d", powered, FLOATS))
