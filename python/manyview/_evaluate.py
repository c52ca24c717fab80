"""Evaluation: the command line's JSON, with its tables as data frames."""

import json
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from sklearn.base import clone
from sklearn.model_selection import check_cv

from manyview import _core, _parameters
from manyview._bottleneck import sample_info
from manyview._classifier import EvidentialClassifier, class_columns
from manyview._clustering import BottleneckClustering
from manyview._parameters import DEFAULT_COVERAGE
from manyview._regressor import EvidentialRegressor
from manyview._result import Result
from manyview._run import muted, running
from manyview._samples import Samples
from manyview._spread import Spread
from manyview._survival import EvidentialSurvival, follow_ups
from manyview._text import to_texts

Supervised = EvidentialClassifier | EvidentialRegressor | EvidentialSurvival
KINDS = "EvidentialClassifier, EvidentialRegressor, EvidentialSurvival or BottleneckClustering"

_Splits = list[tuple[list[int], list[int]]]


@dataclass
class _Design:
    """How a model of an outcome is tested, in a form that can travel to a worker."""

    parameters: dict[str, Any]
    retrain: bool
    groups: list[str]
    order: list[str]
    splits: _Splits

    def options(self) -> _core.EvaluationOptions:
        options = _parameters.fill(_core.EvaluationOptions(), self.parameters)
        options.retrain, options.order = self.retrain, self.order
        for train, test in self.splits:
            options.add_split(train, test)
        return options


