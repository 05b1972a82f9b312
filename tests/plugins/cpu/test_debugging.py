import ast
import dataclasses
import os
import re
import subprocess
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
import opdock
import pytest
from numpy.testing import assert_array_equal
from opdock import Tensor, ops

DTYPES = ["bool", "int8", "uint16", "int32", "uint64", "float16", "float32", "complex128"]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("RANK", "SLURM_PROCID"):
        monkeypatch.delenv(variable, raising=False)


def dumps():
    files = Path().rglob("*.npy")
    return sorted(files, key=lambda path: int(path.stem.rpartition("_")[2]))


def test_each_argument_has_its_own_lines(capfd):
    matrix = Tensor([[1, 2], [3, 4]], "int32")
    ops.print_("100%s {}", matrix.T, 2.0, (2, [3]), None, ["mean", Tensor(0.1)], ops.ones((0, 2)))
    assert capfd.readouterr().out.splitlines() == [
        "100%s {}",
        "Tensor(shape=[2, 2], dtype=int32, value=",
        "[[1, 3],",
        " [2, 4]])",
        "2.0",
        "(2, [3])",
        "None",
        "mean",
        "Tensor(shape=[], dtype=float32, value=0.1)",
        "Tensor(shape=[0, 2], dtype=float32)",
    ]


@pytest.mark.parametrize("dtype", DTYPES)
def test_printed_values_read_back_exactly(capfd, rng, dtype):
    values = np.abs(rng.normal(0, 30, (2, 3, 4)))
    array = (values * (1 - 2j) if dtype == "complex128" else values).astype(dtype)
    ops.print_(Tensor(array))
    printed = capfd.readouterr().out.partition("value=")[2].strip().removesuffix(")")
    assert_array_equal(np.array(ast.literal_eval(printed), dtype), array)


def test_numbers_that_are_not_finite_are_printed(capfd):
    opdock.find_op("print_")(Tensor([-np.nan, -np.inf, -0.0]), 2**64 - 1, True, 1 - 0.5j)
    printed = capfd.readouterr().out
    assert printed.endswith("[nan, -inf, -0])\n18446744073709551615\nTrue\n1-0.5j\n")


def test_a_large_tensor_is_shown_by_its_ends(capfd):
    ops.print_(ops.broadcast_to(ops.arange(1000), (2**40, 1000)))
    rows = capfd.readouterr().out.splitlines()[1:]
    assert [row.strip(" [],)") for row in rows] == [
        *["0, 1, 2, ..., 997, 998, 999"] * 3,
        "...",
        *["0, 1, 2, ..., 997, 998, 999"] * 3,
    ]


def test_lines_keep_their_place_among_pythons_in_a_pipe():
    script = "from opdock import ops; print('a'); ops.print_('b'); print('c')"
    environment = os.environ | {"PYTHONUNBUFFERED": ""}
    output = subprocess.check_output([sys.executable, "-c", script], text=True, env=environment)
    assert output == "a\nb\nc\n"


