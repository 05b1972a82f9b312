"""`opdock ops`, `show` and `explain`."""

import csv
import json
import os

import opdock
import pytest


def table(cli, *arguments):
    document = json.loads(cli("ops", "--format", "json", *arguments).stdout)
    assert document["format"] == 1
    return document


def support(cli, *arguments):
    return {op["name"]: op["platforms"] for op in table(cli, *arguments)["ops"]}


def csv_rows(cli, *arguments):
    return list(csv.DictReader(cli("ops", "--format", "csv", *arguments).stdout.splitlines()))


def test_the_table_covers_the_catalog(cli):
    assert set(support(cli)) == set(opdock.ops.__all__) < set(support(cli, "--all"))


def test_json_tells_how_an_op_runs(cli):
    cells = support(cli, "--platform", "CPU", "--dtype", "Float32")
    ones = cells["ones"]["cpu"]
    assert (ones["how"], ones["dtypes"]) == ("composed", ["float32"])
    assert cells["matmul"]["cpu"]["how"] == "native"
    assert support(cli, "gelu", "--dtype", "bool")["gelu"]["cpu"]["how"] == "none"


def test_json_has_the_status_and_the_dynamic_shapes(cli):
    ops = {op["name"]: op for op in table(cli, "--platform", "cpu")["ops"]}
    assert [ops[name]["status"] for name in ("add", "unique", "unique_with_pad")] == [
        "stable",
        "experimental",
        "deprecated",
    ]
    assert [ops[name]["dynamic_shapes"] for name in ("add", "shape", "unstack")] == [
        "any rank",
        "any sizes",
        "fixed sizes",
    ]
    assert [ops[name]["data_dependent"] for name in ("add", "unique")] == [False, True]


def test_patterns_are_parts_of_names_or_globs(cli):
    assert {"avg_pool2d", "max_pool2d"} <= set(support(cli, "POOL"))
    assert set(support(cli, "su?")) == {"sub", "sum"}


def test_a_group_is_a_folder_or_a_file_of_specs(cli):
    pooling = set(support(cli, "--group", "nn/pooling"))
    assert "avg_pool2d" in pooling
    assert pooling == set(support(cli, "--group", "Pooling")) < set(support(cli, "--group", "nn"))
    assert "add" not in support(cli, "--group", "nn,tensor")
    assert "map" in support(cli, "--group", "primitives")


def test_missing_lists_what_leaves_a_platform_and_what_it_lacks(cli, manifest):
    options = ["--manifest", manifest(), "--platform", "npu", "--dtype", "float32", "--missing"]
    rows = {row["op"]: row for row in csv_rows(cli, *options)}
    assert {row["how"] for row in rows.values()} == {"fallback"}
    assert rows["sum"]["missing"] == "reduce"
    assert not {"add", "silu", "reshape", "bitwise_and"} & set(rows)


def test_a_bare_manifest_answers_for_each_variant(cli, manifest):
    cells = support(cli, "--manifest", manifest(), "--platform", "NPU,npu:gen1,npu:GEN2")
    pool, relu = cells["avg_pool2d"], cells["relu"]
    assert {name: (cell["how"], cell["conditions"]) for name, cell in pool.items()} == {
        "npu": ("native", ['variant == "gen2"']),
        "npu:gen1": ("fallback", []),
        "npu:gen2": ("native", []),
    }
    assert [cell["warnings"] for cell in relu.values()] == [
        ['accuracy: Zeros may lose their sign. (when variant == "gen1")'],
        ["accuracy: Zeros may lose their sign."],
        [],
    ]


def test_only_a_probe_tells_whether_a_platform_is_available(cli, manifest):
    def states(*options):
        document = table(cli, "relu", "--manifest", manifest(), "--platform", "cpu,npu", *options)
        assert document["ops"][-1]["platforms"]["npu"]["routes"]
        return [(each["availability"], each["reason"]) for each in document["platforms"]]

    assert states() == [("available", ""), ("declared", "")]
    _, (state, reason) = states("--probe")
    assert state == "unavailable"
    assert "manifest without a library" in reason


def test_csv_and_markdown_hold_the_same_cells(cli):
    rows = list(csv.reader(cli("ops", "pool", "--format", "csv").stdout.splitlines()))
    header, _, *body = cli("ops", "pool", "--format", "markdown").stdout.splitlines()
    assert len(rows) > 2
    for line, row in zip([header, *body], rows, strict=True):
        assert [cell.strip() for cell in line.split("|")[1:6]] == row[:5]


def test_a_manifests_text_stays_text(cli, hostile):
    path, text = hostile
    options = ["relu", "--manifest", path, "--platform", "npu:gen1", "--dtype", "float32"]
    shown = text.replace("\n", "\\n").replace("\x1b", "\\x1b")
    assert support(cli, *options)["relu"]["npu:gen1"]["warnings"] == [f"accuracy: {text}"]
    rows = {row["op"]: row for row in csv_rows(cli, *options)}
    assert rows["relu"]["warnings"] == f"accuracy: {shown}"
    assert shown in cli("ops", *options).stdout
    markdown = cli("ops", *options, "--format", "markdown").stdout
    assert r"\</script\>\<img" in markdown
    assert r"\| \*a\* \[b\](c)" in markdown


