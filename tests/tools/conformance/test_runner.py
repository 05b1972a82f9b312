"""The conformance runner finds each kind of fault, and says how to see it again."""

import re
import shlex
from pathlib import Path

import opdock
import pytest

VENDORS = Path(opdock.__file__).parents[2] / "tests/vendors"
FAULTY = VENDORS / "faulty.so"


@pytest.fixture
def check(cli, tmp_path):
    # A kernel that crashes may leave a core file in the working directory.
    return lambda *arguments, status: cli(
        "plugin", "check", *arguments, status=status, cwd=tmp_path
    )


def totals(report):
    return dict(
        zip(
            ("kernels", "passed", "elsewhere", "failed"),
            map(int, re.findall(r"\d+", report.splitlines()[-1])),
            strict=True,
        )
    )


@pytest.mark.parametrize(
    ("op", "dtype", "finding"),
    [
        ("neg", "float32", r"1 of 4099 elements of result 0 are wrong: at \[4098\]"),
        ("relu", "float32", r"it is 0 and should be -?nan"),
        ("mul", "float32", r"it is 0 and should be -0,"),
        ("abs", "float32", r"it wrote past the end of output 0"),
        ("copy", "int32", r"it wrote into the gaps of output 0\n.* spaced"),
        ("floor", "float32", r"it changed the elements of operand 0"),
        ("ceil", "float32", r"are wrong.*\n.* (reversed|padded|spaced)"),
        ("add", "float32", r"are wrong.*\n.* in place"),
        ("exp", "float32", r"never ran: its manifest declares a kernel that it did not register"),
        ("log", "float32", r"never ran: it declined: never"),
        ("map", "float32", r"abs is declared and never ran: it declined: it is not a negation"),
        ("matmul", "int64", r"never ran: it needs rank\(input\) == 16"),
        ("sqrt", "float32", r"it crashed: Aborted\n  sqrt\(x=float32"),
        ("gather", "float32", r"it should have raised this error: .*out of range"),
        ("softmax", "float32", r"are wrong.*\n.* large"),
        ("reduce", "float32", r"are wrong.*\n.* of tenths"),
        ("matmul", "float32", r"are wrong.*\n  matmul\(input=float32\[37, 19\]"),
        ("matmul", "float16", r"are wrong.*\n  matmul\(input=float16\[37, 19\]"),
        ("matmul", "float64", r"are wrong.*\n.* other=constant float64"),
        ("faulty_double", "float32", r"6 of 6 elements of result 0 are wrong"),
    ],
)
def test_a_fault_is_found_and_named(check, op, dtype, finding):
    report = check(FAULTY, "--op", op, "--dtype", dtype, status=1).stdout
    assert re.search(f"FAILED {op} in {dtype}: .*{finding}", report), report


def test_a_right_kernel_passes_beside_faulty_ones(check):
    report = check(FAULTY, "--jobs", 2, status=1).stdout
    assert re.search(r"^square +cpu +1 +[1-9]\d+ +\d+ +0$", report, re.MULTILINE), report
    # The crash of one kernel keeps no other from its verdict.
    failed = set(re.findall(r"^FAILED (\w+) in (\w+)", report, re.MULTILINE))
    assert len(failed) == totals(report)["kernels"] - 1


def test_a_failure_shows_the_command_that_repeats_it(check):
    report = check(FAULTY, "--op", "relu", "--seed", 7, status=1).stdout
    finding, call, command = re.search(r"(FAILED.*)\n(.*)\n(.*)", report).groups()
    again = check(*shlex.split(command)[3:], status=1).stdout
    assert f"{finding}\n{call}\n{command}\n" in again
    assert totals(again) == {"kernels": 1, "passed": 0, "elsewhere": 0, "failed": 1}


def test_the_seed_alone_decides_the_data(check):
    def findings(*options):
        report = check(FAULTY, "--op", "neg,matmul", *options, status=1).stdout
        return re.findall(r"FAILED.*wrong.*", report)

    assert findings("--jobs", 1) == findings("--jobs", 3) != findings("--seed", 1)


def test_without_comparing_only_a_kernel_that_does_not_run_fails(check):
    check(FAULTY, "--op", "neg,abs,gather", "--no-compare", status=0)
    check(FAULTY, "--op", "exp", "--no-compare", status=1)


