"""The ops on images and boxes: hard cases, large sizes and errors."""

import numpy as np
import opdock
import pytest
from opdock import ops, tensor

gather_sum = opdock.find_op("gather_sum")


def floats(values):
    return tensor(np.array(values, np.float32))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("index_dtype", ["int32", "int64"])
@pytest.mark.parametrize("taps", [1, 2, 4, 37])
@pytest.mark.parametrize(("rows", "inner", "points"), [(41, 1, 1203), (3, 3, 3001), (7, 131, 75)])
def test_gather_sum_is_right_at_any_thread_count(
    rng, dtype, index_dtype, taps, rows, inner, points
):
    array = rng.integers(-9, 9, (2, rows, 50, inner)).astype(dtype)
    indices = rng.integers(0, 50, (taps, 2, points)).astype(index_dtype)
    weights = rng.integers(-3, 3, indices.shape).astype(dtype)
    expected = [
        np.einsum("rtpi,tp->rpi", array[n][:, indices[:, n]], weights[:, n]) for n in (0, 1)
    ]
    for count in (1, 3):
        with opdock.Runtime(thread_count=count):
            result = gather_sum(tensor(array), tensor(indices), tensor(weights), 2, 1)
            np.testing.assert_array_equal(result, expected)


@pytest.mark.parametrize("index", [-1, 3, 2**32])
def test_gather_sum_refuses_an_index_out_of_range(index):
    with pytest.raises(IndexError, match=f"index {index} is out of range"):
        gather_sum(ops.ones(3), tensor(np.array([[0, index]])), ops.ones((1, 2)), 0)


@pytest.mark.parametrize(
    ("mode", "expected"), [("nearest", [0, 3, 6]), ("nearest-exact", [1, 4, 7])]
)
def test_nearest_coordinates(mode, expected):
    assert ops.interpolate(floats([[range(9)]]), 3, mode=mode).tolist() == [[expected]]


@pytest.mark.parametrize("half", [0, 1])
def test_nearest_coordinates_are_exact_at_every_ratio(half):
    mode = "nearest-exact" if half else "nearest"
    for old, new in [*np.ndindex(30, 30), (2**24 + 2, 6)]:
        line = ops.arange(old + 1).reshape(1, 1, -1)
        expected = (2 * np.arange(new + 1) + half) * (old + 1) // (2 * new + 2)
        np.testing.assert_array_equal(ops.interpolate(line, new + 1, mode=mode)[0, 0], expected)


@pytest.mark.parametrize("inner", [1, 2])
def test_a_sum_of_many_taps_does_not_drift(inner):
    taps = (3_000_000, 1)
    total = gather_sum(ops.ones((1, inner)), ops.zeros(taps, opdock.int32), ops.full(taps, 0.1), 0)
    np.testing.assert_allclose(total, 300_000, rtol=5e-7)


def test_a_sample_of_no_weight_spreads_no_infinity():
    image = floats([[[[1, np.inf], [np.nan, 4]]]])
    resized = ops.interpolate(image, 3, mode="bilinear", align_corners=True)
    np.testing.assert_array_equal(resized[:, :, ::2, ::2], image)
    points = floats([[[[-1, -1], [1, -1], [9, -1], [np.inf, 0], [-1e30, 1e30]]]])
    assert ops.grid_sample(image, points, align_corners=True).tolist() == [[[[1, np.inf, 0, 0, 0]]]]


@pytest.mark.parametrize("mode", ["bilinear", "nearest"])
@pytest.mark.parametrize("padding_mode", ["zeros", "border", "reflection"])
def test_a_coordinate_of_nan_gives_nan(mode, padding_mode):
    points = floats([[[[np.nan, 0], [9, np.nan]]]])
    assert np.isnan(ops.grid_sample(ops.ones((1, 1, 3, 3)), points, mode, padding_mode)).all()


def test_a_crop_of_the_whole_image_never_extrapolates():
    whole, first = floats([[0, 0, 1, 1], [1, 1, 0, 0]]), tensor(np.zeros(2, np.int32))
    for count in range(1, 60):
        crops = ops.crop_and_resize(ops.ones((1, 8, 30, 1)), whole, first, (count, count))
        np.testing.assert_allclose(crops, 1, rtol=1e-6)


def test_rotated_boxes_that_are_apart_or_flat_give_exactly_zero(rng):
    near = rng.uniform([0, 0, 1, 1, 0], [1, 1, 3, 3, 360], (1, 50, 5))
    for other in (np.add(near, [0, 6, 0, 0, 0]), near * [1, 1, 0, 1, 1]):
        assert not ops.rotated_iou(tensor(near), tensor(other)).asnumpy().any()
    near[0, 0, 4] = np.nan
    assert np.isnan(ops.rotated_iou(tensor(near), tensor(near))[0, 0]).all()


