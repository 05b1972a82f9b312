import io

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from onnx.helper import make_node


@pytest.fixture
def saved(onnx_model, tmp_path):
    def save(*arguments, **options):
        path = tmp_path / "model.onnx"
        path.write_bytes(onnx_model(*arguments, **options).SerializeToString())
        return path

    return save


@pytest.fixture
def identity(saved):
    return lambda dtype: saved([make_node("Identity", ["x"], ["y"])], {"x": (dtype, None)})


def npy(array, version=None):
    buffer = io.BytesIO()
    np.lib.format.write_array(buffer, array, version)
    return buffer.getvalue()


def test_the_example_is_run_and_profiled(cli, root, tmp_path):
    example = root / "docs/examples/digits"
    images = f"images={example}/images.npy"
    done = cli("run", "-i", images, example / "digits.onnx", "-o", tmp_path / "a/b", "--profile")
    assert np.load(tmp_path / "a/b/probabilities.npy").argmax(axis=1).tolist() == list(range(10))
    row = next(line for line in done.stdout.splitlines() if "/4/MaxPool" in line).split()
    assert float(row[0]) >= 0
    assert row[1] in ("cpu", "onednn")
    assert done.stderr == ""


MATRIX = np.arange(6).reshape(2, 3)


@pytest.mark.parametrize(
    ("array", "version"),
    [
        *[(MATRIX.astype(code), None) for code in "?bhilBHILefdFD"],
        (MATRIX, (2, 0)),
        (MATRIX, (3, 0)),
        (np.asfortranarray(np.arange(24).reshape(2, 3, 4)), None),
        (MATRIX.astype(">f8"), None),
        ((MATRIX + 1j).astype(">c8"), None),
        (np.array(7), None),
        (np.zeros((0,)), None),
    ],
)
def test_every_form_of_npy_is_read(cli, identity, tmp_path, array, version):
    native = array.astype(array.dtype.newbyteorder("="))
    (tmp_path / "x.npy").write_bytes(npy(array, version))
    cli("run", identity(native.dtype), "-i", tmp_path / "x.npy", "-o", tmp_path)
    assert_array_equal(np.load(tmp_path / "y.npy"), native, strict=True)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "not an .npy"),
        (b"1,2,3", "not an .npy"),
        (b"PK\x03\x04", ".npz"),
        (npy(MATRIX)[:20], "truncated"),
        (npy(MATRIX)[:-1], "truncated"),
        (npy(MATRIX) + b"xy", "2 bytes after"),
        (npy(MATRIX).replace(b"(2, 3), }" + b" " * 10, b"(2, 33333333333), }"), "truncated"),
        (npy(np.array(["a"])), "<U1"),
        (npy(np.array([None])), "|O"),
        (npy(np.zeros(1, "i4,f4")), "records"),
    ],
    ids=lambda value: value if isinstance(value, str) else "file",
)
def test_a_bad_npy_is_named(cli, identity, tmp_path, contents, message):
    (tmp_path / "x.npy").write_bytes(contents)
    done = cli("run", identity(np.int64), "-i", f"x={tmp_path}/x.npy", status=1)
    assert "x.npy" in done.stderr
    assert message in done.stderr


def test_missing_inputs_are_seeded_announced_and_follow_the_given(cli, saved, tmp_path):
    tokens = (np.int64, ["batch", "length"])
    model = saved([make_node("Add", ["ids", "mask"], ["y"])], {"mask": tokens, "ids": tokens})
    np.save(tmp_path / "ids.npy", np.zeros((5, 7), np.int64))
    for folder in "ab":
        done = cli("run", model, "-i", f"ids={tmp_path}/ids.npy", "-o", tmp_path / folder)
        assert '"mask" is not given: using random int64 [5, 7]' in done.stderr
    first, second = (np.load(tmp_path / folder / "y.npy") for folder in "ab")
    assert_array_equal(first, second)
    assert set(first.flat) == {0, 1}


def test_output_names_neither_steer_the_path_nor_collide(cli, saved, tmp_path):
    names = ["../up", "a/b", "a_b", "A_B", "\x1b[2J", "n" * 300]
    nodes = [make_node("Constant", [], [name], value_int=at) for at, name in enumerate(names)]
    done = cli("run", saved(nodes, {}, names), "-o", tmp_path / "out")
    assert {path.name for path in tmp_path.iterdir()} == {"model.onnx", "out"}
    assert sorted(np.load(path) for path in (tmp_path / "out").iterdir()) == list(range(6))
    assert "\x1b" not in done.stdout


def test_without_a_folder_the_first_values_are_printed(cli, saved):
    model = saved([make_node("Constant", [], ["y"], value_ints=range(9))], {})
    assert "0 1 2 3 4 5 ..." in cli("run", model).stdout


def test_unsupported_ops_are_named_as_text(cli, saved):
    nodes = [make_node("Det", ["x"], ["a"]), make_node("Odd\x1b[2J", ["a"], ["y"])]
    done = cli("run", saved(nodes, {"x": (np.float32, [2, 2])}), status=1)
    assert "Det; Odd\\x1b[2J" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["none.onnx"], "none.onnx"),
        (["digits.onnx", "-i", "image=images.npy"], "did you mean images"),
        (["digits.onnx", "-i", "images=none.npy"], "none.npy"),
        (["digits.onnx", "-i", "images=labels.npy"], "int64"),
        (["digits.onnx", "-i", "images.npy", "-i", "images.npy"], "given twice"),
        (["digits.onnx", "--platform", "abacus"], "abacus"),
        (["digits.onnx", "-o", "train.py"], "train.py"),
    ],
)
def test_errors_name_their_cause(cli, root, arguments, message):
    assert message in cli("run", *arguments, status=1, cwd=root / "docs/examples/digits").stderr
