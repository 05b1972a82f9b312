"""References, error bounds and graphs for the tests of matmul, conv and pool."""

import itertools

import numpy as np
import opdock
from opdock import ops, tensor

from .operands import assert_close, sample

conv = opdock.find_op("conv")
pool = opdock.find_op("pool")

ONLY_CPU = opdock.Runtime(disabled_plugins=["onednn"], thread_count=2)


def channels_last(array):
    rank = array.ndim
    stored = tensor(np.ascontiguousarray(np.moveaxis(array, 1, -1)))
    return ops.transpose(stored, (0, rank - 1, *range(1, rank - 1)))


def per_axis(value, rank):
    return [value] * rank if isinstance(value, int) else list(value)


def taps_of(padded, window, stride, dilation):
    """Each position in the window, with the elements that it meets in all the windows."""
    rank = padded.ndim - 2
    axes = list(zip(*(per_axis(each, rank) for each in (window, stride, dilation)), strict=True))
    for tap in itertools.product(*(range(width) for width, _, _ in axes)):
        slices = [
            slice(at * gap, size - (width - 1 - at) * gap, step)
            for at, size, (width, step, gap) in zip(tap, padded.shape[2:], axes, strict=True)
        ]
        yield tap, padded[(..., *slices)]


def pad(array, begin, end, value=0):
    rank = array.ndim - 2
    widths = zip(per_axis(begin, rank), per_axis(end, rank), strict=True)
    return np.pad(array, [(0, 0), (0, 0), *widths], constant_values=value)


def convolve(x, weight, bias=None, stride=1, pad_begin=0, pad_end=0, dilation=1, groups=1):
    filters, channels = weight.shape[:2]
    total = 0
    padded = pad(x.astype(np.float64), pad_begin, pad_end)
    for tap, values in taps_of(padded, weight.shape[2:], stride, dilation):
        factors = weight[(..., *tap)].reshape(groups, filters // groups, channels)
        pixels = values.shape[2:]
        with np.errstate(invalid="ignore"):
            terms = factors @ values.reshape(len(x), groups, channels, np.prod(pixels))
            total = total + terms.reshape(len(x), filters, *pixels)
    return total if bias is None else total + bias.reshape(-1, *[1] * (x.ndim - 2))


def multiply(left, right):
    with np.errstate(invalid="ignore"):
        return left.astype(np.float64) @ right.astype(np.float64)


def magnitudes(array):
    return np.nan_to_num(np.abs(array.astype(np.float64)), posinf=0)


def assert_product(result, left, right):
    scale = magnitudes(left) @ magnitudes(right)
    assert_close(result, multiply(left, right), left.dtype, scale, epsilons=8)


def assert_convolution(result, x, weight, bias=None, **options):
    scale = convolve(magnitudes(x), magnitudes(weight), **options).max(initial=0) + 1
    assert_close(result, convolve(x, weight, bias, **options), x.dtype, scale, epsilons=16)


def constant(value):
    return (tensor(value) if isinstance(value, np.ndarray) else value).as_constant()


def model_of(function, *inputs, free_axes=()):
    graph = opdock.Graph()
    symbols = [
        graph.input(
            f"input{number}",
            each.dtype,
            [None if axis in free_axes else size for axis, size in enumerate(each.shape)],
        )
        for number, each in enumerate(inputs)
    ]
    graph.output("output", function(*symbols))
    return graph.prepare()


def run_in_graph(function, *inputs):
    """The result, and the kernels that ran as (op, plugin)."""
    steps = []
    (result,) = model_of(function, *inputs).run(list(inputs), steps.append)
    return result, [(step.op, step.plugin) for step in steps]


def with_non_finite(array):
    """A copy in which a few scattered elements are NaN or infinite."""
    array = array.copy()
    places = np.random.default_rng(1).choice(array.size, 3, replace=False)
    array.reshape(-1)[places] = [np.nan, np.inf, -np.inf]
    return array


def relu(x):
    return np.maximum(x, 0) if isinstance(x, np.ndarray) else ops.relu(x)


def tanh(x):
    return np.tanh(x) if isinstance(x, np.ndarray) else ops.tanh(x)


# Each takes the product, a tensor of its shape, and two that broadcast to it.
SIMPLE_EPILOGUES = {
    "relu": lambda y, full, bias, mask: relu(y),
    "bias": lambda y, full, bias, mask: bias + y,
    "residual and relu": lambda y, full, bias, mask: relu(full + y),
    "bias and residual": lambda y, full, bias, mask: y + bias + full,
    "scaled and masked": lambda y, full, bias, mask: y / 3.0 + mask,
}
EPILOGUES = SIMPLE_EPILOGUES | {
    "three addends": lambda y, full, bias, mask: relu(y + bias + full + mask),
    "divides the constant": lambda y, full, bias, mask: 3.0 / (y * y + 1.0),
    "reuses the product": lambda y, full, bias, mask: (y + bias) * (tanh(y + bias) + 1.0),
    "gated": lambda y, full, bias, mask: tanh(y) * mask - full,
}


def check_epilogue(epilogue, operation, x, product, plugin, channel_axis=-1, layout=tensor):
    """`operation(x)` in a graph must be `product`, and run as one kernel with its epilogue."""
    shape, dtype = product.shape, x.dtype
    bias_shape = [shape[channel_axis]] + [1] * (-1 - channel_axis)
    mask_shape = [shape[0]] + [1] * (len(shape) - 1)
    extras = [sample(each, dtype, 7) for each in (shape, bias_shape, mask_shape)]
    result, kernels = run_in_graph(
        lambda x, *rest: epilogue(operation(x), *rest),
        layout(x),
        layout(extras[0]),
        *map(tensor, extras[1:]),
    )
    with np.errstate(invalid="ignore"):
        expected = epilogue(product, *extras)
    assert_close(result, expected, dtype, magnitudes(product).max(), epsilons=128)
    zeros = (expected == 0) & (result.asnumpy() == 0)
    np.testing.assert_array_equal(np.signbit(result.asnumpy()[zeros]), np.signbit(expected[zeros]))
    ran = [(op, name) for op, name in kernels if op != "copy"]
    assert [name for _, name in ran] == [plugin], kernels
