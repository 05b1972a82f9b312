"""What the layers store, how often they drop, and what they refuse."""

import numpy as np
import opdock
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from opdock import Parameter, ops, tensor
from scipy import stats
from torch.nn import functional

BATCH = np.random.default_rng(0).normal(3, 2, (6, 4, 5)).astype(np.float32)
ONES = np.ones(4, np.float32)


@pytest.mark.parametrize("in_graph", [False, True])
def test_each_training_step_moves_the_running_statistics(in_graph):
    mean, variance = Parameter(ONES), Parameter(ONES)
    theirs = torch.ones(4), torch.ones(4)

    def step(batch):
        return ops.batch_norm(batch, mean, variance, ONES, ONES, True, 0.25)

    if in_graph:
        graph = opdock.Graph()
        graph.output("y", step(graph.input("x", opdock.float32, (None, 4, 5))))
        step = graph.prepare().run
        assert_array_equal(mean, ONES)
    for _ in range(3):
        step(tensor(BATCH))
        functional.batch_norm(torch.from_numpy(BATCH), *theirs, training=True, momentum=0.25)
        assert_allclose([mean, variance], theirs, rtol=1e-6)


@pytest.mark.parametrize(
    ("batch", "weight", "message"),
    [(BATCH, ONES[:3], "weight must have shape"), (BATCH[:1, :, :1], ONES, "more than one value")],
)
def test_a_refused_training_step_changes_nothing(batch, weight, message):
    mean, variance = tensor(ONES), tensor(ONES)
    with pytest.raises(ValueError, match=f"^batch_norm: .*{message}"):
        ops.batch_norm(batch, mean, variance, weight, ONES, True)
    assert_array_equal([mean, variance], [ONES, ONES])


def test_only_the_named_rows_of_a_table_are_scaled_down():
    table = tensor([[3.0, 4], [6, 8], [0.3, 0.4]])
    with pytest.raises(IndexError):
        ops.embedding(tensor([0, 3]), table, max_norm=1.0)
    assert table[0].tolist() == [3, 4]
    ops.embedding(tensor([0, 2, 0]), table, max_norm=1.0)
    assert_allclose(table, [[0.6, 0.8], [6, 8], [0.3, 0.4]], rtol=1e-6)


def test_a_row_whose_norm_overflows_is_scaled_down():
    table = tensor([[2.4e38, 3.2e38]])
    assert_allclose(ops.embedding(tensor([0]), table, max_norm=1.0), [[0.6, 0.8]], rtol=1e-6)


@pytest.mark.parametrize("mean", [np.zeros(4, ">f4"), np.zeros(4, "f4,u1")["f0"]])
def test_a_store_that_would_reach_only_a_copy_is_refused(mean):
    with pytest.raises(ValueError, match="read-only"):
        ops.batch_norm(BATCH, mean, ONES.copy(), ONES, ONES, True)
    with pytest.raises(ValueError, match="read-only"):
        ops.assign(mean, ONES)
    assert ops.add(mean, 1).tolist() == [1] * 4


@pytest.mark.parametrize("training", [False, True])
def test_explain_shows_what_a_call_stores(training):
    steps = opdock.explain(ops.batch_norm, BATCH, ONES, ONES, ONES, ONES, training)
    assert ("running_statistics" in [step.op for step in steps]) == training


@pytest.mark.parametrize(
    "layer", [ops.dropout, ops.dropout1d, ops.lrn, lambda x: ops.group_norm(x, 2)]
)
def test_an_open_batch_keeps_the_type(layer):
    graph = opdock.Graph()
    result = layer(graph.input("x", opdock.float32, (None, 4, 5)))
    assert (result.dtype, result.shape) == (opdock.float32, (None, 4, 5))
    graph.output("y", result)
    assert graph.prepare().run(BATCH)[0].shape == BATCH.shape


def test_dropping_nothing_keeps_every_digit():
    assert ops.dropout(tensor([2**60 + 1]), 0.0).tolist() == [2**60 + 1]


