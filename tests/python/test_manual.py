"""The examples in the README and the manual run as they stand, and give the right answers."""

import json
import platform
import re
import subprocess
import sys

import pandas as pd
import pytest
from cohort import ENVIRONMENT, ROOT
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import adjusted_rand_score

DIAGNOSIS = load_breast_cancer(as_frame=True).target.map({0: "malignant", 1: "benign"})


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


def run(command, folder):
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Warning" not in done.stderr
    return done.stdout


def run_python(page, folder):
    code = "\n".join(blocks(page, "python"))
    code = code.replace("Client(n_", "Client(dashboard_address='127.0.0.1:0', n_")  # loopback
    return run([sys.executable, "-c", code], folder)


def run_commands(page, folder):
    """Blocks that install or test the project are not examples."""
    examples = [
        block for block in blocks(page, "sh") if not re.search(r"^(make|pip) ", block, re.M)
    ]
    return run(["bash", "-euo", "pipefail", "-c", "\n".join(examples)], folder)


def find(pattern, text):
    found = re.search(pattern, text, re.M)
    assert found, f"{pattern} is not in:\n{text}"
    return found[1]


def assert_shows_predictions(printed, rows, truth):
    """The printed lines of a frame from predict_uncertainty name the true class."""
    labels = [find(rf"^{row} +(\w+) +[01]\.\d+ ", printed) for row in rows]
    assert labels == [str(truth[row]) for row in rows]


def test_the_audit_page(tmp_path):
    printed = run_python("docs/audit.md", tmp_path)
    assert find(r"^20 +\S+ +worst +(\d+)", printed) == "30"
    run_commands("docs/audit.md", tmp_path)
    table = pd.read_csv(tmp_path / "audit.csv", index_col="id")
    assert table.belongs_to[30] == 20 and table.mismatch[30] > 0.9
    assert "It fits &#39;30&#39;" in (tmp_path / "audit.html").read_text()


def test_the_python_page(tmp_path):
    printed = run_python("docs/python.md", tmp_path)
    assert_shows_predictions(printed, range(400, 404), DIAGNOSIS)
    assert float(find(r"^(0\.\d+)$", printed)) > 0.9  # the score
    assert find(r"^\{'hidden': (\d+)\}", printed) in ("32", "64")
    assert set(find(r"^\(569, 8\) \[(.*)\]", printed).split()) == {"0", "1"}
    assert float(find(r"^accuracy +(\S+)", printed)) > 0.93
    assert len(re.findall(r"^\d +(benign|malignant) +(mean|error|worst) ", printed, re.M)) == 6


def test_the_dask_page(tmp_path):
    printed = run_python("docs/dask.md", tmp_path)
    assert_shows_predictions(printed, [0, 1, 2, 567, 568], load_breast_cancer().target)
    assert find(r"^\[(\d+) rows", printed) == "569"
    assert float(find(r"^accuracy (\S+)", printed)) > 0.93
    scores = re.findall(r"\d\.\d*", find(r"^\[(array.*)\]", printed))
    assert len(scores) == 6 and min(map(float, scores)) > 0.9


def test_the_regression_page(tmp_path):
    printed = run_python("docs/regression.md", tmp_path)
    assert float(find(r"^R² (\S+)", printed)) > 0.45
    whole, partial = map(float, re.findall(r"^width (\S+)", printed, re.M))
    assert whole < partial
    run_commands("docs/regression.md", tmp_path)
    assert pd.read_csv(tmp_path / "predictions.csv").eval("lower < value < upper").all()
    assert {"bmi", "s5"} <= set(pd.read_csv(tmp_path / "markers.csv").column.dropna()[:4])


def test_the_survival_page(tmp_path):
    assert float(find(r"^concordance (\S+)", run_python("docs/survival.md", tmp_path))) > 0.72
    run_commands("docs/survival.md", tmp_path)
    assert pd.read_csv(tmp_path / "predictions.csv").eval("s_24 <= s_12").all()
    assert set(pd.read_csv(tmp_path / "markers.csv").column.dropna()[:2]) == {"age", "gene7"}


def test_the_factors_page(tmp_path):
    printed = run_python("docs/factors.md", tmp_path)
    assert float(find(r"diagnosis +f1 +569 +(\S+)", printed)) > 0.7
    run_commands("docs/factors.md", tmp_path)
    assert list(pd.read_csv(tmp_path / "loadings.csv"))[2:] == ["f1", "f2", "f3", "f4"]
    assert "Map by diagnosis" in (tmp_path / "report.html").read_text()


