"""Doing an evaluation's numbered jobs through joblib: in threads, processes or Dask."""

import warnings
from collections.abc import Callable, Generator
from typing import Any

from joblib import Parallel, delayed


class Spread:
    """The core's `fetch_job`. Its first call starts all the jobs."""

    def __init__(self, job: Callable[[Any, int], bytes], X: Any, n_jobs: int | None) -> None:
        self._task = lambda number: delayed(job)(X, number)
        self._n_jobs = n_jobs
        self._results: Generator[bytes, None, None] | None = None
        self._taken = 0

    def __call__(self, job: int, jobs: int) -> bytes:
        if self._results is None:
            self._results = self._start(jobs)
        while True:
            result = next(self._results)
            self._taken += 1
            if self._taken > job:  # the core skips the rest of a view that it cannot do without
                return result

    def _start(self, jobs: int) -> Generator[bytes, None, None]:
        try:
            parallel = Parallel(self._n_jobs, return_as="generator", batch_size=1)
        except ValueError:  # the backend "multiprocessing" gives only a whole list
            parallel = Parallel(self._n_jobs, batch_size=1)
        yield from parallel(map(self._task, range(jobs)))

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        """Cancel the jobs that an error or a skip left over, of which joblib would warn."""
        if self._results is not None:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                self._results.close()
