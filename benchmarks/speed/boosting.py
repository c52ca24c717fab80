"""The whole default preset beside one LightGBM fit, each on one thread."""

import timeit
from functools import partial

import numpy as np
from lightgbm import LGBMClassifier

from .rig import Rig, Rows


def cost(rig: Rig) -> Rows:
    peer = LGBMClassifier(
        colsample_bytree=0.3, max_bin=63, min_child_samples=10, n_jobs=1, verbose=-1
    )
    for name, samples in rig.data_sets("Handwritten", "Scene15", "CUB", "BBCSport"):
        ours = rig.train(samples, "--threads=1", repeats=2).seconds
        fit = partial(peer.fit, np.hstack(samples.views), samples.labels)
        theirs = min(timeit.repeat(fit, number=1, repeat=2))
        cells = {"manyview, s": ours, "LightGBM, s": theirs, "Ratio": ours / theirs}
        yield name, cells | {"Model, MB": rig.model.stat().st_size / 1e6}
