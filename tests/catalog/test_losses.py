"""Losses, activations and distances at extreme values and large sizes, and their errors."""

import numpy as np
import opdock
import pytest
import torch
from opdock import ops, tensor
from scipy.spatial import distance
from torch.nn import functional

INF = np.inf
RANDOM = np.random.default_rng(5)
SCORES = tensor([[1.0, 2.0, 3.0], [3.0, 1.0, 0.0]])
STEPS = ops.zeros((4, 1, 3))


def normal(*shape):
    return RANDOM.standard_normal(shape, np.float32)


def run(op, *arguments, **options):
    """Lists become tensors."""
    given = (tensor(each) if isinstance(each, list | np.ndarray) else each for each in arguments)
    result = getattr(ops, op)(*given, **options)
    return (result[0] if isinstance(result, tuple) else result).asnumpy()


@pytest.mark.parametrize(
    ("op", "arguments", "expected"),
    [
        ("log_softmax", ([3e38, 3e38, -INF],), [-np.log(2), -np.log(2), -INF]),
        ("log_softmax", ([0.0, -1e4],), [0, -1e4]),
        ("logsigmoid", ([-3e38, 80.0, INF],), [-3e38, -np.exp(-80), 0]),
        ("mish", ([3e38, -3e38, INF],), [3e38, 0, INF]),
        ("gumbel_softmax", ([-INF, 1e30, 0.0], 1e-20), [0, 1, 0]),
        ("hardtanh", ([2**62 + 1, 2**62 + 5], 0, 2**62 + 3), [2**62 + 1, 2**62 + 3]),
        ("soft_margin_loss", ([1e4, -1e4], [-1.0, -1.0], "none"), [1e4, 0]),
        ("huber_loss", ([1e30], [0.0]), 1e30),
        ("smooth_l1_loss", ([1e30], [0.0]), [1e30]),
        ("gaussian_nll_loss", ([1e25], [0.0], [1e25]), 0.5e25),
        ("cross_entropy", ([[1e30, 1e30]], [1]), np.log(2)),
        ("cross_entropy", ([[0.0, 0.0], [INF, -INF]], [1, -100]), np.log(2)),
        ("cross_entropy", ([[0.0, 0.0], [0.0, -INF]], [0, 1], [2.0, 0.0]), np.log(2)),
        ("cross_entropy", ([[0.0, 0.0, -INF]], [[0.5, 0.5, 0.0]]), np.log(2)),
        (
            "cross_entropy",
            ([[0.0, 0.0, -INF]], [0], [1.0, 1.0, 0.0], -100, "sum", 0.75),
            0.75 * np.log(2),
        ),
        ("cross_entropy", ([[0.0, 0.0]], [-100]), np.nan),
        ("nll_loss", ([[-INF, -2.0], [-INF, -INF]], [1, 7], None, 7), 2),
        ("kl_div", ([-INF, -1.0], [0.0, 1.0], "sum"), 1),
        (
            "binary_cross_entropy",
            ([1e-20, 1e-20], [0.0, 1.0], None, "none"),
            [1e-20, 20 * np.log(10)],
        ),
        (
            "binary_cross_entropy_with_logits",
            ([INF, -INF, INF, 50.0, np.nan], [1.0, 0.0, 0.0, 1.0, 0.0], None, None, "none"),
            [0, 0, INF, np.exp(-50), np.nan],
        ),
        ("binary_cross_entropy_with_logits", ([INF], [0.0], [0.0]), 0),
        ("binary_cross_entropy_with_logits", ([-INF], [1.0], None, [0.0]), 0),
        ("multi_margin_loss", ([[0.0, INF]], [0], 1, 1, [0.0, 1.0]), 0),
        ("multi_margin_loss", ([[INF, 0.0]], [0]), 0),
        (
            "multilabel_margin_loss",
            ([[0.0, -INF, -INF], [0.0, INF, INF], [np.nan, 0.0, 0.0]], [[0, -1, 0]] * 3, "none"),
            [0, INF, np.nan],
        ),
        (
            "cosine_embedding_loss",
            ([[1e30, 0.0], [0.0, 0.0]], [[1e-30, 0.0]] * 2, [1, 1], 0, "none"),
            [0, 1],
        ),
        ("ctc_loss", ([[[-INF, 0.0]], [[0.0, -INF]]], [[1]], (2,), (1,)), 0),
        ("ctc_loss", ([[[0.0, np.nan]], [[0.0, 0.0]], [[0.0, 0.0]]], [[1]], (3,), (1,)), np.nan),
        ("ctc_loss", ([[[0.0, 0.0]] * 2], [[1], [-9]], (0, 0), (1, 0), 0, "none"), [INF, 0]),
        (
            "cdist",
            ([[3e30, 0.0], [3e-30, 0.0]], [[0.0, 4e30], [0.0, 4e-30]]),
            [[5e30, 3e30], [4e30, 5e-30]],
        ),
        ("pdist", ([[0.0, 0.0], [9.0, 1.0], [0.0, 0.01]], 200.0), [9, 0.01, 9]),
        ("pdist", (np.array([[3e200, 0], [0, 4e200]]),), [5e200]),
        ("dist", ([3e30, 0.0], [0.0, 4e30]), 5e30),
    ],
)
def test_extreme_values(op, arguments, expected):
    result = run(op, *arguments)
    if result.dtype.kind == "i":
        assert result.tolist() == expected
    else:
        np.testing.assert_allclose(result, expected, 1e-6)


