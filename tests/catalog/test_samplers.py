"""The distributions of the random activations and of the samplers, with fixed seeds."""

import numpy as np
import opdock
import pytest
from opdock import ops, tensor
from scipy import stats

COUNT = 50_000
UNLIKELY = 1e-4
SHARES = np.array([0.1, 0.6, 0.3])
LOGITS = tensor(np.log(SHARES) + 1000)
TRUE = tensor([[1], [3]])
ZIPF = np.diff(np.log1p(np.arange(7))) / np.log(7)


def assert_follows(drawn, shares):
    counts = np.bincount(np.ravel(drawn), minlength=len(shares))
    shares = np.divide(shares, np.sum(shares))
    assert not counts[shares == 0].any()
    assert stats.chisquare(counts[shares > 0], shares[shares > 0] * counts.sum()).pvalue > UNLIKELY


@pytest.fixture(autouse=True)
def seeded():
    opdock.set_seed(1)


def test_rrelu_draws_a_uniform_slope_for_each_element():
    slopes = -ops.rrelu(ops.full((COUNT,), -1.0), 0.25, 0.75).asnumpy()
    assert stats.kstest(slopes, stats.uniform(0.25, 0.5).cdf).pvalue > UNLIKELY


@pytest.mark.parametrize("hard", [False, True])
def test_gumbel_softmax_peaks_with_the_probabilities_of_the_softmax(hard):
    drawn = ops.gumbel_softmax(ops.tile(LOGITS, (COUNT, 1)), 2.0, hard)
    assert_follows(drawn.asnumpy().argmax(1), SHARES)


def test_gumbel_softmax_divides_logistic_odds_by_the_temperature():
    drawn = ops.gumbel_softmax(ops.zeros((COUNT, 2)), 4.0).asnumpy()
    odds = np.log(drawn[:, 0] / drawn[:, 1])
    assert stats.kstest(odds, stats.logistic(0, 0.25).cdf).pvalue > UNLIKELY


def test_random_categorical_follows_the_softmax():
    assert_follows(ops.random_categorical(LOGITS[None], COUNT).asnumpy(), SHARES)


@pytest.mark.parametrize("count", [2, 8])
def test_choice_with_mask_favours_no_element(count):
    flags = np.arange(20) % 5 > 0
    drawn = [ops.choice_with_mask(tensor(flags), count)[0].asnumpy()[-1] for _ in range(1000)]
    assert_follows(drawn, flags)


@pytest.mark.parametrize("removes", [False, True])
def test_uniform_candidates(removes):
    drawn, *expected = ops.uniform_candidate_sampler(TRUE, 1, COUNT, False, 5, 0, removes)
    assert_follows(drawn.asnumpy(), [1, not removes, 1, not removes, 1])
    assert all((each.asnumpy() == COUNT / 5).all() for each in expected)


def test_removing_the_true_classes_must_leave_enough():
    with pytest.raises(ValueError, match="too few classes"):
        ops.uniform_candidate_sampler(TRUE, 1, 3, True, 4, 0, True)


def test_log_uniform_candidates():
    drawn, true, sampled = ops.log_uniform_candidate_sampler(TRUE, 1, COUNT, False, 6)
    assert_follows(drawn.asnumpy(), ZIPF)
    np.testing.assert_allclose(true.asnumpy(), COUNT * ZIPF[TRUE.asnumpy()], 1e-6)
    np.testing.assert_allclose(sampled.asnumpy(), COUNT * ZIPF[drawn.asnumpy()], 1e-6)


def test_distinct_log_uniform_candidates_are_expected_by_the_number_of_draws():
    drawn, _, expected = ops.log_uniform_candidate_sampler(TRUE, 1, 6, True, 6, 2)
    # A seed's first draws are the same, whether or not repeats are rejected.
    first = ops.log_uniform_candidate_sampler(TRUE, 1, 6, False, 6, 2)[0].asnumpy()
    distinct = list(dict.fromkeys(first))
    assert drawn.asnumpy().tolist()[: len(distinct)] == distinct
    draws = np.log1p(-expected.asnumpy()) / np.log1p(-ZIPF[drawn.asnumpy()])
    assert round(draws[0]) > 6
    np.testing.assert_allclose(draws, round(draws[0]), 0.01)


@pytest.mark.parametrize("op", [ops.uniform_candidate_sampler, ops.log_uniform_candidate_sampler])
class TestCandidateSamplers:
    def test_a_huge_range_takes_no_memory_and_a_seed_repeats(self, op):
        first, second, third = (
            op(TRUE, 1, 99, True, 2**50, seed)[0].asnumpy() for seed in (7, 7, 0)
        )
        assert len(set(first)) == 99
        assert first.tolist() == second.tolist() != third.tolist()

    @pytest.mark.parametrize(
        ("arguments", "message"),
        [
            ((1, 6, True, 5), "only 5 classes"),
            ((1, 2, True, 3), "classes from 0 to 2"),
            ((2, 2, True, 5), "as num_true says"),
        ],
    )
    def test_errors(self, op, arguments, message):
        with pytest.raises(ValueError, match=message):
            op(TRUE, *arguments)


@pytest.mark.parametrize("row", [[-np.inf, -np.inf], [0, np.nan], [0, np.inf]])
def test_random_categorical_refuses_a_row_without_a_distribution(row):
    with pytest.raises(ValueError, match="finite largest"):
        ops.random_categorical(tensor([row]), 1)
