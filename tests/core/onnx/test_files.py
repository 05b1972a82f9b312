"""Reading models: weights, external data, and files that are wrong."""

import os
import subprocess
import sys

import numpy as np
import onnx
import opdock
import pytest
from numpy.testing import assert_array_equal
from onnx import TensorProto, helper
from onnx.helper import make_node

WEIGHT = np.arange(2048, dtype=np.float32)


@pytest.fixture
def holding(onnx_model):
    """A model whose output is the given TensorProto, which is named w."""

    def build(proto):
        model = onnx_model([make_node("Identity", ["w"], ["y"])], {})
        model.graph.initializer.append(proto)
        return model

    return build


@pytest.fixture
def external(holding, tmp_path):
    """Saves a model in tmp_path/model whose weight is described by the given entries."""

    def save(**entries):
        proto = TensorProto(name="w", dims=WEIGHT.shape, data_type=TensorProto.FLOAT)
        proto.data_location = TensorProto.EXTERNAL
        for key, value in entries.items():
            proto.external_data.add(key=key, value=str(value))
        path = tmp_path / "model/model.onnx"
        path.parent.mkdir()
        path.write_bytes(holding(proto).SerializeToString())
        return path

    return save


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize("dtype", "?bhilBHILefdFD")
def test_weights_of_each_dtype(holding, dtype, raw):
    array = np.array([[0, 1], [-2, 100]]).astype(dtype)
    code = helper.np_dtype_to_tensor_dtype(array.dtype)
    proto = helper.make_tensor("w", code, array.shape, array.tobytes() if raw else array, raw)
    assert_array_equal(opdock.onnx.run_model(holding(proto), [])[0], array, strict=True)


@pytest.mark.parametrize("offset", [64, 1])
@pytest.mark.parametrize("later", [b"", bytes(64 + WEIGHT.nbytes)], ids=["emptied", "zeroed"])
def test_a_loaded_model_outlives_its_external_data(external, offset, later):
    path = external(location="weights", offset=offset)
    path.with_name("weights").write_bytes(bytes(offset) + WEIGHT.tobytes())
    model = opdock.onnx.prepare(path)
    path.with_name("weights").write_bytes(later)
    assert_array_equal(model.run()[0], WEIGHT)


def test_the_links_of_a_hugging_face_cache_open(external, tmp_path):
    path = external(location="weights")
    (tmp_path / "blobs").mkdir()
    path.rename(tmp_path / "blobs/1")
    (tmp_path / "blobs/2").write_bytes(WEIGHT.tobytes())
    path.symlink_to("../blobs/1")
    path.with_name("weights").symlink_to("../blobs/2")
    assert_array_equal(opdock.onnx.run_model(path, [])[0], WEIGHT)


@pytest.mark.parametrize("location", ["../outside", "{tmp}/outside", "link", "up/outside"])
def test_external_data_stays_in_the_models_folder(external, tmp_path, location):
    path = external(location=location.format(tmp=tmp_path))
    (tmp_path / "outside").write_bytes(WEIGHT.tobytes())
    path.with_name("link").symlink_to("../outside")
    path.with_name("up").symlink_to("..")
    with pytest.raises(ValueError, match="outside the model's folder"):
        opdock.onnx.load(path)


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ({"offset": 4}, "past the end"),
        ({"offset": 2**64 - 1}, "past the end"),
        ({"offset": -4}, "not a count"),
        ({"length": 8}, "has 8 bytes"),
    ],
)
def test_external_ranges_are_checked(external, entries, message):
    path = external(location="weights", **entries)
    path.with_name("weights").write_bytes(WEIGHT.tobytes())
    with pytest.raises(ValueError, match=f'initializer "w".*{message}'):
        opdock.onnx.load(path)


def test_missing_external_data_is_named(external):
    path = external(location="weights")
    with pytest.raises(FileNotFoundError, match="weights"):
        opdock.onnx.load(path)
    with pytest.raises(ValueError, match="from its path"):
        opdock.onnx.load(path.read_bytes())


@pytest.mark.parametrize(
    ("dims", "message"), [([3], "needs 12"), ([-1], "negative"), ([2**62, 4], "too many")]
)
def test_a_weights_shape_is_checked(holding, dims, message):
    proto = TensorProto(name="w", dims=dims, data_type=TensorProto.FLOAT, raw_data=bytes(4))
    with pytest.raises(ValueError, match=message):
        opdock.onnx.load(holding(proto))


@pytest.mark.parametrize(
    ("contents", "message"),
    [(b"", "is empty"), (b"hello", "not an ONNX model"), (b"version https://git-lfs", "Git LFS")],
)
def test_other_files_are_named(tmp_path, contents, message):
    (tmp_path / "m.onnx").write_bytes(contents)
    with pytest.raises(ValueError, match=f"m.onnx.*{message}"):
        opdock.onnx.load(tmp_path / "m.onnx")


def test_what_is_not_a_file_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path, tmp_path / "pipe"):
        with pytest.raises(ValueError, match="cannot read"):
            opdock.onnx.load(path)


@pytest.fixture
def small_model(root):
    """The example, with its weights as inputs so that most bytes are structure."""
    model = onnx.load(root / "docs/examples/digits/digits.onnx")
    for weight in model.graph.initializer:
        model.graph.input.append(
            helper.make_tensor_value_info(weight.name, weight.data_type, weight.dims)
        )
    model.graph.ClearField("initializer")
    return model.SerializeToString()


def test_every_truncation_is_refused(small_model):
    for size in range(len(small_model)):
        with pytest.raises(ValueError, match=r"empty|truncated"):
            opdock.onnx.load(small_model[:size])


def test_a_damaged_model_loads_or_raises(small_model, rng):
    refused = 0
    for _ in range(2000):
        damaged = bytearray(small_model)
        damaged[rng.integers(len(damaged))] = rng.integers(256)
        try:
            opdock.onnx.load(damaged)
        except (ValueError, TypeError, NotImplementedError):
            refused += 1
    assert refused > 1000


def test_a_path_runs_without_the_onnx_package(root):
    script = """if True:
        import sys, numpy, opdock
        opdock.onnx.prepare("digits.onnx").run(numpy.load("images.npy"))
        assert "onnx" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], cwd=root / "docs/examples/digits", check=True)
