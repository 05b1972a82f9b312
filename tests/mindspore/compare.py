"""compare.py PYTHON [REGEX]: compares the ops with those of the MindSpore that PYTHON has.

Both run the examples in MindSpore's docstrings, with only the imports changed, and the calls of
tests/catalog/. It fails on a difference that docs/mindspore.md does not list, or the reverse.
"""

import collections
import contextlib
import doctest
import pickle
import re
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import opdock

from tests.catalog.arguments import collect, convert, with_arrays
from tests.catalog.cases import CASES
from tests.catalog.specs import SPECS
from tests.catalog.table import Sparse

from .running import DTYPE, SPARSE, pack, run, unpack

HERE = Path(__file__).parent
DTYPES = ("bool", "uint8", "int32", "int64", "float16", "float32", "float64", "complex64")
RANDOM = {op for op, spec in SPECS.items() if spec.get("random")}
# For an empty operand, MindSpore gives whatever its memory held, which may be right by chance.
UNSET_IF_EMPTY = {"matmul", "mm", "mv", "addmm", "addbmm", "inner", "tensor_dot", "batch_dot"}
UNSET_IF_EMPTY |= {"dot", "vecdot", "norm", "cosine_similarity", "clip_by_global_norm"}
UNSET_IF_EMPTY |= {"sum", "nansum", "prod", "count_nonzero", "logsumexp", "amax", "amin", "histc"}
UNSET_IF_EMPTY |= {op for op in SPECS if op.endswith("_loss") or "cross_entropy" in op} | {"kl_div"}
NUMBER = re.compile(r"(?<![\w.])(?:[-+]?(?:\d+\.?\d*(?:e[-+]?\d+)?|inf|nan)|True|False)")


def on_mindspore(python, jobs):
    """A job that kills the worker counts as an error, and a new worker goes on from the next."""
    results = []
    with tempfile.TemporaryDirectory() as folder:
        given, done = Path(folder, "jobs"), Path(folder, "results")
        while len(results) < len(jobs):
            given.write_bytes(pickle.dumps(jobs[len(results) :]))
            done.unlink(missing_ok=True)
            command = [python, HERE / "worker.py", given, done]
            worker = subprocess.run(command, cwd=folder, env={}, capture_output=True, check=False)
            if not done.exists():
                sys.exit(f"MindSpore does not start:\n{worker.stderr.decode()}")
            with done.open("rb") as file, contextlib.suppress(EOFError):
                while True:
                    results.append(pickle.load(file))
            results += ["it crashed or hung"][: len(jobs) - len(results)]
    return results


def example_job(op, docstring):
    examples = doctest.DocTestParser().get_examples(docstring)
    statements = [example.source.strip() for example in examples]
    called = set(re.findall(r"ops\.(\w+)", "\n".join(statements)))
    return {
        "op": op,
        "statements": statements,
        "printed": [example.want for example in examples],
        "has_values": not called & RANDOM,
        "label": "its example",
    }


def call_jobs(ops):
    for case in CASES:
        for op in (name for name in ops if SPECS[name].get("alias_of", name) == case.op):
            for dtype in (name for name in DTYPES if name in case.dtypes):
                for number, written in enumerate(case.calls):
                    call = with_arrays(op, written, dtype)
                    is_empty = any(each.size == 0 for each in collect(call, np.ndarray))
                    is_free = case.verify or (is_empty and op in UNSET_IF_EMPTY)
                    call = convert(call, np.ndarray, pack)
                    call = convert(call, opdock.DType, lambda each: DTYPE + each.name)
                    call = convert(call, Sparse, lambda each: [SPARSE + each.class_name, *each])
                    if op == case.op or not call.keywords:
                        yield {
                            "op": op,
                            "args": call.args,
                            "keywords": call.keywords,
                            "writes": "writes" in SPECS[case.op],
                            "has_values": not is_free and case.op not in RANDOM,
                            "label": f"call {number} in {dtype}",
                        }


def with_our_imports(job):
    def change(statement):
        statement = re.sub(r"^import mindspore$", "import opdock as mindspore", statement)
        return re.sub(r"^(from|import) mindspore(\.common)?", r"\1 opdock", statement)

    return (
        job | {"statements": list(map(change, job["statements"]))} if "statements" in job else job
    )


