"""Two worker processes on loopback give the local results."""

import os
import signal

import dask.dataframe as dd
import joblib
import numpy as np
import pandas as pd
import pytest
from cohort import SMALL, WIDTHS, as_one_frame, make_cohort
from distributed import Client, LocalCluster, get_task_stream
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, cross_val_score

import manyview
from manyview import (
    BottleneckClustering,
    BottleneckEmbedder,
    EvidentialClassifier,
    EvidentialRegressor,
    EvidentialSurvival,
)
from manyview._run import thread_count

MODEL = EvidentialClassifier(views=WIDTHS, **SMALL)


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def table():
    frames, y = make_cohort(rows=300)
    return as_one_frame(frames), y


def fatal_once(marker):
    """A function that kills the first worker to call it, in the middle of its task."""
    parent = os.getpid()

    def die():
        if os.getpid() != parent and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)

    return die


def test_a_worker_uses_one_thread_for_each_task(client):
    counts = client.gather([client.submit(thread_count, None, pure=False) for _ in range(4)])
    assert counts == [1] * 4


def test_grid_search_through_joblib(client, table):
    search = GridSearchCV(MODEL, {"hidden": [4, 8]}, scoring="neg_log_loss", cv=3)
    local = search.fit(*table).cv_results_["mean_test_score"]
    with joblib.parallel_config(backend="dask"):
        remote = search.set_params(n_jobs=-1).fit(*table).cv_results_["mean_test_score"]
    assert_array_equal(remote, local)


def test_mapped_cross_validation_survives_a_killed_worker(client, table, tmp_path):
    X, y = table
    die = fatal_once(tmp_path / "killed")

    def scoring(model, X, y):
        die()
        return log_loss(y, model.predict_proba(X))

    def score(model):
        return cross_val_score(model, X, y, scoring=scoring, cv=3)

    models = [clone(MODEL).set_params(hidden=width) for width in (4, 8, 12, 16)]
    remote = client.gather(client.map(score, models))
    assert (tmp_path / "killed").exists()
    assert_array_equal(remote, [score(model) for model in models])


def test_bulk_prediction_survives_a_killed_worker(client, table, tmp_path):
    X, y = table
    model = EvidentialClassifier(views=WIDTHS, **SMALL).fit(X, y)
    die = fatal_once(tmp_path / "killed")

    def predict(partition):
        die()
        return model.predict_uncertainty(partition)

    partitions = dd.from_pandas(X, npartitions=7)
    remote = partitions.map_partitions(predict, meta=predict(X[:1])).compute()
    assert (tmp_path / "killed").exists()
    assert list(remote.index) == list(X.index)  # Dask gives text IDs a type of its own
    pd.testing.assert_frame_equal(remote.set_axis(X.index), predict(X), check_exact=True)


def outcome_for(kind, X, y):
    if kind is EvidentialSurvival:
        return pd.DataFrame({"event": np.arange(len(y)) % 4 > 0, "time": np.exp(X.rna0 / 3)})
    return X.rna0 + X.protein1 if kind is EvidentialRegressor else y


@pytest.mark.parametrize("kind", [EvidentialRegressor, EvidentialSurvival])
def test_a_worker_trains_and_predicts_other_outcomes(client, table, kind):
    X, y = table
    model, y = kind(views=WIDTHS), outcome_for(kind, X, y)
    remote = client.submit(clone(model).fit, X, y).result()
    answers = remote.predict_uncertainty(dd.from_pandas(X, npartitions=3)).compute()
    local = model.fit(X, y).predict_uncertainty(X)
    pd.testing.assert_frame_equal(answers.set_axis(X.index), local, check_exact=True)


def test_a_worker_embeds_and_clusters(client, table):
    X = table[0]
    for fit in (
        BottleneckEmbedder(views=WIDTHS, hidden=8, epochs=5).fit_transform,
        BottleneckClustering(n_clusters=3, views=WIDTHS, hidden=8, epochs=5).fit_predict,
    ):
        assert_array_equal(client.submit(fit, X).result(), fit(X))


@pytest.mark.parametrize("kind", [EvidentialClassifier, EvidentialRegressor, EvidentialSurvival])
def test_an_evaluation_spreads_its_folds_and_permutations(client, kind):
    frames, y = make_cohort(rows=90)
    y = outcome_for(kind, as_one_frame(frames), y)
    design = {"folds": 3, "repeats": 2, "retrain": True, "permutations": 4}
    local = manyview.evaluate(kind(**SMALL), frames, y, **design)
    with get_task_stream(client) as stream, joblib.parallel_config(backend="dask"):
        remote = manyview.evaluate(kind(**SMALL), frames, y, n_jobs=-1, **design)
    assert len(stream.data) == 3 * 2 * (1 + len(frames)) + 4
    assert len({task["worker"] for task in stream.data}) == 2
    assert remote.html == local.html and remote.p_value == local.p_value == 0.2
    pd.testing.assert_frame_equal(remote.predictions, local.predictions, check_exact=True)
    pd.testing.assert_frame_equal(remote.views, local.views, check_exact=True)


def test_a_spread_evaluation_keeps_its_warnings_and_refusals(client):
    frames, y = make_cohort(rows=60)
    noise = y.sample(frac=1, random_state=0).set_axis(y.index)
    frames["protein"] = frames["protein"][:1]  # two of the models then have no other view
    results = []
    for n_jobs in (1, -1):
        with joblib.parallel_config(backend="dask"), pytest.warns(UserWarning) as heard:
            result = manyview.evaluate(
                MODEL, frames, noise, folds=3, repeats=1, retrain=True, n_jobs=n_jobs
            )
        results.append((result.html, result.warnings, [str(each.message) for each in heard]))
    assert results[0] == results[1]
    assert any("in training" in text for text in result.warnings)
    assert np.isnan(result.views.gain["rna"])


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", [manyview.Factors, manyview.Imputer])
def test_factors_and_filled_views_are_the_same_in_a_worker(client, table, kind):
    X = table[0].mask(np.eye(*table[0].shape, dtype=bool))
    fitted = client.submit(kind(views=WIDTHS).fit, X).result()
    assert_array_equal(
        client.submit(fitted.transform, X).result(), kind(views=WIDTHS).fit_transform(X)
    )
