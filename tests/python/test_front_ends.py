"""Python, the command line and C++ share one model file, and give the same answers."""

import json
import re
import subprocess

import numpy as np
import pandas as pd
import pytest
import safetensors.numpy
from cohort import PROGRAM, ROOT, SMALL, SMALL_FLAGS, as_one_frame
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import manyview
from manyview import BottleneckClustering, BottleneckEmbedder, EvidentialClassifier

FILES = "rna.csv protein.csv"


@pytest.fixture
def files(cohort, tmp_path):
    """The cohort with text columns and a missing view, also written as CSV files."""
    frames, y = cohort
    frames["protein"] = frames["protein"].assign(sex=["m", "f"] * 45, smoker=[True, False] * 45)[9:]
    for name, table in (frames | {"labels": y}).items():
        table.to_csv(tmp_path / f"{name}.csv")
    return frames, y


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_classifier_is_the_same_from_python_and_the_command(files, command, tmp_path, preset):
    frames, y = files
    model = EvidentialClassifier(preset=preset, **SMALL).fit(frames, y)
    model.save(tmp_path / "python.model")
    command(f"train {FILES} --labels labels.csv --preset {preset} {SMALL_FLAGS} -o cli.model")
    assert (tmp_path / "python.model").read_bytes() == (tmp_path / "cli.model").read_bytes()

    command(f"predict python.model {FILES} --coverage 0.99 -o answers.csv")
    ours = manyview.load(tmp_path / "cli.model").predict_uncertainty(frames, coverage=0.99)
    if preset == "default":
        ours["set"] = ours["set"].map("|".join)
    pd.testing.assert_frame_equal(
        ours.astype({"label": str}),
        pd.read_csv(tmp_path / "answers.csv", index_col="id"),
        check_dtype=False,
        atol=1e-5,
    )


CODES = {
    "leading zeros": ["01", "1", "10"],
    "trailing zeros": ["1.1", "1.10", "2.5"],
    "past a float": [123456789, 123456790, 123456791],
    "past a double": [12345678901234567, 12345678901234568, 12345678901234569],
    "whole floats": [1.0, 2.0, 3.0],
}


def coded(y, codes):
    return pd.DataFrame({"code": y.map(dict(zip("abc", codes)))})


def labels_from_both(model, clinic, command, tmp_path):
    clinic.to_csv(tmp_path / "clinic.csv")
    model.save(tmp_path / "model")
    command("predict model clinic.csv -o answers.csv")
    printed = pd.read_csv(tmp_path / "answers.csv")
    ours = model.predict_uncertainty({"clinic": clinic})
    assert_allclose(ours.confidence, printed.confidence, atol=1e-5)
    return printed.label.tolist()


@pytest.mark.parametrize("codes", CODES.values(), ids=CODES)
def test_category_codes_give_the_same_model_and_answers(cohort, command, tmp_path, codes):
    y = cohort[1]
    clinic = coded(y, codes)
    model = EvidentialClassifier(**SMALL).fit({"clinic": clinic.astype("category")}, y)
    assert labels_from_both(model, clinic, command, tmp_path) == y.tolist()
    y.to_csv(tmp_path / "y.csv")
    command(f"train clinic.csv --labels y.csv --categorical code {SMALL_FLAGS} -o cli.model")
    assert (tmp_path / "model").read_bytes() == (tmp_path / "cli.model").read_bytes()


@pytest.mark.filterwarnings("ignore:.*another letter case")
@pytest.mark.parametrize(
    ("trained", "given"),
    [
        (["1", "2", "10"], ["01", "02", "10"]),
        (["01", "02", "10"], [1, 2, 10]),
        (["0.1", "0.2", "0.3"], np.float32([0.1, 0.2, 0.3])),
        (["EU", "NA", "AS"], ["EU", "NA", "AS"]),
    ],
    ids=str,
)
def test_both_find_a_models_levels_and_columns(cohort, command, tmp_path, trained, given):
    y = cohort[1]
    model = EvidentialClassifier(**SMALL).fit({"clinic": coded(y, trained).astype("category")}, y)
    clinic = coded(y, given).rename(columns=str.upper)
    assert labels_from_both(model, clinic, command, tmp_path) == y.tolist()


