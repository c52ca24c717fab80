"""manyview beside PyTorch."""

import json
import os
import subprocess
from collections.abc import Callable
from functools import partial

import torch

from .. import sources
from . import pytorch
from .rig import PLAIN, Rig, Rows

DATA_SETS = ("Handwritten", "Scene15", "PIE", "CUB")


def at_best_thread_count(seconds: Callable[[], float]) -> float:
    times = []
    for threads in {1, len(os.sched_getaffinity(0))}:
        torch.set_num_threads(threads)
        times.append(seconds())
    return min(times)


def smdc(rig: Rig) -> Rows:
    for name, samples in rig.data_sets(*DATA_SETS):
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
        yield name, cells


def cmib(rig: Rig) -> Rows:
    for name, samples in rig.data_sets(*DATA_SETS):
        views = samples.save_views(rig.scratch)
        ours = rig.run("embed", *views, "--preset=paper", "--epochs=40", repeats=3).seconds
        theirs = 40 * at_best_thread_count(partial(pytorch.cmib_epoch, samples))
        yield name, {"manyview, s": ours, "PyTorch, s": theirs, "Speed-up": theirs / ours}


def latency(rig: Rig) -> Rows:
    def timed(samples: sources.Samples, *options: str) -> dict[str, float]:
        rig.train(samples, *options)
        call = [rig.programs / "bench_latency", rig.model, *samples.save_views(rig.scratch)]
        return json.loads(subprocess.run(call, capture_output=True, check=True).stdout)

    for name, samples in rig.data_sets(*DATA_SETS):
        plain, default = timed(samples, *PLAIN), timed(samples)
        theirs = at_best_thread_count(partial(pytorch.smdc_row, samples))
        cells = {"`paper`, µs": 1e6 * plain["row"], "PyTorch, µs": 1e6 * theirs}
        cells["Speed-up"] = theirs / plain["row"]
        cells["`default`, µs"] = 1e6 * default["row"]
        cells["`default`, bulk rows/s"] = 1 / default["bulk"]
        yield name, cells
