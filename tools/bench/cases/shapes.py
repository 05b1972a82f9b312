from case import Case, alike

CASES = [
    alike("ones", "shape", "np.ones(shape, np.float32)"),
    alike("zeros", "shape", "np.zeros(shape, np.float32)"),
    alike("full", "shape, 1.5", "np.full(shape, 1.5, np.float32)"),
    alike("reshape", "x, (-1,)", "x.reshape((-1,))"),
    Case("transpose", "ops.transpose(x, (1, 0))", "x.permute((1, 0))", "x.transpose((1, 0))"),
    Case("reshape", "ops.reshape(xt, (-1,))", "xt.reshape((-1,))", "xt.reshape((-1,))", "copying"),
    alike("cat", "(x, y), 1", "np.concatenate((x, y), 1)"),
]
