"""Times to an event, with survival curves."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from manyview import _core
from manyview._samples import Samples
from manyview._supervised import SupervisedEstimator
from manyview._table import to_plain


@dataclass(frozen=True, eq=False)
class SurvivalCurve:
    """The chance `y` of no event up to each time `x`. Call it for the chance at any time.

    Past the follow-up that is `beyond`: NaN, unless release 0.2 or earlier trained the model.
    """

    x: NDArray[np.float64]
    y: NDArray[np.float64]
    beyond: float = np.nan

    def __call__(self, time: ArrayLike) -> Any:
        start = np.nan if np.isnan(self.y[0]) else 1
        step = np.searchsorted(self.x, time, side="right") + (np.asarray(time) > self.x[-1])
        return np.concatenate([[start], self.y, [self.beyond]])[step]


class EvidentialSurvival(SupervisedEstimator):
    """Predicts the time to an event from several views, with a survival curve for each sample.

    It follows scikit-survival's conventions without needing it. `X` is as for
    `EvidentialClassifier`: NaN is a missing value, and any sample may lack any view.

    `y` is a structured array or a data frame of two columns: whether the event happened, and the
    time of the event or of the last visit.

    Parameters
    ----------
    views, layer, panel, require, experts, random_state, n_jobs, verbose
        As for `EvidentialClassifier`.
    epochs, batch_size, learning_rate, hidden : optional
        The same, for the networks that cohorts of more than 2,500 samples get.

    Attributes
    ----------
    unique_times_ : ndarray
        The times at which the curves step, and last the end of the follow-up.
    view_names_ : list of str
        The views, named "view1", "view2" and so on if `X` did not name them.
    sources_ : DataFrame
        For each view, and each expert that joins views, its out-of-fold concordance alone as
        `score`, and its `weight` in the fused answer.
    panel_ : DataFrame
        With `panel`: each chosen `view` and `column`, and the `frequency` with which half of the
        samples choose it.
    loss_curves_ : dict of ndarray
        The mean loss of each epoch, for each network.

    Examples
    --------
    >>> random = np.random.default_rng(0)
    >>> X = random.normal(size=(200, 5))
    >>> death = random.exponential(np.exp(-2 * X[:, 0]))
    >>> y = pd.DataFrame({"event": death < 3, "time": np.minimum(death, 3)})
    >>> EvidentialSurvival().fit(X[:150], y[:150]).score(X[150:], y[150:]) > 0.75
    True
    """

    _kind = "survival"

    @property
    def unique_times_(self) -> NDArray[np.float64]:
        return np.array(self._model.times())

    def predict(self, X: Any) -> NDArray[np.float64]:
        """The log of each sample's hazard ratio: higher is sooner. NaN for one with no view."""
        return np.asarray(self._answers(self._samples(X))["risk"])

    def predict_survival_function(self, X: Any, return_array: bool = False) -> NDArray[Any]:
        """Each sample's chance of no event over time.

        Returns an array of step functions, each with its times `x` and its chances `y`. With
        `return_array`, it is a row of chances for each sample, at `unique_times_`.
        """
        risks, times = self.predict(X), self.unique_times_
        chances = self._model.survival(risks, times)
        if return_array:
            return chances
        beyond = self._model.survival(risks, np.array([np.inf]))[:, 0]
        return np.fromiter(map(partial(SurvivalCurve, times), chances, beyond), object)

    def predict_uncertainty(self, X: Any, times: Sequence[float] = ()) -> pd.DataFrame:
        """The table that `manyview predict` writes, indexed by sample.

        Parameters
        ----------
        X : views
            Any subset of the model's views.
        times : sequence of float
            The times at which to give the chance of no event.

        Returns
        -------
        DataFrame
            `risk`, `median_time` (missing when it lies past the follow-up), `vacuity` (the share
            of the model that is missing or distrusted), `conflict` (the views may be of two
            samples), `s_<time>` and `trust_<view>`.
        """
        at = np.array(times, dtype=float, ndmin=1)
        if not np.all(at >= 0):
            raise ValueError(f"times must be numbers from 0, not {times!r}")
        return self._table(X, times=at if len(at) else None)

    def score(self, X: Any, y: Any) -> float:
        """Harrell's concordance on the samples that have a follow-up and a view."""
        samples = self._samples(X)
        known = self._outcomes(samples, y)
        return _core.concordance(
            self._answers(samples)["risk"].tolist(), known["values"], known["statuses"]
        )

    def _outcomes(self, samples: Samples, y: Any) -> dict[str, Any]:
        return follow_ups(samples, y)


def follow_ups(samples: Samples, y: Any) -> dict[str, Any]:
    """The status comes first, as in scikit-survival, unless only the other has two values."""
    y = to_plain(y)
    if isinstance(y, tuple | list) and all(isinstance(name, str) for name in y):
        columns = [samples.column(name) for name in y]
    elif isinstance(y, pd.DataFrame):
        columns = [column for _, column in y.items()]
    else:
        columns = [y[name] for name in getattr(getattr(y, "dtype", None), "names", None) or ()]
    if len(columns) != 2:
        raise ValueError(
            "y must be a data frame or a structured array of two columns, the event and the time"
        )
    event, time = sorted(columns, key=lambda column: pd.Series(column).nunique() > 2)
    times, statuses = samples.numbers(time, "the time"), samples.texts(event, "the event")
    # In a structured array, true is the event whatever its name, as in scikit-survival.
    name = str(getattr(event, "name", ""))
    return {"task": "survival", "values": times, "statuses": statuses, "status_name": name}