@pytest.mark.filterwarnings("ignore:.*a column (copies|only counts)")
@pytest.mark.filterwarnings("error")
def test_na_is_missing_where_it_is_no_level(cohort, command, tmp_path):
    y = cohort[1]
    clinic = coded(y, ["x", "y", "z"]).assign(age=np.arange(90.0) % 31, dose=np.arange(90.0) % 7)
    with pytest.warns(UserWarning, match="gives the labels away"):
        model = EvidentialClassifier(**SMALL).fit({"clinic": clinic}, y)
    spelled = clinic[:3].assign(code=["NA", "y", "z"], age=["0", "NA", "2"], dose="NA")
    labels_from_both(model, spelled, command, tmp_path)
    empty = clinic[:3].assign(code=[None, "y", "z"], age=[0, np.nan, 2], dose=np.nan)
    assert_array_equal(*(model.predict_proba({"clinic": X}) for X in (spelled, empty)))


def test_each_front_end_words_its_own_remedy(cohort, tmp_path):
    frames, y = cohort
    frames["protein"] = frames["protein"].rename(index=lambda name: name.replace("p", "q"))
    for name, table in frames.items():
        table.to_csv(tmp_path / f"{name}.csv")
    arguments = [PROGRAM, "embed", *FILES.split()]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True)
    assert re.search("shares no ID.*--id-column", done.stderr)
    with pytest.raises(ValueError, match="shares no ID.*; index all of them by the same IDs$"):
        EvidentialClassifier(**SMALL).fit(frames, y)


def test_an_embedder_and_a_clustering_cross_over(files, command, tmp_path):
    frames, _ = files
    embedder = BottleneckEmbedder(n_components=5, beta={"rna": 0.1}, **SMALL).fit(frames)
    embedder.save(tmp_path / "embedder")
    command(f"embed {FILES} --model embedder -o z.npy")
    assert_array_equal(np.load(tmp_path / "z.npy"), embedder.transform(frames))
    refitted = clone(manyview.load(tmp_path / "embedder")).fit(frames)
    assert_array_equal(refitted.transform(frames), embedder.transform(frames))

    command(f"cluster {FILES} -k 3 {SMALL_FLAGS} --save clustering -o clusters.csv")
    clusters = pd.read_csv(tmp_path / "clusters.csv").cluster
    assert_array_equal(manyview.load(tmp_path / "clustering").predict(frames), clusters)
    assert_array_equal(BottleneckClustering(3, **SMALL).fit_predict(frames), clusters)


def test_a_saved_model_remembers_how_to_cut_its_table(cohort, command, tmp_path):
    frames, y = cohort
    X = as_one_frame(frames)
    model = EvidentialClassifier(views=[slice(0, None, 2), slice(1, None, 2)], **SMALL).fit(X, y)
    path = tmp_path / "model"
    model.save(path)
    assert_array_equal(manyview.load(path).predict_proba(X), model.predict_proba(X))
    assert "view2" in command("inspect model")

    path.write_bytes(path.read_bytes().replace(b"[0, 2, 4, 6, 8]", b"[0, 2, 4, 6, 9]"))
    with pytest.raises(ValueError, match="damaged"):
        manyview.load(path)


@pytest.mark.parametrize("views", [None, [6, 4]])
def test_safetensors_opens_a_model(cohort, tmp_path, views):
    frames, y = cohort
    EvidentialClassifier(views=views, **SMALL).fit(as_one_frame(frames), y).save(tmp_path / "model")
    with safetensors.safe_open(tmp_path / "model", "numpy") as file:
        assert file.metadata()["format"] == "manyview"
    tensors = safetensors.numpy.load_file(tmp_path / "model")
    assert {tensor.dtype.name for tensor in tensors.values()} == {"float32", "uint16", "int32"}


