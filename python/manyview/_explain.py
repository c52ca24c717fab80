"""Which views and columns drive a model's answers."""

import json
from typing import Any

import pandas as pd
from sklearn.base import is_classifier

from manyview import _core, _parameters
from manyview._clustering import BottleneckClustering
from manyview._evaluate import KINDS
from manyview._result import Result, marker_frame, page_of
from manyview._supervised import SupervisedEstimator


def explain(
    estimator: SupervisedEstimator | BottleneckClustering,
    X: Any,
    y: Any = None,
    *,
    top: int | None = 20,
    sample: Any = None,
    batch: Any = None,
    fdr: float = 0.1,
    adjust: Any = None,
    groups: Any = None,
) -> Result:
    """Find the views and columns behind each class or cluster, as `manyview explain` does.

    Parameters
    ----------
    estimator : any estimator of this package but the embedder
        A fitted model. A clustering's classes are its clusters. Those of a regressor or a survival
        model are "high" and "low": the samples predicted above the average, and below.
    X, y
        With the outcomes `y`, as for `fit`, each column is tested, and only those that pass are
        listed. A sample is explained towards its label, or its predicted class when it has none.
    top : int or None
        How many columns to list, overall and for each class. None lists all.
    sample : optional
        Explain this sample alone: its ID, or its row number from 0 if `X` has no index.
    batch : array-like, optional
        Each sample's batch, for a clustering that was fitted with batches.
    fdr : float
        The false discovery rate that the columns must pass. 1 lists all.
    adjust : data frame, Series or list of str, optional
        Numbers or categories to adjust the tests for. A name is one of `obs`.
    groups : array-like, optional
        Samples of one group, such as a patient, count once in the tests.

    Returns
    -------
    Result
        The data frames `views` and `columns` over all classes, and `views_by_class` and
        `columns_by_class`. A `contribution` is the mean push on the log-odds of the class, by
        integrated gradients. `z_score` is how far the class lies above the training mean. With
        `y`, a column has its `n`, `q_value` and `effect`: a log odds ratio of `effect_on`,
        a slope or a log hazard ratio, for each standard deviation or for its `level`, with its
        `standard_error`. One that passes only beside another is `together_with` that. See
        `evaluate` for the page.
    """
    if not isinstance(estimator, SupervisedEstimator | BottleneckClustering):
        raise TypeError(f"explain takes a fitted {KINDS}")
    samples = estimator._samples(X)
    row = None if sample is None else samples.index.get_loc(sample)
    if not isinstance(row, int | None):
        raise ValueError(f"several rows have the ID {sample!r}; give one row")
    options = _parameters.fill(
        _core.ExplainOptions(), {"top": 0 if top is None else top, "fdr": fdr}
    )
    options.row = row
    known: dict[str, Any]
    if (
        y is not None
        and isinstance(estimator, SupervisedEstimator)
        and not is_classifier(estimator)
    ):
        known = estimator._outcomes(samples, y)
    else:
        known = {"labels": samples.texts(y, "y")}
    known |= {"batches": samples.texts(batch, "batch"), "groups": samples.texts(groups, "groups")}
    known["covariates"] = samples.covariates(adjust)
    cohort = samples.cohort(**known, is_new=True)
    with estimator._run() as run:
        text, page, figures = _core.explain(estimator._model, cohort, options, run, repr(estimator))
    found = json.loads(text)
    if isinstance(estimator, BottleneckClustering):
        for cluster in found["classes"]:
            cluster["label"] = int(cluster["label"])
    by_class = _by_class(found["classes"], "columns")
    return Result(
        views=pd.DataFrame(found["overall"]["views"]),
        columns=_columns(found["overall"]["columns"]).drop(columns="z_score"),
        views_by_class=pd.DataFrame(_by_class(found["classes"], "views")),
        columns_by_class=_columns(by_class, "label"),
        **page_of(page, figures),
    )


def _by_class(classes: list[dict[str, Any]], key: str) -> list[dict[str, Any]]:
    return [{"label": one["label"], **row} for one in classes for row in one[key]]


def _columns(rows: list[dict[str, Any]], *first: str) -> pd.DataFrame:
    return marker_frame(rows, [*first, "view", "column", "contribution", "z_score"])
