"""The experiments of Liu et al., "Safe Multi-View Deep Classification", AAAI 2023."""

from functools import cache

import numpy as np
from sklearn.model_selection import train_test_split

from ..sources import Samples
from . import peers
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


def compare(bench: Bench, name: str, seed: int, row: str, train: Samples, test: Samples) -> Figures:
    """Both presets and one peer, on some variant of a data set's split."""
    for preset in PRESETS:
        bench.train(train, settings(bench, name, seed, preset))
        yield row, preset, bench.accuracy(test)
    yield row, "SVM", peers.classifier_accuracy("SVM", train, test)


def unchanged(bench: Bench, name: str, seed: int, row: str, *rivals: str) -> Figures:
    for preset in PRESETS:
        yield row, preset, as_published(bench, name, seed, preset)[0]
    for rival in rivals:
        yield row, rival, peers.classifier_accuracy(rival, *split(bench, name, seed))


def accuracy(bench: Bench, seed: int) -> Figures:
    for name in TABLE_4:
        yield from unchanged(bench, name, seed, name, "Logistic", "SVM", "Forest")


def error_by_epoch(bench: Bench, seed: int) -> Figures:
    train, test = split(bench, "Handwritten", seed)
    for preset in PRESETS:
        for epochs in (1, 5, 20, 60):
            row = f"`{preset}`, {epochs}"
            options = settings(bench, "Handwritten", seed, preset)
            bench.train(train, [*options, f"--epochs={epochs}"])
            yield row, "Fused", 100 - bench.accuracy(test)
            for view in range(len(test.views)):
                yield row, f"View {view + 1}", 100 - bench.accuracy(test, only_view=view)


def views_added(bench: Bench, seed: int) -> Figures:
    for count in range(2, 6):
        parts = [part.only(slice(count)) for part in split(bench, "Handwritten", seed)]
        yield from compare(bench, "Handwritten", seed, f"1 to {count}", *parts)
    yield from unchanged(bench, "Handwritten", seed, "1 to 6", "SVM")


def ablation(bench: Bench, seed: int) -> Figures:
    def score(name: str, views: slice, dissonance: int, kl: int) -> float:
        train, test = split(bench, name, seed)
        weights = [f"--dissonance-weight={dissonance}", f"--kl-weight={kl}"]
        bench.train(train.only(views), [*settings(bench, name, seed, "paper"), *weights])
        return bench.accuracy(test.only(views))

    for name in TABLE_4:
        views = range(len(bench.load(name).views))
        yield "Best single view", name, max(score(name, slice(v, v + 1), 0, 0) for v in views)
        yield "Fusion", name, score(name, slice(None), 0, 0)
        yield "Fusion, dissonance", name, score(name, slice(None), 1, 0)
        yield "Fusion, KL", name, score(name, slice(None), 0, 1)
        yield "Fusion, dissonance, KL", name, as_published(bench, name, seed, "paper")[0]


def noisy_training(bench: Bench, seed: int) -> Figures:
    random = np.random.default_rng(seed)
    for name in TABLE_4:
        train, test = split(bench, name, seed)
        yield from unchanged(bench, name, seed, f"{name}, clean", "SVM")
        for condition, share in NOISY_SHARES.items():
            first = train.views[0].copy()
            rows = random.permutation(len(first))[: round(share * len(first))]
            first[rows] += first.std(axis=0) * random.normal(size=first[rows].shape)
            noisy = Samples([first, *train.views[1:]], train.labels)
            yield from compare(bench, name, seed, f"{name}, {condition}", noisy, test)
        rest = [part.only(slice(1, None)) for part in (train, test)]
        yield from compare(bench, name, seed, f"{name}, left out", *rest)


EXPERIMENTS = {
    "accuracy": Experiment("Classification accuracy, %", "Data", accuracy, 2, TABLE_4),
    "epochs": Experiment("Test error on Handwritten, %", "Preset, epochs", error_by_epoch),
    "views": Experiment("Accuracy as Handwritten gains views, %", "Views", views_added, 1, TABLE_2),
    "ablation": Experiment("Accuracy of `paper` by its parts, %", "Parts", ablation),
    "noisy-training": Experiment(
        "Accuracy with noisy training rows, %", "Data, first view", noisy_training, 1, TABLE_3
    ),
}
