"""Checks what the specs say of TensorFlow and ONNX against those packages' own signatures.

The mappings to PyTorch are checked by calling them, in tests/catalog.
"""

import functools
import inspect
import math
import sys
from pathlib import Path

import onnx.defs
import tensorflow
import yaml

FOLDER = Path(__file__).parents[2] / "op-yaml"
HIDDEN_KEYWORDS = {"tf.meshgrid": {"indexing": "xy"}}


def tensorflow_defaults(name):
    function = functools.reduce(getattr, name.split(".")[1:], tensorflow)
    return HIDDEN_KEYWORDS.get(name, {}) | {
        each.name: None if each.default is each.empty else each.default
        for each in inspect.signature(function).parameters.values()
        if each.name != "name" and each.kind != each.VAR_KEYWORD
    }


def onnx_defaults(name):
    schema = onnx.defs.get_schema(name)
    defaults = dict.fromkeys([each.name for each in schema.inputs])
    for key, attribute in schema.attributes.items():
        given = attribute.default_value
        defaults[key] = onnx.helper.get_attribute_value(given) if given.type else None
        if given.type and key in ("dtype", "output_datatype"):
            defaults[key] = onnx.helper.tensor_dtype_to_np_dtype(defaults[key])
    return defaults


def is_same(ours, theirs):
    """None is no default, or one that depends on the call."""
    if ours is None or theirs is None:
        return True
    theirs = list(theirs) if isinstance(theirs, tuple) else theirs
    theirs = theirs.decode() if isinstance(theirs, bytes) else getattr(theirs, "name", theirs)
    return (
        math.isclose(float(ours), theirs, rel_tol=1e-6) if type(theirs) is float else ours == theirs
    )


def find_faults(spec, counterpart, theirs):
    parameters = {
        name: each if isinstance(each, dict) else {} for name, each in spec["args"].items()
    }
    extra, lacks = counterpart.get("extra", []), counterpart.get("lacks", [])
    shared = {
        name: counterpart.get("args", {}).get(name, name)
        for name, each in parameters.items()
        if name not in extra and not each.get("internal")
    }
    if unknown := [name for name in [*shared.values(), *lacks] if name not in theirs]:
        yield f"it has no {unknown}"
    if unnamed := [name for name in theirs if name not in [*shared.values(), *lacks]]:
        yield f"it also has {unnamed}"
    for name, there in shared.items():
        stated = counterpart.get("defaults", {}).get(name, parameters[name].get("default"))
        if not is_same(stated, theirs.get(there)):
            yield f"its default for {name} is {theirs[there]!r}, not {stated!r}"


def main():
    specs = [spec for path in FOLDER.rglob("*.yaml") for spec in yaml.safe_load(path.read_text())]
    checked, faults = 0, []
    for library, defaults_of in (("tensorflow", tensorflow_defaults), ("onnx", onnx_defaults)):
        for spec in specs:
            if counterpart := spec.get("elsewhere", {}).get(library):
                checked += 1
                try:
                    found = list(find_faults(spec, counterpart, defaults_of(counterpart["name"])))
                except (AttributeError, onnx.defs.SchemaError):
                    found = ["it does not exist"]
                faults += [f"{spec['name']}, as {counterpart['name']}: {each}" for each in found]
    print(*faults, f"{checked} counterparts, {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
