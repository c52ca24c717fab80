"""Opening a model file as an estimator."""

import json
import os
from collections.abc import Iterator
from typing import Any

from manyview import _core
from manyview._base import MultiViewEstimator


def load(path: str | os.PathLike[str]) -> Any:
    """Open a model that Python, the command line or C++ saved, as a fitted estimator.

    Unlike a pickle, a model file holds no code. A damaged one, or one from a newer release,
    raises ValueError. Classes that the command line read as whole numbers are integers.
    """
    os.stat(path)  # an absent file is a FileNotFoundError, as everywhere in Python
    model = _core.load(path)
    estimator = next(
        cls for cls in _heirs(MultiViewEstimator) if vars(cls).get("_kind") == model.kind
    )()
    estimator._restore(estimator._adopt(model), json.loads(model.metadata or "{}"))
    return estimator


def _heirs(cls: type[MultiViewEstimator]) -> Iterator[type[MultiViewEstimator]]:
    for heir in cls.__subclasses__():
        yield heir
        yield from _heirs(heir)