@pytest.mark.parametrize("dtype", ["uint8", "float16", "float32", "complex128"])
@pytest.mark.parametrize(
    ("mode", "theirs"),
    [("constant", "constant"), ("reflect", "reflect"), ("replicate", "edge"), ("circular", "wrap")],
)
def test_pad_of_any_axes(rng, dtype, mode, theirs):
    for shape in [(3, 5, 41, 37), (9, 70, 30, 3), (30_000, 1), (2, 70_000), (5, 1, 2, 3, 2)] * 4:
        array = rng.integers(0, 200, shape).astype(dtype)
        widths = rng.integers(0, 5, (len(shape), 2)) * rng.integers(0, 2, (len(shape), 1))
        options = {"constant_values": 7} if mode == "constant" else {}
        expected = np.pad(array, widths, theirs, **options)
        for value in (7, tensor(np.array([7], dtype)), floats(7)) if options else (None,):
            result = ops.pad(tensor(array), widths[::-1].ravel().tolist(), mode, value)
            np.testing.assert_array_equal(result.asnumpy(), expected, strict=True)


def test_pad_reads_the_value_of_each_call():
    assert [ops.pad(ops.ones(1), (1, 0), value=each)[0].item() for each in (2.0, 3.0)] == [2, 3]


def test_an_unchanged_result_is_a_copy():
    image = ops.ones((1, 1, 2, 2))
    for result in (ops.pad(image, (0, -1)), ops.interpolate(image, 2), ops.pixel_shuffle(image, 1)):
        result += 1
    assert image.asnumpy().max() == 1


IMAGE, BOXES = (1, 2, 3, 4), (2, 4)
ERRORS = [
    ("pad", [IMAGE], [(1, 2, 3)], "needs two for each"),
    ("pad", [(3,)], [(1, 1, 1, 1)], "needs two for each"),
    ("pad", [IMAGE], [(-3, -2)], "removes more than the 4"),
    ("pad", [IMAGE], [(-(2**63), 0)], "removes more than the 4"),
    ("pad", [IMAGE], [(2**62, 2**62)], "too long"),
    ("pad", [IMAGE], [(1, 1), "reflect", 2], "only the constant mode"),
    ("pad", [(2, 0)], [(1, 1), "circular"], "nothing to repeat"),
    ("padding", [(2, 2)], [], "must have size 1"),
    ("pixel_shuffle", [IMAGE], [2], "2 channels do not fill"),
    ("pixel_unshuffle", [IMAGE], [2], "do not tile"),
    ("interpolate", [IMAGE], [], "either size or scale_factor"),
    ("interpolate", [IMAGE], [2, 2.0], "either size or scale_factor"),
    ("interpolate", [IMAGE], [None, (2.0,)], "a list of 2"),
    ("interpolate", [IMAGE], [None, 0.1], "a size of 0"),
    ("interpolate", [IMAGE], [None, np.nan], "a size of nan"),
    ("interpolate", [IMAGE], [2, None, "linear"], "3 axes"),
    ("interpolate", [IMAGE], [2, None, "area", True], "align_corners is only"),
    ("interpolate", [IMAGE], [2, None, "area", None, True], "needs a scale_factor"),
    ("interpolate", [(1, 1, 0)], [2], "nothing to sample"),
    ("grid_sample", [IMAGE, (1, 2, 2, 3)], [], "2 coordinates"),
    ("grid_sample", [(1, 1, 0, 2), (1, 2, 2, 2)], [], "nothing to sample"),
    ("affine_grid", [(2, 2, 3)], [IMAGE], r"theta must have shape \[1, 2, 3\]"),
    ("crop_and_resize", [IMAGE, (1, 4)], [tensor(np.array([1])), (2, 2)], "one of the 1 images"),
    ("rotary_position_embedding", [(3,), (3,), (3,)], [], "even size"),
    ("rotary_position_embedding", [(4,), BOXES, (4,)], [], "must broadcast to x"),
    ("rotary_position_embedding", [(4,), (4,), (4,)], [2], "0 or 1"),
    ("iou", [BOXES, (2, 5)], [], r"gt_boxes must have shape \[n, 4\]"),
    ("bounding_box_encode", [BOXES, BOXES], [(0.0,)], "means must have 4"),
    ("bounding_box_decode", [BOXES, (1, 4)], [(9, 9)], "deltas must have shape"),
    ("check_valid", [BOXES, (2,)], [], "img_metas must have shape"),
    ("rotated_iou", [(1, 2, 5), (2, 2, 5)], [], "must be"),
    ("rotated_iou", [(1, 2, 5), (1, 3, 5)], [False, 0, False], "each box needs one query"),
]


@pytest.mark.parametrize(("op", "shapes", "rest", "message"), ERRORS)
def test_an_error_names_its_cause(op, shapes, rest, message):
    with pytest.raises(ValueError, match=message):
        getattr(ops, op)(*map(ops.ones, shapes), *rest)


def test_only_the_nearest_modes_take_integers():
    with pytest.raises(TypeError, match="only the nearest modes take uint8"):
        ops.interpolate(ops.ones(IMAGE, opdock.uint8), 2, mode="bilinear")