def are_close(ours, theirs, tolerance):
    scale = np.abs(ours[np.isfinite(ours)]).max(initial=0)
    return np.allclose(ours, theirs, tolerance, tolerance * scale, equal_nan=True)


def difference(ours, theirs, has_values):
    """The kind of the first difference between two lists of results, and a description."""
    if len(ours) != len(theirs):
        return "shape", f"{len(ours)} results, and {len(theirs)} there"
    for own, other in zip(ours, theirs, strict=True):
        own, other = (
            unpack(each) if isinstance(each, dict) else np.array(each) for each in (own, other)
        )
        if own.shape != other.shape:
            return "shape", f"{own.shape}, and {other.shape} there"
        if own.dtype != other.dtype:
            return "dtype", f"{own.dtype}, and {other.dtype} there"
        # MindSpore rounds its intermediate results, and takes float32 constants for float64.
        tolerance = {"float16": 2e-2}.get(own.dtype.name, 1e-4) if own.dtype.kind in "fc" else 0
        if has_values and not (
            are_close(own, other, tolerance) if tolerance else (own == other).all()
        ):
            return "value", f"{own.ravel()[:6]}, and {other.ravel()[:6]} there"
    return None


def difference_from_text(ours, printed, has_values):
    """For an example that MindSpore cannot run here: against the numbers in its docstring."""
    values = np.concatenate(
        [[], *(np.ravel(unpack(it) if isinstance(it, dict) else it) for it in ours)]
    )
    words = NUMBER.findall(re.sub(r"shape=\[.*?\]", "", printed))
    theirs = np.array([{"True": 1, "False": 0}.get(word, word) for word in words], float)
    if has_values and len(theirs) == len(values) and not are_close(values, theirs, 5e-3):
        return "value", f"{values[:6]}, and {theirs[:6]} in the docstring"
    return None


def judge(job, theirs):
    ours = run(with_our_imports(job), opdock)
    if isinstance(ours, str):
        return ("error", ours) if "statements" in job or not isinstance(theirs, str) else None
    if isinstance(theirs, str):
        pairs, compare = zip(ours, job.get("printed", ()), strict=False), difference_from_text
    else:
        pairs, compare = zip(ours, theirs, strict=True), difference
    return next(filter(None, (compare(*pair, job["has_values"]) for pair in pairs)), None)


def listed_differences():
    """From rows such as "| `full`, `fill` | dtype, value | ... |"."""
    rows = re.findall(
        r"^\|(.*?)\|(.*?)\|", (HERE.parents[1] / "docs/mindspore.md").read_text(), re.M
    )
    return {
        (op, kind)
        for ops, kinds in rows
        for op in re.findall(r"`(\w+)`", ops)
        for kind in re.findall(r"\w+", kinds)
    }


def main(python, pattern=".*"):
    warnings.simplefilter("ignore")
    ops = sorted(op for op in SPECS if re.fullmatch(pattern, op))
    jobs = [*map(example_job, ops, on_mindspore(python, ops)), *call_jobs(ops)]
    results = on_mindspore(python, jobs)
    found = collections.defaultdict(list)
    for job, theirs in zip(jobs, results, strict=True):
        if verdict := judge(job, theirs):
            found[job["op"], verdict[0]].append(f"{job['label']}: {verdict[1]}")
    listed = {(op, kind) for op, kind in listed_differences() if op in ops}
    for op, kind in sorted(found.keys() - listed):
        cases = found[op, kind]
        print(
            f"{op}: {len(cases)} differ in {kind}",
            *(f"    {case[:200]}" for case in cases[:3]),
            sep="\n",
        )
    for op, kind in sorted(listed - found.keys()):
        print(f"{op}: a difference in {kind} is listed, and there is none")
    ran = [job for job, theirs in zip(jobs, results, strict=True) if not isinstance(theirs, str)]
    examples = sum("statements" in job for job in ran)
    print(
        f"{len(ops)} ops. MindSpore ran the examples of {examples}, and {len(ran) - examples} of",
        f"{len(jobs) - len(ops)} calls. {len({op for op, _ in found})} ops differ.",
    )
    return int(found.keys() != listed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
