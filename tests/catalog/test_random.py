"""The distributions of the random ops, with fixed seeds, and where their bits come from."""

import numpy as np
import opdock
import pytest
from opdock import ops, tensor
from scipy import stats

COUNT = 200_000
SHAPE = (COUNT,)
UNLIKELY = 1e-4


@pytest.mark.parametrize(
    ("draw", "distribution"),
    [
        (lambda: ops.rand(COUNT, seed=1), stats.uniform()),
        (lambda: ops.rand(COUNT, dtype=opdock.float64, seed=1), stats.uniform()),
        (lambda: ops.imag(ops.rand_like(ops.zeros(SHAPE, opdock.complex64), 1)), stats.uniform()),
        (lambda: ops.uniform(SHAPE, -2, tensor(3.0), 1), stats.uniform(-2, 5)),
        (lambda: ops.randn(COUNT, seed=1), stats.norm()),
        (lambda: ops.randn_like(ops.zeros(SHAPE, opdock.float64), 1), stats.norm()),
        (
            lambda: ops.real(ops.randn(COUNT, dtype=opdock.complex64, seed=1)),
            stats.norm(0, 0.5**0.5),
        ),
        (lambda: ops.standard_normal(SHAPE, 2), stats.norm()),
        (lambda: ops.normal(SHAPE, 3, 0.5, 1), stats.norm(3, 0.5)),
        (lambda: ops.standard_laplace(SHAPE, 1), stats.laplace()),
        (lambda: ops.laplace(SHAPE, -1, 2, 1), stats.laplace(-1, 2)),
        (lambda: ops.gamma(SHAPE, 3, 4, 1), stats.gamma(3, scale=1 / 4)),
        *(
            (lambda a=a: ops.random_gamma(SHAPE, tensor(a), 1), stats.gamma(a))
            for a in (0.2, 1.0, 500.0)
        ),
    ],
)
def test_continuous_distributions(draw, distribution):
    values = draw().asnumpy()
    assert stats.kstest(values, distribution.cdf).pvalue > UNLIKELY
    assert stats.pearsonr(values[1:], values[:-1]).pvalue > UNLIKELY


def discrete(*weights):
    return stats.rv_discrete(values=(range(len(weights)), np.divide(weights, sum(weights))))


WEIGHTS = tensor([1.0, 5.0, 0.0, 2.0])


@pytest.mark.parametrize(
    ("draw", "distribution"),
    [
        (lambda: ops.randint(-3, 4, SHAPE, 1), stats.randint(-3, 4)),
        # Plain multiplication would favour one value in three of this range.
        (lambda: ops.randint(-(2**62), 2**63 - 1, SHAPE, 1) % 3, stats.randint(0, 3)),
        (lambda: ops.randint_like(ops.zeros(SHAPE), 0, 9, 1), stats.randint(0, 9)),
        (lambda: ops.uniform(SHAPE, -2, 5, 1, opdock.int32), stats.randint(-2, 5)),
        (
            lambda: ops.rand(COUNT, dtype=opdock.bfloat16, seed=1).astype(float) * 256,
            stats.randint(0, 256),
        ),
        (lambda: ops.bernoulli(ops.zeros(SHAPE), 0.2, 1), stats.bernoulli(0.2)),
        (lambda: ops.multinomial(WEIGHTS, COUNT, seed=1), discrete(1, 5, 0, 2)),
        (
            lambda: ops.multinomial(ops.tile(WEIGHTS, (COUNT, 1)), 2, False, 1)[:, 0],
            discrete(1, 5, 0, 2),
        ),
        (
            lambda: ops.multinomial_with_replacement(WEIGHTS, 1, 2, COUNT, True),
            discrete(1, 5, 0, 2),
        ),
        (
            lambda: ops.stack([ops.randperm(5, 1, offset)[2] for offset in range(3000)]),
            stats.randint(0, 5),
        ),
        (
            lambda: ops.stack([ops.shuffle(ops.arange(5), seed)[0] for seed in range(3000)]),
            stats.randint(0, 5),
        ),
        *(
            (lambda r=r: ops.random_poisson(SHAPE, tensor(r), 1, opdock.int64), stats.poisson(r))
            for r in (0.3, 9.5, 10.0, 77.0, 2.0**30)
        ),
    ],
)
def test_discrete_distributions(draw, distribution):
    values = draw().asnumpy()
    edges = np.unique(distribution.ppf(np.linspace(0.001, 0.999, 40)))
    edges = edges[distribution.cdf(edges) < 1]
    expected = np.diff([0, *distribution.cdf(edges), 1]) * len(values)
    found = np.bincount(np.searchsorted(edges, values), minlength=len(expected))
    assert stats.chisquare(found, expected).pvalue > UNLIKELY


