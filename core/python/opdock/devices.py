"""Choosing the device and the stream that calls run on."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import Any

from opdock import _core
from opdock._core import Context


def device(name: str) -> AbstractContextManager[None]:
    """Within `with device("cuda:1"):`, ops without a tensor operand make their results there."""
    return Context.current().device(name).on_current_stream()


def synchronize(device: str) -> None:
    """Waits for this thread's stream on a device, and raises any error that a kernel met there."""
    Context.current().device(device).on_current_stream().synchronize()


class Stream:
    """A queue of work on a device. Within `with stream:`, this thread's calls go to it.

    `existing` is a CUDA stream of the caller's, such as PyTorch's, or the number of a handle. It
    must outlive the tensors that are made on it.
    """

    def __init__(self, device: str, existing: Any = None) -> None:
        context = Context.current().device(device)
        if existing is None:
            self._stream = _core.Stream(context)
        else:
            self._stream = _core.Stream(context, getattr(existing, "cuda_stream", existing))
        self._context = self._stream.context()

    @property
    def handle(self) -> int:
        """The platform's own stream, such as a cudaStream_t."""
        return self._stream.handle()

    def __enter__(self) -> Stream:
        self._context.__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self._context.__exit__()

    def synchronize(self) -> None:
        self._context.synchronize()

    def wait(self, other: Stream) -> None:
        """Work given to this stream from now on waits for the work already on `other`."""
        self._stream.wait(other._stream)
