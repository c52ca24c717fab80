"""The parameter `experts`."""

import pytest
from cohort import make_cohort
from numpy.testing import assert_array_equal

import manyview
from manyview import EvidentialClassifier, EvidentialRegressor


def joined_experts(model):
    return {name.removeprefix("joined ") for name in model.sources_.index} - {"rna", "protein"}


@pytest.mark.parametrize(
    ("experts", "kinds"), [("linear", {"linear"}), (["trees", "kernel"], {"trees", "kernel"})]
)
def test_only_the_named_experts_are_trained(cohort, experts, kinds):
    model = EvidentialClassifier(experts=experts).fit(*cohort)
    assert joined_experts(model) == kinds
    assert model.loss_curves_ == {}
    assert model.score(*make_cohort(seed=1)) > 0.95


def test_a_regressor_takes_them_too(cohort):
    frames, _ = cohort
    model = EvidentialRegressor(experts="trees").fit(frames, 2 * frames["rna"]["rna0"] + 1)
    assert joined_experts(model) == {"trees"}
    fresh, _ = make_cohort(seed=1)
    assert model.score(fresh, 2 * fresh["rna"]["rna0"] + 1) > 0.9


def test_they_come_back_from_a_file(cohort, tmp_path):
    frames, labels = cohort
    model = EvidentialClassifier(experts=["trees", "kernel"]).fit(frames, labels)
    model.save(tmp_path / "model")
    opened = manyview.load(tmp_path / "model")
    assert list(opened.experts) == ["trees", "kernel"]
    assert_array_equal(
        opened.fit(frames, labels).predict_proba(frames), model.predict_proba(frames)
    )


def test_experts_that_cannot_serve_are_refused(cohort):
    frames, labels = cohort
    with pytest.raises(ValueError, match="no expert 'forest'.*'linear'"):
        EvidentialClassifier(experts="forest").fit(frames, labels)
    with pytest.raises(ValueError, match="'paper' has networks alone"):
        EvidentialClassifier(experts="trees", preset="paper").fit(frames, labels)