def test_the_imputation_page(tmp_path):
    assert (
        float(find(r"^worst radius +169 +(\S+)", run_python("docs/imputation.md", tmp_path))) > 0.9
    )
    run_commands("docs/imputation.md", tmp_path)
    filled, predicted = (
        pd.read_csv(tmp_path / name / "worst.csv") for name in ("filled", "predicted")
    )
    assert filled[400:].equals(predicted[400:]) and len(filled.dropna()) == 569


def test_the_readme(tmp_path):
    assert_shows_predictions(run_python("README.md", tmp_path), [400, 401, 567, 568], DIAGNOSIS)
    printed = run_commands("README.md", tmp_path)

    def result(name):
        return pd.read_csv(tmp_path / f"{name}.csv")

    assert (result("predictions").label == DIAGNOSIS).mean() > 0.93
    assert set(result("markers").view) == {"mean", "error", "worst"}
    assert adjusted_rand_score(DIAGNOSIS, result("clusters").cluster) > 0.3
    accuracy = find(r"([\d.]+)% of the time", printed)
    assert float(accuracy) > 93
    assert f"{accuracy}%" in (tmp_path / "report.html").read_text()


NUMBER = r"(?<![\w.])-?\d+(?:\.\d+)?(?:e-\d+)?"


def assert_is_part_of(shown, printed):
    """The same words. Another compiler or maths library may move the figures a little."""
    words = r"\s*".join(map(re.escape, re.sub(NUMBER, " # ", shown).split()))
    found = re.search(words.replace(r"\#", f"({NUMBER})"), printed)
    assert found, f"the page shows\n{shown}\nbut the output is\n{printed}"
    expected = list(map(float, re.findall(NUMBER, shown)))
    assert list(map(float, found.groups())) == pytest.approx(expected, rel=0.02, abs=0.1), printed


def test_the_tutorial_shows_what_its_steps_print(tmp_path):
    steps = re.findall(
        r"^```(\w+)\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text(), re.M | re.S
    )
    target = "export MANYVIEW_SIMD=AVX2; " if platform.machine() == "x86_64" else ""
    printed = ""
    for (language, text), (_, following) in zip(steps, [*steps[1:], ("", "")]):
        if language == "text":
            assert_is_part_of(text, printed)
        elif language == "python":
            printed = run([sys.executable, "-c", text], tmp_path)
        else:
            printed = run(["bash", "-ec", f"exec 2>&1; {target}{text}"], tmp_path)
            assert printed.count("warning") == following.count("warning")
    assert sum(language == "text" for language, _ in steps) == 9
    labels = pd.read_csv(tmp_path / "predictions.csv").label
    assert (labels == DIAGNOSIS[500:].to_numpy()).mean() > 0.93


def test_the_glossary_has_every_score_column_and_option(tmp_path):
    table = pd.DataFrame({"a": range(60), "b": [row % 7 for row in range(60)]}).add_prefix("in ")
    outcomes = {"class": table["in a"] // 30, "time": table["in a"] + 1, "event": 1}
    for name, frame in {"x": table, "y": table**2, "labels": pd.DataFrame(outcomes)}.items():
        frame.to_csv(tmp_path / f"{name}.csv", index_label="id")

    def printed(call):
        return run(["manyview", *call.split(), "x.csv", "y.csv", "--quiet"], tmp_path)

    terms = set(printed("audit --labels labels.csv:class").split()[0].split(","))
    for outcome in (
        "--labels labels.csv:class",
        "--labels labels.csv:time --task regress",
        "--labels labels.csv:time --task survival --event labels.csv:event",
        "--labels labels.csv:class --task cluster",
    ):
        scores = printed(f"evaluate {outcome} --epochs 2 --hidden 4 --repeats 2")
        terms |= set(
            re.findall(r"^  (\S.*?)  ", scores.split("Meaning\n")[1].split("\n\n")[0], re.M)
        )
        for header in re.findall(r"^  (?:View|Class|Cluster|Representation)  .*", scores, re.M):
            terms |= set(re.split(r"  +", header.strip()))
        if "cluster" in outcome:
            terms |= set(printed("cluster -k 2 --epochs 2 --save model").split()[0].split(","))
        else:
            printed(f"train {outcome} --epochs 2 --hidden 4 -o model")
            terms |= set(printed("predict model").split()[0].split(","))
        terms |= set(printed("explain model").split()[0].split(","))
        options = json.loads(run(["manyview", "inspect", "model", "--json"], tmp_path))["options"]
        terms |= {name for name, value in options.items() if value}
    glossary = (ROOT / "docs/glossary.md").read_text().lower()
    stems = {re.sub(r"^(p|trust)_.*", r"\1_<", term.lower()) for term in terms}
    assert len(stems) > 70
    assert [stem for stem in stems if stem not in glossary] == []
