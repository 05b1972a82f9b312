"""The factorisations at sizes that are split into panels, and on input that LAPACK dislikes."""

import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import opdock
import pytest
import scipy.linalg
from opdock import ops

PLUGIN = Path(opdock.__file__).parents[2] / "lib/opdock/plugins/lapack.so"
DTYPES = ["float32", "float64", "complex64", "complex128"]

pytestmark = pytest.mark.skipif(not PLUGIN.exists(), reason="the build found no OpenBLAS")


def run(op, *arguments, **keywords):
    given = [opdock.tensor(each) if isinstance(each, np.ndarray) else each for each in arguments]
    results = getattr(ops, op)(*given, **keywords)
    return [each.asnumpy() for each in results] if isinstance(results, tuple) else results.asnumpy()


def normal(rng, shape, dtype="float64"):
    parts = rng.standard_normal((2, *shape))
    return (parts[0] + 1j * parts[1] if "complex" in dtype else parts[0]).astype(dtype)


def adjoint(matrix):
    return matrix.conj().swapaxes(-1, -2)


def definite(rng, shape, dtype="float64"):
    root = normal(rng, shape, dtype)
    return (root @ adjoint(root) / shape[-1] + np.eye(shape[-1])).astype(dtype)


def assert_near(ours, theirs, scale=None):
    scale = np.abs(theirs).max() if scale is None else scale
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=200 * np.finfo(ours.dtype).eps * scale)


@pytest.fixture
def threads():
    before = opdock.get_num_threads()
    yield opdock.set_num_threads
    opdock.set_num_threads(before)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("side", [12, 13, 25, 64, 65, 201])
class TestEachSize:
    def test_solving_leaves_a_small_residual(self, rng, side, dtype):
        matrix = normal(rng, (2, side, side), dtype)
        for columns in (1, 70):
            rhs = normal(rng, (side, columns), dtype)
            solution = run("matrix_solve", matrix, rhs)
            assert_near(matrix @ solution, [rhs, rhs], np.abs(solution).max() * np.sqrt(side))

    def test_determinants(self, rng, side, dtype):
        matrix = rng.permutation(definite(rng, (3, side, side), dtype), 1)
        sign, logarithm = np.linalg.slogdet(matrix.astype("complex128"))
        for ours, theirs in zip(run("slogdet", matrix), [sign, logarithm], strict=True):
            assert_near(ours, theirs)

    @pytest.mark.parametrize("upper", [False, True])
    def test_cholesky_reads_one_triangle(self, rng, side, dtype, upper):
        matrix, rhs = definite(rng, (side, side), dtype), normal(rng, (side, 70), dtype)
        is_read = np.tri(side, dtype=bool).T if upper else np.tri(side, dtype=bool)
        factor = run("cholesky", np.where(is_read, matrix, np.nan), upper)
        assert_near(factor, scipy.linalg.cholesky(matrix, not upper))
        solution = run("cholesky_solve", rhs, np.where(is_read, factor, np.nan), upper)
        assert_near(matrix @ solution, rhs)

    @pytest.mark.parametrize("extra", [-7, 0, 70])
    def test_qr_multiplies_back(self, rng, side, dtype, extra):
        matrix = normal(rng, (side, side + extra), dtype)
        reflectors, scales = run("geqrf", matrix)
        assert_near(run("ormqr", reflectors, scales, np.triu(reflectors)), matrix)
        assert_near(run("ormqr", reflectors, scales, matrix, True, True), np.triu(reflectors))
        unitary = run("orgqr", reflectors[:, : len(scales)], scales)
        assert_near(adjoint(unitary) @ unitary, np.eye(len(scales)))

    @pytest.mark.parametrize("columns", [5, 90])
    def test_svd_multiplies_back(self, rng, side, dtype, columns):
        matrix = normal(rng, (side, columns), dtype)
        for is_full in (False, True):
            values, left, right = run("svd", matrix, is_full)
            count = len(values)
            assert_near(left[:, :count] * values @ adjoint(right[:, :count]), matrix)
        assert_near(run("svd", matrix, compute_uv=False), np.linalg.svdvals(matrix))


def test_wide_panels(rng):
    matrix = definite(rng, (1100, 1100), "float32")
    assert_near(run("inverse", matrix[::-1]) @ matrix[::-1], np.eye(1100))
    assert_near(run("cholesky", matrix), np.linalg.cholesky(matrix))
    assert_near(run("geqrf", matrix)[0], scipy.linalg.qr(matrix, mode="raw")[0][0])


@pytest.mark.parametrize("shape", [(300, 300), (2, 150, 150), (3000, 3, 3)])
@pytest.mark.parametrize("op", ["inverse", "cholesky", "geqrf", "slogdet", "pinv", "eigvals"])
def test_the_bits_do_not_depend_on_the_thread_count(rng, threads, op, shape):
    matrices, found = definite(rng, shape, "float32"), set()
    for count in (1, 2, 7):
        threads(count)
        found.add(b"".join(part.tobytes() for part in run(op, matrices)))
    assert len(found) == 1


def test_more_callers_than_openblas_has_buffers(rng, capfd):
    matrix = definite(rng, (130, 130))
    with ThreadPoolExecutor(300) as pool:
        for result in pool.map(lambda _: run("inverse", matrix), range(300)):
            assert_near(result @ matrix, np.eye(130))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("side", [3, 100])
