"""What the tables cannot show of the shape and indexing ops: errors, and who shares memory."""

import opdock
import pytest
from opdock import ops, tensor

NAMES = {"ops": ops, "tensor": tensor, "opdock": opdock}


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        ("ops.narrow(m, 1, 2, 2)", IndexError, "2 elements from 2 on do not lie within axis 1"),
        ("ops.split(m, [1, 1], 1)", ValueError, "must add up to 3, not 2"),
        ("ops.split(m, 1.5)", TypeError, "made of integers"),
        ("ops.tensor_split(m, 10**12)", ValueError, "may have 1048576"),
        ("ops.stack([m, m.T])", ValueError, r"tensor 1 is \[3, 2\]"),
        ("ops.movedim(m, (0, 0), (0, 1))", ValueError, "source names axis 0 twice"),
        ("ops.tile(m, (2**62, 4))", ValueError, "too many elements"),
        ("ops.combinations(ops.ones(1000), 500)", ValueError, "too many combinations"),
        ("ops.arange(0, 1, 0)", ValueError, "step must not be 0"),
        ("ops.range(0, 5, 1, 4)", ValueError, "5 elements, and maxlen is 4"),
        ("ops.reverse_sequence(m, tensor([1, 4]), 1)", ValueError, "must be from 0 to 3"),
        ("ops.gather_nd(m, tensor([[0, 3]]))", IndexError, "index 3 is out of range"),
        ("ops.gather_elements(m, 0, tensor([[5]]))", IndexError, "for an axis of size 2"),
        ("ops.gather_elements(m[:0], 0, tensor([[0]]))", IndexError, "the indexed axis of"),
        ("ops.gather_elements(m, 1, tensor([[0]] * 3))", ValueError, "larger only along axis 1"),
        (
            "ops.scatter_add(tensor([1]), tensor([0]), tensor([0.5]))",
            TypeError,
            "updates are float32",
        ),
        ("ops.unsorted_segment_sum(m, tensor([0, 2]), 2)", ValueError, "below num_segments"),
        ("ops.matrix_diag_part(m, (-2, 0), 0)", ValueError, "do not all lie in a matrix"),
        ("ops.is_nonzero(m)", ValueError, "must have one element"),
        ("ops.move_to(m, 'Ascend')", ValueError, "unknown platform"),
    ],
)
def test_errors_name_the_op_and_the_cause(call, error, message):
    with pytest.raises(error, match=f"^{call[4 : call.index('(')]}: .*{message}"):
        eval(call, NAMES | {"m": ops.ones((2, 3))})


@pytest.mark.parametrize(
    ("call", "is_view"),
    [
        *(
            (call, True)
            for call in [
                "ops.diagonal(m)",
                "ops.split(m, 1)[0]",
                "ops.narrow(m, 0, 0, 1)",
                "ops.t(m)",
                "ops.ravel(m)",
            ]
        ),
        *(
            (call, False)
            for call in [
                "ops.flip(m, ())",
                "ops.tile(m, (1, 1))",
                "ops.roll(m, 0)",
                "ops.rot90(m, 0, (0, 1))",
                "ops.stack([m])",
                "ops.diff(m, 0)",
                "ops.repeat_elements(m, 1)",
                "ops.matrix_band_part(m, -1, -1)",
                "ops.deepcopy(m)",
                "ops.move_to(m)",
                "ops.inplace_add(m, m[:0], [])",
            ]
        ),
    ],
)
def test_only_views_share_the_inputs_memory(call, is_view):
    matrix = ops.ones((2, 3))
    eval(call, NAMES | {"m": matrix})[...] = 0
    assert (matrix[0, 0].item() == 0) == is_view


def test_a_deprecated_op_warns_once_and_names_its_replacement():
    with opdock.Runtime(), pytest.warns(DeprecationWarning, match="Use flip instead") as caught:
        ops.reverse(ops.ones(2), [0])
        ops.reverse(ops.ones(3), [0])
    assert len(caught) == 1


def test_an_op_that_runs_step_by_step_names_no_step_in_its_errors():
    with pytest.raises(ValueError, match=r"^sparse_segment_mean: segment_ids must not be negative"):
        ops.sparse_segment_mean(ops.ones(1), tensor([0]), tensor([-1]))
