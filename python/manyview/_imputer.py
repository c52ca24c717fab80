"""Filling in missing views and cells."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import OneToOneFeatureMixin, TransformerMixin

from manyview import _columns, _core, _parameters
from manyview._anndata import is_anndata, is_mudata, with_layer
from manyview._base import MultiViewEstimator
from manyview._columns import Layout
from manyview._result import to_frame
from manyview._samples import separate_views
from manyview._sparse import SparseView
from manyview._table import to_plain


class Imputer(OneToOneFeatureMixin, TransformerMixin, MultiViewEstimator):
    """Fills in whole views from the others, and single cells from the rest of their row.

    `X` and the parameters are as for `BottleneckEmbedder`.

    Attributes
    ----------
    quality_ : DataFrame
        For each view and column, how many training cells were missing and are `filled`, and the
        `r_squared` of known cells that were hidden as those are. After `load`, call `quality`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X = load_iris().data
    >>> X[0, 2:] = float("nan")
    >>> bool(1 < Imputer(views=[2, 2]).fit_transform(X)[0, 2] < 2)
    True
    """

    _model: _core.Imputer
    _kind = "imputer"

    def __init__(
        self,
        *,
        views: Layout | None = None,
        layer: str | Mapping[str, str] | None = None,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.views = views
        self.layer = layer
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Any, y: Any = None) -> "Imputer":
        """Learn each of the views `X` from the others, and from itself. `y` is ignored."""
        with self._fitting():
            options = _parameters.fill(_core.ImputerOptions(), vars(self))
            cohort = self._cohort(self._samples(X, training=True))
            with self._run(training=True) as run:
                self._adopt(_core.Imputer.train(cohort, options, run))
            self.quality_ = self._quality(cohort)
        return self

    def transform(self, X: Any) -> Any:
        """The views in the form that they came in, with a row for every sample and no gap.

        A dict or a MuData object gives a dict of all the model's views, and a list gives a list of
        them. Known cells are unchanged, and a sparse matrix stays sparse.
        """
        samples = self._samples(X)
        with self._run() as run:
            filled = self._model.fill(self._cohort(samples), run)
        data = with_layer(X, self.layer) if is_anndata(X) else X
        if (isinstance(X, Mapping) and not hasattr(X, "shape")) or is_mudata(X):
            given = dict(separate_views(data) or ())
            named = dict(zip(_core.respell(list(given), self.view_names_), given.values()))
            return {view.name: _like(named.get(view.name), view, samples.index) for view in filled}
        if isinstance(X, list | tuple) and (parts := separate_views(X)):
            tables = (
                [table for _, table in parts] if len(parts) == len(filled) else [None] * len(filled)
            )
            return [_like(table, view, samples.index) for table, view in zip(tables, filled)]
        return self._as_one(to_plain(data), filled, samples.index)

    def quality(self, X: Any) -> pd.DataFrame:
        """As `quality_`, for the gaps of these views."""
        return self._quality(self._cohort(self._samples(X)))

    def _quality(self, cohort: _core.Cohort) -> pd.DataFrame:
        return to_frame(self._model.quality(cohort)).set_index(["view", "column"])

    def _as_one(self, table: Any, filled: list[_core.View], index: pd.Index) -> Any:
        table = table if hasattr(table, "shape") else np.asarray(table)
        names = getattr(table, "columns", None)
        if self.views is not None:
            groups = _columns.resolve(
                self.views, table.shape[1], getattr(self, "feature_names_in_", names)
            )
            places = [positions for _, positions in groups]
        elif isinstance(names, pd.MultiIndex):
            places = [
                list(np.flatnonzero(names.get_level_values(0).map(str) == view.name))
                for view in filled
            ]
        elif len(filled) == 1:
            return _like(table, filled[0], index)
        else:  # one view of several
            return {view.name: _like(None, view, index) for view in filled}
        whole = sparse.csc_array(table) if sparse.issparse(table) else table
        pieces = [
            _like(_columns.take(whole, own), view, index)
            for own, view in zip(places, filled)
            if own
        ]
        used = [position for own in places for position in own]
        order = len(used) + np.arange(table.shape[1])  # a column of no view stays as it is
        order[used] = np.arange(len(used))
        if isinstance(table, pd.DataFrame):
            return pd.concat([*pieces, table], axis=1).iloc[:, order]
        if sparse.issparse(table):
            return _with_names(
                sparse.hstack([*pieces, whole], "csc")[:, order].tocsr(), table, index
            )
        return np.hstack([*pieces, table])[:, order]

    def _adopt(self, model: _core.Model) -> dict[str, Any]:
        return super()._adopt(_core.Imputer(model))


def _like(given: Any, view: _core.View, index: pd.Index) -> Any:
    """The core holds float32, so known cells are taken from the table that was `given`."""
    given = to_plain(given)
    if sparse.issparse(given):
        rows, step = np.arange(len(index)), 1 + 4_000_000 // view.values.cols
        chunks = (view.values.select_rows(rows[at : at + step]).to_numpy() for at in rows[::step])
        return _with_names(
            sparse.vstack([sparse.csr_array(chunk) for chunk in chunks], "csr"), given, index
        )
    values = view.values.to_numpy()
    if given is not None and not isinstance(given, pd.DataFrame | pd.Series):
        known = np.ma.filled(
            np.ma.asarray(given, np.result_type(np.float32, _number_type(given))), np.nan
        )
        return np.where(np.isnan(known), values, known)
    return _as_frame(None if given is None else pd.DataFrame(given), view.columns, values, index)


def _number_type(table: Any) -> Any:
    dtype = np.asarray(table).dtype
    return dtype if dtype.kind in "biuf" else float


def _as_frame(
    given: pd.DataFrame | None,
    columns: list[_core.Column],
    values: NDArray[np.float32],
    index: pd.Index,
) -> pd.DataFrame:
    frame = pd.DataFrame(values, index)
    if given is not None and (given.index.equals(index) or given.index.is_unique):
        numbers = given.set_axis(frame.columns, axis=1).select_dtypes("number").astype(float)
        known = numbers if given.index.equals(index) else numbers.reindex(index)
        frame = frame.astype(float)
        frame[known.columns] = np.where(known.isna(), frame[known.columns], known)
    for j, column in enumerate(columns):
        if column.levels:
            levels = np.array([*column.levels, None], object)
            frame[j] = pd.Categorical(levels[np.nan_to_num(values[:, j], nan=-1).astype(int)])
    names = [column.name or j for j, column in enumerate(columns)] or frame.columns
    return frame.set_axis(names if given is None else given.columns, axis=1)


def _with_names(matrix: Any, given: Any, index: pd.Index) -> Any:
    if not isinstance(given, SparseView):
        return matrix
    return SparseView(matrix, index=index, columns=given.columns)
