"""manyview beside PyTorch."""

import json
import os
import subprocess
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch

from .. import sources
from . import pytorch
from .rig import PLAIN, Rig, Rows


def data_sets(rig: Rig) -> Iterator[tuple[str, sources.Samples]]:
    """Four rows in five of each, as in a training split."""
    for name in ("Handwritten", "Scene15", "PIE", "CUB"):
        samples = sources.load(rig.data, name)
        yield name, samples.rows(np.arange(len(samples.labels)) % 5 > 0)


def at_best_thread_count(seconds: Callable[[], float]) -> float:
    times = []
    for threads in {1, len(os.sched_getaffinity(0))}:
        torch.set_num_threads(threads)
        times.append(seconds())
    return min(times)


def smdc(rig: Rig) -> Rows:
    for name, samples in data_sets(rig):
        ours = rig.train(samples, *PLAIN, "--epochs=100", repeats=3).seconds
        eager, compiled = (
            100 * at_best_thread_count(partial(pytorch.smdc_epoch, samples, compile_it))
            for compile_it in (False, True)
        )
        classes = len(set(samples.labels))
        flop = 100 * 256 * sum(4 * x.size + 6 * len(x) * classes for x in samples.views)
        cells = {"manyview, s": ours, "Eager, s": eager, "Compiled, s": compiled}
        cells["Speed-up"] = min(eager, compiled) / ours
        cells["GFLOP/s"] = flop / ours / 1e9
        cells["`default` / PyTorch"] = rig.train(samples, repeats=2).seconds / min(eager, compiled)
        yield name, cells


def cmib(rig: Rig) -> Rows:
    for name, samples in data_sets(rig):
        views = samples.save_views(rig.scratch)
        ours = rig.run("embed", *views, "--preset=paper", "--epochs=40", repeats=3).seconds
        theirs = 40 * at_best_thread_count(partial(pytorch.cmib_epoch, samples))
        yield name, {"manyview, s": ours, "PyTorch, s": theirs, "Speed-up": theirs / ours}


def latency(rig: Rig) -> Rows:
    def timed(samples: sources.Samples, *options: str) -> dict[str, float]:
        rig.train(samples, *options)
        call = [rig.programs / "bench_latency", rig.model, *samples.save_views(rig.scratch)]
        return json.loads(subprocess.run(call, capture_output=True, check=True).stdout)

    for name, samples in data_sets(rig):
        plain, default = timed(samples, *PLAIN), timed(samples)
        theirs = at_best_thread_count(partial(pytorch.smdc_row, samples))
        cells = {"manyview, µs": 1e6 * plain["row"], "PyTorch, µs": 1e6 * theirs}
        cells["Speed-up"] = theirs / plain["row"]
        cells["`default`, µs"] = 1e6 * default["row"]
        cells["`default`, bulk rows/s"] = 1 / default["bulk"]
        yield name, cells
