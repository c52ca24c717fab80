"""Factors, and factors and clusters against traits."""

import io
import json
import pickle
import subprocess

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from cohort import ENVIRONMENT
from safetensors.numpy import load_file
from scipy import sparse, stats

import manyview
from manyview import BottleneckClustering, Factors


def planted(rows=200, seed=0):
    """The first factor is in both views, and the second in `a` alone."""
    random = np.random.default_rng(seed)
    z = random.normal(size=(rows, 2))
    a, b = random.normal(1, 0.5, (2, rows, 30))
    a[:, :10] += 1.5 * z[:, :1]
    a[:, 10:20] += z[:, 1:]
    b[:, :15] += z[:, :1]
    ids = [f"s{row}" for row in range(rows)]
    return {name: pd.DataFrame(x, ids).add_prefix("c") for name, x in {"a": a, "b": b}.items()}, z


def agreement(found, z):
    return min(np.corrcoef(found[:, k], z[:, k])[0, 1] for k in range(z.shape[1]))


def test_planted_factors_are_found_with_their_views_signs_and_zeros():
    views, z = planted()
    model = Factors().fit(views)
    assert model.n_components_ == 2 and agreement(model.transform(views), z) > 0.97
    assert model.variance_explained_.to_numpy().ravel() == pytest.approx(
        [0.3, 0.4, 0.27, 0], abs=0.03
    )
    assert list(model.loadings_.query("abs(f2) > 0.2").index) == [
        ("a", f"c{j}") for j in range(10, 20)
    ]
    assert (model.loadings_.f2 == 0).mean() > 0.75 and model.stability_.min() > 0.95
    assert np.allclose(Factors(random_state=1).fit(views).loadings_, model.loadings_, atol=0.02)


def test_a_projection_is_the_posterior_mean_of_the_cells_that_a_row_has(tmp_path):
    views, _ = planted()
    Factors().fit(views).save(tmp_path / "model")
    model, saved = manyview.load(tmp_path / "model"), load_file(tmp_path / "model")
    row = planted(seed=1)[0]["a"][:1].copy()
    row.iloc[0, 3:14] = np.nan
    known = row.notna().to_numpy()[0]
    x = ((row - views["a"].mean()) / views["a"].std(ddof=0)).to_numpy()[0, known]
    w, precisions = (
        model.loadings_.loc["a"].to_numpy()[known],
        saved["factors.0.precisions"].ravel()[known],
    )
    expected = np.linalg.solve(np.eye(2) + w.T * precisions @ w, w.T * precisions @ x)
    assert model.transform({"a": row})[0] == pytest.approx(expected, abs=1e-3)
    assert np.isnan(model.transform({"a": row * np.nan})).all()


def test_gaps_absent_views_counts_and_categories_are_ordinary():
    views, z = planted(300)
    random = np.random.default_rng(1)
    views["a"] = views["a"].mask(random.random((300, 30)) < 0.3)
    views["b"] = pd.DataFrame(random.poisson(20 * np.exp(views["b"][:200])), views["b"].index[:200])
    views["clinic"] = pd.DataFrame(
        {"stage": np.where(z[:, 1] > 0, "late", "early")}, views["a"].index
    )
    model = Factors().fit(views)
    assert model.n_components_ == 2
    assert np.abs(np.corrcoef(model.transform(views).T, z.T)[:2, 2:]).max(axis=0).min() > 0.95
    assert model.loadings_.loc["clinic", "stage=late"].max() > 0.6


