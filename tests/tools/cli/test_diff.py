import json

import pytest


@pytest.fixture
def diff(cli, tmp_path):
    """Compares two tables, each a document or its text."""

    def run(old, new, *options, status=0):
        for name, table in (("old.json", old), ("new.json", new)):
            (tmp_path / name).write_text(table if isinstance(table, str) else json.dumps(table))
        return cli("diff", "old.json", "new.json", *options, status=status, cwd=tmp_path)

    return run


def changes(done):
    rows = json.loads(done.stdout)["changes"]
    return [(row["change"], row["op"] or row["platform"], row["regression"]) for row in rows]


def least(**ops):
    """A table with no more than the format promises."""
    return {
        "format": 1,
        "ops": [
            {
                "name": name,
                "platforms": {
                    platform: {"how": how, "dtypes": dtypes, "warnings": []}
                    for platform, (how, *dtypes) in cells.items()
                },
            }
            for name, cells in ops.items()
        ],
    }


def test_a_table_equals_itself(cli, diff):
    table = cli("ops", "--format", "json").stdout
    assert diff(table, table, "--fail-on-regression").stdout == "no changes\n"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Zeros may", "Zeros will", [("warning added", True), ("warning removed", False)]),
        ("[count(input) <= 8]", "[]", [("condition removed", False)]),
        (
            "[relu]",
            "[tanh]",
            [("route changed", True), ("condition removed", False), ("warning removed", False)],
        ),
    ],
)
def test_a_change_of_manifest(cli, diff, manifest, old, new, expected):
    options = ["ops", "rel[u]", "--platform", "npu", "--dtype", "float32", "--format", "json"]
    tables = [cli(*options, "--manifest", manifest(*edit)).stdout for edit in ((), (old, new))]
    status = int(any(is_regression for _, is_regression in expected))
    done = diff(*tables, "--format", "json", "--fail-on-regression", status=status)
    assert [(change, is_regression) for change, _, is_regression in changes(done)] == expected


def test_ops_and_platforms_come_and_go(diff):
    cpu = {"cpu": ("native", "int8")}
    old = least(a=cpu | {"npu": ("native", "int8")}, b=cpu)
    new = least(a=cpu | {"tpu": ("native", "int8")}, c=cpu)
    assert changes(diff(old, new, "--format", "json")) == [
        ("platform added", "tpu", False),
        ("platform removed", "npu", True),
        ("op removed", "b", True),
        ("op added", "c", False),
    ]


def test_losing_a_dtype_is_a_regression_and_gaining_one_is_not(diff):
    one, two = least(a={"cpu": ("native", "int8")}), least(a={"cpu": ("native", "int8", "bool")})
    diff(one, two, "--fail-on-regression")
    line = diff(two, one, "--fail-on-regression", status=1).stdout.splitlines()[1]
    assert " ".join(line.split()) == "route changed a cpu yes native -> none bool"


def test_a_deprecation_is_a_regression(diff):
    old, new = least(a={}), least(a={})
    old["ops"][0]["status"], new["ops"][0]["status"] = "stable", "deprecated"
    assert changes(diff(old, new, "--format", "json")) == [("status changed", "a", True)]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('{"format": 1, "ops": [', "line 1"),
        ([], "not an output of"),
        ({"format": 2, "ops": []}, "only format 1"),
        ({"format": 1, "ops": [{"name": "a"}]}, "a: key 'platforms' not found"),
        ({"format": 1, "ops": least(a={})["ops"] * 2}, "a: it is listed twice"),
        (least(a={"cpu": ("quick", "int8")}), '"quick" is not native'),
    ],
)
def test_an_error_is_not_a_verdict(diff, table, message):
    error = diff(least(), table, status=2).stderr
    assert error.startswith("opdock: new.json: ")
    assert message in error
