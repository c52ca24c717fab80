"""Evaluation: the command line's JSON, with its tables as data frames."""

import json
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from numbers import Integral
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from sklearn.base import clone, is_classifier
from sklearn.model_selection import check_cv

from manyview import _core, _parameters
from manyview._clustering import BottleneckClustering
from manyview._parameters import DEFAULT_COVERAGE
from manyview._result import Result, marker_frame, page_of, to_frame
from manyview._run import muted, running
from manyview._samples import Samples
from manyview._spread import Spread
from manyview._supervised import SupervisedEstimator
from manyview._text import to_texts

KINDS = "EvidentialClassifier, EvidentialRegressor, EvidentialSurvival or BottleneckClustering"
_Splits = list[tuple[list[int], list[int]]]


@dataclass
class _Design:
    """How a model of an outcome is tested, in a form that can travel to a worker."""

    estimator: SupervisedEstimator
    parameters: dict[str, Any]
    known: dict[str, Any]  # for `Samples.cohort`
    retrain: bool
    splits: _Splits
    baseline: list[str]

    def options(self) -> _core.EvaluationOptions:
        options = _parameters.fill(_core.EvaluationOptions(), self.parameters)
        options.retrain, options.show_ids = self.retrain, "ids" in self.known
        options.baseline = self.baseline
        for train, test in self.splits:
            options.add_split(train, test)
        return options

    def run_job(self, X: Any, job: int) -> bytes:
        """One training, in a worker."""
        with muted():  # the caller has converted the same tables, and has warned
            cohort = clone(self.estimator)._samples(X, training=True).cohort(**self.known)
        with running(self.estimator.n_jobs, verbose=False, training=True) as run:
            return _core.evaluation_job(cohort, self.estimator._options(), self.options(), run, job)


def evaluate(
    estimator: SupervisedEstimator | BottleneckClustering,
    X: Any,
    y: Any = None,
    *,
    groups: Any = None,
    batch: Any = None,
    folds: int = 5,
    repeats: int = 3,
    coverage: float = DEFAULT_COVERAGE,
    report: str | PathLike[str] | None = None,
    fitted: bool = False,
    order: Any = None,
    cv: Any = None,
    retrain: bool = False,
    baseline: str | Sequence[str] = (),
    adjust: Any = None,
    permutations: int = 0,
    show_ids: bool = False,
    n_jobs: int | None = None,
) -> Result:
    """Measure what an estimator with these parameters achieves, as `manyview evaluate` does.

    A model of an outcome is cross-validated, with everything fitted inside the fold. A clustering
    is repeated from several seeds, and on resamples of the rows.
    `estimator` itself is never changed.

    Parameters
    ----------
    estimator : any estimator of this package but the embedder
        Its `random_state` also draws the folds.
    X, y
        As for `fit`. A clustering is scored against `y` if that is given.
    groups : array-like, optional
        For an outcome: samples that share a group stay on one side of every split.
    batch : array-like, optional
        For a clustering: each sample's batch, whose effect is taken out.
    folds, repeats : int
        The folds of a cross-validation, and how often it or the clustering is repeated.
    coverage : float
        How often the prediction set or the interval should hold the truth.
    report : path, optional
        Also write the HTML page of findings and charts there.
    fitted : bool
        Score the fitted `estimator` as it is on this new cohort, and train nothing.
    order : array-like, optional
        Each sample's time, as numbers or dates. Models are then tested on later samples only.
    cv : int, splitter or iterable of (train, test) row numbers, optional
        In place of `folds` and `repeats`. A number is one repeat of so many folds. A splitter is
        given `y`, or the statuses of survival, and `groups`, and must keep each group whole.
    retrain : bool
        Also train without each view, which gives `views` the column `gain`.
    baseline : str or list of str
        Also train on these views alone. The result's `baseline` then has their `scores`, and the
        paired `gain` of all views over them, which is positive where those do better. `linear`
        has the same for one penalised linear model of all columns.
    adjust : data frame, Series or list of str, optional
        Covariates for the tests of the result's `markers`, as for `explain`.
    permutations : int
        How often to repeat the evaluation with shuffled outcomes, for `p_value`.
    show_ids : bool
        Whether the page shows single samples, and names those that are most often wrong.
    n_jobs : int, optional
        How many of the folds and permutations to train at once, through joblib, whose backend may
        be Dask. The result is the same. A clustering, or a `fitted` estimator, has none to spread.

    Returns
    -------
    Result
        A `Bunch` with the keys of `manyview evaluate --json`. `scores` is a data frame of each
        score's `value`, `spread`, `why_undefined`, and the 95% interval from `lower` to `upper`.
        `views`, `classes`, `per_group`, `per_cluster` and `representations` have a column for each
        score, and then its interval as `<score>_lower` and `<score>_upper`. `confusion` has true
        classes in its rows, and `predictions` every held-out answer. `figures` has each chart as
        SVG and `charts` its data, `to_html(path)` writes the page, and a notebook shows it.
    """
    if not isinstance(estimator, SupervisedEstimator | BottleneckClustering):
        raise TypeError(f"evaluate takes an {KINDS}")
    if isinstance(cv, Integral) and not isinstance(estimator, BottleneckClustering) and not fitted:
        folds, repeats, cv = int(cv), 1, None
    given = {"folds": folds, "repeats": repeats, "permutations": permutations, "coverage": coverage}
    options = _parameters.fill(_core.EvaluationOptions(), given)
    if isinstance(estimator, BottleneckClustering):
        given_rows = any(x is not None for x in (groups, order, cv, adjust))
        if fitted or retrain or baseline or permutations or given_rows:
            raise ValueError(
                "a clustering is not cross-validated, so it takes no groups, order, cv, fitted, "
                "retrain, baseline, adjust or permutations"
            )
        samples = clone(estimator)._samples(X, training=True)
        cohort = samples.cohort(labels=samples.texts(y, "y"), batches=samples.texts(batch, "batch"))
        with estimator._run(training=True) as run:
            shown = _core.evaluate_clusterer(
                cohort, estimator._options(), options, run, repr(estimator)
            )
        result = _tabulate(*shown)
    elif batch is not None:
        raise ValueError("batch is for a clustering; give a classifier's batches as groups")
    else:
        samples = estimator._samples(X) if fitted else clone(estimator)._samples(X, training=True)
        known = estimator._outcomes(samples, y) | {"groups": samples.texts(groups, "groups")}
        known |= {"order": _moments(samples, order), "is_new": fitted}
        if show_ids:
            known["ids"] = [str(name) for name in samples.index]
        splits = (
            [] if cv is None else _splits(cv, is_classifier(estimator), known, len(samples.index))
        )
        seeded = clone(estimator).set_params(
            random_state=_parameters.seed_of(estimator.random_state)
        )
        views = [baseline] if isinstance(baseline, str) else list(baseline)
        design = _Design(seeded, given, known, retrain, splits, views)
        spreads = not fitted and effective_n_jobs(n_jobs) != 1
        fetch = Spread(design.run_job, X, n_jobs) if spreads else None
        model = estimator._model if fitted else seeded._options()
        cohort = samples.cohort(**known, covariates=samples.covariates(adjust))
        with estimator._run(training=True) as run, fetch or nullcontext():
            shown, table, rows = _core.evaluate(
                cohort, model, design.options(), run, repr(estimator), fetch
            )
        result = _tabulate(*shown)
        truth = samples.align(y, "y") if is_classifier(estimator) else np.array([])
        result.predictions = to_frame(
            table, samples.index[rows], dict(zip(to_texts(truth), truth.tolist()))
        )
        if len(truth):  # in the type that it came in
            result.predictions["truth"] = truth[rows]
    if report is not None:
        result.to_html(report)
    return result