def test_a_batch_is_no_factor_even_when_it_is_new():
    views, z = planted(300)
    batch = np.array(["x", "y", "z"])[np.arange(300) // 100]
    views["b"] += np.random.default_rng(1).normal(0, 2, (3, 30)).repeat(100, axis=0)
    old, new = (
        {name: view[rows] for name, view in views.items()} for rows in (slice(200), slice(200, 300))
    )
    assert Factors().fit(old).n_components_ == 3
    model = Factors().fit(old, batch=batch[:200])
    assert model.n_components_ == 2
    with pytest.warns(UserWarning, match="new to the model"):
        found = model.transform(new, batch=batch[200:])
    assert agreement(found, z[200:]) > 0.95 and np.abs(found.mean(axis=0)).max() < 0.01


def test_sparse_counts_give_what_dense_ones_do_at_any_thread_count():
    random = np.random.default_rng(0)
    kind = np.arange(400) % 2
    counts = random.poisson(np.where(np.arange(300) % 10 == kind[:, None], 0.4, 0.02)).astype("f4")
    model = Factors(n_jobs=2).fit([sparse.csr_array(counts)])
    found = pickle.loads(pickle.dumps(model)).transform([sparse.csr_array(counts)])
    assert abs(np.corrcoef(found[:, 0], kind)[0, 1]) > 0.9
    assert np.array_equal(found, Factors(n_jobs=1).fit_transform([counts]))
    assert np.array_equal(found[7:8], model.transform([counts[7:8]]))


@pytest.mark.parametrize("kind", ["normal", "long tails", "rare flags", "categories"])
@pytest.mark.parametrize("shape", [(30, 300), (100, 4), (600, 20)])
def test_noise_has_no_factor(kind, shape):
    random = np.random.default_rng(0)
    draw = {
        "normal": lambda: random.normal(size=shape),
        "long tails": lambda: random.standard_t(2, shape),
        "rare flags": lambda: 1.0 * (random.random(shape) < 0.05),
        "categories": lambda: pd.DataFrame(random.choice(list("abc"), shape)),
    }[kind]
    with pytest.warns(UserWarning, match="no factor stands out"):
        assert Factors().fit_transform([draw(), draw()]).shape == (shape[0], 0)


def test_an_odd_sample_gets_no_factor_that_would_give_it_away():
    views, _ = planted()
    oddity = np.random.default_rng(1).choice([-4.0, 4.0], 30)
    for view in views.values():
        view.iloc[5] += oddity
    with pytest.warns(UserWarning, match="only 2 of the 4 factors"):
        model = Factors(4).fit(views)
    assert np.abs(oddity @ model.loadings_.loc["b", ["f3", "f4"]]).max() < 4
    assert model.stability_.f2 > 0.9 > 0.6 > model.stability_.f4


def test_what_cannot_be_factored_is_refused():
    views, _ = planted(40)
    with pytest.raises(ValueError, match="at most 10 factors"):
        Factors(11).fit(views)
    a, b = (view.to_numpy(copy=True) for view in views.values())
    a[:20] = b[20:] = np.nan
    with pytest.raises(ValueError, match="shares no sample"):
        Factors().fit([a, b])


def clinic_of(views, z):
    random = np.random.default_rng(2)
    noisy = z + 2 * random.normal(size=z.shape)
    traits = {"age": noisy[:, 0], "stage": np.array(list("abc"))[np.digitize(noisy[:, 1], [-1, 1])]}
    outcome = {
        "time": random.exponential(np.exp(-0.4 * z[:, 0])),
        "event": random.random(len(z)) < 0.8,
    }
    return (pd.DataFrame(columns, views["a"].index) for columns in (traits, outcome))


def test_the_tests_of_factors_agree_with_independent_ones():
    views, z = planted()
    clinic, outcome = clinic_of(views, z)
    model = Factors().fit(views)
    found = model.transform(views).T
    result = manyview.explore(model, views, clinic)
    rho = np.array([stats.spearmanr(clinic.age, f).statistic for f in found])
    p_values = [*stats.chi2.sf(199 * rho**2, 1)]
    p_values += [stats.kruskal(*(f[clinic.stage == s] for s in "abc")).pvalue for f in found]
    assert list(result.covariates.q_value) == pytest.approx(
        stats.false_discovery_control(p_values), rel=1e-4
    )
    assert list(result.covariates.effect[:2]) == pytest.approx(rho)
    assert "&#39;age&#39; most with f1" in result.html and "map-by-stage" in result.figures
    shares = result.charts["variance-explained"].pivot(
        index="row", columns="column", values="value"
    )
    assert np.allclose(shares, 100 * model.variance_explained_, atol=1e-4)
    assert result.charts["top-loadings-of-f2"].label[0] in {f"c{j}" for j in range(10, 20)}
    survival = manyview.explore(model, views, survival=outcome).covariates.set_index("factor")
    assert survival.effect.f1 > 0.2 and survival.q_value.f1 < 0.01 < survival.q_value.f2


def test_the_tests_of_clusters_agree_with_independent_ones():
    views, z = planted()
    clinic, outcome = clinic_of(views, z)
    model = BottleneckClustering(3, epochs=2).fit(views)
    clusters = model.predict(views)
    with pytest.warns(UserWarning, match="not tested.*'name'"):
        result = manyview.explore(model, views, clinic.assign(name=clinic.index), survival=outcome)
    table = stats.chi2_contingency(pd.crosstab(clusters, clinic.stage.to_numpy()))
    p_values = [
        stats.kruskal(*(clinic.age[clusters == c] for c in range(3))).pvalue,
        stats.chi2.sf(table.statistic * 199 / 200, 4),
        sm.duration.survdiff(outcome.time, outcome.event, clusters)[1],
    ]
    assert list(result.covariates.q_value) == pytest.approx(
        stats.false_discovery_control(p_values), rel=1e-3
    )
    assert set(result.charts["survival-by-cluster"].series) == {f"Cluster {c}" for c in range(3)}


def test_the_command_gives_the_same_factors_and_learns_nothing_from_its_covariates(tmp_path):
    views, z = planted()
    clinic, _ = clinic_of(views, z)
    views["a"].to_csv(tmp_path / "a.csv", index_label="id")
    views["b"].assign(age=clinic.age).to_csv(tmp_path / "b.csv", index_label="id")

    def printed(call):
        return subprocess.check_output(
            ["manyview", *call.split()], cwd=tmp_path, env=ENVIRONMENT, text=True
        )

    found = json.loads(
        printed("factors a.csv b.csv --covariates b.csv:age --json --save model --report r.html")
    )
    assert found["factors"] == 2 and found["covariates"][0]["q_value"] < 1e-6
    table = pd.read_csv(io.StringIO(printed("factors a.csv b.csv --model model")), index_col="id")
    assert np.allclose(table, Factors().fit_transform(views), atol=1e-5)
    assert "Top loadings of f1" in (tmp_path / "r.html").read_text()
