"""What `check` foretells of ONNX's own test models, beside what preparing and running them does."""

import collections
from pathlib import Path

import onnx
import opdock
from onnx.backend.test.loader import load_model_tests

ACME = Path(opdock.__file__).parents[2] / "tests/vendors/acme.so"


def what_happens(folder):
    if not opdock.onnx.is_compatible(folder / "model.onnx"):
        return "none"
    paths = sorted(folder.glob("test_data_set_0/input_*.pb"), key=lambda path: int(path.stem[6:]))
    inputs = [onnx.numpy_helper.to_array(onnx.load_tensor(path)) for path in paths]
    try:
        opdock.onnx.prepare(folder / "model.onnx", "acme").run(inputs)
    except NotImplementedError as error:
        assert "falling back" in str(error)
        return "fallback"
    return "stays"


def test_each_unconditional_verdict_comes_true():
    verdicts = collections.Counter()
    wrong = []
    with opdock.Runtime(plugin_paths=[ACME], fallback="error"):
        for case in load_model_tests(kind="node") + load_model_tests(kind="pytorch-converted"):
            folder = Path(case.model_dir)
            try:
                nodes = opdock.query.check(folder / "model.onnx", "acme:gen1").nodes
            except NotImplementedError:
                continue  # Its opset is too new.
            hows = {node.support.how for node in nodes}
            verdict = next((how for how in ("none", "fallback") if how in hows), "stays")
            if verdict == "stays" and any(node.support.conditions for node in nodes):
                continue
            verdicts[verdict] += 1
            if (actual := what_happens(folder)) != verdict:
                wrong.append(f"{case.name}: {actual}, not {verdict}")
    assert not wrong, "\n".join(wrong)
    assert min(verdicts[each] for each in ("none", "fallback", "stays")) > 20
