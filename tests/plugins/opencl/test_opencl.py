"""The opencl platform as users meet it. The conformance runner checks its kernels' values."""

import os
import threading

import numpy as np
import opdock
import pytest
from opdock import ops

pytestmark = pytest.mark.skipif(
    "opencl" not in [plugin.name for plugin in opdock.plugins()],
    reason="the opencl plugin was not built",
)


def there(array):
    return opdock.tensor(array).to("opencl")


@pytest.fixture(autouse=True, scope="module")
def _stays_on_the_device():
    with opdock.Runtime(fallback="error"):
        yield


@pytest.fixture
def digits(root):
    folder = root / "docs/examples/digits"
    return folder / "digits.onnx", folder / "images.npy"


def test_the_demo_model_gives_the_cpus_results(cli, digits, tmp_path):
    model, images = digits
    expected = opdock.onnx.prepare(model).run(np.load(images))[0]
    name = opdock.onnx.prepare(model).model.inputs[0].name
    strict = {**os.environ, "OPDOCK_FALLBACK": "error"}
    cli("run", model, "-i", f"{name}={images}", "-o", tmp_path, "--platform", "opencl", env=strict)
    (output,) = tmp_path.glob("*.npy")
    np.testing.assert_allclose(np.load(output), expected, atol=1e-5)


def test_attention_stays_on_the_device_and_follows_its_definition(rng):
    query = rng.standard_normal((2, 4, 5, 8), np.float32)
    key, value = rng.standard_normal((2, 2, 2, 7, 8), np.float32)
    bias = rng.standard_normal((5, 7), np.float32)
    scores = 0.5 * query @ key.repeat(2, axis=1).swapaxes(2, 3) + bias
    weights = np.exp(scores) * np.tri(5, 7)
    expected = weights / weights.sum(-1, keepdims=True) @ value.repeat(2, axis=1)
    for place in (opdock.tensor, there):
        operands = map(place, (query, key, value, bias))
        causal = place(np.array([[[0, end] for end in range(1, 6)]]))
        result = opdock.find_op("attention")(*operands, scale=0.5, bounds=causal)
        np.testing.assert_allclose(result.asnumpy(), expected, atol=1e-5)


def test_attentions_definition_agrees_with_the_cpus_kernel_in_every_option(rng):
    key, value = rng.standard_normal((2, 5, 2, 4, 8), np.float32)
    key[3] = value[3] = np.nan
    arguments = {
        "query": rng.standard_normal((2, 4, 3, 8), np.float32),
        "key": key,
        "value": value,
        "bias": rng.standard_normal((4, 1, 12), np.float32),
        "mask": rng.random((3, 12)) < 0.3,
        "bounds": np.array([[[0, 12], [2, 9], [5, 5]], [[1, 4], [0, 3], [-1, 2]]]),
        "pages": np.array([[4, 0, 2], [1, 3, -1]], np.int32),
        "kept_bits": rng.integers(0, 256, (2, 4, 3, 2), np.uint8),
    }
    ours, theirs = (
        opdock.find_op("attention")(
            **{name: place(each) for name, each in arguments.items()}, return_statistics=True
        )
        for place in (there, opdock.tensor)
    )
    for own, other in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(own.asnumpy(), other.asnumpy(), atol=1e-5, equal_nan=False)


def test_dlpack_gives_the_cpu_a_copy_and_shares_nothing():
    assert np.from_dlpack(there([1, 2]), device="cpu").tolist() == [1, 2]
    with pytest.raises(NotImplementedError, match="DLPack cannot describe int64 on opencl"):
        np.from_dlpack(there([1, 2]))


def test_creation_follows_the_device_in_use():
    with opdock.device("opencl"):
        assert ops.ones(2).device == "opencl:0"
    assert ops.ones(2).device == "cpu"


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: ops.gather(x, x, 0), IndexError, "gather: index 5 .* size 2"),
        (lambda x: x // x, ZeroDivisionError, "floor_divide: integer division by zero"),
        (lambda x: x**-3, ZeroDivisionError, "pow: the integer 0 .* power -3"),
    ],
)
def test_a_kernels_error_comes_once_at_the_next_synchronisation(call, error, message):
    operand = there([0, 5])
    call(operand)
    with pytest.raises(error, match=message):
        opdock.synchronize("opencl")
    assert (operand + 1).asnumpy().tolist() == [1, 6]


