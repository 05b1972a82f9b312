import numpy as np
from case import Case, own
from numpy.typing import NDArray
from operands import Draw, define

define(
    channels=lambda d: d.images.shape[1],
    scales=lambda d: abs(d.normal(d.channels)) + 0.5,
    image_size=lambda d: d.images.shape[2:],
    sequences=lambda d: d.images.reshape(*d.images.shape[:2], -1),
    volumes=lambda d: d.normal(d.pick(1, 1, 4), d.pick(1, 16, 32), *[d.near(3, 24, 48)] * 3),
    sequence_filters=lambda d: d.normal(d.channels, d.channels, 3),
    volume_filters=lambda d: d.normal(d.volumes.shape[1], d.volumes.shape[1], 3, 3, 3),
    volume_steps=lambda d: d.random.random((*d.volumes.shape[:2], 3), "float32"),
    dense_weights=lambda d: d.right.T.copy(),
    dense_bias=lambda d: d.normal(len(d.dense_weights)),
    short_rows=lambda d: d.normal(d.near(2, 128, 2048), d.pick(2, 32, 64)),
    forms=lambda d: d.normal(*[d.short_rows.shape[1]] * 3),
    few_images=lambda d: d.images[:2],
    patches=lambda d: d.normal(
        len(d.few_images), 9 * d.channels, (d.image_size[0] - 2) * (d.image_size[1] - 2)
    ),
    patch_cells=lambda d: d.patches.reshape(len(d.patches), d.channels, 9, -1),
    experts=lambda d: d.random.integers(0, 8, (d.height, 2)),
    token_places=lambda d: d.random.permutation(d.height // 2 * 2),
    token_weights=lambda d: d.normal(d.height // 2, 2),
    step_scores=lambda d: d.normal(d.height, d.pick(1, 16, 32), d.pick(4, 32, 128)),
    step_counts=lambda d: d.random.integers(d.height, d.height + 1, d.step_scores.shape[1]),
    pixel_filters=lambda d: d.normal(d.channels, d.channels, 1, 1),
    moves=lambda d: d.normal(len(d.few_images), 3, *d.image_size),
)


def define_maxima(count: int, source: str) -> None:
    """Half of the source on each spatial axis, and the first cell of each window."""

    def winners(d: Draw) -> NDArray[np.int64]:
        shape = getattr(d, f"maxima{count}").shape
        cells = np.ravel_multi_index(tuple(2 * np.indices(shape[2:])), 2 * np.array(shape[2:]))
        return np.broadcast_to(cells, shape).copy()

    def maxima(d: Draw) -> NDArray[np.float32]:
        shape = getattr(d, source).shape
        return d.normal(*shape[:2], *(size // 2 for size in shape[2:]))

    define(**{f"maxima{count}": maxima, f"winners{count}": winners})


def functional(op: str, operands: str, tolerance: float | None = 1e-4) -> Case:
    return Case(op, f"ops.{op}({operands})", f"F.{op}({operands})", tolerance=tolerance)


INPUTS = {1: "sequences", 2: "images", 3: "volumes"}
for count, source in INPUTS.items():
    define_maxima(count, source)

CASES = [
    functional("conv1d", "sequences, sequence_filters"),
    functional("conv3d", "volumes, volume_filters"),
    functional("max_pool3d", "volumes, 2"),
    functional("avg_pool1d", "sequences, 2, 2"),
    functional("avg_pool3d", "volumes, 2, 2"),
    *(functional(f"adaptive_avg_pool{n}d", f"{INPUTS[n]}, 7") for n in (1, 2, 3)),
    *(functional(f"adaptive_max_pool{n}d", f"{INPUTS[n]}, 7") for n in (1, 2)),
    *(functional(f"lp_pool{n}d", f"{INPUTS[n]}, 2, 2") for n in (1, 2)),
    *(functional(f"max_unpool{n}d", f"maxima{n}, winners{n}, 2") for n in (1, 2, 3)),
    functional("fractional_max_pool3d", "volumes, 2, None, 0.5, False, volume_steps"),
    functional("group_norm", "images, max(channels // 8, 1), scales, scales"),
    functional("batch_norm", "images, scales, scales, scales, scales"),
    Case("rms_norm", "ops.rms_norm(x, row)[0]", "F.rms_norm(x, (width,), row, 1e-6)"),
    own("lrn", "images, 2", "F.local_response_norm(images, 5, 5.0, 0.5)"),
    own("bias_add", "images, scales", *["images + scales[:, None, None]"] * 2),
    own(
        "dense",
        "left, dense_weights, dense_bias",
        "F.linear(left, dense_weights, dense_bias)",
        "left @ dense_weights.T + dense_bias",
    ),
    own("bidense", "short_rows, short_rows, forms", "F.bilinear(short_rows, short_rows, forms)"),
    own("flatten", "images", "images.flatten(1)", "images.reshape(len(images), -1)"),
    own("embedding", "rows, x", "F.embedding(rows, x)", "x[rows]"),
    functional("dropout", "x", None),
    *(functional(f"dropout{n}d", INPUTS[n], None) for n in (1, 2, 3)),
    functional("unfold", "few_images, 3"),
    functional("fold", "patches, image_size, 3"),
    own("col2im", "patch_cells, image_size, 3, 1, 0, 1", "F.fold(patches, image_size, 3)"),
    own(
        "moe_token_permute",
        "x, experts",
        "x[(order := experts.flatten().argsort(stable=True)) // 2], order.argsort()",
    ),
    own(
        "moe_token_unpermute",
        "x, token_places, token_weights",
        "(x[token_places].view(-1, 2, width) * token_weights[..., None]).sum(1)",
    ),
    Case(
        "ctc_greedy_decoder",
        "ops.ctc_greedy_decoder(step_scores, step_counts)[1]",
        "torch.cat([(run := best.unique_consecutive())[run != step_scores.shape[2] - 1]"
        " for best in step_scores.max(2)[1].T])",
    ),
    own(
        "deformable_conv2d",
        "few_images, pixel_filters, moves, 1, 1, 0",
        "vision.deform_conv2d(few_images, moves[:, [1, 0]], pixel_filters, mask=moves[:, 2:])",
    ),
]
