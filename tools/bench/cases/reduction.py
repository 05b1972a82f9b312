from case import Case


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
]