def test_output_that_cannot_be_written_is_an_error():
    command = [sys.executable, "-c", "from opdock import ops; ops.print_('a')"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert "print_: cannot write to standard output: No space left" in done.stderr


@pytest.mark.parametrize("shape", [(1,), (None,), None])
def test_a_graph_keeps_each_effect_in_order_on_every_run(capfd, shape):
    graph, counter = opdock.Graph(), opdock.Parameter([0])
    with graph.scope():
        x = graph.input("x", "int64", shape)
        ops.print_("constant", Tensor([7]))
        ops.print_("constant", Tensor([7]))
        ops.print_(counter)
        ops.tensordump("before", counter)
        ops.assign_add(counter, x)
        ops.tensordump("after", counter)
        ops.print_(x * 2)
    model = graph.prepare()
    assert (capfd.readouterr().out, dumps()) == ("", [])
    model.run(Tensor([5]))
    model.run(Tensor([1]))
    assert re.findall(r"value=\[(\d+)", capfd.readouterr().out) == [
        *["7", "7", "0", "10"],
        *["7", "7", "5", "2"],
    ]
    saved = [(path.name.partition("_")[0], np.load(path).item()) for path in dumps()]
    assert saved == [("before", 0), ("after", 5), ("before", 5), ("after", 6)]


@pytest.mark.parametrize(
    ("holding", "before"),
    [
        (lambda x: {"k": x}, ["k:"]),
        (lambda x: [{"step": 3, "inner": {1: x}}], ["step:", "3", "inner:", "1:"]),
        (lambda x: {"k": x}.values(), []),
        (dataclasses.make_dataclass("Batch", ["scores"]), ["scores:"]),
        (
            lambda x: opdock.COOTensor(Tensor([[2]]), x, (3,)),
            [
                *["COOTensor(shape=[3])", "indices:"],
                *["Tensor(shape=[1, 1], dtype=int64, value=", "[[2]])", "values:"],
            ],
        ),
        (
            lambda x: opdock.CSRTensor(Tensor([0, 1]), Tensor([2]), x, (1, 3)),
            [
                "CSRTensor(shape=[1, 3])",
                *["indptr:", "Tensor(shape=[2], dtype=int64, value=[0, 1])"],
                *["indices:", "Tensor(shape=[1], dtype=int64, value=[2])", "values:"],
            ],
        ),
    ],
)
def test_a_graph_prints_the_values_inside_a_container(capfd, holding, before):
    graph = opdock.Graph()
    with graph.scope():
        ops.print_(holding(graph.input("x", "float32", (1,))))
    model = graph.prepare()
    for value in (1.5, 2.5):
        model.run(Tensor([value]))
        last = f"Tensor(shape=[1], dtype=float32, value=[{value}])"
        assert capfd.readouterr().out.splitlines() == [*before, last]


@pytest.mark.parametrize(
    ("variable", "value", "start"),
    [
        ("RANK", "12", "x_rank12_in_"),
        ("SLURM_PROCID", "0", "x_rank0_in_"),
        ("RANK", "a/b", "x_in_"),
    ],
)
def test_a_dump_is_named_after_its_rank(monkeypatch, variable, value, start):
    monkeypatch.setenv(variable, value)
    ops.tensordump(file_name=Path("x"), tensor=Tensor(1), mode="in")
    (path,) = dumps()
    assert re.fullmatch(rf"{start}int64_\d+\.npy", str(path))


@pytest.mark.parametrize("dtype", [*DTYPES, "bfloat16"])
@pytest.mark.parametrize("shape", [(), (0, 3), (5,), (3, 2, 1001)])
def test_numpy_loads_a_dump(rng, dtype, shape):
    kind = ml_dtypes.bfloat16 if dtype == "bfloat16" else dtype
    array = np.array(rng.uniform(0, 100, shape)).astype(kind)
    ops.tensordump("x", Tensor(array).T)
    (path,) = dumps()
    assert re.fullmatch(rf"x_{dtype}_\d+\.npy", path.name)
    expected = array.T.astype("float32") if dtype == "bfloat16" else array.T
    assert_array_equal(np.load(path), expected, strict=True)


@pytest.mark.parametrize(
    ("name", "mode", "start"),
    [
        ("x.npy", "out", "x_int64_"),
        ("x.npy", "in", "x_in_int64_"),
        (Path("new/x.npy"), "out", "new/x_int64_"),
        ("new/folder/layer.0", "out", "new/folder/layer.0_int64_"),
        ("~/$HOME %s{} `é`;*", "out", "~/$HOME %s{} `é`;*_int64_"),
    ],
)
def test_a_name_is_taken_as_it_is_and_numbered(name, mode, start):
    for value in (1, 2):
        ops.tensordump(name, Tensor(value), mode)
    first, second = (int(str(path).removeprefix(start).removesuffix(".npy")) for path in dumps())
    assert second == first + 1


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("file/x", "cannot create the folder file: "),
        ("x" * 300, "cannot write xxx.*: File name too long"),
        ("folder/", "names no file"),
        ("", "names no file"),
        ("a\0b", "null character"),
    ],
)
def test_a_dump_that_cannot_be_made_says_why(name, message):
    Path("file").touch()
    with pytest.raises(ValueError, match=f"^tensordump: .*{message}"):
        ops.tensordump(name, Tensor(1))
    assert list(Path().iterdir()) == [Path("file")]


def test_a_full_disk_is_an_error():
    ops.tensordump("x", Tensor(1))
    number = int(dumps()[0].stem.rpartition("_")[2])
    Path(f"x_int64_{number + 1}.npy").symlink_to("/dev/full")
    with pytest.raises(ValueError, match=r"cannot write x_int64_\d+.npy: No space left"):
        ops.tensordump("x", Tensor(1))