def philox(counter, key):
    for _ in range(10):
        left, right = counter[0] * 0xD2511F53, counter[2] * 0xCD9E8D57
        counter = [
            (right >> 32) ^ counter[1] ^ key[0],
            right % 2**32,
            (left >> 32) ^ counter[3] ^ key[1],
            left % 2**32,
        ]
        key = [(key[0] + 0x9E3779B9) % 2**32, (key[1] + 0xBB67AE85) % 2**32]
    return counter


def test_the_bits_are_those_of_philox():
    assert philox([0] * 4, [0, 0]) == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]
    words = [word for block in range(300) for word in philox([block, 0, 0, 9], [5, 7])]
    drawn = opdock.find_op("random_uniform")(1200, seed=(7 << 32) + 5, stream=9)
    assert drawn.tolist() == [(word >> 8) / 2**24 for word in words]


def test_one_seed_gives_the_same_bits_at_any_thread_count():
    results = set()
    for count in (1, 2, 7):
        with opdock.Runtime(thread_count=count):
            opdock.set_seed(5)
            draws = [
                ops.rand(1_000_000),
                ops.randn(COUNT),
                ops.gamma(SHAPE, 0.5, 1),
                ops.randperm(COUNT, -1),
            ]
        results.add(b"".join(each.asnumpy().tobytes() for each in draws))
    assert len(results) == 1


def test_without_a_seed_each_call_and_each_run_of_a_graph_draws_anew():
    graph = opdock.Graph()
    with graph.scope():
        graph.output("y", ops.rand(5) - ops.rand(5))
    model = graph.prepare()
    draws = [ops.rand(5), ops.rand(5), model.run()[0], model.run()[0]]
    assert len(set(ops.cat(draws).tolist())) == 20


def test_a_weight_of_zero_is_never_drawn():
    assert set(ops.multinomial(tensor([0.0, 1, 0]), COUNT, seed=1).tolist()) == {1}
    weights = np.random.default_rng(1).random(COUNT) * (np.arange(COUNT) % 16 != 0)
    assert weights[ops.multinomial(weights, COUNT, seed=1).asnumpy()].all()
    # What the smallest and the largest uniform number would choose.
    extremes = tensor([0, 1 - 2**-53], opdock.float64)
    assert opdock.find_op("search_sorted")(tensor([0.0, 1, 1]), extremes, True).tolist() == [1, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ops.multinomial(tensor([1.0, -1]), 1), "finite and not negative"),
        (lambda: ops.multinomial(tensor([0.0, 0]), 1), "not all be zero"),
        (lambda: ops.multinomial(tensor([0.0, 1]), 2, False), "as many positive weights"),
        (lambda: ops.bernoulli(ops.ones(2), 1.5), "p must be from 0 to 1"),
        (lambda: ops.normal((2,), 0, -1), "stddev must not be negative"),
        (lambda: ops.uniform((2,), 1, 1), "minval must be below maxval"),
        (lambda: ops.randint(0, 300, (2,), dtype=opdock.uint8), "do not fit uint8"),
        (lambda: ops.randperm(3000, dtype=opdock.float16), "do not fit float16"),
    ],
)
def test_a_bad_parameter_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
