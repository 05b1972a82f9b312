import sys

import numpy as np
import opdock
import pytest
from numpy.testing import assert_array_equal
from opdock import Tensor


class Legacy:
    """Speaks DLPack as libraries did before version 1.0."""

    def __init__(self, source):
        self.source = source

    def __dlpack__(self, stream=None):
        return self.source.__dlpack__()

    def __dlpack_device__(self):
        return self.source.__dlpack_device__()


class Versioned(Legacy):
    """Hides an array, so that it too goes through DLPack."""

    def __dlpack__(self, **options):
        return self.source.__dlpack__(**options)


@pytest.mark.parametrize("protocol", [lambda source: source, Versioned, Legacy])
def test_memory_is_shared_both_ways(protocol):
    array = np.arange(12.0).reshape(3, 4)[:, ::2]
    tensor = opdock.from_dlpack(protocol(array))
    for back in (np.from_dlpack(protocol(tensor)), tensor.asnumpy(), np.asarray(tensor)):
        assert back.ctypes.data == array.ctypes.data
        assert_array_equal(back, array, strict=True)


@pytest.mark.parametrize("protocol", [lambda source: source, Versioned, Legacy])
def test_the_source_lives_as_long_as_its_last_user(protocol):
    array = np.ones(3)
    before = sys.getrefcount(array)
    users = [opdock.from_dlpack(protocol(array))]
    users += [users[0].asnumpy(), users[0].__dlpack__(), users[0].__dlpack__(max_version=(1, 0))]
    while users:
        assert sys.getrefcount(array) > before
        users.pop(0)
    assert sys.getrefcount(array) == before


def test_a_capsule_is_used_once():
    capsule = np.ones(2).__dlpack__()
    assert opdock.from_dlpack(capsule).tolist() == [1, 1]
    with pytest.raises(ValueError, match="used already"):
        opdock.from_dlpack(capsule)


@pytest.mark.parametrize(
    "array",
    [
        np.frombuffer(b"\0" + np.float32([1, 2]).tobytes(), np.float32, offset=1),
        np.array([(1, 0), (2, 0)], "c8,f4")["f0"],
        np.array([1, 2], ">f4"),
        np.array([1, 2], np.longlong),
    ],
    ids=["unaligned", "odd strides", "swapped", "long long"],
)
def test_arrays_that_cannot_be_shared_are_still_operands(array):
    assert opdock.ops.add(array, 1).tolist() == [2, 3]


@pytest.mark.parametrize("protocol", [lambda source: source, Versioned])
def test_read_only_memory_stays_read_only(protocol):
    array = np.frombuffer(bytes(8), np.float32)
    tensor = opdock.from_dlpack(protocol(array))
    assert not tensor.asnumpy().flags.writeable
    assert not np.from_dlpack(tensor).flags.writeable
    assert not np.shares_memory(np.from_dlpack(Legacy(tensor)), array)
    with pytest.raises(BufferError, match="read-only"):
        tensor.__dlpack__(copy=False)
    with pytest.raises(ValueError, match="read-only"):
        tensor += 1


def test_negative_strides_are_copied_unless_that_is_forbidden():
    tensor = Tensor([1, 2, 3])[::-1]
    copied, shared = np.from_dlpack(tensor), np.from_dlpack(tensor, copy=False)
    assert (copied.strides, shared.strides) == ((8,), (-8,))
    assert copied.tolist() == shared.tolist() == [3, 2, 1]


def test_numpy_can_ask_for_a_copy():
    tensor = Tensor([1, 2])
    for array in (np.array(tensor), np.from_dlpack(tensor, copy=True)):
        assert not np.shares_memory(array, tensor.asnumpy())


@pytest.mark.parametrize("shape", [(), (0,), (2, 0, 3)])
def test_empty_and_0d_tensors(shape):
    tensor = opdock.from_dlpack(np.ones(shape))
    assert np.from_dlpack(tensor).shape == tensor.asnumpy().shape == shape


def test_an_object_without_dlpack_is_named():
    with pytest.raises(TypeError, match="list has no __dlpack__"):
        opdock.from_dlpack([1])
