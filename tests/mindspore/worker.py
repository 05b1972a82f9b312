"""worker.py JOBS RESULTS: runs jobs on MindSpore, and appends a pickle for each as it finishes.

A job that is only an op's name asks for its docstring.
"""

import contextlib
import pickle
import signal
import sys
from pathlib import Path

import mindspore
from running import run

mindspore.set_device("CPU")
# Otherwise a kernel's error would surface in a later job.
mindspore.runtime.launch_blocking()
with Path(sys.argv[2]).open("ab", buffering=0) as results:
    for job in pickle.loads(Path(sys.argv[1]).read_bytes()):
        signal.alarm(30)
        if isinstance(job, str):
            result = getattr(getattr(mindspore.ops, job, None), "__doc__", None) or ""
        else:
            result = run(job, mindspore)
            with contextlib.suppress(Exception):
                mindspore.runtime.synchronize()
        results.write(pickle.dumps(result))
