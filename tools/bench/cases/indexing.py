import numpy as np
from case import alike, own
from operands import define

define(
    # Without repeats, so that the peers' results are defined.
    order=lambda d: d.random.permutation(d.height),
    listed=lambda d: tuple(d.order.tolist()),
    row_points=lambda d: d.order[:, None].copy(),
    places=lambda d: d.random.permuted(np.broadcast_to(np.arange(d.width), d.shape).copy(), axis=1),
    points=lambda d: d.random.integers(0, d.shape, (d.count // 4, 2)),
    near_one=lambda d: 1 + d.y * 1e-6,
    sorted_ids=lambda d: np.arange(d.height) // 4,
    ids=lambda d: d.sorted_ids[d.order],
    segments=lambda d: (d.height + 3) // 4,
    thin=lambda d: d.normal(*d.x[:, ::2].shape),
)

# PyTorch's method that updates the rows `order`. With an underscore, it works in place.
UPDATES = {
    "update": "index_copy{}(0, order, near_one)",
    "add": "index_add{}(0, order, near_one)",
    "sub": "index_add{}(0, order, near_one, alpha=-1)",
    "mul": "index_reduce{}(0, order, near_one, 'prod')",
    "div": "index_reduce{}(0, order, near_one.reciprocal(), 'prod')",
    "max": "index_reduce{}(0, order, near_one, 'amax')",
    "min": "index_reduce{}(0, order, near_one, 'amin')",
}
EMPTY = "torch.empty(segments, width).index_reduce_(0, ids, x, '{}', include_self=False)"

CASES = [
    own("gather", "x, rows, 0", "torch.index_select(x, 0, rows)", "x.take(rows, 0)"),
    alike("index_select", "x, 0, rows", "x.take(rows, 0)"),
    own(
        "gather_elements", "x, 1, places", "x.gather(1, places)", "np.take_along_axis(x, places, 1)"
    ),
    own("gather_nd", "x, points", "x[points[:, 0], points[:, 1]]", "x[points[:, 0], points[:, 1]]"),
    alike("argwhere", "mask", "np.argwhere(mask)"),
    alike("nonzero", "mask", "np.argwhere(mask)"),
    alike("masked_select", "x, mask", "x[mask]"),
    alike("scatter", "x, 1, places, y", None),
    own("tensor_scatter_elements", "x, places, y, 1, 'add'", "x.scatter_add(1, places, y)"),
    alike("index_fill", "x, 0, rows, 1.5", None),
    alike("select_scatter", "x, row, 0, 1", None),
    alike("slice_scatter", "x, thin, 1, 0, width, 2", None),
    own("scatter_nd", "row_points, y, shape", "torch.zeros(shape).index_add_(0, order, y)"),
    own("index_add", "x, rows, y, 0", "x.index_add_(0, rows, y)"),
    own("inplace_index_add", "x, rows, y, 0", "x.index_add_(0, rows, y)"),
    own("assign", "x, y", "x.copy_(y)", "np.positive(y, out=x)"),
    own("assign_add", "x, y", "x.add_(y)", "np.add(x, y, out=x)"),
    own("assign_sub", "x, y", "x.sub_(y)", "np.subtract(x, y, out=x)"),
    own(
        "unsorted_segment_sum",
        "x, ids, segments",
        "torch.zeros(segments, width).index_add_(0, ids, x)",
    ),
    own("unsorted_segment_prod", "x, ids, segments", EMPTY.format("prod")),
    own("unsorted_segment_max", "x, ids, segments", EMPTY.format("amax")),
    own("unsorted_segment_min", "x, ids, segments", EMPTY.format("amin")),
    own(
        "sparse_segment_mean",
        "x, rows, sorted_ids",
        "F.embedding_bag(rows, x, torch.searchsorted(sorted_ids, torch.arange(segments)))",
    ),
]
for name, method in UPDATES.items():
    in_place, copying = "x." + method.format("_"), "x." + method.format("")
    if name != "sub":
        CASES.append(own(f"scatter_{name}", "x, order, near_one", in_place))
    if name != "update":
        CASES.append(own(f"scatter_nd_{name}", "x, row_points, near_one", in_place))
        CASES.append(own(f"tensor_scatter_{name}", "x, row_points, near_one", copying))
    if name in ("update", "add", "sub"):
        CASES.append(own(f"inplace_{name}", "x, near_one, listed", copying))
