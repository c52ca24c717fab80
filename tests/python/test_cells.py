"""Data frames obey the rules about cells, IDs and columns that files do."""

import numpy as np
import pandas as pd
import pytest

import manyview
from manyview import EvidentialClassifier

IDS = [f"P-{i:02}" for i in range(60)]
Y = pd.Series(["low", "high"] * 30, IDS)


def frame():
    values = (
        np.random.default_rng(0).normal(10, size=(60, 2)) + 3 * (Y == "high").to_numpy()[:, None]
    )
    return pd.DataFrame(values.round(2), IDS, ["a", "b"])


def fit(X, y=Y):
    return EvidentialClassifier(preset="paper", epochs=2).fit(X, y)


def test_a_cell_below_the_limit_is_the_mean_of_the_least_values_in_training():
    model = fit(frame())
    least = model.predict_proba(frame().assign(a=frame().a.nsmallest(5).mean()))
    new = frame().astype(object)
    new.iloc[:30, 0], new.iloc[30:, 0] = "<LOD", 99
    for rows in (1, 60):
        with pytest.warns(UserWarning, match="least value"):
            np.testing.assert_allclose(model.predict_proba(new[:rows])[0], least[0], atol=1e-6)


def test_not_available_is_neither_class_nor_level():
    X = frame().assign(sex=["F", "M", "[Not Available]"] * 20)
    with pytest.warns(UserWarning, match="Not Available"):
        model = fit(X, Y.mask(np.arange(60) % 7 == 0, "[Not Available]"))
    clean = fit(X.replace("[Not Available]", None), Y.mask(np.arange(60) % 7 == 0))
    assert list(model.classes_) == ["high", "low"]
    X = X[X.sex != "[Not Available]"]
    np.testing.assert_array_equal(model.predict_proba(X), clean.predict_proba(X))


def test_ids_as_r_writes_them_are_joined():
    from_r = frame().rename(lambda name: name.replace("-", "."))[::-1]
    assert list(manyview.sample_ids([frame(), from_r])) == IDS


def test_a_copy_of_the_labels_is_named():
    with pytest.warns(UserWarning, match="gives the labels away.*'status'"):
        fit(frame().assign(status=(Y == "high") + 1))


def test_read_gives_advice_in_its_own_terms(tmp_path):
    frame().stack().rename("x").rename_axis(["id", "assay"]).to_csv(tmp_path / "t.csv")
    with pytest.raises(ValueError, match='long={"t": "id,assay,x"}'):
        manyview.read(tmp_path / "t.csv")
    with pytest.warns(UserWarning, match="60 samples"):
        views = manyview.read(tmp_path / "t.csv", long={"t": "id,assay,x"})
    np.testing.assert_array_equal(views["t"], frame().astype("f4"))