def evaluate(
    estimator: Supervised | BottleneckClustering,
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
    cv : splitter or iterable of (train, test) row numbers, optional
        In place of `folds` and `repeats`. A splitter is given `y` and `groups`.
    retrain : bool
        Also train without each view, which gives `views` the column `gain`.
    permutations : int
        How often to repeat the evaluation with shuffled outcomes, for `p_value`.
    show_ids : bool
        Whether the page names the samples that are most often wrong.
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
        SVG, `to_html(path)` writes the page, and a notebook shows it.
    """
    if not isinstance(estimator, Supervised | BottleneckClustering):
        raise TypeError(f"evaluate takes an {KINDS}")
    given = {"folds": folds, "repeats": repeats, "permutations": permutations, "coverage": coverage}
    options = _parameters.fill(_core.EvaluationOptions(), given)
    if isinstance(estimator, BottleneckClustering):
        if fitted or retrain or permutations or any(x is not None for x in (groups, order, cv)):
            raise ValueError(
                "a clustering is not cross-validated, so it takes no groups, order, cv, fitted, "
                "retrain or permutations"
            )
        result = _repeat_clustering(estimator, X, y, batch, options)
    elif batch is not None:
        raise ValueError("batch is for a clustering; give a classifier's batches as groups")
    else:
        samples = estimator._samples(X) if fitted else clone(estimator)._samples(X, training=True)
        samples.check_columns(samples.texts(y, "y") if _has_classes(estimator) else ())
        design = _Design(
            given,
            retrain,
            samples.texts(groups, "groups"),
            _moments(samples, order),
            [] if cv is None else _splits(cv, estimator, samples, y, groups),
        )
        seeded, fetch = estimator, None
        if not fitted and effective_n_jobs(n_jobs) != 1:
            seeded = clone(estimator).set_params(random_state=estimator._options()["seed"].get())
            fetch = Spread(partial(_run_job, seeded, design), X, y, n_jobs)
        with estimator._run(training=True) as run, fetch or nullcontext():
            study = _study_of(seeded, fitted, samples, y)(
                design.options(), run, design.groups, fetch
            )
        ids = [str(name) for name in samples.index] if show_ids else []
        result = _tabulate(*study.present(repr(estimator), ids))
        result.predictions = _held_out(study, result, samples, y)
    if report is not None:
        result.to_html(report)
    return result


def _repeat_clustering(
    estimator: BottleneckClustering, X: Any, y: Any, batch: Any, options: _core.EvaluationOptions
) -> Result:
    samples = clone(estimator)._samples(X, training=True)
    labels, info = samples.texts(y, "y"), sample_info(samples, batch, training=True)
    samples.check_columns(labels)
    with estimator._run(training=True) as run:
        shown = _core.evaluate_clusterer(
            samples.views, labels, estimator._options(), options, run, info, repr(estimator)
        )
    return _tabulate(*shown)


def _moments(samples: Samples, order: Any) -> list[str]:
    if order is not None and pd.api.types.is_datetime64_any_dtype(order):
        order = order.rank() if isinstance(order, pd.Series) else pd.Series(order).rank().to_numpy()
    return samples.texts(order, "order")


def _has_classes(estimator: Supervised) -> bool:
    return isinstance(estimator, EvidentialClassifier)


def _splits(cv: Any, estimator: Supervised, samples: Samples, y: Any, groups: Any) -> _Splits:
    has_classes = _has_classes(estimator)
    target: Any = None
    if not isinstance(estimator, EvidentialSurvival):
        target = np.array(samples.texts(y, "y") if has_classes else samples.numbers(y, "y"))
    units = None if groups is None else samples.texts(groups, "groups")
    rows = np.arange(len(samples.index))
    splits = check_cv(cv, target, classifier=has_classes).split(rows, target, units)
    return [(rows[train].tolist(), rows[test].tolist()) for train, test in splits]


def _study_of(estimator: Supervised, fitted: bool, samples: Samples, y: Any) -> Callable[..., Any]:
    subject: Any = estimator._model if fitted else estimator._options()
    if isinstance(estimator, EvidentialClassifier):
        return partial(_core.study_classes, samples.views, samples.texts(y, "y"), subject)
    if isinstance(estimator, EvidentialRegressor):
        return partial(_core.study_values, samples.views, samples.numbers(y, "y"), subject)
    return partial(_core.study_survival, samples.views, follow_ups(samples, y), subject)


def _run_job(estimator: Supervised, design: _Design, X: Any, y: Any, job: int) -> _core.JobResult:
    """One training of a study, in a worker."""
    with muted():  # the caller has converted the same tables, and has warned
        investigate = _study_of(estimator, False, clone(estimator)._samples(X, training=True), y)
    with running(estimator.n_jobs, verbose=False, training=True) as run:
        result: _core.JobResult = investigate(design.options(), run, design.groups, job)
    return result


def _held_out(study: _core.Study, result: Result, samples: Samples, y: Any) -> pd.DataFrame:
    answers = study.held_out()
    rows = answers["row"]
    columns: dict[str, Any] = {name: answers[name] for name in ("repeat", "fold")}
    if result.task == "classify":
        truth = samples.align(y, "y")
        given = dict(zip(to_texts(truth), truth.tolist()))
        classes = {name: given.get(name, name) for name in result.classes.index}
        has_safeguards = pd.notna(result.scores.value["set_size"])
        columns["truth"] = truth[rows]
        columns |= class_columns(answers, classes, study.view_names if has_safeguards else None)
    else:
        own = ["value", "lower", "upper"] if result.task == "regress" else ["risk", "median_time"]
        columns |= {name: answers[name] for name in ("truth", *own, "vacuity", "conflict")}
        columns |= {f"trust_{name}": t for name, t in zip(study.view_names, answers["trust"].T)}
        if result.task == "survival":
            columns["event"] = answers["event"].astype(bool)
    return pd.DataFrame(columns, index=samples.index[rows])


def _tabulate(text: str, page: str, figures: dict[str, str]) -> Result:
    result = Result(**json.loads(text), html=page, figures=figures)
    columns = ["value", "spread", "why_undefined", "lower", "upper"]
    result.scores = pd.DataFrame(list(result.scores.values()), list(result.scores), columns).astype(
        {name: float for name in columns if name != "why_undefined"}
    )
    for key in result.keys() & {"views", "classes", "per_group", "per_cluster", "representations"}:
        result[key] = _scorecards(result[key], with_intervals=result.task != "cluster")
    if "confusion" in result:
        classes = result.classes.index
        result.confusion = pd.DataFrame(
            result.confusion, classes.rename("true"), classes.rename("predicted")
        )
    return result


def _scorecards(cards: list[dict[str, Any]], with_intervals: bool) -> pd.DataFrame:
    values = [{name: score["value"] for name, score in card["scores"].items()} for card in cards]
    for row, card in zip(values, cards if with_intervals else []):
        for name, score in card["scores"].items():
            row |= {f"{name}_{end}": score[end] for end in ("lower", "upper")}
    table = pd.DataFrame(values, [card["name"] for card in cards], dtype=float)
    table.insert(0, "rows", [card["rows"] for card in cards])
    return table
