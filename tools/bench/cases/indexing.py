from case import Case

CASES = [
    Case("gather", "ops.gather(x, rows, 0)", "torch.index_select(x, 0, rows)", "x.take(rows, 0)"),
]
