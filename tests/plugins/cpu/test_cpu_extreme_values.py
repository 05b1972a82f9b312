"""Values at the ends of their dtypes give the right result or an error, and never wrap."""

import bisect
import statistics

import numpy as np
import opdock
import pytest
from numpy.testing import assert_array_equal
from opdock import ops, tensor


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("ops.arange(0, 300, 100, dtype=int8)", "from 0 to 200 do not fit int8"),
        ("ops.arange(2**31 - 1, 2**31 + 1, dtype=int32)", "do not fit int32"),
        ("ops.arange(1, -2, -1, dtype=uint8)", "from -1 to 1 do not fit uint8"),
        ("ops.arange(126.5, 129, dtype=int8)", "a term does not fit int8"),
        ("ops.arange(tensor(2**63 + 2))", "end does not fit int64"),
        ("ops.scatter_max(tensor([1], int8), tensor([0]), tensor([200]))", "does not fit int8"),
        ("ops.scatter_div(tensor([9], uint8), tensor([0]), tensor([-1]))", "does not fit uint8"),
        ("ops.uniform((3,), tensor(2**32), tensor(2**32 + 5), dtype=int32)", "minval does not fit"),
        ("ops.random_poisson((2,), tensor([1e12]), dtype=int32)", "does not fit int32"),
        ("ops.count_nonzero(ops.ones(256), dtype=uint8)", "a count does not fit uint8"),
        ("ops.sparse_segment_mean(ops.ones(1), tensor([0]), tensor([2**63 - 1]))", "too many"),
        ("ops.diag_embed(ops.ones(1), -(2**63))", "offset is too large"),
        ("ops.bucketize(ops.ones(1), [3, float('nan'), 0])", "without NaN"),
        ("ops.bucketize(tensor([1]), [2**53 + 1, 2**53])", "ascending order"),
        ("ops.gather_nd(ops.ones((2, 3)), tensor([[0, 3]]))", "for axis 1 of size 3"),
    ],
)
def test_what_does_not_fit_is_an_error(call, message):
    name = call[4 : call.index("(")]
    with pytest.raises((ValueError, IndexError), match=f"^{name}: .*{message}"):
        eval(call, vars(opdock).copy())


def test_the_last_values_that_fit_are_taken():
    assert ops.arange(-128, 128, 255, dtype=opdock.int8).tolist() == [-128, 127]
    assert ops.arange(126.5, 128, dtype=opdock.int8).tolist() == [126, 127]
    assert ops.scatter_max(tensor([1], "int8"), tensor([0]), tensor([127])).tolist() == [127]


def test_an_update_that_does_not_fit_leaves_the_target_unchanged():
    target = tensor([1, 1], "int8")
    with pytest.raises(ValueError, match="does not fit"):
        ops.scatter_max(target, tensor([0, 1]), tensor([5, 300]))
    assert target.tolist() == [1, 1]


@pytest.mark.parametrize("right", [False, True])
@pytest.mark.parametrize("dtype", ["int8", "uint32", "int64", "uint64"])
def test_bucketize_compares_integers_exactly(dtype, right):
    limits = np.iinfo(dtype)
    values = [limits.min, 0, 1, 2, limits.max - 1, limits.max]
    boundaries = [-np.inf, -1e30, -0.5, 0.5, 1, 1.5, limits.max - 1, limits.max, 1e30]
    find = bisect.bisect_right if right else bisect.bisect_left
    found = ops.bucketize(tensor(values, dtype), boundaries, right=right)
    assert found.tolist() == [find(boundaries, value) for value in values]


@pytest.mark.parametrize(
    ("values", "dtype", "arguments", "counts"),
    [
        ([0.1, 0.25, 0.3], "float32", (2, 0.1, 0.3), [1, 2]),
        ([0.7, 0.75, 0.9], "float16", (2, 0.7, 0.9), [2, 1]),
        ([1, 2], "float32", (2, 1, 1 + 1e-12), [1, 0]),
        ([-1, 1], "float16", (2, -1e6, 1e6), [1, 1]),
        ([-1e308, 0, 1e308], "float64", (4, -1e308, 1e308), [1, 0, 1, 1]),
        ([-1e308, 0, 1e308], "float64", (4,), [1, 0, 1, 1]),
        ([0, 6e307, 1e308], "float64", (4, 0, 1e308), [1, 0, 1, 1]),
        ([1e20, 1e20], "float32", (3,), [0, 2, 0]),
        ([2**60, 2**60 + 1, 2**60 + 2], "int64", (3,), [1, 1, 1]),
        ([-(2**63), 2**63 - 1], "int64", (2,), [1, 1]),
    ],
)
def test_histc_counts_each_element_in_its_bin(values, dtype, arguments, counts):
    assert ops.histc(tensor(values, dtype), *arguments).tolist() == counts


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        ([1_700_000_000, 1_700_000_001, 1_700_000_005], "int32"),
        ([2**60 + 2, 2**60], "int64"),
        ([2**63 - 1, -(2**63)], "int64"),
        ([2**64 - 1, 2**64 - 4], "uint64"),
    ],
)
def test_the_spread_of_large_integers_keeps_their_digits(values, dtype):
    spread, mean = ops.std_mean(tensor(values, dtype))
    assert spread.dtype == mean.dtype == opdock.float32
    assert spread.item() == pytest.approx(statistics.pstdev(values))
    assert mean.item() == pytest.approx(statistics.mean(values), abs=1, rel=1e-6)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(("start", "end"), [(-3, 7), (0, 100), (-29, 20)])
def test_linspace_gives_whole_steps_exactly(start, end, dtype):
    terms = ops.linspace(tensor(start, dtype), tensor(end, dtype), end - start + 1)
    assert_array_equal(terms.asnumpy(), np.arange(start, end + 1))


def test_a_point_costs_nothing_for_the_size_of_its_axes():
    tall = ops.broadcast_to(tensor(7), (2, 2**40))
    assert tall[tensor([1]), tensor([-1])].tolist() == [7]
