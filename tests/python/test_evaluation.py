"""The designs of `evaluate`, its results, and panels."""

import pickle

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import GroupKFold, StratifiedKFold

import manyview
from manyview import EvidentialClassifier, EvidentialRegressor

QUICK = {"epochs": 15, "hidden": 8, "learning_rate": 0.03}


def draw(rows=120, rarity=2):
    random = np.random.default_rng(0)
    index = pd.Index([f"p{i}" for i in range(rows)])
    y = pd.Series((np.arange(rows) % rarity == 0).astype(int), index)
    X = {
        name: pd.DataFrame(random.normal(size=(rows, 5)), index).add_prefix(name)
        for name in ("rna", "junk")
    }
    X["rna"]["rna2"] += 1.8 * y
    return X, y


def test_held_out_predictions_give_the_scores_and_the_curves():
    X, y = draw()
    result = manyview.evaluate(
        EvidentialClassifier(**QUICK), X, y, folds=3, repeats=2, retrain=True
    )
    held = result.predictions
    assert len(held) == 240 and set(held.repeat) == {1, 2} and (held.truth == y[held.index]).all()
    assert (held.label == held.truth).mean() == pytest.approx(result.scores.value["accuracy"])
    assert f"1 ({roc_auc_score(held.truth, held.p_1):.3f})" in result.figures["roc-curves"]
    precision = average_precision_score(held.truth, held.p_1)
    assert f"1 ({precision:.2f})" in result.figures["precision-and-recall"]
    assert result.best_view == "rna" and result.views.gain_lower["rna"] > 0
    assert "<svg" not in repr(result)
    assert "&lt;svg" in pickle.loads(pickle.dumps(result))._repr_html_()


def test_a_splitter_and_an_order_choose_the_folds():
    X, y = draw()
    model, sites = EvidentialClassifier(**QUICK), np.arange(120) // 30
    result = manyview.evaluate(model, X, y, groups=sites, cv=GroupKFold(4))
    assert list(result.per_group.rows) == [30] * 4
    assert result.predictions.groupby("fold").size().tolist() == [30] * 4
    days = pd.Series(pd.date_range("2021-01-01", periods=120)[::-1], y.index)
    held = manyview.evaluate(model, X, y, order=days, folds=3).predictions
    assert set(held.index) == set(y.index[:90])


def test_a_fitted_regressor_is_scored_as_it_is():
    X, _ = draw()
    dose = X["rna"]["rna0"] + 0.3 * X["junk"]["junk0"]
    model = EvidentialRegressor().fit({name: table[:80] for name, table in X.items()}, dose[:80])
    new = {"rna": X["rna"][80:]}
    result = manyview.evaluate(model, new, dose[80:], fitted=True, permutations=99)
    assert result.scores.value["r_squared"] == pytest.approx(model.score(new, dose[80:]))
    assert result.p_value == 0.01


def test_the_sets_hold_a_rare_class():
    X, y = draw(400, rarity=16)
    X["rna"]["rna2"] -= 0.4 * y
    result = manyview.evaluate(EvidentialClassifier(**QUICK), X, y, repeats=1)
    assert result.classes.set_coverage.min() > 0.8


def test_folds_keep_groups_whole_or_are_refused():
    X, y = draw(90)
    model, groups = EvidentialClassifier(**QUICK), np.arange(90) // 3
    held = manyview.evaluate(model, X, y, groups=groups, cv=3).predictions
    assert held.fold.max() == 3
    assert (held.fold.groupby(groups[X["rna"].index.get_indexer(held.index)]).nunique() == 1).all()
    with pytest.raises(ValueError, match="both trains and tests on the group"):
        manyview.evaluate(model, X, y, groups=groups, cv=[(range(1, 90), [0])])


@pytest.mark.filterwarnings("ignore:.*chance")
def test_permutations_follow_the_design():
    random = np.random.default_rng(0)
    patient = np.repeat(np.arange(20), 3)
    level = random.normal(size=20)[patient]
    x, y = level[:, None] + random.normal(0, 0.1, (60, 3)), level + random.normal(0, 0.4, 60)
    between = manyview.EvidentialRegressor(experts="linear")
    assert manyview.evaluate(between, x, y, groups=patient, cv=3, permutations=19).p_value == 0.05

    # Splits that are balanced for the true labels alone would give each of these 0.05.
    model = EvidentialClassifier(experts="linear")
    design = {"cv": StratifiedKFold(5), "permutations": 19}
    flags = (random.random((4, 40, 1)) < 0.1).astype(float)
    p = [manyview.evaluate(model, x, np.arange(40) % 2, **design).p_value for x in flags]
    assert np.median(p) > 0.2


def test_a_sample_with_no_view_counts_as_wrong():
    X, y = draw(90)
    model = EvidentialClassifier(**QUICK).fit(X["rna"], y)
    assert model.score(X["rna"] * np.nan, np.full(90, model.classes_[0])) == 0


def test_the_median_follow_up_is_not_cut_short_by_deaths():
    random = np.random.default_rng(0)
    x = random.normal(size=(200, 3))
    death = random.exponential(18 * np.exp(-x[:, 0]))
    y = pd.DataFrame({"event": death < 48, "time": np.minimum(death, 48)})
    page = manyview.evaluate(manyview.EvidentialSurvival(experts="linear"), x, y, cv=2).html
    assert "median follow-up is 48." in page


def test_a_panel_predicts_from_the_whole_table_or_its_own_columns(tmp_path):
    X, y = draw()
    model = EvidentialClassifier(panel=1, **QUICK).fit(X, y)
    assert model.panel_.column.tolist() == ["rna2"]
    assert (model.predict(X) == model.predict({"rna": X["rna"][["rna2"]]})).all()
    manyview.explain(model, X).to_html(tmp_path / "page.html")
    assert "rna2" in (tmp_path / "page.html").read_text()

    table = pd.concat(X.values(), axis=1).to_numpy()
    model = EvidentialClassifier(views={"a": range(5), "b": range(5, 10)}, panel=1, **QUICK)
    model.fit(table, y.to_numpy()).save(tmp_path / "model")
    assert (manyview.load(tmp_path / "model").predict(table) == model.predict(table)).all()


def test_jobs_in_threads_repeat_no_warning_and_few_permutations_say_so():
    X, y = draw()
    X["rna"] = X["rna"].astype(object)
    X["rna"].iloc[0, 0] = "<LOD"
    model = EvidentialClassifier(**QUICK)
    with joblib.parallel_config(backend="threading"), pytest.warns(UserWarning) as heard:
        result = manyview.evaluate(model, X, y, folds=2, repeats=1, permutations=2, n_jobs=2)
    assert len(heard) == 1
    assert result.beats_chance and "So few cannot give a p under 0.05" in result.html
