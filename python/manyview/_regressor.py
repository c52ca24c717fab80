"""Measurements, with intervals."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score

from manyview._parameters import DEFAULT_COVERAGE
from manyview._samples import Samples
from manyview._supervised import SupervisedEstimator


class EvidentialRegressor(RegressorMixin, SupervisedEstimator):
    """Predicts a measurement from several views, with an interval.

    `X` is as for `EvidentialClassifier`: NaN is a missing value, and any sample may lack any view.

    Parameters
    ----------
    views, layer, panel, require, experts, random_state, n_jobs, verbose
        As for `EvidentialClassifier`.
    epochs, batch_size, learning_rate, hidden : optional
        The same, for the networks that cohorts of more than 2,500 samples get.

    Attributes
    ----------
    view_names_ : list of str
        The views, named "view1", "view2" and so on if `X` did not name them.
    sources_ : DataFrame
        For each view, and each expert that joins views, its out-of-fold R² alone as `score`, and
        its `weight` in the fused answer.
    panel_ : DataFrame
        With `panel`: each chosen `view` and `column`, its `direction`, and the `frequency` with
        which half of the samples choose it.
    loss_curves_ : dict of ndarray
        The mean loss of each epoch, for each network.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = EvidentialRegressor(views={"clinic": 4, "serum": 6}).fit(X[:350], y[:350])
    >>> model.score(X[350:], y[350:]) > 0.45
    True
    """

    _kind = "regressor"

    def predict(self, X: Any) -> NDArray[np.float64]:
        """The value of each sample, from any subset of the views. NaN for a sample with none."""
        return np.asarray(self._answers(self._samples(X))["value"])

    def predict_uncertainty(self, X: Any, coverage: float = DEFAULT_COVERAGE) -> pd.DataFrame:
        """The table that `manyview predict` writes, indexed by sample.

        Parameters
        ----------
        X : views
            Any subset of the model's views.
        coverage : float
            How often the interval should hold the true value.

        Returns
        -------
        DataFrame
            `value`, the interval from `lower` to `upper`, `vacuity` (the share of the model that
            is missing or distrusted), `conflict` (the views may be of two samples) and
            `trust_<view>`.
        """
        return self._table(X, coverage=coverage)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² on the samples that have a measurement and a view."""
        samples = self._samples(X)
        truth, predicted = np.array(samples.numbers(y, "y")), self._answers(samples)["value"]
        known = ~np.isnan(truth + predicted)
        if sample_weight is not None:
            sample_weight = np.array(samples.numbers(sample_weight, "sample_weight"))[known]
        return float(r2_score(truth[known], predicted[known], sample_weight=sample_weight))

    def _outcomes(self, samples: Samples, y: Any) -> dict[str, Any]:
        return {"task": "regress", "values": samples.numbers(y, "y")}
