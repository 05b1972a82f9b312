import numpy as np
import opdock

from ..table import ALL, FLOATS, INTEGERS, REALS, SAME, Case, call, given, index, x

SHAPES = [call((2, 3), SAME), call((), SAME), call((0, 2), SAME)]
LIKE = [call(x(2, 3)), call(x()), call(x(0, 2), dtype=opdock.int8)]
ONCE = ["float32"]


def one_hot(indices, depth, on=1, off=0, axis=-1):
    return np.moveaxis(np.where(indices[..., None] == np.arange(depth), on, off), -1, axis)


def sequence_mask(lengths, maxlen=None):
    return np.arange(lengths.max(initial=0) if maxlen is None else maxlen) < lengths[..., None]


CASES = [
    Case("full", [call((2, 3), 1, dtype=SAME), call((), 0, dtype=SAME), call((0,), 2.5)]),
    Case("ones", [*SHAPES, call((3,))]),
    Case("zeros", [*SHAPES, call((3,))]),
    Case("fill", [call(SAME, (2, 3), 1), call(SAME, (), 0), call(SAME, (0,), given(1))]),
    Case(
        "fill",
        [call(SAME, (2,), given([1]))],
        ALL,
        lambda t, s, v: np.full(s, v, t),
        "it needs a 0-d value",
        not_empty="its operand is one value",
    ),
    Case(
        "full_like",
        [call(x(2, 3), 1), call(x(), given(1)), call(x(0, 2), 2.5, dtype=opdock.float16)],
    ),
    Case("ones_like", LIKE),
    Case("zeros_like", LIKE),
    Case("eye", [call(3, 3, SAME), call(2, 4, SAME), call(4, 2, SAME), call(0, 2, SAME), call(2)]),
    Case("one_hot", [call(index(4, 2, 3), 4), call(index(1, 0), 2), call(index(3), 3)], ["int64"]),
    Case(
        "one_hot",
        [call(x(2, 3), 3), call(x(4), 2, 0.5, -1, 0)],
        INTEGERS,
        one_hot,
        "it refuses these indices",
    ),
    Case("one_hot", [call(index(3, 2, 2), 3, x(), x(), 1)], ALL, one_hot),
    Case(
        "sequence_mask",
        [call(x(2, 3)), call(x(4), 2), call(x()), call(x(0))],
        INTEGERS,
        sequence_mask,
    ),
    Case("scalar_to_tensor", [call(1, SAME), call(2.5)]),
    Case("tuple_to_array", [call((1.5, 2)), call([1, 2.5])], ONCE),
    Case(
        "tuple_to_array",
        [call((1, 2)), call(())],
        ONCE,
        lambda a: np.array(a, np.int32),
        "it gives int64",
    ),
    Case(
        "scalar_cast",
        [
            call(value, dtype)
            for value in (-2.7, 0, True, 2**62 + 1)
            for dtype in (opdock.bool, opdock.int64, opdock.float64)
        ],
        ONCE,
        lambda value, dtype: dtype.type(value).item(),
    ),
    Case(
        "arange",
        [call(2, 9, 3, dtype=SAME), call(0, 70, dtype=SAME), call(3, 3, dtype=SAME)],
        REALS,
    ),
    Case(
        "arange",
        [call(5, -4, -2), call(0.5, 3.2, 0.3), call(2**62, 2**62 + 3), call(given(1, "int32"), 4)],
        ONCE,
        not_empty="its operands are single values",
    ),
    Case(
        "arange",
        [call(4), call(2.5), call(4, 1)],
        ONCE,
        np.arange,
        "it names a lone argument `end`, and refuses to go backward",
    ),
    Case(
        "range",
        [call(1, 9, 3), call(2.0, -1.0, -0.5), call(given(1, "int32"), 4, 1)],
        ONCE,
        not_empty="its operands are single values",
    ),
    Case("range", [call(0, 4, 1, 4)], ONCE, lambda *a: np.arange(*a[:3])),
    Case("linspace", [call(-1, 2.5, 8), call(3, 0, 1), call(0, 1, 0)], ONCE),
    Case("linspace", [call(-1e38, 3e38, 5)], ONCE, np.linspace, "its step overflows"),
    Case(
        "linspace",
        [call(x(special=False), x(special=False), 6)],
        ALL,
        lambda a, b, n: np.linspace(a + 0.0, b + 0.0, n),
        "it gives float32",
        not_empty="its operands are single values",
    ),
    Case(
        "logspace",
        [call(-1, 2, 7, dtype=SAME), call(0.5, 3, 4, 2, dtype=SAME), call(0, 1, 0)],
        FLOATS,
        tolerance=8,
    ),
]
