"""Two worker processes on loopback give the local results."""

import os
import signal

import dask.dataframe as dd
import joblib
import pandas as pd
import pytest
from cohort import SMALL, WIDTHS, as_one_frame, make_cohort
from distributed import Client, LocalCluster
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, cross_val_score

from manyview import EvidentialClassifier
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
