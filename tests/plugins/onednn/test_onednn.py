"""The onednn plugin against NumPy, and the calls that it leaves to the cpu plugin."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import opdock
import pytest
from opdock import ops, tensor

from ..cpu.operands import LAYOUTS, assert_close, sample
from ..cpu.products import (
    SIMPLE_EPILOGUES,
    assert_convolution,
    assert_product,
    channels_last,
    check_epilogue,
    constant,
    conv,
    convolve,
    model_of,
    multiply,
    run_in_graph,
    with_non_finite,
)

pytestmark = pytest.mark.skipif(
    "onednn" not in [plugin.name for plugin in opdock.plugins()],
    reason="the build found no threadpool build of oneDNN",
)

SAME = {"pad_begin": 1, "pad_end": 1}
CONVOLUTIONS = {
    "pointwise": ((2, 24, 7, 9), (40, 24, 1, 1), {}),
    "3x3": ((2, 19, 12, 13), (35, 19, 3, 3), SAME),
    "uneven": ((2, 8, 11, 23), (9, 8, 2, 4), {"stride": 2, "pad_end": (0, 1), "dilation": (2, 3)}),
    "groups": ((2, 32, 8, 8), (48, 16, 3, 3), {"groups": 2, **SAME}),
    "depthwise": ((2, 40, 9, 9), (40, 1, 3, 3), {"groups": 40, **SAME}),
    "1-d": ((2, 16, 50), (18, 16, 5), {"stride": 2}),
    "3-d": ((1, 8, 5, 6, 7), (16, 8, 3, 2, 3), SAME),
}


def runtime_in(mode):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPDOCK_ONEDNN", mode)
        runtime = opdock.Runtime(thread_count=3)
        with runtime:
            opdock.plugins(load=True)
    return runtime


@pytest.fixture(scope="module")
def forced():
    return runtime_in("always")


@pytest.fixture(autouse=True)
def always_onednn(forced):
    with forced:
        yield


def verdict(op, *args, **keywords):
    (row,) = [row for row in opdock.explain(op, *args, **keywords) if row.plugin == "onednn"]
    return row


@pytest.mark.parametrize(
    "shapes",
    [
        ((7, 33), (33, 17)),
        ((3, 50, 385), (385, 141)),
        ((2, 1, 7, 8), (3, 8, 24)),
        ((37,), (37, 5)),
        ((9, 37), (37,)),
    ],
    ids=str,
)
def test_products(shapes):
    left, right = sample(shapes[0]), sample(shapes[1], seed=1)
    assert verdict("matmul", tensor(left), tensor(right)).chosen
    for layout in LAYOUTS.values():
        assert_product(layout(left) @ tensor(right), left, right)
        assert_product(tensor(left) @ layout(right), left, right)
        weights = constant(layout(right))
        assert_product(run_in_graph(lambda x, weights=weights: x @ weights, left)[0], left, right)


@pytest.mark.parametrize("name", CONVOLUTIONS)
def test_convolutions(name):
    x, weight, options = CONVOLUTIONS[name]
    x, weight, bias = with_non_finite(sample(x)), sample(weight, seed=1), sample(weight[0])
    result, kernels = run_in_graph(
        lambda x: conv(x, constant(weight), constant(bias), **options), channels_last(x)
    )
    assert ("conv", "onednn") in kernels
    assert_convolution(result, x, weight, bias, **options)
    for layout in (tensor, channels_last):
        assert_convolution(conv(layout(x), tensor(weight), **options), x, weight, **options)


@pytest.mark.parametrize("name", SIMPLE_EPILOGUES)
def test_the_epilogues_of_products_keep_non_finite_values(name):
    x, weights = with_non_finite(sample((1, 26, 70))), sample((70, 147), seed=1)
    product = multiply(x, weights)
    check_epilogue(SIMPLE_EPILOGUES[name], lambda x: x @ constant(weights), x, product, "onednn")


@pytest.mark.parametrize("epilogue", SIMPLE_EPILOGUES)
@pytest.mark.parametrize("name", ["pointwise", "3x3", "depthwise"])
def test_the_epilogues_of_convolutions_keep_non_finite_values(name, epilogue):
    x, weight, options = CONVOLUTIONS[name]
    x, weight = with_non_finite(sample((1, *x[1:]))), sample(weight, seed=1)
    check_epilogue(
        SIMPLE_EPILOGUES[epilogue],
        lambda x: conv(x, constant(weight), **options),
        x,
        convolve(x, weight, **options),
        "onednn",
        channel_axis=-3,
        layout=channels_last,
    )


def test_another_epilogue_runs_apart():
    x, weights = with_non_finite(sample((9, 20))), sample((20, 30), seed=1)
    result, kernels = run_in_graph(lambda x: ops.tanh(x @ constant(weights)), x)
    assert [plugin for _, plugin in kernels] == ["onednn", "cpu"]
    assert_close(result, np.tanh(multiply(x, weights)), x.dtype, scale=16)


@pytest.mark.parametrize("mode", ["auto", "always"])
def test_a_new_length_repacks_no_weight(mode):
    with runtime_in(mode):
        right = sample((384, 200))
        weights = constant(right)
        model = model_of(lambda x: x @ weights, sample((1, 1, 384)), free_axes=(0, 1))
        for shape in [(1, 1, 384), (1, 7, 384), (4, 300, 384)]:
            left = sample(shape)
            assert_product(model.run(left)[0], left, right)
            assert opdock.counters().packs == 1


def test_a_model_runs_on_several_threads_at_once():
    right = sample((100, 90))
    inputs = [sample((80, 100), seed=seed) for seed in range(32)]
    model = model_of(lambda x: x @ constant(right), inputs[0])
    with ThreadPoolExecutor(4) as threads:
        for left, (result,) in zip(inputs, threads.map(model.run, inputs), strict=True):
            assert_product(result, left, right)


def test_it_says_why_it_leaves_a_call():
    images, weight = channels_last(sample((1, 64, 28, 28))), tensor(sample((64, 64, 3, 3)))
    with runtime_in("auto"):
        assert "so small" in verdict("matmul", ops.ones((4, 4)), ops.ones((4, 4))).reason
        assert "constant weights" in verdict("conv", images, weight).reason


def test_it_takes_a_large_depthwise_convolution_unasked():
    x, weight = sample((1, 64, 56, 56)), sample((64, 1, 3, 3), seed=1)
    with runtime_in("auto"):
        result, kernels = run_in_graph(
            lambda x: conv(x, constant(weight), groups=64), channels_last(x)
        )
    assert ("conv", "onednn") in kernels
    assert_convolution(result, x, weight, groups=64)


def test_an_unknown_mode_is_named():
    with runtime_in("never"):
        (plugin,) = [each for each in opdock.plugins() if each.name == "onednn"]
    assert 'OPDOCK_ONEDNN is "never"' in plugin.reason
