import image_definitions
import numpy as np
from case import Case
from numpy.typing import NDArray
from operands import Draw, define


def upright_boxes(draw: Draw, count: int) -> NDArray[np.float32]:
    low = draw.random.uniform(0, 300, (count, 2))
    return np.hstack([low, low + draw.random.uniform(5, 200, (count, 2))]).astype(np.float32)


def tilted_boxes(draw: Draw) -> NDArray[np.float32]:
    shape = (1, draw.near(4, 128, 512), 5)
    return draw.random.uniform([0, 0, 5, 5, 0], [99, 99, 50, 50, 180], shape).astype(np.float32)


define(
    by_definition=lambda _: image_definitions,
    maps=lambda d: d.normal(
        d.pick(1, 1, 8), d.pick(4, 32, 32), 2 * d.near(2, 28, 64), 2 * d.near(2, 28, 64)
    ),
    larger=lambda d: tuple(size * 7 // 4 for size in d.maps.shape[2:]),
    smaller=lambda d: tuple(size * 5 // 8 for size in d.maps.shape[2:]),
    thetas=lambda d: np.eye(2, 3, dtype=np.float32) + d.normal(len(d.maps), 2, 3) / 8,
    grid_size=lambda d: (len(d.maps), 1, d.near(4, 256, 1024), d.near(4, 256, 1024)),
    flow=lambda d: d.random.uniform(-1, 1, (len(d.maps), *d.maps.shape[2:], 2)).astype(np.float32),
    one_wide=lambda d: d.normal(d.count // 8, 1),
    pixels=lambda d: d.maps[:1].transpose(0, 2, 3, 1).copy(),
    regions=lambda d: d.random.uniform(0, 1, (d.near(2, 32, 1024), 4)).astype(np.float32),
    region_images=lambda d: np.zeros(len(d.regions), np.int32),
    heads=lambda d: d.normal(1, d.near(2, 256, 4096), d.pick(2, 8, 32), d.pick(4, 128, 128)),
    cosines=lambda d: d.normal(1, d.heads.shape[1], 1, d.heads.shape[3]),
    sines=lambda d: d.normal(*d.cosines.shape),
    priors=lambda d: upright_boxes(d, d.near(4, 2048, 32768)),
    targets=lambda d: upright_boxes(d, d.near(4, 128, 256)),
    anchors=lambda d: upright_boxes(d, d.near(4, 32768, 2**21)),
    truths=lambda d: upright_boxes(d, len(d.anchors)),
    box_deltas=lambda d: d.normal(*d.anchors.shape) / 4,
    image_meta=lambda _: np.array([400, 300, 1], np.float32),
    tilted=tilted_boxes,
    tilted_queries=tilted_boxes,
)


def functional(op: str, operands: str, numpy: str | None = None, variant: str = "") -> Case:
    return Case(op, f"ops.{op}({operands})", f"F.{op}({operands})", numpy, variant)


def defined(op: str, operands: str, variant: str = "") -> Case:
    peers = [f"by_definition.{op}({library}, {operands})" for library in ("torch", "np")]
    return Case(op, f"ops.{op}({operands})", peers[0], peers[1], variant)


CASES = [
    *(
        functional("pad", f"maps, (1, 2, 2, 1), '{mode}'", f"np.pad(maps, {widths}, '{own}')", mode)
        for widths in ["((0, 0), (0, 0), (2, 1), (1, 2))"]
        for mode, own in [("constant", "constant"), ("reflect", "reflect"), ("circular", "wrap")]
    ),
    Case("padding", "ops.padding(one_wide)", "F.pad(one_wide, (0, 7))"),
    functional("pixel_shuffle", "maps, 2"),
    functional("pixel_unshuffle", "maps, 2"),
    functional("interpolate", "maps, scale_factor=2.0", variant="nearest"),
    functional("interpolate", "maps, larger, mode='bilinear'", variant="bilinear"),
    functional("interpolate", "maps, smaller, mode='bilinear'", variant="bilinear, shrinking"),
    functional("interpolate", "maps, larger, None, 'bicubic', True", variant="bicubic"),
    functional("interpolate", "maps, smaller, mode='area'", variant="area"),
    functional("grid_sample", "maps, flow, align_corners=False"),
    functional("affine_grid", "thetas, grid_size, False"),
    Case(
        "crop_and_resize",
        "ops.crop_and_resize(pixels, regions, region_images, (14, 14))",
        "by_definition.crop_and_resize(torch, pixels, regions, 14)",
    ),
    defined("rotary_position_embedding", "heads, cosines, sines, 0", "halves"),
    defined("rotary_position_embedding", "heads, cosines, sines, 1", "pairs"),
    defined("iou", "priors, targets"),
    defined("bounding_box_encode", "anchors, truths"),
    defined("bounding_box_decode", "anchors, box_deltas, (400, 400)"),
    defined("check_valid", "anchors, image_meta"),
    defined("rotated_iou", "tilted, tilted_queries"),
]
