"""A model of each kind and format version still opens, and answers as when it was saved."""

import io
import runpy
import subprocess
from pathlib import Path

import pandas as pd
import pytest

FIXTURES = Path(__file__).parents[1] / "fixtures"
MODELS = sorted(FIXTURES.glob("*/*.model"))
MAKE = runpy.run_path(str(FIXTURES / "make.py"))
VERSION = subprocess.check_output([*MAKE["PROGRAM"], "--version"], env=MAKE["ENVIRONMENT"])
TOLERANCE = 1e-5 if b"(AVX2)" in VERSION else 1e-3
ANSWERS = [
    (model, answers) for model in MODELS for answers in model.parent.glob(f"{model.stem}.*.csv")
]


def test_every_model_has_its_answers():
    assert len({model for model, _ in ANSWERS}) == len(MODELS) >= 27


@pytest.mark.parametrize(("model", "answers"), ANSWERS, ids=lambda path: path.name)
def test_a_saved_model_answers_the_same(model, answers):
    call = MAKE["CALLS"][answers.suffixes[0].strip(".")]
    printed = io.StringIO(MAKE["run"](model.parent, f"{call} {model.name}"))
    now, then = (
        pd.read_csv(table, dtype={"id": str, "label": str}, index_col="id")
        for table in (printed, answers)
    )
    pd.testing.assert_frame_equal(
        now[then.columns], then, rtol=0, atol=TOLERANCE, check_dtype=False
    )
