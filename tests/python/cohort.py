"""Made-up patients, and what else the Python tests share."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build/bin/manyview"
# For a child process to find this checkout's package and command.
ENVIRONMENT = os.environ | {
    "PYTHONPATH": str(ROOT / "python"),
    "PATH": f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}",
}

SMALL = {"hidden": 16, "epochs": 30, "batch_size": 32}
SMALL_FLAGS = "--hidden 16 --epochs 30 --batch-size 32"
WIDTHS = {"rna": 6, "protein": 4}


def make_cohort(rows=90, seed=0):
    """Two frames and their labels. Class k raises column k of each frame."""
    random = np.random.default_rng(seed)
    index = pd.Index([f"p{i:03}" for i in range(rows)], name="id")
    codes = np.arange(rows) % 3
    frames = {}
    for name, width in WIDTHS.items():
        values = random.normal(size=(rows, width)) + 5 * np.eye(width)[codes]
        columns = [f"{name}{i}" for i in range(width)]
        frames[name] = pd.DataFrame(values.astype(np.float32), index, columns)
    return frames, pd.Series(np.array(["a", "b", "c"])[codes], index, name="stage")


def as_arrays(frames):
    return [np.ascontiguousarray(frame) for frame in frames.values()]


def as_one_frame(frames):
    return pd.concat(frames.values(), axis=1)
