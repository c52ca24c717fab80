"""A model of each kind and format version still opens, and answers as when it was saved."""

import platform
import runpy
from pathlib import Path

import pandas as pd
import pytest

FIXTURES = Path(__file__).parents[1] / "fixtures"
MODELS = sorted(FIXTURES.glob("*/*.model"))
CALLS = runpy.run_path(str(FIXTURES / "make.py"))["CALLS"]
ANSWERS = [
    (model, answers) for model in MODELS for answers in model.parent.glob(f"{model.stem}.*.csv")
]


def test_every_model_has_its_answers():
    assert len({model for model, _ in ANSWERS}) == len(MODELS) >= 27


@pytest.mark.parametrize(("model", "answers"), ANSWERS, ids=lambda path: path.name)
def test_a_saved_model_answers_the_same(folder, monkeypatch, model, answers):
    monkeypatch.chdir(model.parent)
    if platform.machine() == "x86_64":  # the answers are promised on one instruction set
        monkeypatch.setenv("MANYVIEW_SIMD", "AVX2")
    call = CALLS[answers.suffixes[0].strip(".")]
    now = folder.table(f"{call} {model.name} levels.csv clinic.csv words.csv")
    then = pd.read_csv(answers, dtype={"id": str, "label": str}, index_col="id")
    pd.testing.assert_frame_equal(now[then.columns], then, rtol=0, atol=1e-5, check_dtype=False)
