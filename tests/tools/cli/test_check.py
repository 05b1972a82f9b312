import json

import numpy as np
import onnx
import pytest
from onnx import helper


@pytest.fixture
def check(cli, manifest):
    def run(*arguments, platform="npu:gen2", status=0, **options):
        common = ["--manifest", manifest(), "--platform", platform, "--json"]
        report = json.loads(cli("check", *arguments, *common, status=status, **options).stdout)
        assert report["passed"] == (status == 0)
        return report

    return run


@pytest.fixture
def chain(onnx_model, tmp_path):
    """Saves a model in which each op reads the last one's result."""

    def save(types, shape=(2, 4)):
        names = ["x", *(f"v{index}" for index in range(len(types) - 1)), "y"]
        nodes = [
            helper.make_node(op, [names[index]], [names[index + 1]], f"n{index}")
            for index, op in enumerate(types)
        ]
        onnx.save(onnx_model(nodes, {"x": (np.float32, shape)}), tmp_path / "chain.onnx")
        return tmp_path / "chain.onnx"

    return save


def hows(report):
    return [(node["op"], node["how"]) for node in report["nodes"]]


def test_each_node_gets_its_route_and_missing_kernels_are_ranked(check, chain):
    report = check(chain(["Sigmoid", "Floor", "Exp", "Relu", "Exp", "Identity"]))
    assert hows(report) == [
        ("Sigmoid", "native"),
        ("Floor", "fallback"),
        ("Exp", "fallback"),
        ("Relu", "native"),
        ("Exp", "fallback"),
        ("Identity", "native"),
    ]
    assert report["counts"] == {"native": 3, "composed": 0, "fallback": 3, "none": 0}
    assert [(each["op"], each["freed"]) for each in report["missing_kernels"]] == [
        ("exp", 2),
        ("floor", 1),
    ]


@pytest.mark.parametrize(
    ("shape", "how", "conditions"),
    [((2, 4), "native", []), ((3, 3), "fallback", []), (("n", 4), "native", ["count(input) <= 8"])],
)
def test_a_limit_is_settled_only_by_sizes_that_the_model_states(
    check, chain, shape, how, conditions
):
    _, node = check(chain(["Sigmoid", "Relu"], shape))["nodes"]
    assert (node["how"], node["conditions"]) == (how, conditions)


def test_an_unsupported_node_fails_and_hides_none_of_its_neighbours(check, chain):
    report = check(chain(["Exp", "Frobnicate", "Sigmoid"]), status=1)
    assert hows(report) == [("Exp", "fallback"), ("Frobnicate", "none"), ("Sigmoid", "native")]
    assert [node["violations"] for node in report["nodes"]] == [[], ["unsupported"], []]


def test_a_gate_fails_only_for_what_it_denies(check, chain):
    model = chain(["Relu", "Exp"])
    check(model, "--deny", "deprecated,accuracy")
    denied = check(model, "--deny", "fallback,accuracy", platform="npu:gen1", status=1)
    assert [node["violations"] for node in denied["nodes"]] == [["accuracy"], ["fallback"]]
    check(model, "--deny", "accuracy", platform="npu", status=1)


def test_the_demo_model_passes_on_the_cpu(cli, root):
    done = cli("check", root / "docs/examples/digits/digits.onnx", "--deny", "fallback")
    assert done.stdout.endswith("0 fallback, 0 unsupported\npassed\n")


def test_names_of_each_library(check):
    names = [
        "mindspore.ops.add",
        "torch.nn.functional.silu",
        "torch.relu",
        "tf.exp",
        "torch.concat",
    ]
    assert hows(check(*names, "bitwise_and")) == [
        ("add", "native"),
        ("silu", "composed"),
        ("relu", "native"),
        ("exp", "fallback"),
        ("cat", "fallback"),
        ("bitwise_and", "fallback"),
    ]
    assert hows(check("add", "--dtype", "int32")) == [("add", "fallback")]


def test_an_unknown_name_is_unsupported_and_gets_a_suggestion(check):
    remarks = [node["remark"] for node in check("sofmax", "torch.onez", status=1)["nodes"]]
    assert [remark.split("; ")[1] for remark in remarks] == [
        "did you mean softmax?",
        "did you mean torch.ones?",
    ]


def test_a_deprecated_op_is_denied_and_one_deprecated_form_is_not(check):
    check("ones", "--deny", "deprecated")
    check("unique_with_pad", "--deny", "deprecated", status=1)


@pytest.mark.parametrize(
    "content",
    [
        "add\nexp\n",
        "\ufeffName\r\nadd\r\n\r\nexp",
        "# Ops in use\nadd  # twice\nexp\nadd\n",
        '["add", "exp"]',
        "ops:\n  - add()\n  - 'exp'\n",
        "add;exp;\r",
        'sep=,\nNote,Operator name,Calls\n"one, or two",add,12\nmul,exp,3\n',
        "| op | why |\n|---|---|\n| `add` | mul |\n| exp | |\n",
        "```text\nadd\nexp\n```\n",
    ],
)
def test_a_list_as_people_write_it(check, tmp_path, content):
    (tmp_path / "list").write_bytes(content.encode())
    expected = [("add", "native"), ("exp", "fallback")]
    assert hows(check("list", cwd=tmp_path)) == hows(check("-", input=content)) == expected


def test_against_mindspores_documentation(check, chain):
    report = check("conv2d", "add", platform="mindspore:cpu", status=1)
    assert hows(report) == [("conv2d", "none"), ("add", "documented")]
    assert report["platform"]["availability"] == "documented, not run"
    denied = check(chain(["Log"]), "--deny", "accuracy", platform="mindspore:ascend", status=1)
    assert hows(denied) == [("Log", "documented")]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (None, "absent.onnx", "absent.onnx"),
        (None, "absent.txt", "cannot read absent.txt"),
        (b"not a model", "bad.onnx", "not an ONNX model"),
        (b"# Nothing\n", "ops.txt", "names no op"),
        (b"add\nexp,12\n", "ops.csv", 'ops.csv:2: "12" is not'),
        (b"Our model\nop\nadd\n", "ops.csv", "ops.csv:2: there is text above"),
        ("add".encode("utf-16"), "ops.txt", "not UTF-8"),
    ],
)
def test_an_error_is_not_a_verdict(cli, tmp_path, content, name, message):
    if content:
        (tmp_path / name).write_bytes(content)
    assert message in cli("check", name, status=2, cwd=tmp_path).stderr


@pytest.mark.parametrize(
    "option", [["--platform", "abacus"], ["--platform", "mindspore"], ["--deny", "falback"]]
)
def test_a_wrong_option_is_not_a_verdict(cli, option):
    assert option[1] in cli("check", "add", *option, status=2).stderr
