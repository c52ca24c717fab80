"""Computes the two views of Caltech101 from its images, with two pretrained networks.

SMDC uses DECAF and VGG19 features, which it does not publish.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import timm
import torch
from PIL import Image

from .rebuild_features import as_bytes

NETWORKS = ("resnet18", "resnet50")
BATCH = 64


def load(path: Path) -> np.ndarray:
    """160 by 160 pixels, normalised as for ImageNet, with the colours first."""
    with Image.open(path) as image:
        square = np.asarray(image.convert("RGB").resize((160, 160), Image.Resampling.BICUBIC))
    mean, spread = timm.data.IMAGENET_DEFAULT_MEAN, timm.data.IMAGENET_DEFAULT_STD
    return ((square / 255 - mean) / spread).transpose(2, 0, 1).astype("f4")


@torch.no_grad()
def pooled_outputs(network: str, paths: list[Path]) -> np.ndarray:
    model = timm.create_model(f"{network}.a1_in1k", pretrained=True, num_classes=0).eval()
    batches = (paths[first : first + BATCH] for first in range(0, len(paths), BATCH))
    view = np.vstack([model(torch.from_numpy(np.stack([*map(load, own)]))) for own in batches])
    return as_bytes(np.minimum(view, np.quantile(view, 0.9999)))


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.rebuild_deep_features", None, __doc__)
    parser.add_argument("images", type=Path, help="the unpacked archive, a folder for each class")
    parser.add_argument("data", type=Path, help="the folder to write caltech101_rebuilt.npz in")
    arguments = parser.parse_args()
    target = arguments.data / "caltech101_rebuilt.npz"
    if target.exists():
        sys.exit(f"{target} exists; remove it, or name another folder")
    found = sorted(arguments.images.rglob("*.jpg"))
    paths = [path for path in found if path.parent.name != "BACKGROUND_Google"]
    if not paths:
        sys.exit(f"{arguments.images} has no image with a path like accordion/image_0001.jpg")
    labels = np.unique([path.parent.name for path in paths], return_inverse=True)[1]
    arrays = {network: pooled_outputs(network, paths) for network in NETWORKS}
    arguments.data.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(target, labels=labels, **arrays)
    print(f"{target}: {len(labels)} images of {labels.max() + 1} classes")


if __name__ == "__main__":
    main()
