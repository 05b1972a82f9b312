import csv
import json
import os

import opdock
import pytest


def support(cli, *arguments):
    document = json.loads(cli("ops", "--format", "json", *arguments).stdout)
    assert document["format"] == 1
    return {op["name"]: op["platforms"] for op in document["ops"]}


def test_version(cli):
    assert cli("--version").stdout == f"opdock {opdock.__version__}\n"


def test_the_table_covers_the_catalog(cli):
    assert set(support(cli)) == set(opdock.ops.__all__) < set(support(cli, "--all"))


def test_json_tells_how_an_op_runs(cli):
    table = support(cli, "--platform", "CPU", "--dtype", "Float32")
    ones = table["ones"]["cpu"]
    assert (ones["how"], ones["dtypes"]) == ("composed", ["float32"])
    assert table["matmul"]["cpu"]["how"] == "native"
    assert support(cli, "gelu", "--dtype", "bool")["gelu"]["cpu"]["how"] == "none"


def test_patterns_are_parts_of_names_or_globs(cli):
    assert {"avg_pool2d", "max_pool2d"} <= set(support(cli, "POOL"))
    assert set(support(cli, "su?")) == {"sub", "sum"}


def test_csv_and_markdown_hold_the_same_cells(cli):
    rows = list(csv.reader(cli("ops", "pool", "--format", "csv").stdout.splitlines()))
    header, _, *body = cli("ops", "pool", "--format", "markdown").stdout.splitlines()
    assert len(rows) > 2
    for line, row in zip([header, *body], rows, strict=True):
        assert [cell.strip() for cell in line.split("|")[1:6]] == row[:5]


def test_explain_uses_the_given_shapes(cli):
    done = cli("explain", "matmul", "--dtype", "int32", "--shape", "5x7", "--shape", "[7, 2]")
    assert "matmul(input=int32[5, 7], other=int32[7, 2]) on cpu" in done.stdout
    assert ["chosen", "matmul", "cpu"] in [line.split()[:3] for line in done.stdout.splitlines()]


def test_plugins_shows_why_one_is_skipped(cli, tmp_path):
    (tmp_path / "broken\x1b.so").write_text("not a library")
    lines = cli(
        "plugins", env=os.environ | {"OPDOCK_PLUGIN_PATH": str(tmp_path)}
    ).stdout.splitlines()
    assert any(line.startswith("cpu") and line.endswith("loaded") for line in lines)
    assert any("broken\\x1b.so" in line and "skipped: " in line for line in lines)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "SUBCOMMAND"),
        (["frobnicate"], 2, "frobnicate"),
        (["ops", "--format", "xml"], 2, "xml"),
        (["ops", "sofmax"], 1, "did you mean softmax"),
        (["ops", "--dtype", "flaot32"], 1, "did you mean float32"),
        (["ops", "--platform", "abacus"], 1, "abacus"),
        (["explain", "sofmax"], 1, "sofmax"),
        (["explain", "add", "--shape", "2,a"], 1, "2,a"),
        (["explain", "relu", "--shape", "2", "--shape", "2"], 1, "takes 1 of --shape"),
        (["explain", "matmul", "--shape", "2,3", "--shape", "4,5"], 1, "[4, 5]"),
    ],
)
def test_errors_name_their_cause(cli, arguments, status, message):
    assert message in cli(*arguments, status=status).stderr
