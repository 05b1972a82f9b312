import json

import pytest

NPU = """\
plugin: npu
version: 1.0.0
opset: 1
provides: {platform: npu, variants: [gen1, gen2]}
kernels:
  - {ops: [add, mul, sigmoid, full, matmul], platforms: [npu], dtypes: [float32]}
  - {ops: [copy], platforms: [npu], dtypes: [float32], takes: [strided]}
  - ops: [relu]
    platforms: [npu]
    dtypes: [float32]
    limits: [count(input) <= 8]
    warnings: [{kind: accuracy, when: variant == "gen1", text: Zeros may lose their sign.}]
  - ops: [avg_pool2d]
    platforms: [npu]
    dtypes: [float32]
    limits: [variant == "gen2"]
"""


@pytest.fixture
def manifest(tmp_path):
    """Writes the bare manifest of a small platform, with some of its text replaced."""

    def write(old="", new=""):
        assert old in NPU
        path = tmp_path / "npu.yaml"
        path.write_text(NPU.replace(old, new), encoding="utf-8")
        return path

    return write


@pytest.fixture
def hostile(manifest):
    """A manifest whose warning would be markup, a formula or a script anywhere else."""
    text = '=1+1 </script><img src=x onerror="document.title=1"> | *a* [b](c) "d", é\n\x1b[2J <!--'
    return manifest("Zeros may lose their sign.", json.dumps(text)), text
