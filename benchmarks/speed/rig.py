"""Runs manyview on samples, in a scratch folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..process import Cost, measure
from ..sources import Samples, load

Rows = Iterator[tuple[str, dict[str, float]]]  # a table: each row's name and its cells
PLAIN = ("--preset=paper", "--activation=softplus", "--learning-rate=0.001")


@dataclass(frozen=True)
class Rig:
    programs: Path
    data: Path
    scratch: Path

    @property
    def model(self) -> Path:
        return self.scratch / "model"

    def data_sets(self, *names: str) -> Iterator[tuple[str, Samples]]:
        """Four rows in five of each, as in a training split."""
        for name in names:
            samples = load(self.data, name)
            yield name, samples.rows(np.arange(len(samples.labels)) % 5 > 0)

    def run(self, *words: object, repeats: int = 1) -> Cost:
        return measure(self.programs / "manyview", *words, "--quiet", repeats=repeats)

    def train(self, samples: Samples, *options: str, repeats: int = 1) -> Cost:
        return self.train_on(samples.save_views(self.scratch), samples.labels, options, repeats)

    def train_on(
        self, views: list[Path], labels: np.ndarray, options: tuple[str, ...], repeats: int
    ) -> Cost:
        np.save(self.scratch / "labels.npy", labels)
        given = ["--labels", self.scratch / "labels.npy", "-o", self.model]
        return self.run("train", *views, *given, *options, repeats=repeats)


def planted(rows: int, *widths: int) -> Samples:
    """Ten overlapping Gaussian classes."""
    random, labels = np.random.default_rng(0), np.arange(rows) % 10
    views = [random.standard_normal((rows, width), "f4") for width in widths]
    for view in views:
        view += 0.3 * random.standard_normal((10, view.shape[1]), "f4")[labels]
    return Samples(views, labels)
