"""copy, cat, gather and argwhere against NumPy."""

import itertools

import numpy as np
import opdock
import pytest
from opdock import ops, tensor

from .operands import ALL, EACH_SIZE, LAYOUTS, assert_same, extremes, sample


@pytest.mark.parametrize("dtype", EACH_SIZE, ids=str)
@pytest.mark.parametrize(
    "shape", [(1, 1), (67, 35), (300, 523), (3, 1001), (2, 3, 40, 41), (17, 4, 33)], ids=str
)
def test_copy_of_every_permutation(shape, dtype):
    x = sample(shape, dtype)
    for order in itertools.permutations(range(x.ndim)):
        permuted = x.transpose(order)
        assert_same(ops.transpose(tensor(x), order).copy(), permuted)
        back = tuple(np.argsort(order).tolist())
        assert_same(ops.transpose(tensor(permuted.copy()), back).copy(), x)


@pytest.mark.parametrize("dtype", EACH_SIZE, ids=str)
def test_copy_between_any_two_layouts(dtype):
    x = sample((9, 70, 33), dtype)
    for source, target in itertools.product(LAYOUTS.values(), repeat=2):
        destination = target(np.zeros_like(x))
        destination[...] = source(x)
        assert np.array_equal(destination.asnumpy(), x)


@pytest.mark.parametrize("dtype", EACH_SIZE, ids=str)
@pytest.mark.parametrize("stored", [(), (50, 1), (1, 77)], ids=str)
def test_copy_of_a_broadcast_view(stored, dtype):
    x = sample(stored, dtype)
    assert_same(ops.broadcast_to(tensor(x), (50, 77)).copy(), np.broadcast_to(x, (50, 77)))


@pytest.mark.parametrize("dtype", EACH_SIZE, ids=str)
@pytest.mark.parametrize("shape", [(2, 3, 4), (40, 50, 9)], ids=str)
@pytest.mark.parametrize("axis", range(3))
def test_cat_of_mixed_layouts_and_empty_pieces(shape, axis, dtype):
    sizes = [1, 3, 70, 2, 17, 5]
    pieces = [sample((*shape[:axis], size, *shape[axis + 1 :]), dtype, size) for size in sizes]
    operands = [layout(piece) for layout, piece in zip(LAYOUTS.values(), pieces, strict=True)]
    operands.insert(2, tensor(np.take(pieces[0], [], axis)))
    assert_same(ops.cat(operands, axis), np.concatenate(pieces, axis))


def test_cat_of_many_small_pieces():
    pieces = list(sample((300, 2, 500)))
    assert_same(ops.cat([tensor(piece) for piece in pieces], 1), np.concatenate(pieces, 1))


def indices_into(size, shape, dtype="int64"):
    return np.asarray(np.random.default_rng(0).integers(-size, size, shape, dtype))


@pytest.mark.parametrize("dtype", EACH_SIZE, ids=str)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_gather_along_each_axis(layout, dtype):
    x = sample((7, 30, 5, 2), dtype)
    for axis, shape in itertools.product(range(4), [(), (0,), (3, 4), (101,)]):
        indices = indices_into(x.shape[axis], shape, "int32" if axis % 2 else "int64")
        assert_same(
            ops.gather(LAYOUTS[layout](x), tensor(indices), axis), np.take(x, indices, axis)
        )


@pytest.mark.parametrize("layout", LAYOUTS)
def test_gather_with_many_strided_indices(layout):
    x, indices = sample(1000), indices_into(1000, (200, 300))
    assert_same(ops.gather(tensor(x), LAYOUTS[layout](indices), 0), x[indices])


@pytest.mark.parametrize("axis", [1, 2, 3])
def test_gather_with_a_batch_axis(axis):
    x, indices = sample((4, 6, 6, 6)), indices_into(6, (4, 2, 5))
    expected = np.stack([np.take(x[batch], indices[batch], axis - 1) for batch in range(4)])
    assert_same(ops.gather(tensor(x), tensor(indices), axis, 1), expected)


@pytest.mark.parametrize("shape", [(5,), (5, 100)], ids=str)
@pytest.mark.parametrize("index", [5, -6, 2**63 - 1, -(2**63)])
def test_gather_names_an_index_out_of_range(shape, index):
    with pytest.raises(opdock.OutOfRangeError, match=f"index {index} .* size {shape[0]}"):
        ops.gather(ops.ones(shape), tensor([index]), 0)


@pytest.mark.parametrize("dtype", ALL, ids=str)
@pytest.mark.parametrize("shape", [(), (0, 2), (13,), (3, 1, 50), (301, 300)], ids=str)
def test_argwhere(shape, dtype):
    x = np.random.default_rng(0).choice(extremes(dtype), shape)
    for values in (x, np.where(sample(shape) > 2, x, np.zeros_like(x)), np.zeros_like(x)):
        assert_same(ops.argwhere(tensor(values)), np.argwhere(values))


def test_outputs_too_large_for_the_cache():
    x = np.arange(2100 * 4099, dtype=np.int32).reshape(2100, 4099)
    operand, indices = tensor(x), indices_into(2100, 2100)
    assert np.array_equal(ops.cat([operand, operand[:, :77]], 1), np.hstack([x, x[:, :77]]))
    assert np.array_equal(ops.gather(operand, tensor(indices), 0), x[indices])
    assert np.array_equal(operand.T.copy(), x.T)
    assert np.array_equal(operand * 3, x * 3)
    assert np.array_equal(operand - operand[1], x - x[1])
    assert (ops.full(x.shape, 7, dtype=opdock.int32).asnumpy() == 7).all()
