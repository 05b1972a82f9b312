import doctest
import subprocess
import sys

import pytest


@pytest.mark.parametrize("page", ["python.md", "onnx.md", "sparse.md", "derivatives.md"])
def test_the_examples_print_what_the_page_says(root, monkeypatch, page):
    monkeypatch.chdir(root)
    source = (root / "docs" / page).read_text().replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(source, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 0
    assert failed == 0


def test_the_demo_reads_its_digits(root):
    script = root / "docs/examples/digits/predict.py"
    lines = subprocess.check_output([sys.executable, script], text=True).splitlines()
    rows = {line.split()[0]: line.split()[1:] for line in lines if line.strip()}
    assert rows["predicted"] == rows["label"] == list("0123456789")
    assert any("/0/Conv" in line and ("cpu" in line or "onednn" in line) for line in lines)
