import doctest
import pickle
import sys

import numpy as np
import pandas as pd
import pytest
from cohort import SMALL, WIDTHS, as_one_frame
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from manyview import (
    BottleneckClustering,
    BottleneckEmbedder,
    EvidentialClassifier,
    EvidentialRegressor,
    EvidentialSurvival,
    Factors,
    Imputer,
)

ESTIMATORS = [
    EvidentialClassifier(**SMALL),
    EvidentialRegressor(),
    BottleneckEmbedder(**SMALL, n_components=4),
    BottleneckClustering(3, **SMALL, n_components=4),
    Factors(1),
    Imputer(),
]


def exceptions(estimator):
    if not isinstance(estimator, EvidentialClassifier):
        return {}
    reason = "a repeated row and a weighted one draw different batches and folds"
    return {
        f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in ("dense", "sparse")
    }


@pytest.mark.filterwarnings("ignore::UserWarning")
@parametrize_with_checks(ESTIMATORS, expected_failed_checks=exceptions)
def test_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", [*ESTIMATORS, EvidentialSurvival()], ids=type)
def test_docstring_examples(estimator):
    module = sys.modules[type(estimator).__module__]
    assert tuple(doctest.testmod(module)) == (
        0,
        len(doctest.DocTestParser().get_examples(estimator.__doc__)),
    )


def test_grid_search_over_a_pipeline(cohort):
    frames, y = cohort
    pipeline = make_pipeline(StandardScaler(), EvidentialClassifier(views=WIDTHS, **SMALL))
    search = GridSearchCV(pipeline, {"evidentialclassifier__hidden": [8, (16, 8)]}, cv=3, n_jobs=2)
    assert search.fit(as_one_frame(frames), y).best_score_ > 0.9
    assert search.best_estimator_[-1].view_names_ == ["rna", "protein"]


def test_cross_validation_of_concatenated_frames_with_missing_views(cohort):
    frames, y = cohort
    X = pd.concat({"rna": frames["rna"], "protein": frames["protein"][20:]}, axis=1)
    assert cross_val_score(EvidentialClassifier(**SMALL), X, y, cv=3).mean() > 0.9
    assert EvidentialClassifier(**SMALL).fit(X, y).view_names_ == ["rna", "protein"]


def test_embedder_feeds_a_pipeline_with_named_columns(cohort):
    frames, y = cohort
    X = as_one_frame(frames)
    embedder = BottleneckEmbedder(views=WIDTHS, n_components=8, **SMALL)
    pipeline = make_pipeline(embedder, LogisticRegression()).set_output(transform="pandas")
    assert pipeline.fit(X, y).score(X, y) > 0.9
    z = embedder.transform(X)
    assert list(z.columns) == [f"z{i}" for i in range(1, 9)]
    assert z.index.equals(X.index)
    assert len(embedder.shared_) == len(embedder.transform_specific(X)) == len(X)


def test_clustering_chooses_its_count_and_assigns_new_samples(cohort):
    frames, y = cohort
    model = BottleneckClustering().fit(frames)
    assert model.n_clusters_ == max(model.count_scores_, key=model.count_scores_.get) == 3
    assert adjusted_rand_score(y, model.labels_) > 0.9
    assert np.array_equal(model.predict(frames), model.labels_)
    assert model.predict({"rna": np.full((1, 6), np.nan)}).tolist() == [-1]


def test_a_pickle_predicts_the_same(classifier, cohort):
    restored = pickle.loads(pickle.dumps(classifier))
    assert restored.predict_uncertainty(cohort[0]).equals(classifier.predict_uncertainty(cohort[0]))


def test_a_failed_fit_leaves_the_estimator_as_it_was(cohort):
    frames, y = cohort
    model = EvidentialClassifier(**SMALL).fit(frames, y)
    before = model.predict_proba(frames)
    with pytest.raises(ValueError, match="one class"):
        model.fit({"other": frames["rna"]}, ["a"] * len(y))
    assert (model.predict_proba(frames) == before).all()
    unfitted = EvidentialClassifier(**SMALL)
    with pytest.raises(ValueError, match="one class"):
        unfitted.fit(frames, ["a"] * len(y))
    with pytest.raises(NotFittedError):
        unfitted.predict(frames)


@pytest.mark.parametrize(
    ("parameters", "error", "message"),
    [
        ({"preset": "best"}, ValueError, "preset must be one of"),
        ({"epochs": -1}, ValueError, "epochs == -1"),
        ({"epochs": 1.5}, TypeError, "epochs must be"),
        ({"hidden": (8, 0)}, ValueError, "hidden must be whole numbers from 1 "),
        ({"hidden": 10**9}, ValueError, "to 65536"),
        ({"learning_rate": np.nan}, ValueError, "learning_rate must be"),
        ({"activation": "tanh"}, ValueError, "softplus"),
        ({"class_weight": "even"}, ValueError, "balanced"),
        ({"n_jobs": 0}, ValueError, "n_jobs"),
    ],
)
def test_a_wrong_parameter_is_named(cohort, parameters, error, message):
    with pytest.raises(error, match=message):
        EvidentialClassifier(**parameters).fit(*cohort)
