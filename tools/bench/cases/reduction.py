import numpy as np
from case import Case, alike, own
from operands import define

define(
    bounds=lambda d: np.sort(d.row),
    edges=lambda d: np.sort(d.normal(9)),
    edge_list=lambda d: d.edges.tolist(),
    classes=lambda d: d.random.integers(0, d.width, d.height),
    labels=lambda d: d.integers.ravel(),
    sorted_labels=lambda d: np.sort(d.labels),
    around_one=lambda d: 1 + d.x / 100,
    everywhere=lambda d: d.positive > 0,
    nowhere=lambda d: d.positive < 0,
)


def along_each_axis(op: str, numpy: str, tolerance: float = 1e-4) -> list[Case]:
    return [
        Case(
            op,
            f"ops.{op}(x{axis})",
            f"torch.{op}(x{axis})",
            f"x.{numpy}({axis[2:]})",
            variant,
            tolerance,
        )
        for variant, axis in (("all", ""), ("inner", ", 1"), ("outer", ", 0"))
    ]


CASES = [
    # Sums of random numbers cancel, so their errors are large beside them.
    *along_each_axis("sum", "sum", 1e-2),
    *along_each_axis("mean", "mean"),
    *along_each_axis("amax", "max"),
    *along_each_axis("argmax", "argmax", 0),
    Case("sort", "ops.sort(x)", "torch.sort(x)", "np.sort(x), np.argsort(x)", tolerance=0),
    *along_each_axis("amin", "min"),
    *along_each_axis("argmin", "argmin", 0),
    alike("prod", "around_one, 1", "around_one.prod(1)"),
    alike("all", "everywhere, 1", "everywhere.all(1)"),
    alike("any", "nowhere, 1", "nowhere.any(1)"),
    alike("count_nonzero", "x, 1", "np.count_nonzero(x, 1)"),
    alike("logsumexp", "x, 1", None),
    alike("max", "x, 1", "x.max(1), x.argmax(1)"),
    alike("min", "x, 1", "x.min(1), x.argmin(1)"),
    own("aminmax", "x", "torch.aminmax(x, dim=0)", "x.min(0), x.max(0)"),
    own("var", "x, 1", "torch.var(x, 1, correction=0)", "x.var(1)"),
    own("std", "x, 1", "torch.std(x, 1, correction=0)", "x.std(1)"),
    own("var_mean", "x, 0", "torch.var_mean(x, 0, correction=0)", "x.var(0), x.mean(0)"),
    own("std_mean", "x", "torch.std_mean(x, correction=0)", "x.std(), x.mean()"),
    alike("nansum", "x, 1", "np.nansum(x, 1)"),
    alike("nanmean", "x, 1", "np.nanmean(x, 1)"),
    alike("median", "x, 1", None),
    alike("nanmedian", "x, 1", None),
    alike("histc", "x", None, 1e-3),
    alike("bincount", "labels", "np.bincount(labels)"),
    alike("cumsum", "x, 1", "x.cumsum(1)"),
    own("cumsum", "x, 0", "torch.cumsum(x, 0)", "x.cumsum(0)", "outer"),
    Case("cumsum", "ops.cumsum(flat, 0)", "torch.cumsum(flat, 0)", "flat.cumsum()", "vector", 1e-2),
    alike("cumprod", "around_one, 1", "around_one.cumprod(1)"),
    alike("cummax", "x, 1", None),
    alike("cummin", "x, 1", None),
    alike("logcumsumexp", "x, 1", None),
    alike("argsort", "x", "np.argsort(x)", None),
    alike("msort", "x", "np.sort(x, 0)"),
    alike("topk", "x, 3", None),
    own("intopk", "x, classes, 2", "(x > x.gather(1, classes[:, None])).sum(1) < 2"),
    alike("searchsorted", "bounds, x", None),
    own("bucketize", "x, edge_list", "torch.bucketize(x, edges, out_int32=True)"),
    # The peers give the elements in another order.
    Case(
        "unique", "ops.unique(labels)", "torch.unique(labels, return_inverse=True)", tolerance=None
    ),
    Case(
        "unique_with_pad",
        "ops.unique_with_pad(labels, 0)[1]",
        "torch.unique(labels, return_inverse=True)[1]",
        tolerance=None,
    ),
    alike("unique_consecutive", "sorted_labels", None),
]