def test_a_file_that_cannot_be_read_or_written_is_named(classifier, tmp_path):
    with pytest.raises(FileNotFoundError):
        manyview.load(tmp_path / "absent")
    (tmp_path / "table.csv").write_text("a,b\n1,2\n3,4\n")
    with pytest.raises(ValueError, match="table.csv: it is not a model file"):
        manyview.load(tmp_path / "table.csv")
    with pytest.raises(ValueError, match="cannot write .*absent"):
        classifier.save(tmp_path / "absent/model")


def test_evaluate_gives_the_commands_scores(files, command):
    frames, y = files
    result = manyview.evaluate(EvidentialClassifier(**SMALL), frames, y, folds=3, repeats=1)
    printed = json.loads(
        command(f"evaluate {FILES} --labels labels.csv {SMALL_FLAGS} --folds 3 --repeats 1 --json")
    )
    assert result.keys() - {"html", "figures", "charts", "predictions"} == printed.keys()
    assert result.scores.value.to_dict() == {k: s["value"] for k, s in printed["scores"].items()}
    assert result.confusion.sum(axis=1).to_dict() == {"a": 30, "b": 30, "c": 30}
    assert list(result.views.index) == ["rna", "protein"]


def test_evaluate_writes_a_report(cohort, tmp_path):
    frames, y = cohort
    path = tmp_path / "report.html"
    result = manyview.evaluate(EvidentialClassifier(**SMALL), frames, y, repeats=1, report=path)
    page = path.read_text()
    assert f"{result.scores.value['accuracy']:.1%}" in page
    assert "<svg" in page and "protein" in page


def test_evaluate_takes_groups_and_clusterings(cohort):
    frames, y = cohort
    groups = np.arange(90) // 9
    classifier = EvidentialClassifier(**SMALL)
    assert manyview.evaluate(classifier, frames, y, groups=groups, repeats=1).groups == 10
    assert not hasattr(classifier, "classes_")
    result = manyview.evaluate(BottleneckClustering(3, **SMALL), frames, repeats=2)
    assert result.clusters == [3, 3]
    assert list(result.representations.index) == ["z", "h", "s"]


def test_explain_finds_the_planted_columns(classifier, cohort):
    frames, y = cohort
    drivers = manyview.explain(classifier, frames, y, top=1).columns_by_class
    assert {row.label: row.column[-1] for row in drivers.itertuples()} == dict(a="0", b="1", c="2")
    one = manyview.explain(classifier, frames, sample="p004", top=None)
    assert set(one.views_by_class.label) == {"b"}
    assert_allclose(one.columns.contribution.sum(), one.views.contribution.sum(), rtol=1e-5)


def test_the_cpp_example_builds_against_the_installed_package(tmp_path):
    def run(*words, **options):
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("cmake", "--install", ROOT / "build", "--prefix", tmp_path / "prefix")
    run("cmake", "-GNinja", ROOT / "examples", f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}")
    run("cmake", "--build", ".")
    assert not any(name in run("ldd", "monitor") for name in ("hdf5", "expat", "libzip"))

    readings = run("./simulate", "model")
    lines = run("./monitor", "model", input=readings).splitlines()
    assert [line.split()[0] for line in lines] == ["healthy", "worn", "cavitating"] * 3
    assert all("[microphone silent]" in line for line in lines[3:])
    assert all("[thermometer distrusted]" in line for line in lines[6:])

    fields = zip(*(line.split("|") for line in readings.splitlines()))
    views = [np.float32([field.split() or [np.nan] * 8 for field in sensor]) for sensor in fields]
    confidence = manyview.load(tmp_path / "model").predict_uncertainty(views).confidence
    assert [f"{value:.4f}" for value in confidence] == [line.split()[2] for line in lines]
