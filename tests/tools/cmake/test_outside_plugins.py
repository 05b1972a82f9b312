"""Plugins that are built outside the tree load, and do what those within it do."""

import os
import re
import shutil

import numpy as np
import opdock
import pytest
from onnx.helper import make_node
from opdock import Tensor, ops

from tests.support.projects import BUILD, SUPPORT, build, build_plugin, run, write_project

FIRST_ABI = SUPPORT / "abi1"


def plugins_chosen(op, *args):
    return [each.plugin for each in opdock.explain(op, *args) if each.chosen]


@pytest.mark.parametrize("compiler", ["cc", "clang"])
def test_a_plugin_in_plain_c_imports_nothing_from_opdock(tmp_path, compiler):
    strict = "target_compile_options(plain_plugin PRIVATE -std=c11 -pedantic)"
    plugin = build_plugin(tmp_path, "plain.c", strict, compilers=(compiler, "c++"))
    assert not re.search(r"opdock|\bod_", run("nm", "-D", "--undefined-only", plugin))
    with opdock.Runtime(plugin_paths=[plugin]):
        assert plugins_chosen(ops.neg, Tensor([1.0])) == ["plain"]
        assert ops.neg(Tensor([1.0, -2.0])).tolist() == [-1, 2]


def test_a_plugin_that_clang_built_claims_and_runs_a_subgraph(tmp_path, onnx_model):
    plugin = build_plugin(tmp_path, "compiler.cpp", compilers=("clang", "clang++"))
    chain = [("Neg", "x", "a"), ("Relu", "a", "b"), ("Neg", "b", "c"), ("Abs", "c", "y")]
    nodes = [make_node(op, [source], [target], target) for op, source, target in chain]
    steps = []
    with opdock.Runtime(plugin_paths=[plugin]):
        model = opdock.onnx.load(onnx_model(nodes, {"x": ("float32", [3])})).prepare()
        assert model.run(np.float32([-2, 0, 3]), steps.append)[0].tolist() == [2, 0, 0]
    assert [(step.plugin, step.nodes) for step in steps] == [
        ("compiler", ("a", "b", "c")),
        ("cpu", ("y",)),
    ]


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """A plugin that sees the first ABI's headers, and not today's."""
    unlinking = 'set_target_properties(first_plugin PROPERTIES LINK_LIBRARIES "")'
    including = f"target_include_directories(first_plugin PRIVATE [[{FIRST_ABI}]])"
    return build_plugin(tmp_path_factory.mktemp("first"), "first.c", unlinking, including)


def test_a_plugin_of_the_first_abi_passes_its_check(cli, first):
    assert "0 failed" in cli("plugin", "check", first).stdout


def test_the_first_abis_fields_and_constants_have_not_moved(tmp_path):
    """Each struct may have grown at its end, and each enum may have more values."""
    headers = "".join(path.read_text() for path in FIRST_ABI.rglob("*.h"))
    source = re.sub(r"//.*", "", headers)
    facts = re.findall(r"\b(OD_\w+) = ", source)
    for name, body in re.findall(r"^(?:typedef )?struct (od_\w+) \{(.*?)^\}", source, re.M | re.S):
        for function, plain in re.findall(r"^  \w[\w *]*?(?:\(\*(\w+)\)|\b(\w+);)", body, re.M):
            field = function or plain
            facts += [f"offsetof(struct {name}, {field})", f"sizeof(((struct {name}*)0)->{field})"]
        facts += [] if "struct_size" in body else [f"sizeof(struct {name})"]
    assert {"offsetof(struct od_api, add_kernel)", "sizeof(struct od_value)", "OD_FN_ADD"} < {
        *facts
    }
    lines = [f'printf("{fact} %lld\\n", (long long){fact});' for fact in facts]
    program = ["#include <stdio.h>", "#include <opdock/opdock.h>", "int main(void) {", *lines, "}"]
    (tmp_path / "facts.c").write_text("\n".join(program))

    def values_with(folder):
        run(os.environ["CC"], "-I", folder, "facts.c", "-o", "facts", cwd=tmp_path)
        return run(tmp_path / "facts").splitlines()

    assert values_with(SUPPORT.parents[1] / "registry/include") == values_with(FIRST_ABI)


def test_a_plugins_own_op_is_called_from_python(first):
    with opdock.Runtime(plugin_paths=[first]):
        repeat = opdock.find_op("first_repeat")
        assert repeat(Tensor([1.0, 2.0]), copies=3, factor=2).tolist() == [2, 4] * 3
        with pytest.raises(ValueError, match="first_repeat: input must be a vector"):
            repeat(ops.ones((2, 2)))


