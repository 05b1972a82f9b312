from case import Case, alike

CASES = [
    alike("add", "x, y", "np.add(x, y)"),
    Case("add", "ops.add(x, row)", "torch.add(x, row)", "np.add(x, row)", "broadcast"),
    alike("sub", "x, y", "np.subtract(x, y)"),
    alike("mul", "x, y", "np.multiply(x, y)"),
    Case("mul", "ops.mul(x, 1.5)", "torch.mul(x, 1.5)", "np.multiply(x, 1.5)", "scalar"),
    alike("div", "x, positive", "np.divide(x, positive)"),
    alike("exp", "x", "np.exp(x)"),
    alike("log", "positive", "np.log(positive)"),
    alike("erf", "x", "scipy.special.erf(x)"),
    alike("where", "mask, x, y", "np.where(mask, x, y)"),
    Case("cast", "ops.cast(x, half)", "x.to(half)", "x.astype(half)", "float16", 0),
    Case("cast", "ops.cast(x, integer)", "x.to(integer)", "x.astype(integer)", "int32", 0),
]
