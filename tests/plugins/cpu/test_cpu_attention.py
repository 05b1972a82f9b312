"""The tiled kernel of `attention`, beside NumPy."""

import numpy as np
import opdock
import pytest
from opdock import tensor

from .operands import FLOATS, LAYOUTS, assert_close, sample, widest

# Batch, heads, key heads, queries, keys, features and the values' features.
SIZES = {
    "one tile": (2, 4, 2, 37, 45, 24, 40),
    "several blocks and tiles": (1, 2, 1, 260, 1100, 8, 5),
    "split keys": (1, 1, 1, 30, 3100, 4, 4),
    "decoding": (2, 6, 2, 1, 600, 80, 144),
    "decoding with split keys": (1, 7, 1, 1, 5005, 19, 16),
    "wide heads": (1, 1, 1, 26, 70, 530, 260),
    "two strips that are not packed": (1, 2, 1, 9, 70, 8, 8),
}


def attention(**arguments):
    return opdock.find_op("attention")(**arguments, return_statistics=True)


def operands(sizes, dtype="float32"):
    batch, heads, key_heads, queries, keys, features, value_features = sizes
    return {
        "query": sample((batch, heads, queries, features), dtype, 1),
        "key": sample((batch, key_heads, keys, features), dtype, 2),
        "value": sample((batch, key_heads, keys, value_features), dtype, 3),
        "scale": features**-0.5,
    }


