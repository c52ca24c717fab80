"""Factors or clusters against the traits of a cohort."""

import json
from typing import Any

import pandas as pd

from manyview import _core
from manyview._clustering import BottleneckClustering
from manyview._factors import Factors
from manyview._result import Result, page_of
from manyview._survival import follow_ups


def explore(
    estimator: Factors | BottleneckClustering,
    X: Any,
    covariates: Any = None,
    *,
    survival: Any = None,
    batch: Any = None,
) -> Result:
    """Set factors or clusters against traits, as `--covariates` and `--report` do.

    Parameters
    ----------
    estimator : Factors or BottleneckClustering
        A fitted model.
    X : views
        The samples, which may be new to it.
    covariates : data frame, Series or list of str, optional
        Numbers or categories. A name is one of `obs`.
    survival : optional
        Each sample's time and event, as `y` for `EvidentialSurvival`.
    batch : array-like, optional
        Each sample's batch, for a model that was fitted with batches.

    Returns
    -------
    Result
        The data frame `covariates`, with each test's `name`, `factor`, `n`, `effect` and
        `q_value`. See `evaluate` for the page.
    """
    if not isinstance(estimator, Factors | BottleneckClustering):
        raise TypeError("explore takes a fitted Factors or BottleneckClustering")
    samples = estimator._samples(X)
    known = {} if survival is None else follow_ups(samples, survival)
    cohort = estimator._cohort(samples, batch, covariates=samples.covariates(covariates), **known)
    with estimator._run() as run:
        text, page, figures = _core.explore(estimator._model, cohort, run, repr(estimator))
    columns = ["name", *["factor"] * isinstance(estimator, Factors), "n", "effect", "q_value"]
    tests = pd.DataFrame(json.loads(text)["covariates"], columns=columns)
    return Result(covariates=tests, **page_of(page, figures))