def test_a_limit_is_no_spreadsheet_formula(cli, manifest):
    path = manifest("[count(input) <= 8]", "[-count(input) < 0]")
    (row,) = csv_rows(cli, "rel[u]", "--manifest", path, "--platform", "npu", "--dtype", "float32")
    assert row["conditions"] == "'-count(input) < 0"


def test_mindspores_support_is_labelled_as_documented(cli):
    document = table(cli, "--platform", "cpu,mindspore")
    assert [each["availability"] for each in document["platforms"]] == [
        "available",
        *["documented, not run"] * 3,
    ]
    cells = {op["name"]: op["platforms"] for op in document["ops"]}
    hows = {name: [cell["how"] for cell in each.values()][1:] for name, each in cells.items()}
    assert hows["conv2d"] == ["documented", "documented", "none"]
    assert hows["embedding"] == ["documented", "none", "none"]
    unstated = {name for name, each in hows.items() if "unstated" in each}
    assert unstated <= {"concat", "move_to", "scalar_cast", "tile", "unique_with_pad"}
    assert "255" in cells["avg_pool2d"]["mindspore:gpu"]["conditions"][0]
    assert cells["dropout"]["mindspore:ascend"]["warnings"][0].startswith("nondeterminism: ")
    assert cells["dropout"]["mindspore:gpu"]["warnings"] == []
    assert not any("mindspore" in each["name"] for each in table(cli, "ones")["platforms"])


def test_show_has_the_signature_definition_kernels_and_warnings(cli, manifest):
    lines = cli("show", "relu", "--manifest", manifest()).stdout.splitlines()
    assert lines[0].startswith("relu(input")
    assert any(line.startswith("Computes `") for line in lines)
    assert "npu npu 60 float32 count(input) <= 8" in [" ".join(line.split()) for line in lines]
    assert any("accuracy: Zeros may lose their sign." in line for line in lines)
    assert "composite of full" in cli("show", "ones").stdout
    assert "alias of cat" in cli("show", "concat").stdout


def test_explain_uses_the_given_shapes(cli):
    done = cli("explain", "matmul", "--dtype", "int32", "--shape", "5x7", "--shape", "[7, 2]")
    assert "matmul(input=int32[5, 7], other=int32[7, 2]) on cpu" in done.stdout
    assert ["chosen", "matmul", "cpu"] in [line.split()[:3] for line in done.stdout.splitlines()]


def test_explain_answers_for_a_platform_that_is_not_here(cli, manifest):
    def reasons(shape):
        options = ["--manifest", manifest(), "--platform", "npu:gen2", "--shape", shape]
        return cli("explain", "relu", *options).stdout

    assert "on npu:gen2, as declared" in reasons("2,4")
    assert "falls back" not in reasons("2,4")
    assert "it needs count(input) <= 8" in reasons("3,3")
    assert "falls back" in reasons("3,3")


def test_plugins_shows_why_one_is_skipped(cli, tmp_path):
    (tmp_path / "broken\x1b.so").write_text("not a library")
    lines = cli(
        "plugins", env=os.environ | {"OPDOCK_PLUGIN_PATH": str(tmp_path)}
    ).stdout.splitlines()
    assert any(line.startswith("cpu") and line.endswith("loaded") for line in lines)
    assert any("broken\\x1b.so" in line and "skipped: " in line for line in lines)


def test_a_fault_in_a_given_manifest_is_an_error(cli, manifest):
    done = cli("ops", "--manifest", manifest("sigmoid", "sigmod"), status=1)
    assert 'npu.yaml:6: unknown op "sigmod"; did you mean sigmoid?' in done.stderr
    assert (
        "did you mean gen1"
        in cli("ops", "--manifest", manifest(), "--platform", "npu:gne1", status=1).stderr
    )


def test_version(cli):
    assert cli("--version").stdout == f"opdock {opdock.__version__}\n"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "SUBCOMMAND"),
        (["frobnicate"], 2, "frobnicate"),
        (["ops", "--format", "xml"], 2, "xml"),
        (["ops", "sofmax"], 1, "did you mean softmax"),
        (["ops", "--dtype", "flaot32"], 1, "did you mean float32"),
        (["ops", "--group", "poolng"], 1, "did you mean pooling"),
        (["ops", "--platform", "abacus"], 1, "abacus"),
        (["ops", "--platform", "cpuu"], 1, "did you mean cpu"),
        (["ops", "--platform", "Ascend"], 1, "mindspore:ascend"),
        (["ops", "--platform", "mindspore:acsend"], 1, "did you mean ascend"),
        (["ops", "--manifest", "absent.yaml"], 1, "absent.yaml: cannot read"),
        (["show", "sofmax"], 1, "did you mean softmax"),
        (["explain", "sofmax"], 1, "did you mean softmax"),
        (["explain", "add", "--platform", "mindspore:cpu"], 1, "documentation"),
        (["explain", "add", "--shape", "2,a"], 1, "2,a"),
        (["explain", "relu", "--shape", "2", "--shape", "2"], 1, "takes 1 of --shape"),
        (["explain", "matmul", "--shape", "2,3", "--shape", "4,5"], 1, "[4, 5]"),
    ],
)
def test_errors_name_their_cause(cli, arguments, status, message):
    assert message in cli(*arguments, status=status).stderr