def options(sizes, dtype="float32"):
    batch, heads, _, queries, keys, *_ = sizes
    random = np.random.default_rng(0)
    columns, ends = np.arange(keys), np.arange(queries)[:, None] + keys - queries - 2
    return {
        "bias": {"bias": sample((heads, queries, keys), dtype)},
        "mask with holes": {"mask": sample((batch, 1, queries, keys), bool)},
        "band as a mask": {"mask": (columns > ends) | (columns < ends - keys // 2)},
        "bounds": {"bounds": np.sort(random.integers(-2, keys + 2, (batch, queries, 2)))},
        "bits": {"kept_bits": sample((heads, queries, (keys + 7) // 8), "uint8")},
    }


def everything(sizes, dtype="float32"):
    chosen = options(sizes, dtype)
    del chosen["band as a mask"]
    return operands(sizes, dtype) | {name: each[name] for each in chosen.values() for name in each}


def expected(query, key, value, scale, bias=None, mask=False, bounds=None, kept_bits=None):
    key, value = (widest(each).repeat(query.shape[1] // key.shape[1], 1) for each in (key, value))
    scores = widest(query) @ key.swapaxes(2, 3) * scale + (0 if bias is None else widest(bias))
    columns = np.arange(key.shape[2])
    if bounds is not None:
        mask = mask | (columns < bounds[:, None, :, :1]) | (columns >= bounds[:, None, :, 1:])
    scores = np.where(mask, -np.inf, scores)
    peaks = scores.max(3)
    weights = np.exp(scores - np.nan_to_num(peaks, neginf=0)[..., None])
    sums = weights.sum(3)
    if kept_bits is not None:
        weights = weights * np.unpackbits(kept_bits, -1, len(columns), "little")
    return weights @ value / np.maximum(sums, 1)[..., None], peaks, sums


def as_tensors(arguments, place=tensor):
    return {name: each if np.isscalar(each) else place(each) for name, each in arguments.items()}


def check(results, arguments):
    dtype = arguments["query"].dtype
    wide = np.dtype("float64" if dtype == "float64" else "float32")
    for ours, theirs, own in zip(results, expected(**arguments), [dtype, wide, wide], strict=True):
        largest = np.abs(theirs[np.isfinite(theirs)]).max(initial=1)
        assert_close(ours, theirs, own, largest, 16 if own == wide else 1)


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
@pytest.mark.parametrize("name", SIZES)
def test_each_option_alone_and_all_together(name, dtype):
    plain = operands(SIZES[name], dtype)
    calls = [plain | option for option in options(SIZES[name], dtype).values()]
    for arguments in [plain, *calls, everything(SIZES[name], dtype)]:
        check(attention(**as_tensors(arguments)), arguments)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", ["one tile", "decoding"])
def test_strided_operands(name, layout):
    arguments = everything(SIZES[name])
    check(attention(**as_tensors(arguments, LAYOUTS[layout])), arguments)


def paged(arguments, length):
    """The cache in shuffled pages. Those that no query sees are -1 in the table."""
    batch, heads, keys, _ = arguments["key"].shape
    order = np.random.default_rng(0).permutation(batch * keys // length)
    pools = {
        name: arguments[name].reshape(batch, heads, keys // length, length, -1).swapaxes(1, 2)
        for name in ("key", "value")
    }
    table = np.argsort(order).reshape(batch, -1)
    table[np.arange(keys // length) * length >= arguments["bounds"][..., 1].max(1)[:, None]] = -1
    pools = {name: np.concatenate(pool)[order] for name, pool in pools.items()}
    return arguments | pools | {"pages": table}


@pytest.mark.parametrize("cache", ["float16", "int8"])
@pytest.mark.parametrize("name", SIZES)
def test_a_paged_cache_of_another_dtype(name, cache):
    arguments = everything(SIZES[name])
    arguments |= {each: operands(SIZES[name], cache)[each] for each in ("key", "value")}
    arguments["scale"] /= 100 if cache == "int8" else 1
    check(attention(**as_tensors(paged(arguments, 5))), arguments)


@pytest.mark.parametrize("name", SIZES)
def test_what_a_query_does_not_see_cannot_spoil_it(name):
    arguments = everything(SIZES[name])
    column = int(np.median(arguments["bounds"]))
    spoiled = arguments | {name: arguments[name].copy() for name in ("key", "value")}
    spoiled["key"][:, :, column], spoiled["value"][:, :, column] = np.nan, np.inf
    first, end = np.moveaxis(arguments["bounds"][:, None], -1, 0)
    sees_it = (first <= column) & (column < end) & ~arguments["mask"][..., column]
    wanted = np.where(sees_it[..., None], np.nan, expected(**arguments)[0])
    assert_close(attention(**as_tensors(spoiled))[0], wanted, np.float32, 1, 32)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("length", [9, 700])
def test_a_value_that_is_not_finite_reaches_one_feature_of_the_queries_that_see_it(length, bad):
    arguments = operands((1, 2, 1, length, length, 8, 19))
    arguments["bounds"] = np.arange(1, length + 1)[None, :, None] * np.array([0, 1])
    wanted = expected(**arguments)[0]
    for key, feature in [(0, 0), (3, 18), (4, 5), (length - 2, 7)]:
        arguments["value"][0, 0, key, feature] = wanted[0, :, key:, feature] = bad
    np.testing.assert_allclose(attention(**as_tensors(arguments))[0], wanted, atol=1e-5)


def test_scores_far_beyond_the_range_of_exp():
    arguments = operands(SIZES["split keys"], "float64") | {"scale": 3000.0}
    output = attention(**as_tensors(arguments))[0]
    np.testing.assert_allclose(output, expected(**arguments)[0], atol=1e-9)
    lowest = np.full((1, 1), np.finfo("float32").min)
    arguments = operands(SIZES["one tile"]) | {"scale": 0.0}
    assert_close(
        attention(**as_tensors(arguments), bias=tensor(lowest))[0],
        expected(**arguments)[0],
        np.float32,
        1,
    )


@pytest.fixture(scope="module")
def runtimes():
    return [opdock.Runtime(thread_count=count) for count in (1, 2, 7)]


@pytest.mark.parametrize("name", SIZES)
def test_results_have_the_same_bits_at_any_thread_count(name, runtimes):
    results = set()
    for runtime in runtimes:
        with runtime:
            outputs = attention(**as_tensors(everything(SIZES[name])))
            results.add(b"".join(each.asnumpy().tobytes() for each in outputs))
    assert len(results) == 1
