"""Runtimes, their settings, and what they can tell about dispatch."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

from opdock import _core
from opdock._core import Context

# In the order of od_fallback.
_FALLBACKS = (None, "warn", "error", "silent")


class Counters(NamedTuple):
    plans: int  # Plans that the runtime has made.
    packs: int  # Constants that its kernels have packed.
    cached_bytes: int  # Free memory that the process's allocator holds now.
    allocated_bytes: int  # Memory for tensors that this thread has asked for, in all.


class Candidate(NamedTuple):
    """One thing that dispatch considered for an op, or for one of its pieces."""

    chosen: bool
    op: str
    plugin: str
    platform: str
    priority: int
    reason: str


class Plugin(NamedTuple):
    name: str
    version: str
    path: str
    state: Literal["found", "open", "skipped"]
    reason: str  # Why it is skipped.
    platforms: tuple[str, ...]


def _strings(given: str | os.PathLike[str] | Iterable[str | os.PathLike[str]]) -> list[str]:
    items = [given] if isinstance(given, str | os.PathLike) else given
    return [os.fspath(item) for item in items]


class Runtime:
    """A set of plugins with its own threads and caches. It lasts until the process ends.

    Within `with runtime:`, this thread's calls and new graphs use it.
    """

    def __init__(
        self,
        *,
        plugin_paths: Iterable[str | os.PathLike[str]] = (),
        disabled_plugins: Iterable[str] = (),
        preferred_plugins: Iterable[str] = (),
        only_given_paths: bool = False,
        thread_count: int = 0,
        fallback: Literal["warn", "error", "silent"] | None = None,
    ) -> None:
        if fallback not in _FALLBACKS:
            raise ValueError(f"fallback is 'warn', 'error' or 'silent', not {fallback!r}")
        self._context = Context.new_runtime(
            _strings(plugin_paths),
            _strings(disabled_plugins),
            _strings(preferred_plugins),
            only_given_paths,
            thread_count,
            _FALLBACKS.index(fallback),
        )

    def __enter__(self) -> Runtime:
        self._context.__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self._context.__exit__()

    def counters(self) -> Counters:
        with self:
            return counters()


def set_num_threads(count: int) -> None:
    """Sets the size of the current runtime's thread pool."""
    Context.current().set_thread_count(count)


def get_num_threads() -> int:
    return Context.current().thread_count()


def set_seed(seed: int) -> None:
    """Restarts the current runtime's random stream."""
    if not 0 <= seed < 2**64:
        raise ValueError(f"a seed is from 0 to 2**64 - 1, not {seed}")
    Context.current().set_seed(seed)


def counters() -> Counters:
    """What the current runtime has done so far."""
    return Counters(*map(Context.current().counter, range(len(Counters._fields))))


def plugins(*, load: bool = False) -> list[Plugin]:
    """The current runtime's plugins. With `load`, one that cannot be opened says why."""
    return [Plugin(*row) for row in Context.current().plugins(load)]


def find_op(name: str) -> Callable[..., Any]:
    """Any op of the current runtime as a function: a primitive too, or a plugin's own op."""
    return _core.bind_op(name)


def explain(op: str | Callable[..., Any], /, *args: Any, **keywords: Any) -> list[Candidate]:
    """Dispatches a call without running it, and lists each candidate with why it won or lost."""
    name = op if isinstance(op, str) else op.__name__
    rows = _core.explain(name, (*args, *keywords.values()), tuple(keywords), "")
    return [Candidate(*row) for row in rows]
