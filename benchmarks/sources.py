"""Loads the public data sets as dense views, one sample a row."""

import gzip
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy import io, sparse

DEBIAN_FASHION_MNIST = Path("/usr/share/datasets/fashion-mnist")


@dataclass(frozen=True, eq=False)
class Samples:
    views: list[np.ndarray]
    labels: np.ndarray

    def rows(self, rows: np.ndarray) -> "Samples":
        return Samples([view[rows] for view in self.views], self.labels[rows])

    def only(self, views: slice) -> "Samples":
        return Samples(self.views[views], self.labels)

    def save_views(self, folder: Path) -> list[Path]:
        files = [folder / f"view{index + 1}.npy" for index in range(len(self.views))]
        for file, view in zip(files, self.views):
            np.save(file, view)
        return files


def _mat(path: Path, views: str, labels: str) -> Samples:
    variables = io.loadmat(path)
    classes = variables[labels].ravel()
    dense = [x.toarray() if sparse.issparse(x) else x for x in variables[views].ravel()]
    return Samples([(x if len(x) == len(classes) else x.T).astype("f4") for x in dense], classes)


def _npz(path: Path, *views: str) -> Samples:
    with np.load(path) as variables:
        return Samples([variables[view].astype("f4") for view in views], variables["labels"])


def _image_halves(folder: Path, part: str) -> Samples:
    def read(name: str, header_bytes: int) -> np.ndarray:
        content = gzip.decompress((folder / f"{part}-{name}-ubyte.gz").read_bytes())
        return np.frombuffer(content[header_bytes:], "u1")

    images = read("images-idx3", 16).reshape(-1, 28, 28).astype("f4") / 255
    halves = [half.reshape(len(images), -1) for half in np.split(images, 2, axis=2)]
    return Samples(halves, read("labels-idx1", 8))


def _all_images(folder: Path) -> Samples:
    a, b = (_image_halves(folder, part) for part in ("train", "t10k"))
    return Samples([np.vstack(pair) for pair in zip(a.views, b.views)], np.r_[a.labels, b.labels])


@cache
def load(folder: Path, name: str) -> Samples:
    fashion = folder / "fashion-mnist"
    fashion = fashion if fashion.exists() else DEBIAN_FASHION_MNIST
    every_second = np.arange(0, 10_000, 2)
    return {
        "Handwritten": lambda: _mat(folder / "handwritten.mat", "X", "Y"),
        "Handwritten-2": lambda: load(folder, "Handwritten").only(slice(0, 3, 2)),
        "Scene15": lambda: _mat(folder / "scene15_mtv.mat", "X", "gt"),
        "PIE": lambda: _mat(folder / "PIE_face_10.mat", "X", "gt"),
        "CUB": lambda: _mat(folder / "cub_googlenet_doc2vec_c10.mat", "X", "gt"),
        "BBCSport": lambda: _mat(folder / "BBCSport_sparse.mat", "fea", "gt"),
        "ORL (rebuilt)": lambda: _npz(folder / "orl_rebuilt.npz", "intensity", "gabor"),
        "COIL-20 (rebuilt)": lambda: _npz(folder / "coil20_rebuilt.npz", "intensity", "gabor"),
        "Caltech101-7 (rebuilt)": lambda: _npz(folder / "caltech7_rebuilt.npz", "hog", "gist"),
        "Caltech101 (rebuilt)": lambda: _npz(
            folder / "caltech101_rebuilt.npz", "resnet18", "resnet50"
        ),
        "MNIST": lambda: _image_halves(folder / "mnist", "t10k").rows(every_second),
        "Fashion-MNIST": lambda: _image_halves(fashion, "t10k").rows(every_second),
        "All of Fashion-MNIST": lambda: _all_images(fashion),
    }[name]()
