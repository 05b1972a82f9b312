"""Ops on images and boxes that the peers lack, as their users write them. `peer` is the library."""

from typing import Any


def crop_and_resize(torch: Any, image: Any, boxes: Any, size: int) -> Any:
    """All the crops of one image, sampled on one tall grid."""
    steps, corners = torch.linspace(0, 1, size), (boxes * 2 - 1).T[..., None, None]
    across = torch.lerp(corners[1], corners[3], steps)
    down = torch.lerp(corners[0], corners[2], steps[:, None])
    grid = torch.stack(torch.broadcast_tensors(across, down), -1).view(1, -1, size, 2)
    crops = torch.nn.functional.grid_sample(image.permute(0, 3, 1, 2), grid, align_corners=True)
    return crops[0].permute(1, 2, 0).unflatten(0, (-1, size))


def rotary_position_embedding(peer: Any, x: Any, cos: Any, sin: Any, mode: int) -> Any:
    if mode == 1:
        return x * cos + peer.stack([-x[..., 1::2], x[..., ::2]], -1).reshape(x.shape) * sin
    half = x.shape[-1] // 2
    return x * cos + peer.concatenate([-x[..., half:], x[..., :half]], -1) * sin


def sides(boxes: Any) -> Any:
    return boxes[:, 2:] - boxes[:, :2] + 1


def centres(boxes: Any) -> Any:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def iou(peer: Any, anchors: Any, truths: Any) -> Any:
    own, true = anchors.T, truths.T[..., None]
    width = peer.minimum(own[2], true[2]) - peer.maximum(own[0], true[0]) + 1
    height = peer.minimum(own[3], true[3]) - peer.maximum(own[1], true[1]) + 1
    shared = width.clip(0) * height.clip(0)
    return shared / (sides(anchors).prod(1) + sides(truths).prod(1)[:, None] - shared)


def bounding_box_encode(peer: Any, anchors: Any, truths: Any) -> Any:
    units = sides(anchors)
    return peer.hstack(
        [(centres(truths) - centres(anchors)) / units, peer.log(sides(truths) / units)]
    )


def bounding_box_decode(peer: Any, anchors: Any, deltas: Any, square: tuple[int, int]) -> Any:
    units = sides(anchors)
    centre = centres(anchors) + units * deltas[:, :2]
    reach = (units * peer.exp(deltas[:, 2:].clip(-4.135, 4.135)) - 1) / 2
    return peer.hstack([centre - reach, centre + reach]).clip(0, square[0])


def check_valid(_: Any, boxes: Any, image: Any) -> Any:
    last, (left, top, right, bottom) = image[:2] * image[2] - 1, boxes.T
    return (left >= 0) & (top >= 0) & (right <= last[1]) & (bottom <= last[0])


def edge_integral(peer: Any, start: Any, end: Any, across: Any, down: Any) -> Any:
    """Of y dx between two complex points, with both coordinates clamped."""
    left, right = start.real.clip(-across, across), end.real.clip(-across, across)
    slope = (end.imag - start.imag) / (end.real - start.real)
    first, last = start.imag + (left - start.real) * slope, end.imag + (right - end.real) * slope
    low, high = first.clip(-down, down), last.clip(-down, down)
    shift = peer.nan_to_num((low - first - last + high) * (low - high) / (last - first))
    return peer.nan_to_num((right - left) * (low + high + shift) / 2)


def rotated_iou(peer: Any, boxes: Any, queries: Any) -> Any:
    own, frame = boxes[0].T[..., None], queries[0].T
    back = peer.exp(-1j * peer.deg2rad(frame[4]))
    centre = (own[0] - frame[0] + (own[1] - frame[1]) * 1j) * back
    turn = peer.exp(1j * peer.deg2rad(own[4])) * back / 2
    signs = [(-1, 1j), (1, 1j), (1, -1j), (-1, -1j)]
    corners = [centre + (own[2] * x + own[3] * y) * turn for x, y in signs]
    shared = sum(
        edge_integral(peer, corners[index - 1], corners[index], frame[2] / 2, frame[3] / 2)
        for index in range(4)
    )
    return (shared / (own[2] * own[3] + frame[2] * frame[3] - shared))[None]