@pytest.mark.parametrize("source", ["caller.c", "caller.cpp"])
def test_a_plugins_own_op_is_called_from_a_program(tmp_path, first, source):
    linking = "target_link_libraries(caller PRIVATE opdock::opdock)"
    write_project(tmp_path, [f"callers/{source}"], f"add_executable(caller {source})", linking)
    # A program loads its own libstdc++ first, which must be as new as the one that opdock needs.
    caller = build(tmp_path, ("cc", os.environ["CXX"]), BUILD) / "caller"
    assert run(caller, env={"OPDOCK_PLUGIN_PATH": str(first)}) == "3 6 3 6 "


def test_a_plugins_own_op_is_in_the_tables(cli, first):
    environment = os.environ | {"OPDOCK_PLUGIN_PATH": str(first)}
    table = cli("ops", "first_repeat", "--platform", "cpu", env=environment).stdout
    assert re.search(r"first_repeat .*native", table)


@pytest.mark.parametrize("size", [2, "n"])
def test_a_plugins_own_ops_serve_nodes_of_a_custom_domain(first, onnx_model, size):
    nodes = [
        make_node("first_repeat", ["x"], ["a"], domain="com.first", factor=0.5, copies=3),
        make_node("Neg", ["a"], ["b"]),
        make_node("FirstBlend", ["a", "b"], ["y"], domain="com.first", weight=0.25, flipped=1),
    ]
    with opdock.Runtime(plugin_paths=[first]):
        model = opdock.onnx.prepare(onnx_model(nodes, {"x": ("float32", [size])}))
        assert model.run(np.float32([4, 8]))[0].tolist() == [-1, -2] * 3


def test_a_custom_node_may_give_several_outputs(onnx_model):
    node = make_node("vendor_halves", ["x"], ["low", "high"], domain="vendor")
    with opdock.Runtime(plugin_paths=[BUILD / "tests/vendors/vendor.so"]):
        model = opdock.onnx.prepare(onnx_model([node], {"x": ("float32", [3])}, ["low", "high"]))
        assert [each.tolist() for each in model.run(np.float32([1, 2, 3]))] == [[1], [2, 3]]


@pytest.mark.parametrize(
    ("op", "inputs", "attributes", "message"),
    [
        ("first_repeat", ["x"], {"colour": 1}, "attribute colour"),
        ("first_repeat", ["x"], {"copies": 1.5}, "copies must be an integer"),
        ("first_repeat", ["x", "x"], {}, "it has 2 inputs, and takes at most 1"),
        ("FirstBlend", ["x"], {}, "right is missing"),
        ("relu", ["x"], {}, "does not support: com.first.relu"),
    ],
)
def test_a_custom_node_that_does_not_fit_is_refused(
    first, onnx_model, op, inputs, attributes, message
):
    node = make_node(op, inputs, ["y"], domain="com.first", **attributes)
    with opdock.Runtime(plugin_paths=[first]), pytest.raises(Exception, match=message):
        opdock.onnx.prepare(onnx_model([node], {"x": ("float32", [2])}))


def test_an_installed_opdock_takes_a_plugin_that_is_copied_to_it(tmp_path, root):
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "installed")
    prefix = (tmp_path / "installed").rename(tmp_path / "moved elsewhere")
    program = prefix / "bin/opdock"
    run(program, "plugin", "new", tmp_path / "mine", env={})
    folder = build(tmp_path / "mine")
    assert str(root) + "/plugins" not in (folder / "build.ninja").read_text()
    shutil.copy(folder / "mine.so", prefix / "lib/opdock/plugins")
    profile = run(program, "run", root / "docs/examples/digits/digits.onnx", "--profile", env={})
    assert re.search(r"mine +relu", profile)


@pytest.mark.parametrize("compiler", ["c++", "clang++"])
def test_the_systems_compilers_take_every_public_header(tmp_path, root, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"there is no {compiler} here")
    folders = [root / part / "include" for part in ("registry", "core", "core/onnx", "plugins/sdk")]
    folders.append(BUILD / "generated/include")
    headers = [path.relative_to(each) for each in folders for path in each.rglob("*.hpp")]
    (tmp_path / "all.cpp").write_text("".join(f"#include <{path}>\n" for path in headers))
    options = ["-std=c++20", "-fsyntax-only", "-Wall", "-Wextra", "-Werror"]
    run(compiler, *options, *(f"-I{each}" for each in folders), tmp_path / "all.cpp")
