"""The tests of markers, and the gain over a baseline."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.multitest import multipletests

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


def assert_agrees(marker, fit):
    assert [marker.effect, marker.standard_error] == pytest.approx(
        [fit.params[0], fit.bse[0]], rel=1e-3
    )


def test_odds_ratios_and_q_values_agree_with_independent_ones():
    table = noise(0)
    y = (table.c0 + noise(1).c0 > 0).to_numpy()
    found = markers(EvidentialClassifier, table, y, fdr=1).loc[table.columns]
    assert_agrees(
        found.loc["c0"], sm.Logit(y, np.c_[standard(table.c0), np.ones(ROWS)]).fit(disp=0)
    )
    assert found.effect_on.c0 == "True"
    rank_tests = stats.mannwhitneyu(table[y], table[~y], use_continuity=False).pvalue
    assert list(found.q_value) == pytest.approx(
        multipletests(rank_tests, method="fdr_bh")[1], rel=1e-3
    )


def test_a_slope_is_adjusted_and_counts_its_samples():
    table, age = noise(0), 60 + 9 * noise(1).c0
    table["c0"] += age / 9
    table["c1"] += age / 5
    y = 2 * table.c0 + age + noise(2).c0
    table.loc[:9, "c0"] = np.nan
    assert "c1" in markers(EvidentialRegressor, table, y).index
    found = markers(EvidentialRegressor, table, y, adjust=age.rename("age"))
    design = np.c_[standard(table.c0[10:]), age[10:], np.ones(ROWS - 10)]
    assert_agrees(found.loc["c0"], sm.OLS(y[10:].to_numpy(), design).fit())
    assert found.n.c0 == ROWS - 10
    assert "c1" not in found.index


def test_a_levels_hazard_ratio_maximises_the_partial_likelihood():
    random = np.random.default_rng(0)
    stage = random.choice(["I", "II", "III"], ROWS)
    x = stage == "III"
    time, event = np.ceil(20 * random.exponential(np.exp(-1.5 * x))), random.random(ROWS) < 0.8
    y = pd.DataFrame({"time": time, "event": event})
    found = markers(EvidentialSurvival, noise(0).assign(stage=stage), y)
    assert found.level.stage == "III"
    assert_agrees(found.loc["stage"], sm.PHReg(time, x * 1.0, event).fit())


def test_the_reports_hazard_ratio_and_log_rank_test_agree_with_statsmodels():
    table, random = noise(0), np.random.default_rng(1)
    time = np.ceil(20 * random.exponential(np.exp(-0.6 * table.c0)))
    y = pd.DataFrame({"time": time, "event": random.random(ROWS) < 0.8})
    result = manyview.evaluate(EvidentialSurvival(experts="linear"), table, y, repeats=1)
    held = result.predictions.sort_values("risk", kind="stable").assign(third=np.arange(ROWS) // 40)
    ends = held[held.third != 1]
    fit = sm.PHReg(ends.truth, ends.third / 2, ends.event).fit()
    expected = [
        *np.exp([fit.params[0], *fit.conf_int()[0]]),
        sm.duration.survdiff(held.truth, held.event, held.third)[1],
    ]
    figure = result.figures["survival-by-predicted-risk"]
    said = re.search(
        r"Hazard ratio (\S+) \((\S+) to (\S+)\); log-rank p = ([^<]+)", figure
    ).groups()
    assert list(map(float, said[:3])) == pytest.approx(expected[:3], rel=0.006)
    assert said[3] == f"{expected[3]:.2g}"
    assert next(iter(result.figures)) == "survival-by-predicted-risk"


def test_columns_that_matter_only_together_or_as_a_u_are_found():
    table = noise(0, 60, 300)
    found = markers(EvidentialClassifier, table, table.c3 * table.c7 > 0)
    assert found.together_with.to_dict() == {"c3": "a=c7", "c7": "a=c3"}
    found = markers(EvidentialRegressor, table, table.c5**2 + table.c9 + noise(1, 1, 300).c0)
    assert found.together_with.c5 == "a=c5" and pd.isna(found.together_with.c9)


def test_who_has_an_assay_makes_none_of_its_pairs_a_marker():
    views = {"a": noise(0, rows=300), "b": noise(1, 20, 300) + 2 * noise(2, 1, 300).to_numpy()}
    y = np.arange(300) % 2
    views["b"] = views["b"][(y == 1) | (np.arange(300) < 60)]
    model = EvidentialClassifier(experts="linear").fit(views, pd.Series(y))
    assert manyview.explain(model, views, pd.Series(y)).columns.empty


def test_the_report_has_adjusted_markers_of_every_view_with_their_levels():
    age = noise(1).c0
    views = {
        "rna": noise(0),
        "clinic": pd.DataFrame({"stage": np.where(noise(2).c0 > 0, "II", "I")}),
    }
    views["rna"]["c1"] += 2 * age
    y = views["rna"].c0 + 2 * (views["clinic"].stage == "II") + 2 * age
    model = EvidentialRegressor(experts="linear")
    assert "c1" in set(manyview.evaluate(model, views, y, repeats=1).markers.column)
    result = manyview.evaluate(model, views, y, repeats=1, adjust=age.rename("age"))
    assert set(result.markers.column) == {"c0", "stage"}
    assert "2 columns pass a false discovery rate of 10%, adjusted for age" in result.html
    assert list(result.figures)[:4] == [
        "predicted-against-true",
        "effects-of-the-markers",
        "markers",
        "markers-across-views",
    ]
    assert "stage: II (clinic)" in result.figures["markers"]
    assert not re.search(r"\d%", re.search(r"Which views matter.*?</table>", result.html)[0])


def test_a_panel_says_which_way_each_column_goes():
    table = noise(0).assign(stage=np.where(noise(2).c0 > 0, "II", "I"))
    y = np.where(table.c0 - table.c1 - 2 * (table.stage == "II") > -1, "ill", "healthy")
    panel = EvidentialClassifier(panel=3, experts="linear").fit(table, y).panel_.set_index("column")
    assert panel.direction.to_dict() == {"c0": "up", "c1": "down", "stage": "down"}
    assert panel.level.stage == "II" and set(panel.effect_on) == {"ill"}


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
    linear = result.linear
    assert linear["scores"].value.r_squared == pytest.approx(
        result.scores.value.r_squared, abs=0.03
    )
    assert linear["gain"].lower.r_squared < 0 < linear["gain"].upper.r_squared
    for names, fault in [("blood", "no view 'blood'"), (list(views), "every view")]:
        with pytest.raises(ValueError, match=fault):
            manyview.evaluate(model, views, y, baseline=names)
