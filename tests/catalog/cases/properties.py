import numpy as np

from ..table import ALL, Case, call, given, x

ANY_SHAPE = [call(x(2, 3)), call(x()), call(x(0, 2))]

CASES = [
    Case("shape", ANY_SHAPE),
    Case("dyn_shape", ANY_SHAPE, ALL, lambda a: np.array(a.shape, np.int64), gives=["int64"]),
    Case("rank", ANY_SHAPE),
    Case("numel", ANY_SHAPE),
    Case("is_complex", ANY_SHAPE),
    Case("is_floating_point", ANY_SHAPE),
    Case(
        "is_tensor",
        [*ANY_SHAPE, call(1.5), call([1, 2]), call({})],
        ALL,
        lambda a: isinstance(a, np.ndarray),
    ),
    Case("is_nonzero", [call(given([[1]])), call(given(0))], not_empty="it takes one element"),
    Case("move_to", [*ANY_SHAPE, call(x(3), "cpu", False)], ALL, lambda a, *_: a),
]
