"""The tests of markers, and the gain over a baseline."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import manyview
from manyview import EvidentialClassifier, EvidentialRegressor, EvidentialSurvival

ROWS = 120


def noise(seed, columns=8, rows=ROWS):
    values = np.random.default_rng(seed).normal(size=(rows, columns))
    return pd.DataFrame(values, columns=[f"c{j}" for j in range(columns)])


def markers(kind, table, y, **options):
    model = kind(experts="linear").fit({"a": table}, y)
    return manyview.explain(model, {"a": table}, y, top=None, **options).columns.set_index("column")


def standard(column):
    return (column - column.mean()) / column.std()


def test_odds_ratios_and_q_values_agree_with_independent_ones():
    table = noise(0)
    y = (table.c0 + noise(1).c0 > 0).to_numpy()
    found = markers(EvidentialClassifier, table, y, fdr=1).loc[table.columns]
    x = standard(table.c0)
    fit = optimize.minimize(
        lambda b: np.logaddexp(0, (1 - 2 * y) * (b[0] * x + b[1])).sum(), [0, 0]
    )
    assert found.effect.c0 == pytest.approx(fit.x[0], rel=1e-3)
    assert found.effect_on.c0 == "True"
    rank_tests = stats.mannwhitneyu(table[y], table[~y], use_continuity=False).pvalue
    assert list(found.q_value) == pytest.approx(stats.false_discovery_control(rank_tests), rel=1e-3)


def test_a_slope_is_adjusted_and_counts_its_samples():
    table, age = noise(0), 60 + 9 * noise(1).c0
    table["c0"] += age / 9
    table["c1"] += age / 5
    y = 2 * table.c0 + age + noise(2).c0
    table.loc[:9, "c0"] = np.nan
    assert "c1" in markers(EvidentialRegressor, table, y).index
    found = markers(EvidentialRegressor, table, y, adjust=age.rename("age"))
    design = np.c_[standard(table.c0[10:]), age[10:], np.ones(ROWS - 10)]
    assert found.effect.c0 == pytest.approx(np.linalg.lstsq(design, y[10:])[0][0], rel=1e-3)
    assert found.n.c0 == ROWS - 10
    assert "c1" not in found.index


def test_a_levels_hazard_ratio_maximises_the_partial_likelihood():
    random = np.random.default_rng(0)
    stage = random.choice(["I", "II", "III"], ROWS)
    x = stage == "III"
    time, event = np.ceil(20 * random.exponential(np.exp(-1.5 * x))), random.random(ROWS) < 0.8
    y = pd.DataFrame({"time": time, "event": event})
    found = markers(EvidentialSurvival, noise(0).assign(stage=stage), y)

    def loss(b):
        return sum(np.log(np.exp(b * x[time >= t]).sum()) for t in time[event]) - b * x[event].sum()

    assert found.level.stage == "III"
    assert found.effect.stage == pytest.approx(optimize.minimize_scalar(loss).x, rel=1e-3)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["correlated", "visits", "replicates", "rare"])
def test_noise_seldom_lists_a_marker(kind):
    model = EvidentialClassifier(experts="linear").fit(noise(0, 100), np.arange(ROWS) % 2)
    listed = 0
    for seed in range(1, 41):
        table, y, patients = noise(seed, 100), np.arange(ROWS) % 2, np.arange(ROWS) % 40
        if kind == "correlated":
            table += noise(100 + seed, 1).to_numpy()
        elif kind == "rare":
            table, y = (table > 1.6).astype(float), (np.arange(ROWS) < 6).astype(int)
        else:
            table = (
                noise(100 + seed, 100).to_numpy()[patients]
                + (1 if kind == "visits" else 0.1) * table
            )
        groups = patients if kind == "visits" else None
        listed += len(manyview.explain(model, table, y, groups=groups).columns) > 0
    assert listed <= 8  # 4 are expected at most


def test_a_useless_covariate_is_refused_by_name():
    table, y = noise(0), np.arange(ROWS) % 2
    for values, fault in [(1, "is constant"), (np.where(y, "u", "v"), "gives the labels away")]:
        with pytest.raises(ValueError, match=f"'site' {fault}"):
            markers(EvidentialClassifier, table, y, adjust=table[[]].assign(site=values))


def test_the_gain_over_a_baseline_is_that_of_two_evaluations():
    views = {"clinic": noise(0, 2), "rna": noise(1, 4)}
    y = views["clinic"].c0 + 2 * views["rna"].c0 + noise(2).c0
    model = EvidentialRegressor(experts="linear")
    result = manyview.evaluate(model, views, y, repeats=1, baseline="Clinic")
    alone = manyview.evaluate(model, {"clinic": views["clinic"]}, y, repeats=1).scores.value
    gain = result.baseline["gain"]
    assert gain.value.r_squared == pytest.approx(
        result.scores.value.r_squared - alone.r_squared, abs=0.02
    )
    assert gain.lower.r_squared > 0 and gain.lower.mean_absolute_error > 0
    assert "Do the other views add to clinic?" in result.html
    for names, fault in [("blood", "no view 'blood'"), (list(views), "every view")]:
        with pytest.raises(ValueError, match=fault):
            manyview.evaluate(model, views, y, baseline=names)
