import os
import re
import subprocess

import opdock
import pytest
from opdock import Tensor, ops

from tests.support.projects import BUILD


def test_the_commands_that_it_prints_build_a_kernel_that_wins(cli, tmp_path):
    folder = tmp_path / "it's a chip"
    advice = cli("plugin", "new", folder.name, cwd=tmp_path).stdout
    assert sum(len(path.read_text().splitlines()) for path in folder.iterdir()) < 40
    commands = re.findall(r"^  (.*)", advice, re.MULTILINE)
    environment = {"PATH": f"{BUILD}/bin:{os.environ['PATH']}"}
    output = subprocess.check_output(
        " && ".join(commands), shell=True, text=True, cwd=tmp_path, env=environment
    )
    assert re.search(
        r"it_s_a_chip: 1 kernels, \d+ cases passed, \d+ went elsewhere, 0 fail", output
    )
    assert re.search(r"chosen +relu +it_s_a_chip", output)
    with opdock.Runtime(plugin_paths=[folder / "build/it_s_a_chip.so"]):
        assert ops.relu(Tensor([-1.0, 2.0])).tolist() == [0, 2]


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["."], "here"),
        (["a/b/"], "b"),
        (["cpu", "--name", "x-1"], "x-1"),
        (["Chip (copy)"], "Chip_copy"),
        ([".my-chip.v2"], "my-chip_v2"),
    ],
)
def test_the_name_is_the_folders_unless_one_is_given(cli, tmp_path, arguments, name):
    (tmp_path / "here").mkdir()
    cli("plugin", "new", *arguments, cwd=tmp_path / "here")
    assert next(tmp_path.rglob(f"{name}.yaml")).read_text().startswith(f"plugin: {name}\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["taken"], "taken/taken.yaml exists already, so nothing was written"),
        (["cpu"], "there is already a plugin called cpu"),
        (["new", "--name", "a) b"], "cannot name a plugin"),
        (["芯片"], '"芯片" cannot name a plugin: give --name'),
        (["a:b"], "separates the entries of OPDOCK_PLUGIN_PATH"),
        (["taken/taken.yaml/new"], "cannot create the folder"),
    ],
)
def test_a_project_that_cannot_be_written_changes_nothing(cli, tmp_path, arguments, message):
    own = tmp_path / "taken/taken.yaml"
    own.parent.mkdir()
    own.write_text("mine")
    assert message in cli("plugin", "new", *arguments, status=1, cwd=tmp_path).stderr
    assert sorted(tmp_path.rglob("*")) == [own.parent, own]
    assert own.read_text() == "mine"