def test_a_quick_run_still_reaches_every_kernel(check):
    whole = totals(check("cpu", "--op", "cat,pool", status=0).stdout)
    quick = totals(check("cpu", "--op", "cat,pool", "--quick", status=0).stdout)
    assert quick["kernels"] == whole["kernels"] <= quick["passed"] < whole["passed"] / 5


def test_a_plugins_own_primitives_are_compared_with_themselves(check):
    ops = "vendor_twice,vendor_count,vendor_draw"
    report = check(VENDORS / "vendor.so", "--op", ops, status=0).stdout
    assert report.count("compared with itself alone") == 3


def test_a_kernel_on_a_platform_of_its_own_is_checked_there(check):
    report = check(VENDORS / "acme.so", "--device", "acme:1", "--op", "add", status=0).stdout
    assert re.search(r"^add +acme +1 +[1-9]", report, re.MULTILINE)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.so"], "missing.so"),
        (["cpuu"], 'no file or plugin called "cpuu"; did you mean cpu?'),
        ([VENDORS], "is a folder"),
        ([VENDORS / "unwilling.so"], "plugin unwilling is skipped"),
        (["composite"], "plugin composite declares no kernel"),
        (["cpu", "--op", "matmull"], "did you mean matmul?"),
        (["cpu", "--dtype", "flaot32"], "did you mean float32?"),
        (["cpu", "--op", "conv", "--dtype", "int8"], "no kernel that the options select"),
        (["cpu", "--op", "cat", "--case", 9999], "cat in float32 has"),
        ([VENDORS / "acme.so", "--device", "acme:9"], "there is no device acme:9"),
    ],
)
def test_a_check_that_cannot_be_made_is_an_error_and_no_verdict(check, arguments, message):
    done = check(*arguments, status=2)
    assert message in done.stderr
    assert done.stdout == ""


def test_a_projects_folder_is_not_said_to_be_missing(check, tmp_path):
    (tmp_path / "mychip").mkdir()
    assert "mychip is a folder: name one built plugin" in check("mychip", status=2).stderr


def test_the_command_of_a_failure_can_be_pasted_whatever_the_path(check, tmp_path):
    plugin = tmp_path / "it's my $chip.so"
    plugin.write_bytes((VENDORS / "faulty.so").read_bytes())
    report = check(plugin, "--op", "neg", status=1).stdout
    arguments = shlex.split(re.search(r"^  opdock plugin check (.*)", report, re.MULTILINE)[1])
    assert "FAILED neg" in check(*arguments, status=1).stdout


def test_a_kernel_that_hangs_fails_alone(check):
    report = check(VENDORS / "hasty.so", "--timeout", 3, "--jobs", 1, status=1).stdout
    assert re.search(r"FAILED neg in float32: it hung.*\n  neg\(.*\n  opdock plugin check", report)
    assert re.search(r"^square +cpu +1 +[1-9]\d+ +\d+ +0$", report, re.MULTILINE), report


@pytest.mark.parametrize(
    ("declared", "status", "finding"),
    [
        (b"text: It rounds down., tolerance: 1e-3", 0, "0 failed"),
        (b"text: It rounds down., tolerance: 1e-4", 1, "are wrong"),
        (b"text: It rounds down.", 1, "are wrong"),
        (b"text: A, when: not eager,tolerance: .1", 1, "are wrong"),
        (b"text: It rounds down., tolerance: 1", 2, "a tolerance is between 0 and 1"),
    ],
)
def test_a_warning_loosens_the_check_as_far_as_it_says(check, tmp_path, declared, status, finding):
    own = b"text: It rounds down., tolerance: 1e-3"
    plugin = tmp_path / "edited.so"
    plugin.write_bytes((VENDORS / "hasty.so").read_bytes().replace(own, declared.ljust(len(own))))
    done = check(plugin, "--op", "square", status=status)
    assert finding in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("plugin", "op", "other"),
    [("vendor", "relu", "cpu"), ("acme", "add", "cpu"), ("vendor", "vendor_twice", None)],
)
def test_a_kernel_is_timed_beside_the_one_that_it_replaces(check, plugin, op, other):
    report = check(VENDORS / f"{plugin}.so", "--op", op, "--time", status=0).stdout
    rows = [line.partition(f"{op}(")[0].split() for line in report.splitlines() if f"{op}(" in line]
    assert len(rows) == 2
    for own, *rest in rows:
        assert float(own) > 0
        assert rest[2:] == ([other] if other else [])
        if other:
            assert float(rest[1][:-1]) == pytest.approx(float(rest[0]) / float(own), 0.3, 0.01)
