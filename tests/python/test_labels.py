import numpy as np
import pandas as pd
import pytest
from cohort import SMALL, as_arrays
from numpy.testing import assert_array_equal

import manyview
from manyview import EvidentialClassifier


def fit(X, y, **arguments):
    return EvidentialClassifier(**SMALL).fit(X, y, **arguments)


@pytest.mark.parametrize(
    "classes",
    [[10, 9, -1], ["10", "9", "1"], [2.0, 0.5, 1.0], [True, False, False], ["ü", "a|b", "007"]],
    ids=str,
)
def test_classes_come_back_as_they_came(cohort, tmp_path, classes):
    X, y = as_arrays(cohort[0]), classes * 30
    fitted = fit(X, y)
    fitted.save(tmp_path / "model")
    for model in (fitted, manyview.load(tmp_path / "model")):
        assert repr(model.classes_.tolist()) == repr(sorted(set(classes)))
        predicted = model.predict(X)
        assert np.mean(predicted == np.array(y)) > 0.9
        assert_array_equal(model.classes_[model.predict_proba(X).argmax(axis=1)], predicted)
        assert model.predict_uncertainty(X).label.tolist() == predicted.tolist()


UNLABELLED = {
    "None": lambda y: [None] * 12 + list(y[12:]),
    "NaN": lambda y: [np.nan] * 12 + list(y[12:]),
    "NA": lambda y: y.astype("string").mask(np.arange(90) < 12),
    "category": lambda y: y.astype("category").mask(np.arange(90) < 12),
    "absent": lambda y: y[12:],
}


@pytest.mark.parametrize("hide", UNLABELLED.values(), ids=UNLABELLED)
def test_a_missing_label_is_no_class(cohort, hide):
    frames, y = cohort
    model = fit(frames, hide(y))
    assert model.classes_.tolist() == ["a", "b", "c"]
    assert model.score(frames, hide(y)) == np.mean((model.predict(frames) == y)[12:]) > 0.9


def test_integers_stay_integers_beside_a_missing_label(cohort):
    frames, y = cohort
    codes = pd.Series(np.arange(90) % 3, y.index)
    for labels in (codes[5:], codes.astype("Int64").mask(np.arange(90) < 5)):
        assert fit(frames, labels).classes_.dtype == np.int64


def test_labels_that_cannot_be_matched_are_refused(cohort):
    frames, y = cohort
    with pytest.raises(ValueError, match="y cannot be matched by position"):
        fit(frames | {"rna": frames["rna"][::-1]}, y.to_numpy())
    with pytest.raises(ValueError, match="y shares no ID"):
        fit(frames, y.rename(index="other {}".format))
    with pytest.raises(ValueError, match="y has 89 values for 90 samples"):
        fit(frames, list(y[1:]))


def test_row_numbers_match_by_index_only_where_that_is_plain(classifier, cohort):
    frames, y = cohort
    rna, labels = frames["rna"].reset_index(drop=True), y.reset_index(drop=True)
    assert classifier.score({"rna": rna[31:]}, labels) > 0.9
    assert classifier.score({"rna": rna}, labels[31:]) > 0.9
    assert classifier.score({"rna": rna.set_axis(range(1, 91))}, labels) > 0.9
    with pytest.raises(ValueError, match="y numbers its rows in another order"):
        classifier.score({"rna": rna[::-1]}, labels)


def test_groups_reach_the_inner_folds(cohort):
    with pytest.raises(ValueError, match="one group"):
        fit(*cohort, groups=["same"] * 90)


def test_a_sample_with_no_view_has_no_label(classifier):
    X = {"rna": np.full((1, 6), np.nan)}
    answer = classifier.predict_uncertainty(X).iloc[0]
    assert pd.isna(answer.label)
    assert (answer.vacuity, answer["set"]) == (1, ("a", "b", "c"))
    with pytest.warns(UserWarning, match="no view at all"):
        classifier.predict(X)
