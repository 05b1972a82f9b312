from case import Case, alike
from operands import define

define(filters=lambda d: d.normal(d.images.shape[1], d.images.shape[1], 3, 3))

CASES = [
    alike("tanh", "x", "np.tanh(x)"),
    alike("sigmoid", "x", "1 / (1 + np.exp(-x))"),
    alike("relu", "x", "np.maximum(x, 0)"),
    Case("gelu", "ops.gelu(x)", "F.gelu(x)"),
    Case("silu", "ops.silu(x)", "F.silu(x)", "x / (1 + np.exp(-x))"),
    alike("softmax", "x, -1", None),
    Case(
        "layer_norm", "ops.layer_norm(x, (width,), row, row)", "F.layer_norm(x, (width,), row, row)"
    ),
    Case("conv2d", "ops.conv2d(images, filters)", "F.conv2d(images, filters)"),
    Case("max_pool2d", "ops.max_pool2d(images, 3, 2)", "F.max_pool2d(images, 3, 2)"),
    Case("avg_pool2d", "ops.avg_pool2d(images, 2, 2)", "F.avg_pool2d(images, 2, 2)"),
    Case("mse_loss", "ops.mse_loss(x, y)", "F.mse_loss(x, y)", "np.square(x - y).mean()"),
]
