import numpy as np
import torch
from torch.nn import functional

from ..table import FLOATS, HALVES, NUMBERS, REALS, SAME, Case, call, given, index, x

LINES, IMAGES, VOLUMES = (2, 3, 11), (2, 3, 7, 10), (2, 2, 4, 5, 6)
NUMPY_MODES = {"reflect": "reflect", "replicate": "edge", "circular": "wrap"}


def finite(*shape, **options):
    """For sums in which a weight may be zero, where PyTorch makes NaN of an infinity."""
    return x(*shape, special=False, **options)


def pad_by_numpy(array, padding, mode="constant", value=0):
    pairs = np.reshape(padding, (-1, 2)).astype(int)[::-1].tolist()
    pairs = [(0, 0)] * (array.ndim - len(pairs)) + pairs
    if mode != "constant":
        return np.pad(array, pairs, NUMPY_MODES[mode])
    return np.pad(array, pairs, constant_values=value) if pairs else array


def nearest(array, size, mode="nearest"):
    for axis, new in enumerate(np.broadcast_to(size, array.ndim - 2), 2):
        halves = 2 * np.arange(new) + (mode == "nearest-exact")
        array = array.take(halves * array.shape[axis] // (2 * new), axis)
    return array


def cubic(array, size, mode):
    """Catmull-Rom weights of the elements that exist, scaled to a sum of 1."""
    for axis, new in enumerate(size, 2):
        old = array.shape[axis]
        gap = np.abs((np.arange(new)[:, None] + 0.5) * old / new - 0.5 - np.arange(old))
        near, far = np.polyval([1.5, -2.5, 0, 1], gap), np.polyval([-0.5, 2.5, -4, 2], gap)
        weights = np.select([gap < 1, gap < 2], [near, far])
        weights /= weights.sum(1, keepdims=True)
        array = np.moveaxis(np.tensordot(weights, array, (1, axis)), 0, axis)
    return array


def crop_places(start, end, count, size, method):
    if method == "bilinear_v2":
        first, last = (int(np.float32(side) * np.float32(size)) for side in (start, end))
        length = max(last - first + 1, 1)
        places = np.clip((np.arange(count) + 0.5) * length / count - 0.5, 0, length - 1)
        return np.clip(first + places, 0, size - 1)
    return (np.linspace(start, end, count) if count > 1 else np.mean([[start], [end]], 0)) * (
        size - 1
    )


def crop_and_resize(image, boxes, box_indices, crop_size, method="bilinear", extrapolation_value=0):
    crops = np.empty((len(boxes), *crop_size, image.shape[3]))
    for number, (box, source) in enumerate(zip(boxes, box_indices, strict=True)):
        crop, outside = image[source].astype(float), []
        for axis, size in enumerate(image.shape[1:3]):
            places = crop_places(box[axis], box[axis + 2], crop_size[axis], size, method)
            outside.append((places < 0) | (places > size - 1))
            places = np.floor(places + 0.5) if method == "nearest" else places
            crop = np.apply_along_axis(
                lambda line, places: np.interp(places, np.arange(len(line)), line),
                axis,
                crop,
                places,
            )
        crop[outside[0]] = crop[:, outside[1]] = extrapolation_value
        crops[number] = crop
    return crops


def rotate(array, cos, sin, mode=0):
    first, second = np.split(array, 2, -1) if mode == 0 else (array[..., ::2], array[..., 1::2])
    turned = (np.concatenate if mode == 0 else np.stack)([-second, first], -1)
    return array * cos + turned.reshape(array.shape) * sin


def first_element(array, size, mode):
    return array[..., :1]


def grid(*shape):
    return finite(*shape, low=-2.9, high=2.9)


def sample_nearest(array, points, mode, padding_mode, align_corners):
    """PyTorch's, with each tie moved away from the first element."""
    sizes = np.array(array.shape[:1:-1])
    ends = sizes - 1 if align_corners else sizes
    if padding_mode == "reflection":
        points = 1 - np.abs((points + 1) % 4 - 2)
    places = (points + 1) * ends / 2 - (0 if align_corners else 0.5)
    tensors = map(torch.from_numpy, (array, points + np.copysign(1e-9, places)))
    return functional.grid_sample(*tensors, mode, padding_mode, align_corners).numpy()


def samplings(mode):
    return [
        call(finite(*shape), grid(*points), mode, padding_mode, align_corners)
        for shape, points in [(IMAGES, (2, 5, 9, 2)), (VOLUMES, (2, 3, 2, 4, 3))]
        for padding_mode in ("zeros", "border", "reflection")
        for align_corners in (False, True)
    ]


BOXES = given(
    [[0, 0, 1, 1], [0.1, 0.22, 0.8, 0.9], [0.7, 0.93, 0.2, 0.1], [-0.3, 0.4, 1.2, 1.45]], "float32"
)
CROPPED = (finite(3, 9, 12, 3), BOXES, index(3, 4, dtype="int32"))
RESIZINGS = [
    *(
        call(finite(*shape), size, mode=mode, align_corners=align_corners)
        for align_corners in (False, True)
        for mode, shape, size in [
            ("linear", LINES, 37),
            ("linear", LINES, 4),
            ("bilinear", IMAGES, (15, 4)),
            ("bilinear", IMAGES, (1, 21)),
            ("bilinear", (2, 1, 1, 1), (3, 2)),
            ("trilinear", VOLUMES, (7, 3, 13)),
        ]
    ),
    call(finite(*VOLUMES), scale_factor=1.7, mode="trilinear"),
    call(finite(*IMAGES), None, (0.6, 2.35), "bilinear", False, True),
    call(finite(*IMAGES), (16, 6), mode="bicubic", align_corners=True),
    call(x(*LINES), 4, mode="area"),
    call(x(*IMAGES), (10, 5), mode="area"),
    call(x(1, 2, 40, 37), (1, 2), mode="area"),
    call(x(*VOLUMES), scale_factor=0.7, mode="area"),
    call(x(0, 2, 3, 4), 5, mode="bilinear"),
]

CASES = [
    Case(
        "pad",
        [
            call(x(2, 3, 5), (1, 2)),
            call(x(2, 3, 5), (0, 2, 3, 0, 1, 1), value=1),
            call(x(2, 3, 5), (-1, 2, 2, -1)),
            call(x(4, 5), (-2, -3)),
            call(x(0, 3), (1, 1, 2, 0)),
            *(
                call(x(*shape), padding, mode)
                for mode in NUMPY_MODES
                for shape, padding in [
                    (LINES, (3, 10)),
                    (LINES, (-2, 4)),
                    (IMAGES, (2, 1, 0, 3)),
                    (VOLUMES, (1, 2, 3, 1, 2, 2)),
                ]
            ),
            call(x(2, 3, 5), (3, -3), "reflect"),
        ],
        NUMBERS,
    ),
    Case(
        "pad",
        [
            call(x(3), (2, 1), value=1),
            call(x(), ()),
            *(call(x(3, 1, 4), (9, 14, 2, 2, 0, 5), mode) for mode in NUMPY_MODES),
        ],
        oracle=pad_by_numpy,
        not_torch="It pads by less than an axis's size, and only the axes after the channels.",
    ),
    Case(
        "padding",
        [call(x(3, 1)), call(x(2, 3, 1), 3), call(x(2, 1), 1), call(x(0, 1))],
        oracle=lambda array, size=8: pad_by_numpy(array, (0, size - 1)),
    ),
    Case(
        "pixel_shuffle",
        [
            call(x(2, 8, 3, 5), 2),
            call(x(9, 2, 2), 3),
            call(x(2, 1, 3, 2, 2), 1),
            call(x(0, 4, 2, 3), 2),
        ],
    ),
    Case(
        "pixel_unshuffle",
        [call(x(2, 3, 4, 10), 2), call(x(2, 3, 6), 3), call(x(2, 1, 3, 2, 2), 1)],
    ),
    Case(
        "pixel_unshuffle",
        [call(x(0, 3, 4, 6), 2)],
        oracle=lambda array, _: array.reshape(0, 12, 2, 3),
        not_torch="It leaves an empty tensor's shape as it is.",
    ),
    Case(
        "interpolate",
        [
            call(x(*shape), size, mode=mode)
            for mode in ("nearest", "nearest-exact")
            for shape, size in [
                (LINES, 25),
                (IMAGES, (3, 23)),
                (VOLUMES, (9, 5, 4)),
                ((0, 2, 3), 4),
            ]
        ],
        oracle=nearest,
        not_torch="It takes few dtypes.",
    ),
    Case(
        "interpolate",
        [
            call(x(*IMAGES), (7, 10)),
            call(x(*VOLUMES), scale_factor=(1.7, 0.7, 2.0)),
            call(x(*IMAGES), scale_factor=1.7, mode="nearest-exact"),
            call(x(*IMAGES), scale_factor=1.7, recompute_scale_factor=True),
        ],
        FLOATS,
    ),
    Case("interpolate", RESIZINGS, (*HALVES, "float32")),
    # Positions are rounded in float64, by PyTorch too, with an error that grows with the axis.
    Case("interpolate", RESIZINGS, ["float64"], tolerance=32),
    Case(
        "interpolate",
        [call(finite(*IMAGES), size, mode="bicubic") for size in [(16, 23), (3, 4)]],
        FLOATS,
        oracle=cubic,
        not_torch="Its cubic is another.",
        tolerance=8,
    ),
    Case(
        "interpolate",
        [call(x(*LINES), 1, mode="linear")],
        FLOATS,
        oracle=first_element,
        not_torch="It takes the centre.",
    ),
    Case(
        "grid_sample",
        [*samplings("bilinear"), call(x(0, 2, 3, 3), grid(0, 4, 4, 2))],
        FLOATS,
        # The rounding error of a position grows with the axis.
        tolerance=32,
    ),
    Case(
        "grid_sample",
        samplings("nearest"),
        FLOATS,
        oracle=sample_nearest,
        not_torch="It rounds a half to even.",
    ),
    Case(
        "affine_grid",
        [
            call(finite(2, 2, 3), (2, 3, 5, 19)),
            call(finite(2, 2, 3), (2, 3, 1, 4), True),
            call(finite(2, 3, 4), (2, 1, 3, 4, 5), True),
            call(finite(1, 3, 4), (1, 1, 2, 1, 3), False),
        ],
        FLOATS,
    ),
    Case(
        "affine_grid",
        [call(x(0, 2, 3), (0, 1, 2, 3))],
        FLOATS,
        oracle=lambda *_: np.empty((0, 2, 3, 2)),
        not_torch="It refuses an empty batch.",
    ),
    Case(
        "crop_and_resize",
        [
            call(*CROPPED, (5, 7)),
            call(*CROPPED, (1, 4), "bilinear", -2.5),
            call(*CROPPED, (6, 4), "nearest", 3.0),
            call(*CROPPED, (5, 19), "bilinear_v2"),
            call(
                finite(1, 4, 5, 19), given([[0.2, 0.1, 0.7, 0.6]], "float32"), index(1, 1), (3, 1)
            ),
            call(finite(2, 4, 5, 1), x(0, 4, dtype="float32"), index(2, 0), (2, 2)),
        ],
        REALS,
        oracle=crop_and_resize,
        gives=["float32"],
    ),
    Case(
        "rotary_position_embedding",
        [
            *(
                call(x(2, 3, 4, 38), x(*angles), x(*angles), mode)
                for mode in (0, 1)
                for angles in [(1, 3, 1, 38), (2, 3, 4, 38), (4, 1)]
            ),
            call(x(0, 4), x(4), x(4)),
        ],
        FLOATS,
        oracle=rotate,
        gives=[SAME],
    ),
]
