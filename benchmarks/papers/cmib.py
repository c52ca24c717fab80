"""The experiments of Wan et al., "Multi-View Information-Bottleneck Representation Learning",
AAAI 2021."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import numpy as np
from matplotlib.figure import Figure
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors

from ..sources import Samples
from . import peers
from .bench import PRESETS, Bench, Scores
from .tables import Experiment, Figures

METRICS = {"ACC": "accuracy", "NMI": "nmi", "F": "pairwise_f", "Rand": "rand"}
TABLE_1 = {
    "Handwritten-2": (89.72, 81.78, 81.64, 96.25),
    "ORL (rebuilt)": (72.07, 88.23, 68.32, 98.39),
    "COIL-20 (rebuilt)": (77.58, 84.61, 74.95, 97.16),
    "Caltech101-7 (rebuilt)": (71.02, 62.47, 75.92, 85.48),
    "BBCSport": (77.13, 71.47, 73.45, 84.35),
    "CUB": (80.37, 77.40, 73.89, 94.32),
}
NOISES = (0.0, 0.1, 0.2)
TABLE_2 = {"MNIST": (60.92, 57.33, 55.83), "Fashion-MNIST": (62.82, 61.56, 60.10)}
PARTS = ("view 1", "view 2", "S", "H", "Z")
TABLE_3 = {
    "Handwritten-2": (73.01, 70.80, 76.24, 81.85, 89.72),
    "BBCSport": (42.31, 46.56, 52.92, 60.34, 77.13),
    "CUB": (64.25, 61.10, 74.23, 72.75, 80.37),
}


def by_row(table: Mapping[str, Sequence[float]], columns: Iterable[object]) -> dict[str, float]:
    return {
        f"{name}, {column}": x for name, row in table.items() for column, x in zip(columns, row)
    }


def with_noise(bench: Bench, name: str, seed: int, noise: float) -> Samples:
    samples, random = bench.load(name), np.random.default_rng(seed)
    views = [view + noise * random.random(view.shape, "f4") for view in samples.views]
    return Samples(views, samples.labels)


@cache
def evaluated(bench: Bench, name: str, seed: int, noise: float, preset: str) -> Scores:
    options = [f"--preset={preset}", f"--seed={seed}"]
    return bench.cluster(with_noise(bench, name, seed, noise), options)


def every_method(bench: Bench, name: str, seed: int, noise: float) -> Scores:
    samples = with_noise(bench, name, seed, noise)
    ours = {preset: evaluated(bench, name, seed, noise, preset)["clusters"] for preset in PRESETS}
    return ours | {
        peer: peers.clustering_scores(peer, samples, seed) for peer in ("k-means", "Spectral")
    }


def every_part(bench: Bench, name: str, seed: int, noise: float, row: str) -> Figures:
    for part in PARTS[2:]:
        for preset in PRESETS:
            scores = evaluated(bench, name, seed, noise, preset)[part.lower()]
            yield f"{row}, {part}", preset, scores["accuracy"]
    for view, part in enumerate(PARTS[:2]):
        alone = with_noise(bench, name, seed, noise).only(slice(view, view + 1))
        scores = peers.clustering_scores("k-means", alone, seed)
        yield f"{row}, {part}", "Scaled columns", scores["accuracy"]


def clustering(bench: Bench, seed: int) -> Figures:
    for name in TABLE_1:
        for method, scores in every_method(bench, name, seed, 0).items():
            for title, metric in METRICS.items():
                yield f"{name}, {title}", method, scores[metric]


def noisy_images(bench: Bench, seed: int) -> Figures:
    for name in TABLE_2:
        for noise in NOISES:
            for method, scores in every_method(bench, name, seed, noise).items():
                yield f"{name}, {noise}", method, scores["accuracy"]


def representations(bench: Bench, seed: int) -> Figures:
    for name in TABLE_3:
        yield from every_part(bench, name, seed, 0, name)
    for noise in (NOISES[0], NOISES[-1]):
        yield from every_part(bench, "MNIST", seed, noise, f"MNIST with noise {noise}")


def dimensions(bench: Bench, seed: int) -> Figures:
    for preset in PRESETS:
        for h in (4, 16, 64):
            for z in (32, 150):
                options = [
                    f"--preset={preset}",
                    f"--seed={seed}",
                    f"--shared-dim={h}",
                    f"--dim={z}",
                ]
                scores = bench.cluster(bench.load("Handwritten-2"), options)["clusters"]
                yield f"H {h}, Z {z}", preset, scores["accuracy"]


def convergence(bench: Bench, seed: int) -> Figures:
    for preset in PRESETS:
        bench.embed(bench.load("Handwritten-2"), [f"--preset={preset}", f"--seed={seed}"])
        for stage, losses in bench.curves().items():
            for percent in (0, 10, 25, 50, 75, 100):
                epoch = round(percent / 100 * (len(losses) - 1))
                yield f"`{preset}`, {stage}", f"{percent}%", losses[epoch]


def pictures(bench: Bench, seed: int) -> Figures:
    """Draws the t-SNE maps, and measures how well each keeps the classes together."""
    figure = Figure(figsize=(11, 4.6), layout="constrained")
    for name, panels in zip(("Handwritten-2", "BBCSport"), figure.subplots(2, len(PARTS))):
        samples = bench.load(name)
        shown = np.random.default_rng(seed).permutation(len(samples.labels))[:500]
        labels = samples.labels[shown]
        views = [samples.only(slice(view, view + 1)) for view in range(2)]
        options = ["--preset=paper", f"--seed={seed}"]
        points = [peers.joined(view, view) for view in views] + [
            bench.embed(samples, [*options, f"--representation={part}"]) for part in "shz"
        ]
        for part, values, panel in zip(PARTS, points, panels):
            plane = TSNE(random_state=seed).fit_transform(values[shown])
            panel.scatter(*plane.T, c=labels, cmap="tab10", s=7, linewidths=0)
            panel.set(title=f"{name}, {part}", xticks=[], yticks=[])
            nearest = NearestNeighbors(n_neighbors=1).fit(plane).kneighbors()[1].ravel()
            yield name, part, 100 * np.mean(labels[nearest] == labels)
    bench.images.mkdir(exist_ok=True)
    figure.savefig(bench.images / "tsne.png", dpi=80)


EXPERIMENTS = {
    "clustering": Experiment(
        "Clustering scores, %", "Data, metric", clustering, 2, by_row(TABLE_1, METRICS)
    ),
    "noisy-images": Experiment(
        "Clustering ACC on noisy images, %", "Data, μ", noisy_images, 1, by_row(TABLE_2, NOISES)
    ),
    "representations": Experiment(
        "k-means ACC by representation, %",
        "Data, input",
        representations,
        1,
        by_row(TABLE_3, PARTS),
    ),
    "dimensions": Experiment("Clustering ACC on Handwritten-2, %", "Dimensions", dimensions),
    "convergence": Experiment(
        "Loss on Handwritten-2, by share of the epochs", "Preset, stage", convergence, decimals=3
    ),
    "pictures": Experiment(
        "Points whose nearest neighbour on the map is of their class, %", "Data", pictures
    ),
}
