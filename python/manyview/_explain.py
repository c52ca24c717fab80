"""Which views and columns drive a model's answers."""

import json
from typing import Any

import pandas as pd

from manyview import _core, _parameters
from manyview._clustering import BottleneckClustering
from manyview._evaluate import KINDS
from manyview._result import Result
from manyview._supervised import SupervisedEstimator


def explain(
    estimator: SupervisedEstimator | BottleneckClustering,
    X: Any,
    y: Any = None,
    *,
    top: int | None = 20,
    sample: Any = None,
    batch: Any = None,
) -> Result:
    """Find the views and columns behind each class or cluster, as `manyview explain` does.

    Parameters
    ----------
    estimator : any estimator of this package but the embedder
        A fitted model. A clustering's classes are its clusters. Those of a regressor or a survival
        model are "high" and "low": the samples predicted above the average, and below.
    X, y
        A sample is explained towards its label, or its predicted class when it has none. Only a
        classifier takes `y`.
    top : int or None
        How many columns to list, overall and for each class. None lists all.
    sample : optional
        Explain this sample alone: its ID, or its row number from 0 if `X` has no index.
    batch : array-like, optional
        Each sample's batch, for a clustering that was fitted with batches.

    Returns
    -------
    Result
        The data frames `views` and `columns` over all classes, and `views_by_class` and
        `columns_by_class`. A `contribution` is the mean push on the log-odds of the class, by
        integrated gradients. `z_score` is how far the class lies above the training mean, and
        `stability` how often resamples list the column too. See `evaluate` for the page.
    """
    if not isinstance(estimator, SupervisedEstimator | BottleneckClustering):
        raise TypeError(f"explain takes a fitted {KINDS}")
    samples = estimator._samples(X)
    row = None if sample is None else samples.index.get_loc(sample)
    if not isinstance(row, int | None):
        raise ValueError(f"several rows have the ID {sample!r}; give one row")
    options = _parameters.fill(_core.ExplainOptions(), {"top": 0 if top is None else top})
    options.row = row
    known = {"labels": samples.texts(y, "y"), "batches": samples.texts(batch, "batch")}
    cohort = samples.cohort(**known, is_new=True)
    with estimator._run() as run:
        text, page, figures = _core.explain(estimator._model, cohort, options, run, repr(estimator))
    found = json.loads(text)
    if isinstance(estimator, BottleneckClustering):
        for cluster in found["classes"]:
            cluster["label"] = int(cluster["label"])
    columns = _by_class(found["classes"], "columns").astype({"z_score": float, "stability": float})
    return Result(
        views=pd.DataFrame(found["overall"]["views"]),
        columns=pd.DataFrame(found["overall"]["columns"])
        .drop(columns="z_score")
        .astype({"stability": float}),
        views_by_class=_by_class(found["classes"], "views"),
        columns_by_class=columns,
        html=page,
        figures=figures,
    )


def _by_class(classes: list[dict[str, Any]], key: str) -> pd.DataFrame:
    return pd.DataFrame([{"label": one["label"], **row} for one in classes for row in one[key]])
