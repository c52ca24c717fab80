"""Every way to give the same views yields the same model, and every slip an error."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from cohort import ENVIRONMENT, SMALL, WIDTHS, as_arrays, as_one_frame
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from manyview import EvidentialClassifier, sample_ids


def fit(X, y, **parameters):
    return EvidentialClassifier(**SMALL, **parameters).fit(X, y)


def wide(frames):
    return np.hstack(as_arrays(frames))


FORMS = {
    "list": (as_arrays, None),
    "nested lists": (lambda f: [a.tolist() for a in as_arrays(f)], None),
    "float64 by column": (lambda f: [np.asfortranarray(a, float) for a in as_arrays(f)], None),
    "rows backwards in memory": (lambda f: [a[::-1].copy()[::-1] for a in as_arrays(f)], None),
    "sparse": (lambda f: [sparse.coo_array(a) for a in as_arrays(f)], None),
    "shuffled frame": (lambda f: f | {"protein": f["protein"][::-1]}, None),
    "widths": (wide, [6, 4]),
    "named widths": (as_one_frame, WIDTHS),
    "sparse widths": (lambda f: sparse.csr_matrix(wide(f)), [6, 4]),
    "slices": (wide, [slice(6), slice(6, None)]),
    "positions": (lambda f: wide(f)[:, ::-1], [range(9, 3, -1), [3, 2, 1, 0]]),
    "names": (as_one_frame, {n: [f"{n}{i}" for i in range(w)] for n, w in WIDTHS.items()}),
    "two-level columns": (lambda f: pd.concat(f, axis=1), None),
}


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(("convert", "views"), FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_model(classifier, cohort, convert, views):
    frames, y = cohort
    X = convert(frames)
    probabilities = fit(X, y, views=views).predict_proba(X)
    assert_allclose(probabilities, classifier.predict_proba(frames), atol=1e-6)


def test_frames_are_joined_by_index_and_keep_every_sample(cohort):
    frames, y = cohort
    X = {"rna": frames["rna"][10:], "protein": frames["protein"][:70][::-1]}
    ids = sample_ids(X)
    assert list(ids) == [*y.index[10:], *y.index[:10][::-1]]
    padded = [frame.reindex(ids).to_numpy() for frame in X.values()]
    model = fit(X, y.sample(frac=1, random_state=0))
    assert_array_equal(model.predict_proba(X), fit(padded, list(y[ids])).predict_proba(padded))
    answers = model.predict_uncertainty(X)
    assert answers.index.equals(ids)
    assert (answers.trust_rna[y.index[:10]] == 0).all()
    assert model.score(X, y) > 0.9


def test_a_series_is_a_view_and_ids_may_have_several_levels(cohort):
    frames, y = cohort
    visits = pd.MultiIndex.from_product([range(45), ["before", "after"]])
    X = {"rna": frames["rna"].set_axis(visits), "age": pd.Series(range(80), visits[10:])}
    assert fit(X, y.set_axis(visits)).predict_uncertainty(X).index.equals(visits)


def test_views_and_columns_are_matched_by_name(classifier, cohort):
    frames, _ = cohort
    reordered = {"protein": frames["protein"].iloc[:, ::-1], "rna": frames["rna"]}
    assert_array_equal(classifier.predict_proba(reordered), classifier.predict_proba(frames))
    alone = classifier.predict_proba({"protein": frames["protein"]})
    assert_array_equal(classifier.predict_proba(frames["protein"]), alone)
    for nothing in (None, frames["rna"][:0]):
        assert_array_equal(classifier.predict_proba(frames | {"rna": nothing}), alone)
    with pytest.warns(UserWarning, match="'protien' is taken as the model's view 'protein'"):
        classifier.predict({"protien": frames["protein"]})


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_text_columns_are_categorical(cohort, dtype):
    _, y = cohort
    clinic = pd.DataFrame({"site": y.map({"a": "lung", "b": "skin", "c": "gut"}).astype(dtype)})
    model = fit({"clinic": clinic}, y)
    assert model.predict({"clinic": pd.DataFrame({"site": ["skin"]})}).tolist() == ["b"]
    with pytest.warns(UserWarning, match="not seen in training.*'bone'"):
        model.predict_uncertainty({"clinic": pd.DataFrame({"site": ["bone", "gut"]})})


def test_masked_and_nullable_values_are_missing(classifier, cohort):
    rna = cohort[0]["rna"]
    expected = classifier.predict_proba({"rna": rna.mask(rna < 0)})
    for view in (np.ma.masked_less(rna.to_numpy(), 0), rna.astype("Float32").mask(rna < 0)):
        assert_array_equal(classifier.predict_proba({"rna": view}), expected)


def test_unsorted_sparse_input_is_read_but_not_changed(classifier):
    view = sparse.csr_matrix((np.float32([1, 2, 3]), [2, 0, 2], [0, 3]), shape=(1, 6))
    expected = classifier.predict_proba({"rna": [[2, 0, 4, 0, 0, 0]]})
    assert_allclose(classifier.predict_proba({"rna": view}), expected, atol=1e-6)
    assert view.indices.tolist() == [2, 0, 2]


# A fresh process, whose peak of resident memory counts what C++ allocates as well. The peak in
# getrusage would not do, since it starts at that of the parent.
GROWTH_OF_PEAK = """
import re
import numpy as np
from manyview import EvidentialClassifier

