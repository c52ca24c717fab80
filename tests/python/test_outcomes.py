"""The regressor and the survival model, in Python and on the command line."""

import io
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import GridSearchCV

import manyview
from manyview import EvidentialClassifier, EvidentialRegressor, EvidentialSurvival


@pytest.fixture
def study(tmp_path):
    """Two frames, and a clinical table in another order. Only `rna0` tells."""
    random = np.random.default_rng(0)
    index = pd.Index([f"p{i:03}" for i in range(160)], name="id")
    frames = {
        name: pd.DataFrame(random.normal(size=(160, 4)).round(3), index).add_prefix(name)
        for name in ("rna", "protein")
    }
    signal = frames["rna"]["rna0"]
    death, end = random.exponential(20 * np.exp(-1.5 * signal)), random.uniform(1, 60, 160)
    dose = 50 + 10 * signal + random.normal(size=160)
    clinic = pd.DataFrame({"dose": dose, "died": death < end, "months": np.minimum(death, end)})
    clinic = clinic.round(2)[::-1]
    for name, frame in {**frames, "clinic": clinic}.items():
        frame.to_csv(tmp_path / f"{name}.csv")
    return frames, clinic


TASKS = {
    "regress": (EvidentialRegressor, "dose", "--labels clinic.csv:dose", "r_squared"),
    "survival": (
        EvidentialSurvival,
        ["died", "months"],
        "--labels clinic.csv:months --event clinic.csv:died",
        "concordance",
    ),
}


@pytest.mark.parametrize("task", TASKS)
def test_both_front_ends_give_one_model(study, command, tmp_path, task):
    (frames, clinic), (kind, outcome, flags, _) = study, TASKS[task]
    command(f"train rna.csv protein.csv --task {task} {flags} -o model")
    times, flag = ({"times": [12, 30.5]}, "--times 12,30.5") if task == "survival" else ({}, "")
    written = pd.read_csv(io.StringIO(command(f"predict model rna.csv {flag}")), index_col="id")
    fitted = kind().fit(frames, clinic[outcome])
    for model in (fitted, manyview.load(tmp_path / "model"), pickle.loads(pickle.dumps(fitted))):
        table = model.predict_uncertainty({"rna": frames["rna"]}, **times)
        pd.testing.assert_frame_equal(table, written, check_dtype=False, atol=1e-5)


@pytest.mark.parametrize("task", TASKS)
def test_evaluation_and_explanation_name_the_telling_view(study, command, tmp_path, task):
    (frames, clinic), (kind, outcome, flags, score) = study, TASKS[task]
    page = tmp_path / "page.html"
    result = manyview.evaluate(kind(), frames, clinic[outcome], repeats=1, report=page)
    assert result.scores.value[score] > 0.75
    assert result.views.alone.idxmax() == "rna"
    assert "<svg" in page.read_text()
    printed = command(f"evaluate rna.csv protein.csv --task {task} {flags} --repeats 1 --json")
    assert json.loads(printed)["scores"][score]["value"] == pytest.approx(
        result.scores.value[score]
    )
    drivers = manyview.explain(kind().fit(frames, clinic[outcome]), frames)
    assert drivers.columns.column[0] == "rna0"


def test_survival_follows_scikit_survival(study):
    frames, clinic = study
    X, clinic = pd.concat(frames, axis=1), clinic.sort_index()
    y = clinic[["died", "months"]].to_records(index=False)
    search = GridSearchCV(EvidentialSurvival(), {"random_state": [0, 1]}, cv=2).fit(X, y)
    assert search.best_score_ > 0.75
    model = search.best_estimator_
    curves = model.predict_survival_function(X[:3])
    assert_array_equal(curves[2].y, model.predict_survival_function(X[:3], return_array=True)[2])
    assert_allclose([curve(12) for curve in curves], model.predict_uncertainty(X[:3], [12]).s_12)
    assert curves[0](0) == 1
    assert model.score(X, clinic[["months", "died"]]) == model.score(X, y)


def test_a_doubtful_outcome_is_refused_or_warned_of(study):
    frames, clinic = study
    with pytest.raises(ValueError, match="EvidentialRegressor"):
        EvidentialClassifier().fit(frames, clinic.dose)
    with pytest.raises(ValueError, match="like a measurement.*EvidentialRegressor"):
        EvidentialClassifier().fit(frames, clinic.dose.round())
    with pytest.raises(ValueError, match="named 'censored'"):
        EvidentialSurvival().fit(
            frames, clinic.assign(censored=clinic.died)[["censored", "months"]]
        )
    with pytest.raises(ValueError, match="status '2'.*True for an event"):
        EvidentialSurvival().fit(frames, clinic.assign(died=clinic.died + 1)[["died", "months"]])
    with pytest.raises(ValueError, match="two columns"):
        EvidentialSurvival().fit(frames, clinic.months)
    with pytest.raises(ValueError, match="such as days"):
        EvidentialRegressor().fit(frames, pd.to_timedelta(clinic.months, "D"))