def _moments(samples: Samples, order: Any) -> list[str]:
    if order is not None and pd.api.types.is_datetime64_any_dtype(order):
        order = order.rank() if isinstance(order, pd.Series) else pd.Series(order).rank().to_numpy()
    return samples.texts(order, "order")


def _splits(cv: Any, has_classes: bool, known: dict[str, Any], count: int) -> _Splits:
    target = np.array(known.get("statuses", known.get("labels", known.get("values"))))
    rows = np.arange(count)
    splits = check_cv(cv, target, classifier=has_classes).split(
        rows, target, known["groups"] or None
    )
    return [(rows[train].tolist(), rows[test].tolist()) for train, test in splits]


def _tabulate(text: str, page: str, figures: dict[str, Any]) -> Result:
    result = Result(**json.loads(text), **page_of(page, figures))
    result.scores = _scores(result.scores)
    for rival in result.keys() & {"baseline", "linear"}:
        result[rival] |= {key: _scores(result[rival][key]) for key in ("scores", "gain")}
    if "markers" in result:
        result.markers = marker_frame(result.markers, ["view", "column"])
    for key in result.keys() & {"views", "classes", "per_group", "per_cluster", "representations"}:
        result[key] = _scorecards(result[key], with_intervals=result.task != "cluster")
    if "confusion" in result:
        classes = result.classes.index
        result.confusion = pd.DataFrame(
            result.confusion, classes.rename("true"), classes.rename("predicted")
        )
    return result


def _scores(scores: dict[str, Any]) -> pd.DataFrame:
    columns = ["value", "spread", "why_undefined", "lower", "upper"]
    return pd.DataFrame(list(scores.values()), list(scores), columns).astype(
        {name: float for name in columns if name != "why_undefined"}
    )


def _scorecards(cards: list[dict[str, Any]], with_intervals: bool) -> pd.DataFrame:
    values = [{name: score["value"] for name, score in card["scores"].items()} for card in cards]
    for row, card in zip(values, cards if with_intervals else []):
        for name, score in card["scores"].items():
            row |= {f"{name}_{end}": score[end] for end in ("lower", "upper")}
    table = pd.DataFrame(values, [card["name"] for card in cards], dtype=float)
    table.insert(0, "rows", [card["rows"] for card in cards])
    return table
