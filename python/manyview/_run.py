"""How a call runs: its threads, its progress bar and its warnings."""

import atexit
import os
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from numbers import Integral
from typing import Any

import joblib

from manyview import _core

_inside: set[threading.Thread] = set()  # the threads that are in a call
_exiting = threading.Event()
_is_muted = ContextVar("is_muted", default=False)
_cores = cache(joblib.cpu_count)  # it reads files, which takes longer than a lone row


def thread_count(n_jobs: int | None) -> int:
    """Resolve `n_jobs`. By default, the workers of a pool do not multiply its threads."""
    if n_jobs is None:
        limit = os.environ.get("OMP_NUM_THREADS", "")  # joblib and Dask set it in their workers
        if limit.isdecimal() and int(limit) > 0:
            return int(limit)
        n_jobs = -1 if threading.current_thread() is threading.main_thread() else 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be None or an integer other than 0, not {n_jobs!r}")
    return int(n_jobs if n_jobs > 0 else max(1, _cores() + 1 + n_jobs))


class _Bar:
    """One progress bar, which starts again with each stage."""

    def __init__(self, visible: bool) -> None:
        self._visible = visible
        self._stage = ""
        self._bar: Any = None

    def show(self, stage: str, fraction: float) -> None:
        if not self._visible:
            return
        if self._bar is None:
            from tqdm.auto import tqdm  # may warn on import, in a notebook without widgets

            self._bar = tqdm(total=1, leave=False, bar_format="{l_bar}{bar}| {remaining} left")
        if stage != self._stage or fraction < self._bar.n:
            self._stage = stage
            self._bar.set_description_str(stage, refresh=False)
            self._bar.reset()
        self._bar.update(fraction - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def _levels_to_caller() -> int:
    """The `stacklevel` that shows a warning at the first line outside this package."""
    packages = [
        frame.f_globals.get("__package__") for frame, _ in traceback.walk_stack(sys._getframe(1))
    ]
    return next((i for i, package in enumerate(packages, 1) if package != __package__), 1)


def warn(text: str) -> None:
    if not _is_muted.get():
        warnings.warn(text, UserWarning, stacklevel=_levels_to_caller())


@contextmanager
def muted() -> Iterator[None]:
    """Silence `warn` on this thread alone, which `warnings.catch_warnings` cannot do."""
    token = _is_muted.set(True)
    try:
        yield
    finally:
        _is_muted.reset(token)


@atexit.register
def _end_daemon_calls() -> None:
    """Python would kill a daemon thread inside C++, which aborts, so let each one leave first."""
    _exiting.set()
    while _inside.intersection(threading.enumerate()):  # a fork leaves threads behind
        time.sleep(0.01)


def _leave_if_exiting() -> None:
    if _exiting.is_set() and threading.current_thread().daemon:
        raise SystemExit


@contextmanager
def running(n_jobs: int | None, verbose: bool, *, training: bool) -> Iterator[_core.Run]:
    """The core's `Run` for one call.

    A trained model's notes say how it matched a view or a column that it did not know, which
    may be the caller's slip, so they are warnings too.
    """

    def on_progress(stage: str, fraction: float) -> None:
        _leave_if_exiting()
        bar.show(stage, fraction)

    def on_message(is_warning: bool, text: str) -> None:
        if is_warning or not training:
            warn(text)
        elif verbose:
            print(text, file=sys.stderr)

    bar = _Bar(verbose)
    _inside.add(threading.current_thread())
    try:
        _leave_if_exiting()
        yield _core.Run(thread_count(n_jobs), on_progress, on_message)
    finally:
        _inside.discard(threading.current_thread())
        bar.close()