@pytest.mark.parametrize(
    ("op", "arguments", "message"),
    [
        ("celu", (SCORES, 0.0), "alpha must not be 0"),
        ("softshrink", (SCORES, -1.0), "lambd must not be negative"),
        ("glu", (SCORES,), "odd size 3"),
        ("prelu", (SCORES, [1.0, 2.0]), "weight has 2 slopes"),
        ("rrelu", (SCORES, 0.5, 0.25), "in order"),
        ("gumbel_softmax", (SCORES, 0.0), "tau must be positive"),
        *(
            (op, (SCORES, [0, target]), "classes from 0 to 2")
            for op in ("nll_loss", "cross_entropy", "multi_margin_loss")
            for target in (-1, 3, 2**32)
        ),
        ("nll_loss", (SCORES, [0]), r"target must have shape \[2\]"),
        ("nll_loss", (SCORES, [0, 1], [1.0]), r"weight must have shape \[3\]"),
        ("cross_entropy", (SCORES, [0, 1], None, -100, "mean", 1.5), "label_smoothing"),
        ("cross_entropy", (SCORES, SCORES, None, 1), "ignore_index"),
        ("multi_margin_loss", (SCORES, [0, 1], 3), "p must be 1 or 2"),
        ("multilabel_margin_loss", ([1.0, 2.0], [2, -1]), "classes from 0 to 1"),
        ("binary_cross_entropy", ([1.5], [1.0]), "logits are probabilities"),
        ("binary_cross_entropy", ([0.5], [-1.0]), "labels must be from 0 to 1"),
        ("binary_cross_entropy_with_logits", ([0.5], [1.0], SCORES), "does not broadcast"),
        ("kl_div", ([0.5], [-1.0]), "must not be negative"),
        ("gaussian_nll_loss", ([0.5], [0.5], [-1.0]), "must not be negative"),
        ("hinge_embedding_loss", ([0.5], [0.0]), "only 1 and -1"),
        ("cosine_embedding_loss", (SCORES, SCORES, [1, 0]), "only 1 and -1"),
        ("huber_loss", (SCORES, SCORES, "mean", 0.0), "delta must be positive"),
        ("ctc_loss", (STEPS, [[3]], (4,), (1,)), "classes from 0 to 2"),
        ("ctc_loss", (STEPS, [[1]], (5,), (1,)), "input_lengths holds 5"),
        ("ctc_loss", (STEPS, [[1]], (4,), (2,)), "target_lengths holds 2"),
        ("ctc_loss", (STEPS, [[1]], (4, 4), (1,)), "has 2 lengths"),
        ("ctc_loss", (STEPS, [[1]], (4,), (1,), 3), "blank is 3"),
        ("cdist", (SCORES, [[1.0]]), "rows have one length"),
        ("pdist", (SCORES, np.nan), "p must be at least 0"),
    ],
)
def test_errors(op, arguments, message):
    with pytest.raises(ValueError, match=message):
        run(op, *arguments)


@pytest.mark.parametrize("shape", [(301, 5), (70, 300), (3, 200_000)])
@pytest.mark.parametrize("p", [1.0, 2.0, 2.5, INF])
def test_distances_of_near_points_keep_their_digits(shape, p):
    points = normal(*shape) + 1000
    expected = distance.pdist(points.astype(float), "minkowski", p=p)
    np.testing.assert_allclose(run("pdist", points, p), expected, 1e-6)
    np.testing.assert_allclose(run("cdist", points, points, p), distance.squareform(expected), 1e-6)


def long_sequences():
    lengths = RANDOM.integers(200, 300, 40), RANDOM.integers(0, 70, 40)
    return normal(300, 40, 20) - 3, RANDOM.integers(1, 20, (40, 70)), *lengths


LARGE = {
    "ctc_loss": long_sequences(),
    "cross_entropy": (normal(300, 1001) * 20, RANDOM.integers(0, 1001, 300)),
    "multilabel_margin_loss": (normal(70, 301), RANDOM.integers(-1, 301, (70, 301))),
    "cdist": (normal(2, 300, 150), normal(70, 150)),
    "pdist": (normal(300, 150),),
}


@pytest.mark.parametrize("op", LARGE)
def test_large_inputs_give_the_same_bits_on_any_number_of_threads(op):
    wide = (each.astype(float) if each.dtype.kind == "f" else each for each in LARGE[op])
    expected = (getattr(functional, op, None) or torch.cdist)(*map(torch.from_numpy, wide))
    before, results = opdock.get_num_threads(), []
    try:
        for threads in (1, 3):
            opdock.set_num_threads(threads)
            results.append(run(op, *LARGE[op]))
    finally:
        opdock.set_num_threads(before)
    np.testing.assert_array_equal(*results)
    np.testing.assert_allclose(results[0], expected, 2e-6)