def peak():
    return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])

X = np.random.default_rng(0).random((60_000, 500), dtype=np.float32)
X.flags.writeable = False
y = np.arange(len(X)) % 2
model = EvidentialClassifier(views={views}, hidden=4, epochs=1, n_jobs=1)
before = peak()
model.fit(X, y).predict(X)
print((peak() - before) / X.nbytes)
"""


@pytest.mark.parametrize("views", [None, [300, 200]])
def test_float32_is_not_copied(views):
    command = [sys.executable, "-c", GROWTH_OF_PEAK.format(views=views)]
    assert float(subprocess.check_output(command, env=ENVIRONMENT)) < 0.75


SLIPS = {
    "no view was given": lambda r, p: {},
    "'protein' has 50 rows but view 'rna' has 90": lambda r, p: {
        "rna": r.reset_index(drop=True),
        "protein": p[:50].reset_index(drop=True),
    },
    "view 'protein': the ID 'p000' stands at row 1 and again at row 2": lambda r, p: {
        "rna": r,
        "protein": p.iloc[[0, 0, 1]],
    },
    "view 2: row 1 has values and no ID; name it in the index": lambda r, p: [
        r,
        p.rename(index={"p000": None}),
    ],
    "shares no ID": lambda r, p: [r, p.rename(index="other {}".format)],
    "view 3 has no IDs.*make every view of X a data frame": lambda r, p: [r, p[::-1], p.to_numpy()],
    "view 2: Expected 2D array": lambda r, p: [r, np.ones(90)],
    "view 'rna', row 1, column 'rna0' is infinite": lambda r, p: {"rna": r.assign(rna0=np.inf)},
    "holds numbers, but 'lost' in row 'p089'": lambda r, p: [r.assign(x=[1] * 89 + ["lost"])],
}


@pytest.mark.parametrize(("message", "make"), SLIPS.items(), ids=SLIPS)
def test_a_slip_in_the_tables_is_named(cohort, message, make):
    frames, y = cohort
    with pytest.raises(ValueError, match=message):
        fit(make(*frames.values()), y)


def test_a_column_of_ids_is_named_and_not_saved(cohort, tmp_path):
    frames, y = cohort
    table, labels = frames["rna"].reset_index(), np.asarray(y)
    with pytest.warns(UserWarning, match="column 'id' is read as 90 categories"):
        model = fit([table], labels)
    model.save(tmp_path / "model")
    assert b"p089" not in (tmp_path / "model").read_bytes()
    with pytest.warns(UserWarning, match="rare or absent in training") as heard:
        chances = model.predict_proba([table])
        assert (model.predict_proba([table.assign(id=table.id + "x")]) == chances).all()
    assert len(heard) == 2


@pytest.mark.parametrize(
    ("views", "message"),
    [
        ([6, 5], r"widths \[6, 5\], but X has 10 columns"),
        ([6, [7, 8]], "all widths, or all lists"),
        ([[0], [10]], "does not fit the 10 columns"),
        ({"rna": ["rna0", "dna"]}, r"X lacks: \['dna'\]"),
    ],
)
def test_a_slip_in_views_is_named(cohort, views, message):
    frames, y = cohort
    with pytest.raises(ValueError, match=message):
        fit(as_one_frame(frames), y, views=views)


def test_a_few_absent_columns_are_missing_values(classifier, cohort):
    rna = cohort[0]["rna"]
    with pytest.warns(UserWarning, match="'rna0'"):
        found = classifier.predict_proba({"rna": rna.iloc[:, 1:].rename(columns=str.upper)})
    assert (found == classifier.predict_proba({"rna": rna.assign(rna0=np.nan)})).all()


def test_evenly_spaced_numbers_name_columns(cohort):
    frames, y = cohort
    spectrum = frames["rna"].set_axis(range(400, 400 + 5 * frames["rna"].shape[1], 5), axis=1)
    model = fit({"ir": spectrum}, y)
    backwards = model.predict_proba({"ir": spectrum.iloc[:, ::-1]})
    assert (backwards == model.predict_proba({"ir": spectrum})).all()


def test_a_slip_at_prediction_is_named(classifier, cohort):
    frames, _ = cohort
    with pytest.raises(ValueError, match="'dna' .* is none of the model's views"):
        classifier.predict({"dna": np.ones((2, 3))})
    with pytest.raises(ValueError, match="lacks .* of the model's columns: 'rna1'"):
        classifier.predict({"rna": frames["rna"].iloc[:, :1]})
    with pytest.raises(TypeError, match="column 'rna0' is of type datetime"):
        classifier.predict({"rna": frames["rna"].assign(rna0=pd.Timestamp(0))})