@pytest.mark.parametrize("op", [ops.dropout, ops.dropout1d, ops.dropout2d, ops.dropout3d])
def test_dropout_drops_its_share(op):
    opdock.set_seed(1)
    rank = 2 + int(op.__name__[7:8] or 0)
    result = op(ops.ones((300, 400, 1, 1, 1)[:rank]), 0.2).asnumpy()
    assert set(np.unique(result)) == {0, 1.25}
    assert stats.binomtest(int((result == 0).sum()), result.size, 0.2).pvalue > 1e-4
    assert not op(ops.full((2, 2, 1, 1, 1)[:rank], np.inf), 1.0).asnumpy().any()


def test_adaptive_windows_match_at_every_pair_of_sizes():
    for size in range(1, 14):
        values = np.random.default_rng(size).integers(0, 3, (2, size, size)).astype(float)
        for count in range(1, 16):
            theirs = functional.adaptive_max_pool2d(torch.from_numpy(values), count, True)
            assert_array_equal(ops.adaptive_max_pool2d(values, count, True)[1], theirs[1])
            theirs = functional.adaptive_avg_pool2d(torch.from_numpy(values), count)
            assert_allclose(ops.adaptive_avg_pool2d(values, count), theirs, rtol=1e-14)


def test_one_axis_may_grow_while_another_shrinks():
    row = np.arange(300_001.0).reshape(1, 1, -1)
    assert (ops.adaptive_avg_pool2d(row, (300_000, 1)).asnumpy() == 150_000).all()
    assert (ops.adaptive_max_pool2d(row, (300_000, 1), True)[1].asnumpy() == 300_000).all()


def test_a_tap_that_is_moved_infinitely_far_reads_zero():
    moves = np.float32([[np.inf, np.nan, 0], [-np.inf, 0, 0], [1, 1, 1]]).reshape(1, 3, 1, 3)
    result = ops.deformable_conv2d(ops.ones((1, 1, 1, 3)), ops.ones((1,) * 4), moves, 1, 1, 0)
    assert_array_equal(result.reshape(3), [0, np.nan, 1])


def test_an_infinite_power_pools_maxima():
    assert ops.lp_pool1d(tensor([[1.0, 3, 2, -5]]), np.inf, 2).tolist() == [[3, 2]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ops.adaptive_avg_pool2d(BATCH, (1, 2, 3)), "output_size must have 2 items"),
        (lambda: ops.adaptive_avg_pool2d(BATCH, 0), "output_size must be positive"),
        (lambda: ops.adaptive_avg_pool2d(BATCH, 2**62), "too large"),
        (lambda: ops.fractional_max_pool3d(BATCH[None], 3, 3), "3 windows of 3 do not fit"),
        (lambda: ops.max_unpool1d(BATCH, -np.ones(BATCH.shape, int), 2), "from 0 to below 10"),
        (lambda: ops.unfold(BATCH, 5), "longer than the axis"),
        (lambda: ops.fold(BATCH, 9, 2), "has 64 patches, and the input has 5"),
        (lambda: ops.group_norm(BATCH, 3), "4 channels do not make 3 groups"),
        (lambda: ops.embedding(tensor([-1]), BATCH[0]), "input must not be negative"),
        (lambda: ops.max_pool3d(BATCH[None, None], 2**30, padding=2**29), "at most .* cells"),
        (lambda: ops.avg_pool2d(ops.ones((1, 16, 2, 2)), 2**30, 2**30, 2**29), "at most .* cells"),
        (lambda: ops.group_norm(BATCH, 2, eps=-1.0), "eps must not be negative"),
        (lambda: ops.batch_norm(BATCH, *[ONES] * 4, eps=-1.0), "eps must not be negative"),
        (lambda: ops.embedding(tensor([0]), tensor([[1.0]]), None, 1.0, np.nan), "norm_type must"),
        (lambda: ops.dropout(np.int8([100])), "does not fit int8"),
        (lambda: ops.dropout(tensor([2**60 + 1])), "too large to be exact"),
        (lambda: ops.dropout(BATCH, 1.5), "p must be from 0 to 1"),
        (lambda: ops.flatten(BATCH, start_dim=2, end_dim=1), "comes after end_dim"),
        (lambda: ops.ctc_greedy_decoder(BATCH, tensor([7, 1, 1, 1])), "from 0 to 6"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
