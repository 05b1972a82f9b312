import numpy as np

from ..table import FLOATS, REALS, Case, Operand, call, given, x

MEANS, STDS = (0.1, -0.2, 0.3, 0.0), (1.0, 2.0, 0.5, 1.5)


def boxes(count):
    def make(rng, _):
        low = rng.uniform(0, 20, (count, 2))
        return np.hstack([low, low + rng.uniform(1, 15, (count, 2))])

    return Operand(make, special=True)


def rectangles(*shape, by_corners=False):
    def make(rng, _):
        values = rng.uniform([0, 0, 2, 2, -200], [10, 10, 9, 9, 200], (*shape, 5))
        values[..., 2:4] += values[..., :2] * by_corners
        return values

    return Operand(make)


def centres_and_sides(rows):
    return (rows[:, :2] + rows[:, 2:]) / 2, rows[:, 2:] - rows[:, :2] + 1


def iou(anchors, truths, mode="iou"):
    low = np.maximum(anchors[:, :2], truths[:, None, :2])
    high = np.minimum(anchors[:, 2:], truths[:, None, 2:])
    shared = np.maximum(high - low + 1, 0).prod(-1)
    own, true = (centres_and_sides(rows)[1].prod(-1) for rows in (anchors, truths))
    whole = true[:, None] + (own - shared if mode == "iou" else 0)
    return np.where(shared == 0, 0, shared / whole)


def encode(anchors, truths, means=0, stds=1):
    (centres, sides), (true_centres, true_sides) = map(centres_and_sides, (anchors, truths))
    deltas = np.hstack([(true_centres - centres) / sides, np.log(true_sides / sides)])
    return (deltas - means) / stds


def decode(anchors, deltas, max_shape, means=0, stds=1, wh_ratio_clip=0.016):
    centres, sides = centres_and_sides(anchors)
    deltas = deltas * stds + means
    centres = centres + sides * deltas[:, :2]
    sides = sides * np.clip(np.exp(deltas[:, 2:]), wh_ratio_clip, 1 / wh_ratio_clip)
    corners = np.hstack([centres - sides / 2 + 0.5, centres + sides / 2 - 0.5])
    return np.clip(corners, 0, max_shape[::-1] * 2)


def check_valid(rows, image):
    last = image[1::-1].astype(float) * image[2] - 1
    return (rows[:, :2] >= 0).all(1) & (rows[:, 2:] <= last).all(1)


def polygon(box, by_corners):
    """Counterclockwise, as complex numbers."""
    first, second = complex(*box[:2]), complex(*box[2:4])
    centre, sides = ((first + second) / 2, second - first) if by_corners else (first, second)
    corners = np.array([sides, -sides.conjugate(), -sides, sides.conjugate()]) / 2
    return list(centre + corners * np.exp(1j * np.radians(box[4])))


def edges(corners):
    return zip(corners, corners[1:] + corners[:1], strict=True)


def area(corners):
    return sum((start.conjugate() * end).imag for start, end in edges(corners)) / 2


def clipped(corners, window):
    """By Sutherland and Hodgman's method."""
    for start, end in edges(window):
        kept = []
        for pair in edges(corners):
            here, there = (((point - start) / (end - start)).imag for point in pair)
            if here >= 0:
                kept.append(pair[0])
            if (here >= 0) != (there >= 0):
                kept.append(pair[0] + (pair[1] - pair[0]) * here / (here - there))
        corners = kept
    return corners


def rotated_iou(own, queries, trans=False, mode=0, is_cross=True, *_):
    def overlap(box, query):
        box, query = polygon(box, trans), polygon(query, trans)
        shared = area(clipped(box, query))
        return shared / (area(query) if mode else area(box) + area(query) - shared)

    pairs = (own[:, :, None], queries[:, None]) if is_cross else (own, queries)
    return np.vectorize(overlap, [float], signature="(5),(5)->()")(*pairs)


# They coincide, share an edge or a corner, lie within each other, and cross.
TOUCHING = given(
    [
        [
            [0, 0, 4, 2, 0],
            [0, 0, 2, 4, 90],
            [4, 0, 4, 2, 180],
            [4, 2, 4, 2, 0],
            [1, 0, 2, 2, -90],
            [0, 0, 4, 2, 45],
            [0, 0, 4, 2, 135],
            [0, 0, 16, 16, 30],
        ]
    ]
)

CASES = [
    Case(
        "iou",
        [call(boxes(19), boxes(5)), call(boxes(4), boxes(9), "iof"), call(boxes(0), boxes(3))],
        FLOATS,
        oracle=iou,
    ),
    Case(
        "bounding_box_encode",
        [
            call(boxes(19), boxes(19)),
            call(boxes(5), boxes(5), MEANS, STDS),
            call(boxes(0), boxes(0)),
        ],
        FLOATS,
        oracle=encode,
    ),
    Case(
        "bounding_box_decode",
        [
            call(boxes(19), x(19, 4, low=-1, high=1), (30, 25)),
            call(boxes(9), x(9, 4, low=-1, high=1), (90, 70), MEANS, STDS, 0.5),
            call(boxes(0), x(0, 4), (3, 3)),
        ],
        FLOATS,
        oracle=decode,
    ),
    Case(
        "check_valid",
        [
            call(x(67, 4, low=-1, high=9), given([3, 4, 2])),
            call(x(9, 4, low=0, high=100), given([100, 30, 3])),
            call(x(0, 4), given([3, 4, 2])),
        ],
        REALS,
        oracle=check_valid,
    ),
    Case(
        "rotated_iou",
        [
            call(rectangles(2, 7), rectangles(2, 9)),
            call(rectangles(1, 5, by_corners=True), rectangles(1, 4, by_corners=True), True, 1),
            call(rectangles(2, 9), rectangles(2, 9), False, 0, False, 1e-5, 1e-5),
            call(TOUCHING, TOUCHING),
            call(rectangles(1, 0), rectangles(1, 3)),
        ],
        FLOATS,
        oracle=rotated_iou,
        # In float64, the oracle's own areas are differences of larger products.
        tolerance=32,
    ),
]
