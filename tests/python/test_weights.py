import numpy as np
import pandas as pd
import pytest

import manyview
from manyview import EvidentialClassifier


@pytest.fixture(scope="module")
def rare():
    """One sample in ten is sick, and overlaps the healthy ones."""
    y = np.where(np.arange(1400) % 10 == 0, "sick", "well")
    X = np.random.default_rng(0).normal(size=(1400, 4)) + 0.7 * (y == "sick")[:, None]
    return X[:400], y[:400], X[400:][y[400:] == "sick"]


def test_weights_of_classes_and_of_samples_raise_a_recall_alike(rare, tmp_path):
    X, y, sick = rare
    plain = EvidentialClassifier(hidden=16).fit(X, y)
    by_class = EvidentialClassifier(hidden=16, class_weight={"sick": 9}).fit(X, y)
    by_sample = EvidentialClassifier(hidden=16).fit(X, y, sample_weight=np.where(y == "sick", 9, 1))
    recalls = [np.mean(model.predict(sick) == "sick") for model in (plain, by_class, by_sample)]
    assert recalls[1] > recalls[0] + 0.3
    assert recalls[2] == pytest.approx(recalls[1], abs=0.05)
    assert by_class.sources_.attrs["accuracy"] == "weighted accuracy"
    by_class.save(tmp_path / "model")
    assert manyview.load(tmp_path / "model").class_weight == {"sick": 9}


def test_a_weight_of_zero_takes_the_label_away(rare):
    X, y, sick = rare
    weights = (np.arange(len(y)) >= 30).astype(float)
    weighted = EvidentialClassifier(hidden=16).fit(X, y, sample_weight=weights)
    unlabelled = EvidentialClassifier(hidden=16).fit(X, np.where(weights > 0, y, None))
    np.testing.assert_array_equal(weighted.predict_proba(sick), unlabelled.predict_proba(sick))


def test_weights_are_matched_by_id(rare):
    X, y, sick = rare
    ids = [f"s{i}" for i in range(len(y))]
    views, weights = {"a": pd.DataFrame(X, ids)}, pd.Series(np.where(y == "sick", 9, 1), ids)
    answers = [
        EvidentialClassifier(hidden=8).fit(views, y, sample_weight=w).predict_proba({"a": sick})
        for w in (weights, weights[::-1])
    ]
    np.testing.assert_array_equal(*answers)


def test_wrong_weights_are_named(rare):
    X, y, _ = rare
    with pytest.raises(ValueError, match="row 3 has the sample weight -1"):
        EvidentialClassifier().fit(X, y, sample_weight=np.where(np.arange(len(y)) == 2, -1, 1))
    with pytest.warns(UserWarning, match="'Sik'.*'sick'"):
        EvidentialClassifier(hidden=8, class_weight={"Sik": 9}).fit(X, y)
