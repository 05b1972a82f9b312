import numpy as np
import opdock
import pytest
from numpy import s_
from numpy.testing import assert_array_equal
from opdock import Tensor

ARRAY = np.arange(60).reshape(3, 4, 5)
BASIC = [
    s_[1],
    s_[np.int8(-1), 2, 3],
    s_[()],
    s_[...],
    s_[..., 1],
    s_[None, ..., None, 0],
    s_[1:, ::-2, -9:9],
    s_[: 2**70, -(2**70) :],
    s_[2:1],
]
ADVANCED = [
    s_[[2, 0, -1]],
    s_[[]],
    s_[True],
    s_[:, np.uint8([[1], [3]])],
    s_[[0, 2], [1, -1]],
    s_[:, [[0], [1]], [1, 2]],
    s_[[0, 2], :, [1, -1]],
    s_[0, :, [1, 2]],
    s_[:, 0, [1, 2]],
    s_[:, [1, 2], None, 0],
    s_[ARRAY % 7 == 0],
    s_[[True, False, True], 1:],
    s_[1:, ARRAY[0] > 11],
    s_[ARRAY[..., 0] == 5, [0, 4]],
]


@pytest.mark.parametrize("key", BASIC + ADVANCED)
def test_reading_matches_numpy(key):
    assert_array_equal(Tensor(ARRAY)[key].asnumpy(), ARRAY[key], strict=True)


def test_tensors_are_indices_and_bounds():
    tensor = Tensor(ARRAY)
    assert_array_equal(tensor[Tensor(1), Tensor(2) :, Tensor([0])], ARRAY[1, 2:, [0]])


def test_basic_indexing_gives_a_view():
    tensor = Tensor(ARRAY)
    assert np.shares_memory(tensor[1, ::-1, None].asnumpy(), tensor.asnumpy())


@pytest.mark.parametrize("key", [*BASIC, s_[ARRAY > 30], s_[[True, False, True]]])
def test_writing_matches_numpy(key):
    tensor, expected = Tensor(ARRAY), ARRAY.copy()
    tensor[key] = -1
    expected[key] = -1
    assert_array_equal(tensor, expected)


def test_a_written_value_broadcasts_and_may_overlap():
    tensor = Tensor([[0, 0, 0], [0, 0, 0]])
    tensor[:] = [1, 2, 3]
    tensor[0, 1:] = tensor[0, :-1]
    tensor[1] += 10
    assert tensor.tolist() == [[1, 1, 2], [11, 12, 13]]


@pytest.mark.parametrize(
    "key",
    [
        s_[3],
        s_[2**70],
        s_[0, 0, 0, 0],
        s_[..., 0, ...],
        s_[[3]],
        s_[[0], [4]],
        s_[np.uint64([2**64 - 1])],
        s_[[True, False]],
    ],
)
def test_an_index_out_of_range_is_an_index_error(key):
    with pytest.raises(IndexError):
        Tensor(ARRAY)[key]


@pytest.mark.parametrize("key", [1.0, "a", [0.5], s_[0.5:]])
def test_other_keys_are_type_errors(key):
    with pytest.raises(TypeError):
        Tensor(ARRAY)[key]


@pytest.mark.parametrize("is_view", [False, True])
@pytest.mark.parametrize(
    "key",
    [
        np.s_[[1, 0]],
        np.s_[:, [[2], [0]]],
        np.s_[[0, 1], :, [-1, 1]],
        np.s_[..., [0, 2], [3, 1]],
        np.s_[1, :, [0, 2]],
        np.array([[True, False, True], [False, True, True]]),
    ],
    ids=str,
)
def test_writing_through_indices_follows_numpy(key, is_view):
    expected = np.zeros((2, 3, 4), np.float32)
    target = Tensor(expected.T.copy()).T if is_view else Tensor(expected)
    for value in (7, np.arange(expected[key].size).reshape(expected[key].shape)):
        target[key] = expected[key] = value
        assert target.tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("key", "value"), [(s_[0, 0], [[1, 2, 3, 4, 5]]), (s_[1], [[[7]]]), (ARRAY > 50, [7])]
)
def test_a_stored_value_may_have_extra_axes_of_size_one(key, value):
    expected, tensor = ARRAY.copy(), Tensor(ARRAY)
    expected[key] = tensor[key] = np.array(value)
    assert_array_equal(tensor, expected)


def test_a_graph_stores_at_points_of_a_parameter():
    weight = opdock.Parameter([[1.0, 2.0], [3.0, 4.0]])
    graph = opdock.Graph()
    value = graph.input("value", "float32", ())
    with graph.scope():
        weight[[0, 1], [1, 0]] = value
    graph.output("value", value + 0)
    graph.prepare().run([9.0])
    assert weight.tolist() == [[1, 9], [9, 4]]