def test_an_error_belongs_to_its_stream():
    with opdock.Stream("opencl"):
        failed = there([1]) // 0
    opdock.synchronize("opencl")
    with pytest.raises(ZeroDivisionError):
        failed.asnumpy()


def test_streams_see_each_others_tensors_without_being_told_to_wait():
    total = there(np.zeros(1 << 20, np.float32))
    streams = [opdock.Stream("opencl") for _ in range(3)]
    for turn in range(30):
        with streams[turn % 3]:
            if turn % 2:
                total += 1
            else:
                total = total + 1
    assert (total.asnumpy() == 30).all()


def test_threads_run_one_model_on_streams_of_their_own(digits):
    model = opdock.onnx.prepare(digits[0], device="opencl")
    images = np.load(digits[1])
    expected = model.run(images)[0]
    streams = [opdock.Stream("opencl") for _ in range(3)]
    results = {}

    def work(shift):
        with streams[shift]:
            results[shift] = [model.run(np.roll(images, shift, 0))[0] for _ in range(3)]

    threads = [threading.Thread(target=work, args=(shift,)) for shift in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    for shift in range(3):
        np.testing.assert_array_equal(results[shift], [np.roll(expected, shift, 0)] * 3)


def test_offsets_beyond_32_bit_indices():
    step = (1 << 28) + 1
    with opdock.device("opencl"):
        spread = ops.zeros(3 * step, opdock.uint8)[::step]
    ops.assign(spread, there(np.array([7, 0, 9], np.uint8)))
    assert (spread + spread).asnumpy().tolist() == [14, 0, 18]
    assert ops.gather(spread, there([2, 0]), 0).asnumpy().tolist() == [9, 7]
    assert ops.argmax(spread).item() == 2
    assert ops.sort(spread)[1].asnumpy().tolist() == [1, 0, 2]
    assert (spread @ spread).item() == 130


def test_a_view_with_more_strides_than_a_launch_can_send(rng):
    array = rng.standard_normal((2,) * 16, np.float32)
    order = (*range(15, -1, -2), *range(0, 16, 2))
    result = there(array) * ops.transpose(there(array), order)
    np.testing.assert_array_equal(result.asnumpy(), array * array.transpose(order))


class TestKernelCache:
    @staticmethod
    def run(folder, monkeypatch, sizes=(3,)):
        monkeypatch.setenv("OPDOCK_CACHE_DIR", str(folder))
        with opdock.Runtime():
            for size in sizes:
                result = there(np.ones(size, np.float32)) * (size + 0.5)
                assert (result.asnumpy() == size + 0.5).all()
        return {path: path.stat().st_ino for path in folder.glob("*")}

    def test_serves_any_size_and_scalar_and_the_next_runtime(self, tmp_path, monkeypatch):
        files = self.run(tmp_path, monkeypatch, sizes=(3, 1000, 70_001))
        assert len(files) == 1
        assert self.run(tmp_path, monkeypatch) == files

    @pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:-1] + b"?"])
    def test_is_rebuilt_when_damaged(self, tmp_path, monkeypatch, damage):
        (path,) = self.run(tmp_path, monkeypatch)
        damaged = damage(path.read_bytes())
        path.write_bytes(damaged)
        self.run(tmp_path, monkeypatch)
        assert path.read_bytes() != damaged

    def test_is_done_without_where_it_cannot_be_written(self, tmp_path, monkeypatch):
        (tmp_path / "file").touch()
        assert self.run(tmp_path / "file/cache", monkeypatch) == {}


def test_without_a_driver_the_plugin_says_so_and_keeps_its_table(cli, tmp_path):
    bare = {**os.environ, "OCL_ICD_VENDORS": str(tmp_path)}
    assert "skipped: no OpenCL driver is installed" in cli("plugins", env=bare).stdout
    assert "native" in cli("ops", "matmul", "--platform", "opencl", env=bare).stdout
