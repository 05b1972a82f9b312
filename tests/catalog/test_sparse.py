"""The sparse classes, and what the tables leave out: disorder, large shapes and bad input."""

import pickle

import numpy as np
import opdock
import pytest
import scipy.sparse
from opdock import COOTensor, CSRTensor, ops

from .arguments import with_arrays
from .cases import sparse
from .test_oracles import run_in_graph


def disordered(shape, count, seed, dtype="float64"):
    """Its entries are in no order, and some places have several."""
    rng = np.random.default_rng(seed)
    places = tuple(rng.integers(0, size, count) for size in shape)
    return scipy.sparse.coo_array((rng.normal(size=count).astype(dtype), places), shape)


def shuffled_rows(matrix, seed=0):
    matrix = matrix.tocsr()
    rows = matrix.tocoo().row
    order = np.lexsort([np.random.default_rng(seed).random(len(rows)), rows])
    return CSRTensor(matrix.indptr, matrix.indices[order], matrix.data[order], matrix.shape)


def assert_same(ours, theirs):
    ours = ours.to_dense() if isinstance(ours, COOTensor | CSRTensor) else ours
    theirs = theirs.toarray() if scipy.sparse.issparse(theirs) else theirs
    np.testing.assert_allclose(ours.asnumpy(), theirs, atol=1e-12, strict=True)


