"""How manyview's cost grows: with threads, non-zeros and rows."""

import sys

import numpy as np
from scipy import sparse

from .. import sources
from ..process import measure
from .rig import PLAIN, Rig, Rows, planted


def threads(rig: Rig) -> Rows:
    cases = {name: sources.load(rig.data, name) for name in ("Handwritten", "Scene15")}
    cases["Views of 4,000, 20 and 20 columns"] = planted(1000, 4000, 20, 20)
    for name, samples in cases.items():
        cells = {}
        for preset, options in (("paper", PLAIN), ("default", ())):
            times, models = [], set()
            for count in (1, 2):
                times.append(rig.train(samples, *options, f"--threads={count}", repeats=2).seconds)
                models.add(rig.model.read_bytes())
            if len(models) > 1:
                sys.exit(f"{name}: the number of threads changed the model")
            cells[f"`{preset}`, one thread / two"] = times[0] / times[1]
        yield name, cells


def sparsity(rig: Rig) -> Rows:
    rows, file, random = 4000, rig.scratch / "words.npz", np.random.default_rng(0)
    for columns, filled in ((4000, 4), (4000, 40), (4000, 320), (40_000, 4)):
        shape = (rows, columns)
        sparse.save_npz(file, sparse.random(*shape, filled / columns, "csr", "f4", random))
        cost = rig.train_on([file], np.arange(rows) % 10, (), 2)
        yield f"{columns:,} columns, {filled} non-zeros a row", {"Seconds": cost.seconds}
    dense = rig.train(planted(rows, 4000))
    yield "4,000 columns, dense", {"Seconds": dense.seconds}


def rows(rig: Rig) -> Rows:
    def cells(samples: sources.Samples, seconds: float, peak: float) -> dict[str, float]:
        size = sum(view.nbytes for view in samples.views)
        return {"Seconds": seconds, "Input, MB": size / 1e6, "Peak, MB": peak / 1e6}

    for count in (100_000, 1_000_000):
        samples = planted(count, 60, 30, 10)
        yield f"`train`, {count:,} rows", cells(samples, *rig.train(samples))
        plain = rig.train(samples, *PLAIN, "--epochs=5", repeats=2)
        command = "train --preset paper --epochs 5 --learning-rate 0.001"
        yield f"`{command}`, {count:,} rows", cells(samples, *plain)
    for count in (7000, 70_000):
        samples = sources.load(rig.data, "All of Fashion-MNIST").rows(np.arange(count))
        cost = rig.run("cluster", *samples.save_views(rig.scratch), "-k", 10)
        yield f"`cluster`, {count:,} Fashion-MNIST rows", cells(samples, *cost)


def capped(rig: Rig) -> Rows:
    """Views of 1 GB in all, with the process held to 256 MB of its own memory."""
    small, copies, embedder = planted(1000, 400, 100), 500, rig.scratch / "embedder"
    rig.train(small)
    rig.run("embed", *small.save_views(rig.scratch), "--save", embedder)
    large = sources.Samples([np.tile(view, (copies, 1)) for view in small.views], small.labels)
    views = large.save_views(rig.scratch)
    program = ["prlimit", "--data=256000000", rig.programs / "manyview"]
    for call in (["predict", rig.model], ["embed", "--model", embedder]):
        seconds = measure(*program, *call, *views, "-o", rig.scratch / "out.csv").seconds
        yield f"`{call[0]}`", {"Seconds": seconds, "Rows/s": 1000 * copies / seconds}


def streamed(rig: Rig) -> Rows:
    """Ten million rows of CSV with IDs, with the process held to 256 MB."""
    small, copies = planted(1000, 8, 4), 10_000
    rig.train(small)
    paths = [path.with_suffix(".csv") for path in small.save_views(rig.scratch)]
    for path, view in zip(paths, small.views):
        lines = [",".join(f"{value:.3f}" for value in row) for row in view]
        with path.open("w") as file:
            file.writelines(f"P{row},{lines[row % 1000]}\n" for row in range(1000 * copies))
    program = ["prlimit", "--data=256000000", rig.programs / "manyview"]
    seconds, peak = measure(*program, "predict", rig.model, *paths, "-o", rig.scratch / "out.csv")
    yield (
        "`predict`",
        {"Seconds": seconds, "Rows/s": 1000 * copies / seconds, "Peak, MB": peak / 1e6},
    )
