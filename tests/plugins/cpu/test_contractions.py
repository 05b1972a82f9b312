"""`einsum` on generated equations, and what the products refuse."""

import numpy as np
import opdock
import pytest
from opdock import ops


def tensors(*shapes):
    return [ops.ones(shape) for shape in shapes]


@pytest.mark.parametrize("count", [1, 2, 3, 5, 14])
def test_einsum_matches_numpy_on_generated_equations(rng, count):
    for _ in range(40):
        sizes = dict(zip("abcDE", rng.integers(1, 4, 5), strict=True))
        terms, arrays = [], []
        for _ in range(count):
            letters = list(rng.choice(list(sizes), rng.integers(0, 4)))
            own = {letter: size if rng.random() < 0.8 else 1 for letter, size in sizes.items()}
            shape = [own[letter] for letter in letters]
            if rng.random() < 0.3:
                place = rng.integers(0, len(letters) + 1)
                letters.insert(place, "...")
                shape[place:place] = [(), (2,), (3, 1), (1, 2)][rng.integers(0, 4)]
            terms.append("".join(letters))
            arrays.append(np.asarray(rng.integers(1, 4, shape)))
        equation = ",".join(terms)
        if rng.random() < 0.7:
            used = rng.permutation(sorted(set(equation) & set(sizes)))
            equation += "->..." + "".join(used[: rng.integers(0, len(used) + 1)])
        ours = ops.einsum(equation, *map(opdock.tensor, arrays)).asnumpy()
        np.testing.assert_array_equal(ours, np.einsum(equation, *arrays), equation, strict=True)


@pytest.mark.parametrize("repeats", [1, 6])
def test_einsum_avoids_a_product_that_would_not_fit_in_memory(repeats):
    vector = ops.full((1_000_000,), 1.0, dtype=opdock.float64)
    equation = ",".join(["i,j,k"] * repeats + ["i,j,k"]) + "->"
    assert ops.einsum(equation, *[vector] * (3 * repeats + 3)).item() == 1e18


def test_einsum_takes_sublists(rng):
    left, right = rng.integers(0, 9, (2, 3, 4)), rng.integers(0, 9, (4, 5))
    for output in [(), ([40, ..., 2],)]:
        ours = ops.einsum(opdock.tensor(left), [..., 40, 1], opdock.tensor(right), [1, 2], *output)
        theirs = np.einsum(left, [..., 40, 1], right, [1, 2], *output)
        np.testing.assert_array_equal(ours.asnumpy(), theirs, strict=True)
    with pytest.raises(ValueError, match="from 0 to 51, not -1"):
        ops.einsum(ops.ones(2), [-1])
    with pytest.raises(TypeError, match="list of labels after each tensor"):
        ops.einsum(*tensors(2, 2))


@pytest.mark.parametrize(
    ("equation", "shapes", "message"),
    [
        ("ij,jk", [(2, 3)], "is for 2 operands, not 1"),
        ("ij,jk", [(2, 3), (4, 5)], '"j" has size 4 in operand 1, and 3 in an earlier one'),
        ("ii", [(1, 3)], '"i" has sizes 1 and 3 in operand 0'),
        ("...,...", [(2,), (3,)], r'an axis of "\.\.\." has size 3'),
        ("ijk", [(2, 3)], r"does not suit operand 0, whose shape is \[2, 3\]"),
        ("i", [(2, 3)], "does not suit operand 0"),
        ("i->j", [(2,)], 'the result has "j", and no operand does'),
        ("i->ii", [(2,)], '"i" more than once'),
        ("...i...", [(2,)], "more than one"),
        *(
            (text, [(2,)], "may have only the letters")
            for text in ["1", "é", "i..", "i->i->i", "i-"]
        ),
    ],
)
def test_einsum_names_what_is_wrong(equation, shapes, message):
    with pytest.raises(ValueError, match=message):
        ops.einsum(equation, *tensors(*shapes))


@pytest.mark.parametrize(
    ("op", "shapes", "rest", "message"),
    [
        ("mm", [(2,), (2, 2)], (), "the first matrix must have 2 axes"),
        ("mv", [(2, 2), (2, 2)], (), "vec must have 1 axis"),
        ("addbmm", [(2, 2), (3, 2, 2), (4, 2, 2)], (), "do not broadcast"),
        ("cross", [(2, 2), (2, 2)], (), "has size 3"),
        ("cross", [(3,), (1,)], (), "must have 3 elements"),
        ("tensor_dot", [(2, 3), (2, 3)], (1,), r"axis 1 of shape \[2, 3\] and axis 0"),
        ("tensor_dot", [(2,), (2,)], (2,), "from 0 to 1, not 2"),
        ("tensor_dot", [(2, 2), (2, 2)], (((0, 0), (0, 1)),), "twice"),
        ("batch_dot", [(2, 2), (2, 2)], (-2,), "must not name the batch"),
        ("inverse", [(2, 3)], (), "must be square"),
        ("matrix_solve", [(2, 2), (3, 1)], (), "as many rows as the matrix"),
        ("orgqr", [(2, 3), (2,)], (), "at least as many rows as columns"),
    ],
)
def test_shapes_that_do_not_suit_are_named(op, shapes, rest, message):
    with pytest.raises(ValueError, match=message):
        getattr(ops, op)(*tensors(*shapes), *rest)


def test_a_half_product_is_scaled_before_it_is_rounded():
    large = ops.full((1, 4, 4), 256.0, dtype=opdock.float16)
    assert (ops.baddbmm(large, large, large, 0, 1 / 64).asnumpy() == 4096).all()


def test_a_fraction_of_an_integer_product_is_kept():
    ones = ops.ones((1, 1), opdock.int32)
    assert ops.addmv(ones[0], ones, ones[0], alpha=0.5).item() == 1.5


def test_covariance_of_integers_that_float32_cannot_tell_apart():
    assert ops.cov(opdock.tensor(2**40 + np.arange(3))).item() == 1


def test_weights_must_not_be_negative():
    with pytest.raises(ValueError, match="aweights must not be negative"):
        ops.cov(ops.ones(2), aweights=opdock.tensor([1.0, -1.0]))