@pytest.mark.parametrize(
    ("shape", "count"), [((5, 7), 30), ((400, 300), 30_000), ((3, 9000), 9000)]
)
def test_entries_in_any_order_give_what_scipy_does(shape, count):
    a, b = disordered(shape, count, 0), disordered(shape, count // 2, 1)
    coo, csr = [COOTensor.from_scipy(each) for each in (a, b)], [*map(shuffled_rows, (a, b))]
    for left, right in (coo, csr):
        assert_same(left + right, a + b)
        assert_same(left - right, a - b)
        assert_same(left * b.toarray(), a * b)
        assert_same(b.toarray() - left, b - a)
        assert_same(left / np.arange(1.0, shape[1] + 1), a.toarray() / np.arange(1, shape[1] + 1))
    assert_same(coo[0].to_csr().to_coo(), a)
    assert_same(ops.coo_concat(coo, 1), scipy.sparse.hstack([a, b]))
    assert_same(ops.csr_mm(*csr, trans_b=True), a @ b.T)
    for width in (1, 5, 37):
        right = np.random.default_rng(2).normal(size=(shape[1], width))
        assert_same(csr[0] @ right, a @ right)
    assert_same(ops.csr_mm(csr[0], np.ones(shape[0]), trans_a=True), a.sum(0))
    assert_same(csr[0].sum(1), a.toarray().sum(1, keepdims=True))
    assert_same(csr[0].sum(-2), a.toarray().sum(0, keepdims=True))


@pytest.mark.parametrize("dtype", ["int8", "uint64", "float16", "float32", "complex64"])
def test_a_dense_product_keeps_the_dtype(dtype):
    left = np.array([[0, 2, 0], [100, 0, 3]], dtype)
    right = np.arange(6).reshape(3, 2).astype(dtype)
    assert_same(ops.dense_to_sparse_csr(left) @ right, left @ right)


def test_values_at_one_place_are_added_before_any_function():
    coo = COOTensor([[1, 0], [0, 1], [1, 0]], [1.0, -0.0, 2.0], (2, 2))
    csr = CSRTensor([0, 1, 3], [1, 0, 0], [-0.0, 1.0, 2.0], (2, 2))
    assert ops.coo_square(coo).values.tolist() == ops.csr_square(csr).values.tolist() == [0, 9]
    assert (coo.indices.tolist(), csr.indptr.tolist()) == ([[0, 1], [1, 0]], [0, 1, 2])
    assert np.signbit(coo.values.asnumpy()[0])


def test_distinct_entries_keep_their_order():
    coo = COOTensor([[1, 0], [0, 1]], [1, 2], (2, 2))
    assert (coo.values.tolist(), coo.coalesce().values.tolist()) == ([1, 2], [2, 1])


def test_cost_follows_the_entries_and_not_the_shape():
    before = opdock.counters().allocated_bytes
    side = 2**31 + 5
    coo = COOTensor([[side - 1, 3], [7, side - 2]], [1.0, 2.0], (side, side // 2 * 2))
    assert (coo + coo).indices.tolist() == [[7, side - 2], [side - 1, 3]]
    wide = CSRTensor([0, 2, 3], [2**40, 5, 2**40], [1.0, 2.0, 3.0], (2, 2**41))
    assert (wide + wide).values.tolist() == [4, 2, 6]
    assert ops.csr_mm(wide, wide, trans_b=True).to_dense().tolist() == [[5, 3], [3, 9]]
    assert (ops.dense_to_sparse_csr(ops.ones((1, 2))) @ wide).values.tolist() == [2, 4]
    assert ops.csr_softmax(wide, opdock.float32).values[2].item() == 1
    assert wide.to_coo().to_csr().indices.tolist() == [5, 2**40, 2**40]
    assert opdock.counters().allocated_bytes - before < 1 << 20


def test_a_broadcast_factor_is_not_written_out():
    factor = ops.broadcast_to(ops.arange(20_000), (20_000, 20_000))
    before = opdock.counters().allocated_bytes
    assert (COOTensor([[7, 5]], [2], factor.shape) * factor).values.tolist() == [10]
    assert opdock.counters().allocated_bytes - before < 1 << 20


def test_rows_of_many_products_and_of_many_columns():
    left, right = disordered((3, 200), 400, 0), disordered((200, 5000), 60_000, 1)
    assert_same(CSRTensor.from_scipy(left) @ CSRTensor.from_scipy(right), left @ right)


def test_empty_lists_give_a_tensor_without_entries():
    for tensor in (COOTensor([], [], (1, 2)), CSRTensor([0, 0], [], [], (1, 2))):
        assert tensor.to_dense().tolist() == [[0, 0]]


def test_joining_widens_the_indices_that_int32_cannot_hold():
    part = COOTensor(np.array([[0, 2**30]], "int32"), [1], (1, 2**30 + 1))
    assert ops.coo_concat([part] * 3, 1).indices[2].tolist() == [0, 3 * 2**30 + 2]


def test_a_threshold_keeps_nan_and_the_lowest_integer():
    for values in (np.array([np.nan, 0.25]), np.array([-128, 0], "int8")):
        total = ops.coo_add(
            COOTensor([[0], [1]], values, (2,)), COOTensor([[0]], values[1:], (2,)), 1
        )
        assert total.indices.tolist() == [[0]]


def test_mixed_dtypes_are_promoted():
    narrow = CSRTensor(
        np.array([0, 1], "int16"), np.array([1], "int16"), np.array([3], "uint8"), (1, 2)
    )
    wide = CSRTensor([0, 1], [1], [0.5], (1, 2))
    assert narrow.indices.dtype == opdock.int32
    assert ((wide - narrow).values.tolist(), (wide - narrow).dtype) == ([-2.5], opdock.float32)


def test_a_long_row_does_not_drift():
    count = 1 << 21
    row = CSRTensor([0, count], np.arange(count), np.full(count, 0.1, "float32"), (1, count))
    ones = ops.ones((count, 2))
    for total in (
        row @ ones,
        row.mv(ones[:, :1]),
        row.sum(1),
        (row @ ops.dense_to_sparse_csr(ones)).values,
    ):
        np.testing.assert_allclose(total, count * 0.1, rtol=1e-5)


def test_values_may_be_slices():
    csr = CSRTensor([0, 2, 2], [1, 1], [[1.0, 2.0], [3.0, 4.0]], (2, 2, 2))
    assert (csr * np.array([1, 10], "float32")).to_dense().tolist() == [
        [[0, 0], [4, 60]],
        [[0, 0], [0, 0]],
    ]
    with pytest.raises(ValueError, match="must be a matrix"):
        csr.to_coo()


@pytest.mark.parametrize("kind", [COOTensor, CSRTensor])
def test_it_survives_scipy_and_pickle(kind):
    matrix = disordered((5, 7), 20, 0)
    tensor = kind.from_scipy(matrix)
    assert_same(pickle.loads(pickle.dumps(tensor)), matrix)
    tensor.to_scipy().data[:] = 0
    np.testing.assert_allclose(tensor.to_scipy().toarray(), matrix.toarray())


@pytest.mark.parametrize("case", sparse.CASES[-9:], ids=lambda case: case.op)
def test_a_graph_need_not_know_the_number_of_entries(case):
    call = with_arrays(case.op, case.calls[0], "float32")
    assert run_in_graph(case.op, call, knows_sizes=case.op.startswith("dense")) is not None


@pytest.mark.parametrize(
    ("kind", "arguments", "message"),
    [
        (COOTensor, ([[0, 2]], [1], (2, 2)), r"outside axis 1 of shape \[2, 2\]"),
        (COOTensor, ([[-1, 0]], [1], (2, 2)), "outside axis 0"),
        (COOTensor, ([[0, 1]], [1, 2], (2, 2)), r"indices has shape \[1, 2\].* needs \[2, 2\]"),
        (COOTensor, ([[0, 1]], [[1]], (2, 2)), r"values has shape \[1, 1\]"),
        (COOTensor, ([[0.0, 1.0]], [1], (2, 2)), "indices must be"),
        (COOTensor, ([[0, 1]], [1], (2**40, 2**40)), "too many elements"),
        (COOTensor, ([[0, 1]], [1]), "takes indices, values and shape"),
        (CSRTensor, ([1, 1], [0], [1], (1, 2)), "must start with 0"),
        (CSRTensor, ([0, 2, 1], [0], [1], (2, 2)), "must not decrease"),
        (CSRTensor, ([0, 1], [0, 1], [1, 2], (1, 2)), "number of entries, which is 2"),
        (CSRTensor, ([0, 1], [0], [1], (2, 2)), r"indptr has shape \[2\].* needs \[3\]"),
        (CSRTensor, ([0, 1], [2], [1], (1, 2)), "outside axis 1"),
        (CSRTensor, ([0, 1], [0], [1], (1,)), "too few axes"),
    ],
)
def test_a_bad_tensor_is_refused_when_it_is_built(kind, arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        kind(*arguments)


def test_bad_operands_are_named():
    csr = ops.dense_to_sparse_csr(opdock.tensor([[1, 0, 2]]))
    with pytest.raises(TypeError, match="coo_abs: x must be a COOTensor, not a CSRTensor"):
        ops.coo_abs(csr)
    with pytest.raises(ValueError, match=r"inner sizes differ.*\[1, 3\] and \[1, 3\]"):
        csr @ csr
    with pytest.raises(ValueError, match="cannot both be set"):
        ops.csr_mm(csr, csr, trans_a=True, adjoint_a=True)
    with pytest.raises(TypeError, match="alpha is of a wider kind"):
        ops.csr_add(csr, csr, 0.5, 1)
    with pytest.raises(TypeError, match="only by a dense one"):
        csr * csr
    with pytest.raises(ValueError, match="does not broadcast"):
        csr * ops.ones((2, 3))


@pytest.mark.parametrize("part", ["indptr", "indices"])
@pytest.mark.parametrize("value", [-7, 10**6])
def test_index_tensors_that_are_changed_later_cannot_reach_outside(part, value):
    csr = ops.dense_to_sparse_csr(ops.ones((3, 3)))
    getattr(csr, part)[1] = value
    for operand in (csr, ops.ones((3, 8))):
        with pytest.raises(IndexError):
            csr @ operand
