"""Models of every format version, opened and saved again."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import manyview

FIXTURES = Path(__file__).parents[1] / "fixtures"
FROM_PYTHON = FIXTURES / "format-1-python/cut.safetensors"


@pytest.mark.parametrize(
    "path", sorted(FIXTURES.glob("*/*.model")), ids=lambda path: f"{path.parent.name}/{path.name}"
)
def test_a_model_saved_again_answers_the_same(path, command, tmp_path):
    manyview.load(path).save(tmp_path / "again")
    kind = command(f"inspect {path} --json").split('"')[3]
    verbs = {"embedder": "embed", "clusterer": "cluster", "factors": "factors", "imputer": "impute"}
    call = f"{verbs[kind]} --model" if kind in verbs else "predict"
    views = " ".join(str(path.parent / f"{name}.csv") for name in ("levels", "clinic", "words"))

    def answers(model):
        printed = command(f"{call} {model} {views}" + " -o filled" * (kind == "imputer"))
        return printed, {file.name: file.read_text() for file in tmp_path.glob("filled/*")}

    assert answers("again") == answers(path)
    assert command("inspect again --json") == command(f"inspect {path} --json")
    is_old = int(path.parent.name.split("-")[1]) < 4
    assert json.loads(command("inspect again --json"))["holds_samples"] is is_old
    assert ("holds samples" in command("inspect again")) is is_old


def test_a_new_model_holds_no_samples(classifier, command, tmp_path):
    classifier.save(tmp_path / "new")
    assert json.loads(command("inspect new --json"))["holds_samples"] is False
    assert "holds samples" not in command("inspect new")


def test_version_1_keeps_what_python_added(tmp_path):
    table = pd.read_csv(FROM_PYTHON.with_suffix(".csv"))
    manyview.load(FROM_PYTHON).save(tmp_path / "again")
    for model in map(manyview.load, (FROM_PYTHON, tmp_path / "again")):
        assert_array_equal(model.classes_, np.array([False, True]), strict=True)
        assert_allclose(model.predict_proba(table[list("abcd")])[:, 1], table.p, atol=1e-5)


def test_damage_to_what_python_added_is_refused(tmp_path):
    (tmp_path / "model").write_bytes(FROM_PYTHON.read_bytes().replace(b"[0, 2]", b"[0, 1]"))
    with pytest.raises(ValueError, match="damaged"):
        manyview.load(tmp_path / "model")
