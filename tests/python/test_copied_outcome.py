"""A column that gives a measurement away."""

import warnings

import pytest

from manyview import EvidentialRegressor


def test_a_regressor_warns_of_a_column_that_copies_the_outcome(cohort):
    frames, _ = cohort
    dose = frames["rna"]["rna0"] + frames["protein"]["protein0"]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        EvidentialRegressor().fit(frames, dose)
    frames["protein"]["given"] = dose
    with pytest.warns(
        UserWarning, match="'protein': a column alone gives the outcome.*'given'"
    ) as heard:
        EvidentialRegressor().fit(frames, dose)
    assert len(heard) == 1
