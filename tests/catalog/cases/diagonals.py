import numpy as np
import opdock

from ..table import ALL, Case, call, given, x

TRIANGLES = [
    call(x(3, 4)),
    call(x(2, 5, 3), -1),
    call(x(3, 4), 2),
    call(x(2, 2), 2**62),
    call(x(2, 2), -(2**62)),
    call(x(2, 0, 3)),
]
SHAPES = [(3, 4), (5, 2), (0, 3), (3, 0)]
INDICES = [call(*shape, offset) for shape in SHAPES for offset in (-6, -2, 0, 1, 6)] + [
    call(2, 2, dtype=opdock.int32)
]
ALIGNMENTS = ["RIGHT_LEFT", "LEFT_RIGHT", "LEFT_LEFT", "RIGHT_RIGHT"]


def band_part(array, lower, upper):
    offsets = np.arange(array.shape[-1]) - np.arange(array.shape[-2])[:, None]
    return np.where(
        ((lower < 0) | (-offsets <= lower)) & ((upper < 0) | (offsets <= upper)),
        array,
        array.dtype.type(0),
    )


def cells(shape, k, align):
    """For each diagonal from the highest: its rows and columns, and its part of a packed row."""
    lowest, highest = np.broadcast_to(k, 2)
    found = [np.nonzero(np.eye(*shape[-2:], d)) for d in range(highest, lowest - 1, -1)]
    longest = max(len(rows) for rows, _ in found)
    for number, (rows, columns) in enumerate(found):
        is_right = align.split("_")[0 if highest - number >= 0 else 1] == "RIGHT"
        start = longest - len(rows) if is_right else 0
        yield (..., rows, columns), (..., number, slice(start, start + len(rows))), longest


def set_diag(array, diagonal, k=0, align="RIGHT_LEFT"):
    result, band = array.copy(), list(cells(array.shape, k, align))
    packed = diagonal[..., None, :] if len(band) == 1 else diagonal
    for place, part, _ in band:
        result[place] = packed[part]
    return result


def diag_part(array, k, padding, align="RIGHT_LEFT"):
    band = list(cells(array.shape, k, align))
    packed = np.full((*array.shape[:-2], len(band), band[0][2]), padding, array.dtype)
    for place, part, _ in band:
        packed[part] = array[place]
    return packed[..., 0, :] if len(band) == 1 else packed


def matrix_diag(shape):
    def oracle(packed, k=0, _rows=-1, _columns=-1, padding=0, align="RIGHT_LEFT"):
        return set_diag(np.full(shape, padding, packed.dtype), packed, k, align)

    return oracle


CASES = [
    Case("tril", TRIANGLES[:3] + TRIANGLES[5:]),
    Case("triu", TRIANGLES[:3] + TRIANGLES[5:]),
    Case(
        "tril",
        TRIANGLES[3:5],
        ALL,
        lambda a, d: a if d > 0 else np.zeros_like(a),
        "its diagonal overflows",
    ),
    Case(
        "triu",
        TRIANGLES[3:5],
        ALL,
        lambda a, d: a if d < 0 else np.zeros_like(a),
        "its diagonal overflows",
    ),
    Case(
        "matrix_band_part",
        [
            call(x(2, 4, 5), 1, 2),
            call(x(4, 3), -1, 0),
            call(x(4, 3), 0, -1),
            call(x(2, 2), -1, -1),
            call(x(0, 3), 0, 0),
        ],
        ALL,
        band_part,
    ),
    Case("tril_indices", INDICES, ["int64"]),
    Case("triu_indices", INDICES, ["int64"]),
    Case("diag", [call(x(3)), call(x(0))]),
    Case(
        "diag",
        [call(x(2, 3)), call(x())],
        ALL,
        lambda a: np.diagflat(a).reshape(a.shape * 2),
        "it differs",
    ),
    Case("diagflat", [call(x(2, 2)), call(x(3), -2), call(x(), 1), call(x(0), 1)]),
    Case("diag_embed", [call(x(2, 3)), call(x(2, 3), 2, 2, 0), call(x(3), -1), call(x(2, 0))]),
    Case(
        "diagonal_scatter",
        [
            call(x(3, 4), x(3)),
            call(x(4, 2, 5), x(2, 3), -2, 2, 0),
            call(x(3, 4), x(0), 7),
            call(x(0, 2), x(0)),
        ],
    ),
    Case(
        "matrix_diag",
        [call(x(2, 3)), call(x(2, 2), 1), call(x(2, 2), -1, 3, 3, 1)],
        ALL,
        matrix_diag((2, 3, 3)),
    ),
    Case(
        "matrix_diag",
        [call(x(4, 3), (-1, 2), -1, 4, given(1), align) for align in ALIGNMENTS],
        ALL,
        matrix_diag((3, 4)),
    ),
    Case("matrix_diag", [call(x(0, 2))], ALL, matrix_diag((0, 2, 2))),
    Case(
        "matrix_diag_part",
        [
            call(x(2, 3, 4), -1, 0),
            *(call(x(2, 3, 4), (-2, 3), 1, align) for align in ALIGNMENTS),
            call(x(0, 2, 2), 0, 0),
        ],
        ALL,
        diag_part,
    ),
    Case(
        "matrix_set_diag",
        [
            call(x(2, 3, 4), x(2, 3)),
            *(call(x(2, 4, 3), x(2, 5, 3), (-2, 2), align) for align in ALIGNMENTS),
            call(x(0, 2, 2), x(0, 2)),
        ],
        ALL,
        set_diag,
    ),
]
