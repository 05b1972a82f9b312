"""Shapes, dtypes and ranges. test_samplers.py checks the distributions."""

import numpy as np
import opdock

from ..table import BOOL, FLOATS, SAME, Case, call, given, mask, x

INDICES = ("int32", "int64")
TRUE = x(3, 2, low=0, high=4)


def choices(flags, count=256, *_):
    return np.zeros((count, flags.ndim), np.int32), np.zeros(count, bool)


def chooses_distinct_true_elements(results, flags, count=256, *_):
    places, is_valid = results
    np.testing.assert_array_equal(is_valid, np.arange(count) < flags.sum())
    assert flags[tuple(places[is_valid].T)].all()
    assert len(np.unique(places[is_valid], axis=0)) == is_valid.sum()
    assert not places[~is_valid].any()


def categories(logits, count, seed=0, dtype=np.int64):
    return np.zeros((len(logits), count), dtype)


def draws_possible_classes(results, logits, *_):
    assert np.isfinite(np.take_along_axis(logits, results[0].astype(int), 1)).all()


def candidates(true, _=1, count=5, *__):
    return np.zeros(count), np.zeros(true.shape), np.zeros(count)


def are_candidates(results, true, _=1, count=5, unique=True, end=5, seed=0, removes=False):
    drawn = results[0]
    assert ((drawn >= 0) & (drawn < end)).all()
    assert not unique or len(set(drawn)) == count
    assert not removes or not np.isin(drawn, true).any()
    assert (results[1] > 0).all() and (results[2] > 0).all()


def sampler(op, *calls):
    common = [
        call(TRUE, 2, 5, True, 5),
        call(TRUE, 2, 40, True, 200, 3),
        call(TRUE, 2, 9, False, 5, 1),
        call(x(0, 1), 1, 2, True, 9),
    ]
    gives = [SAME, "float32", "float32"]
    return Case(op, [*common, *calls], INDICES, candidates, verify=are_candidates, gives=gives)


CASES = [
    Case(
        "choice_with_mask",
        [call(mask(5, 7)), call(mask(300), 9, 1), call(mask(2, 3, 4), 5), call(mask(0, 2), 3)],
        BOOL,
        choices,
        verify=chooses_distinct_true_elements,
    ),
    Case(
        "random_categorical",
        [
            call(x(3, 37, special=False), 5),
            call(given([[-np.inf, 900, -np.inf]]), 9, 1, opdock.int16),
            call(x(0, 3), 2),
        ],
        FLOATS,
        categories,
        verify=draws_possible_classes,
    ),
    sampler(
        "uniform_candidate_sampler",
        call(TRUE, 2, 4, True, 9, 0, True),
        call(TRUE, 2, 50, False, 6, 0, True),
    ),
    sampler("log_uniform_candidate_sampler", call(x(3, 1, low=0, high=4))),
]
