"""The experiments of Liu et al., "Safe Multi-View Deep Classification", AAAI 2023."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from sklearn.model_selection import train_test_split

from ..sources import Samples
from .bench import PRESETS, Bench
from .tables import Experiment, Figures

TABLE_4 = {"Handwritten": 99.00, "Scene15": 72.80, "CUB": 96.65}
TABLE_2 = {"1 to 2": 85.25, "1 to 3": 96.75, "1 to 4": 97.50, "1 to 5": 98.75, "1 to 6": 99.00}
NOISY_SHARES = {"10% noisy": 0.1, "30% noisy": 0.3, "50% noisy": 0.5}
TABLE_3 = {
    f"{name}, {condition}": figure
    for name, figures in {
        "Handwritten": (99.00, 98.33, 98.00, 97.25, 96.00),
        "Scene15": (72.76, 68.32, 68.00, 65.33, 56.96),
        "CUB": (96.65, 83.33, 78.47, 78.31, 74.17),
    }.items()
    for condition, figure in zip(["clean", *NOISY_SHARES, "left out"], figures)
}
CALTECH_101 = {
    "Best single view": 86.20,
    "Fusion": 96.00,
    "Fusion, dissonance": 96.89,
    "Fusion, KL": 97.33,
    "Fusion, dissonance, KL": 97.78,
    "First view 10% noisy": 96.65,
    "First view 30% noisy": 95.11,
    "First view 50% noisy": 94.73,
    "First view left out": 90.05,
}


@cache
def split(bench: Bench, name: str, seed: int) -> tuple[Samples, Samples]:
    samples = bench.load(name)
    rows = np.arange(len(samples.labels))
    train, test = train_test_split(rows, test_size=0.2, stratify=samples.labels, random_state=seed)
    return samples.rows(train), samples.rows(test)


@cache
def as_published(bench: Bench, name: str, seed: int, preset: str) -> tuple[float, list[str]]:
    """A preset's accuracy, and options that repeat it without the search for a learning rate."""
    train, test = split(bench, name, seed)
    options = [f"--preset={preset}", f"--seed={seed}"]
    bench.train(train, options)
    if preset == "paper":
        options.append(f"--learning-rate={bench.learning_rate()}")
    return bench.accuracy(test), options


def settings(bench: Bench, name: str, seed: int, preset: str) -> list[str]:
    return as_published(bench, name, seed, preset)[1]


def retrained(bench: Bench, name: str, seed: int, preset: str, *parts: Samples) -> float:
    """The accuracy on some variant of a data set's training and test rows."""
    train, test = parts
    bench.train(train, settings(bench, name, seed, preset))
    return bench.accuracy(test)


def views_added(bench: Bench, seed: int) -> Figures:
    for count in range(2, 7):
        parts = [part.only(slice(count)) for part in split(bench, "Handwritten", seed)]
        for preset in PRESETS:
            yield f"1 to {count}", preset, retrained(bench, "Handwritten", seed, preset, *parts)


def parts_of_loss(bench: Bench, name: str, seed: int) -> Iterator[tuple[str, float]]:
    def score(views: slice, dissonance: int, kl: int) -> float:
        train, test = split(bench, name, seed)
        weights = [f"--dissonance-weight={dissonance}", f"--kl-weight={kl}"]
        bench.train(train.only(views), [*settings(bench, name, seed, "paper"), *weights])
        return bench.accuracy(test.only(views))

    views = range(len(bench.load(name).views))
    yield "Best single view", max(score(slice(v, v + 1), 0, 0) for v in views)
    yield "Fusion", score(slice(None), 0, 0)
    yield "Fusion, dissonance", score(slice(None), 1, 0)
    yield "Fusion, KL", score(slice(None), 0, 1)
    yield "Fusion, dissonance, KL", as_published(bench, name, seed, "paper")[0]


def spoilt_view(bench: Bench, name: str, seed: int) -> Iterator[tuple[str, float]]:
    random = np.random.default_rng(seed)
    train, test = split(bench, name, seed)
    for condition, share in NOISY_SHARES.items():
        first = train.views[0].copy()
        rows = random.permutation(len(first))[: round(share * len(first))]
        first[rows] += first.std(axis=0) * random.normal(size=first[rows].shape)
        noisy = Samples([first, *train.views[1:]], train.labels)
        yield condition, retrained(bench, name, seed, "paper", noisy, test)
    rest = [part.only(slice(1, None)) for part in (train, test)]
    yield "left out", retrained(bench, name, seed, "paper", *rest)


def ablation(bench: Bench, seed: int) -> Figures:
    for name in TABLE_4:
        for parts, accuracy in parts_of_loss(bench, name, seed):
            yield parts, name, accuracy


def noisy_training(bench: Bench, seed: int) -> Figures:
    for name in TABLE_4:
        yield f"{name}, clean", "paper", as_published(bench, name, seed, "paper")[0]
        for condition, accuracy in spoilt_view(bench, name, seed):
            yield f"{name}, {condition}", "paper", accuracy


def many_classes(bench: Bench, seed: int) -> Figures:
    name = "Caltech101 (rebuilt)"
    for parts, accuracy in parts_of_loss(bench, name, seed):
        yield parts, "paper", accuracy
    for condition, accuracy in spoilt_view(bench, name, seed):
        yield f"First view {condition}", "paper", accuracy


EXPERIMENTS = {
    "views": Experiment("Accuracy as Handwritten gains views, %", "Views", views_added, TABLE_2),
    "ablation": Experiment("Accuracy of `paper` by its parts, %", "Parts", ablation),
    "many-classes": Experiment(
        "Accuracy on Caltech101 (rebuilt), %", "Variant", many_classes, CALTECH_101, runs=1
    ),
    "noisy-training": Experiment(
        "Accuracy with noisy training rows, %", "Data, first view", noisy_training, TABLE_3
    ),
}
