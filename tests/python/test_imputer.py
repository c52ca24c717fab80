"""Filling in views and cells."""

import subprocess
import warnings

import numpy as np
import pandas as pd
import pytest
from cohort import ENVIRONMENT
from safetensors.numpy import load_file
from scipy import sparse
from sklearn.metrics import r2_score
from test_factors import planted

import manyview
from manyview import Imputer


def test_a_whole_view_is_filled_as_well_as_its_quality_says(tmp_path):
    views, _ = planted(600)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        model = Imputer().fit(gappy := {"a": views["a"], "b": views["b"][:300]})
        filled = model.transform(gappy)
    assert filled["a"].equals(views["a"]) and filled["b"][:300].equals(gappy["b"])
    real = r2_score(views["b"][300:], filled["b"][300:], multioutput="raw_values")
    quality = model.quality_.loc["b"]
    assert real[:15].min() > 0.7 and list(quality.r_squared) == pytest.approx(real, abs=0.08)
    assert set(quality.filled) == {300}
    model.save(tmp_path / "model")
    alone = manyview.load(tmp_path / "model").transform({"a": views["a"][400:401]})["b"]
    assert np.array_equal(alone, filled["b"][400:401])


def test_single_cells_are_filled_from_their_own_row():
    views, _ = planted(400)
    hidden = np.random.default_rng(1).random((400, 30)) < 0.15
    gappy = {"a": views["a"].mask(hidden), "b": views["b"]}
    model = Imputer().fit(gappy)
    own = np.s_[:, 10:20]  # which the other view says nothing of
    real = r2_score(*(x["a"].to_numpy()[own][hidden[own]] for x in (views, model.transform(gappy))))
    assert real > 0.7
    assert model.quality_.r_squared["a"][10:20].mean() == pytest.approx(real, abs=0.05)


def test_a_curved_relation_is_followed():
    x = np.random.default_rng(0).normal(size=(500, 2))
    y = np.abs(x)
    filled = Imputer().fit([x[:400], y[:400]]).transform([x[400:], y[400:] * np.nan])[1]
    assert r2_score(y[400:], filled) > 0.85


def test_filled_cells_keep_their_units_range_and_levels():
    views, z = planted(300)
    counts = np.random.default_rng(1).poisson(50 * np.exp(views["b"])).astype(float)
    clinic = pd.DataFrame(
        {"stage": np.where(z[:, 0] > 0, "late", "early"), "share": 1 / (1 + np.exp(-5 * z[:, 0]))},
        views["a"].index,
    )
    clinic.loc["s0", "stage"] = "rare"
    gappy = {
        "a": views["a"],
        "counts": pd.DataFrame(counts[:200], clinic.index[:200]),
        "clinic": clinic[:200],
    }
    with pytest.warns(UserWarning, match="level"):
        filled = Imputer().fit_transform(gappy)
    assert filled["clinic"].stage.s0 == "rare" and filled["clinic"].share.between(0, 1).all()
    assert (filled["clinic"].stage[200:] == clinic.stage[200:]).mean() > 0.9
    assert np.median(filled["counts"][200:] / counts[200:].clip(1)) == pytest.approx(1, abs=0.1)


def test_a_view_that_cannot_be_known_is_said_to_be_so():
    a, b = np.random.default_rng(0).normal(size=(2, 120, 40))
    b[100:] = np.nan
    with pytest.warns(UserWarning, match="'view2' cannot be known from the others"):
        assert np.abs(Imputer().fit_transform([a, b])[1][100:]).max() < 0.6


def test_the_views_come_back_in_their_own_form():
    views, _ = planted()
    table = pd.concat({"a": views["a"], "b": views["b"][50:]}, axis=1)
    filled = Imputer().fit_transform(table)
    assert filled.columns.equals(table.columns) and filled.index.equals(table.index)
    cut = Imputer(views={"a": slice(30, 60), "b": slice(30)}).fit_transform(
        np.roll(table, 30, axis=1)
    )
    assert np.allclose(np.roll(cut, 30, axis=1), filled, atol=1e-5)
    counts = sparse.random(200, 150, 0.05, "csr", random_state=0).ceil()
    words = manyview.SparseView(counts[:180], index=table.index[:180])
    with pytest.warns(UserWarning, match="cannot be known"):
        back = Imputer().fit_transform({"a": views["a"], "words": words})["words"]
    assert back.index.equals(table.index) and (back[:180] != words).nnz == 0 < back[180:].nnz


@pytest.mark.parametrize("kind", [Imputer, manyview.Factors])
def test_a_saved_model_holds_no_cell_of_a_sample(kind, tmp_path):
    views, _ = planted(60)
    views["a"].iloc[0, 0] = 9.876
    kind().fit(views).save(tmp_path / "model")
    tensors = [x for x in load_file(tmp_path / "model").values() if x.dtype == np.float32]
    cells = pd.concat(views, axis=1).to_numpy(np.float32)
    assert not any(np.float32(9.876) in x or 60 in x.shape for x in tensors)
    assert sum(np.isin(x, cells).sum() for x in tensors) < 4  # a few floats are equal by chance


def test_the_command_writes_each_view_and_overwrites_no_input(tmp_path):
    views, _ = planted()
    views["a"].to_csv(tmp_path / "a.csv", index_label="id")
    views["b"][:150].to_csv(tmp_path / "b.csv", index_label="id")
    before = (tmp_path / "b.csv").read_bytes()

    def run(output):
        call = ["manyview", "impute", "a.csv", "b.csv", "--quality", "quality.csv", "-o", output]
        return subprocess.run(call, cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True)

    assert (
        "holds the input a.csv" in run(".").stderr and (tmp_path / "b.csv").read_bytes() == before
    )
    assert run("new/filled").returncode == 0
    expected = Imputer().fit_transform({"a": views["a"], "b": views["b"][:150]})["b"]
    assert np.allclose(
        pd.read_csv(tmp_path / "new/filled/b.csv", index_col="id"), expected, atol=1e-4
    )
    assert list(pd.read_csv(tmp_path / "quality.csv")) == ["view", "column", "filled", "r_squared"]
