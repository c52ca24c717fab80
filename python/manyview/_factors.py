"""Sparse linear factors of several views."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from manyview import _core, _parameters
from manyview._base import MultiViewEstimator
from manyview._columns import Layout
from manyview._result import to_frame


class Factors(TransformerMixin, MultiViewEstimator):
    """Finds what varies across the samples, as factors that each load on some views and columns.

    `X` and the other parameters are as for `BottleneckEmbedder`.

    Parameters
    ----------
    n_components : int or "auto"
        "auto" keeps the factors that stand out from noise, up to 20. There may be none.

    Attributes
    ----------
    n_components_ : int
        The number of factors, which are named f1, f2 and so on by falling variance explained.
    loadings_ : DataFrame
        A row for each view and column, and a column for each factor. Many are 0.
    variance_explained_ : DataFrame
        A row for each factor, with its share of each view's variance.
    stability_ : Series
        Each factor's correlation with its twin in fits that had not seen the samples.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> Factors(2, views={"a": 6, "b": 7}).fit(load_wine().data).variance_explained_.shape
    (2, 2)
    """

    _model: _core.Factors
    _kind = "factors"

    def __init__(
        self,
        n_components: int | Literal["auto"] = "auto",
        *,
        views: Layout | None = None,
        layer: str | Mapping[str, str] | None = None,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.views = views
        self.layer = layer
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def fit(self, X: Any, y: Any = None, *, batch: Any = None) -> "Factors":
        """Learn the factors of the views `X`. `y` is ignored.

        `batch` has each sample's batch, whose own column means the factors leave out.
        """
        count = None if self.n_components == "auto" else self.n_components
        with self._fitting():
            options = _parameters.fill(_core.FactorOptions(), vars(self) | {"n_components": count})
            cohort = self._cohort(self._samples(X, training=True), batch)
            with self._run(training=True) as run:
                self._adopt(_core.Factors.train(cohort, options, run))
        return self

    def fit_transform(self, X: Any, y: Any = None, *, batch: Any = None) -> Any:
        """Learn from the views `X`, and give their factors. `y` is ignored."""
        return self.fit(X, batch=batch).transform(X, batch=batch)

    def transform(self, X: Any, *, batch: Any = None) -> NDArray[np.float32]:
        """Each sample's factors, from any subset of the model's views. No view at all gives NaN.

        The samples of a new batch are centred together, so give them in one call.
        """
        samples = self._samples(X)
        with self._run() as run:
            return self._with_ids(self._model.project(self._cohort(samples, batch), run), samples)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The columns of `transform`: f1, f2 and so on."""
        check_is_fitted(self)
        return np.array(self.loadings_.columns, dtype=object)

    def _adopt(self, model: _core.Model) -> dict[str, Any]:
        described = super()._adopt(_core.Factors(model))
        self.n_components_ = described["factors"]
        self.loadings_ = to_frame(self._model.loadings()).set_index(["view", "column"])
        shares = {view["name"]: view["variance_explained"] for view in described["views"]}
        self.variance_explained_ = pd.DataFrame(shares, self.loadings_.columns, dtype=float)
        self.stability_ = pd.Series(described["stability"], self.loadings_.columns, float)
        return described

    def _restore(self, described: Mapping[str, Any], extras: Mapping[str, Any]) -> None:
        super()._restore(described, extras)
        self.n_components = described["options"]["factors"] or "auto"