@pytest.mark.parametrize(
    ("op", "fault"), [("inverse", "singular"), ("cholesky", "not positive definite")]
)
def test_an_error_names_the_first_matrix_at_fault(rng, op, fault, side):
    matrices = definite(rng, (3, 5, side, side))
    for place in [(1, 2), (2, 4)]:
        matrices[place][-1] = matrices[place][:, -1] = 0
    with pytest.raises(ValueError, match=rf"{op}.*matrix \[1, 2\] of the batch is {fault}"):
        run(op, matrices)
    with pytest.raises(ValueError, match=f"the matrix is {fault}"):
        run(op, matrices[1, 2])


def test_an_error_counts_in_the_matrices_own_batch():
    with pytest.raises(ValueError, match=r"matrix \[1\] of the batch is singular"):
        run("matrix_solve", np.array([[[1.0]], [[0.0]]]), np.ones((5, 2, 1, 1)))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("side", [3, 70])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_matrix_that_is_not_finite_spoils_only_its_own_results(rng, capfd, value, side, dtype):
    for place in [(0, 0), (side - 1, 0), (1, side - 1)]:
        matrices = definite(rng, (2, side, side), dtype)
        matrices[1][place] = value
        results = [
            *run("svd", matrices),
            *(run(op, matrices) for op in ["eigvals", "pinv", "cond"]),
        ]
        assert all(np.isnan(each[1]).all() for each in results)
        if np.isnan(value):
            results += [run("inverse", matrices), *run("slogdet", matrices)]
            results += [run("geqrf", matrices)[0], run("cond", matrices, 1)]
            assert all(np.isnan(each[1]).any() for each in results)
        assert all(np.isfinite(each[0]).all() for each in results)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("side", [3, 70])
def test_nan_is_not_positive_definite(rng, side):
    matrix = definite(rng, (side, side))
    matrix[-1, 0] = np.nan
    with pytest.raises(ValueError, match="not positive definite"):
        run("cholesky", matrix)


@pytest.mark.parametrize("side", [3, 70])
@pytest.mark.parametrize(
    ("dtype", "exponent"), [("float32", -130), ("float32", 120), ("float64", -1030)]
)
def test_extreme_scales(rng, side, dtype, exponent):
    matrix = np.ldexp(definite(rng, (side, side), dtype), exponent)
    plain = np.ldexp(matrix.astype("float64"), -exponent)
    expected = np.linalg.slogdet(plain)[1] + side * exponent * np.log(2)
    np.testing.assert_allclose(run("logdet", matrix), expected, rtol=1e-6)
    np.testing.assert_allclose(run("matrix_solve", matrix, matrix), np.eye(side), atol=1e-3)


@pytest.mark.parametrize("op", ["logdet", "cholesky", "geqrf", "svd", "eigvals"])
def test_a_matrix_beyond_32_bit_indices_is_refused(op):
    graph = opdock.Graph()
    with graph.scope():
        result = getattr(ops, op)(graph.input("x", opdock.float32, (50_000, 50_000)))
    graph.output("y", result[0] if isinstance(result, tuple) else result)
    with pytest.raises(RuntimeError, match="50000 by 50000 is too large for LAPACK"):
        graph.prepare()


@pytest.mark.parametrize("pivot", [0, 3, -1])
def test_a_pivot_must_be_a_row(pivot):
    for op, first in [("lu_unpack", ()), ("lu_solve", (np.eye(2),))]:
        with pytest.raises(IndexError, match="a pivot is not one of the 2 rows"):
            run(op, *first, np.eye(2), np.array([1, pivot]))


def test_it_starts_no_thread_and_shares_no_openblas():
    script = """
        import os
        import numpy as np, opdock
        opdock.set_num_threads(1)
        matrix = opdock.tensor(np.eye(400))
        def state():
            libraries = {line.split()[-1] for line in open("/proc/self/maps") if "blas" in line}
            return os.listdir("/proc/self/task"), libraries, os.getenv("OPENBLAS_NUM_THREADS")
        before = state()
        opdock.ops.svd(opdock.ops.inverse(matrix))
        assert state() == before
    """
    subprocess.run([sys.executable, "-c", textwrap.dedent(script)], check=True)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("is_large", [False, True])
def test_matrices_near_the_limits_have_finite_results(dtype, is_large):
    limits = np.finfo(dtype)
    size = float(limits.max) * 0.75 if is_large else float(limits.tiny) * 3 / 32
    signs = scipy.linalg.hadamard(16)
    matrix = (signs * size).astype(dtype)
    logarithm = 16 * (np.log(size) + np.log(4))
    np.testing.assert_allclose(run("slogdet", matrix)[1], logarithm, rtol=1e-6)
    # The large matrix's inverse is subnormal.
    np.testing.assert_allclose(run("pinv", matrix), signs / 16 / size, rtol=1e-4)
    np.testing.assert_allclose(run("inverse", matrix), signs / 16 / size, rtol=1e-4)
    np.testing.assert_allclose(run("matrix_solve", matrix, matrix), np.eye(16), atol=1e-6)
    assert not run("pinv", matrix, atol=size * 4.5).any()
    np.testing.assert_allclose([run("cond", matrix), run("cond", matrix, 1)], [1, 16], rtol=1e-5)


def test_a_determinant_keeps_a_small_column_beside_a_large_one():
    logarithm = run("slogdet", np.diag(np.float32([2.0**127, 2.0**-140])))[1]
    np.testing.assert_allclose(logarithm, -13 * np.log(2), rtol=1e-5)
