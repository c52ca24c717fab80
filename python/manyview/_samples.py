"""Matching the rows of several tables, and of their labels, sample by sample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import column_or_1d

from manyview import _core
from manyview._anndata import are_default_names, cell_names, is_anndata, is_mudata, obs_column
from manyview._run import running
from manyview._sparse import SparseView
from manyview._table import Table, borrow, is_float_matrix, to_plain, to_table
from manyview._text import to_text, to_texts, without_missing_phrases


@dataclass
class Samples:
    """Views whose rows are the samples of `index`, in its order."""

    views: list[_core.View]
    index: pd.Index
    joined: bool = False  # true for separate frames, beside which a Series is matched by index
    has_order: bool = True  # false after a join, when the caller has no one order in mind
    annotated: Any = None  # the AnnData or MuData object that they come from

    def align(self, values: Any, what: str) -> NDArray[Any]:
        """One value for each sample, missing where `values` lacks the sample."""
        return without_missing_phrases(self._align(values, what), what)

    def column(self, name: str) -> pd.Series:
        """A column of `obs`."""
        if self.annotated is None:
            raise ValueError(f"{name!r} can name a column only of an AnnData or MuData object")
        return obs_column(self.annotated, name)

    def _align(self, values: Any, what: str) -> NDArray[Any]:
        values = self.column(values) if isinstance(values, str) else to_plain(values)
        if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
            values = values.iloc[:, 0]
        if self.joined and isinstance(values, pd.Series) and self._shares_ids(values.index, what):
            return self._align_by_index(values, what)
        if not self.has_order:
            raise ValueError(
                f"the tables list different samples, or in another order, so {what} cannot be "
                "matched by position; give a pandas Series indexed by sample"
            )
        column = _to_column(values)
        if len(column) != len(self.index):
            raise ValueError(f"{what} has {len(column)} values for {len(self.index)} samples")
        return column

    def texts(self, values: Any, what: str) -> list[str]:
        """Optional labels or groups, as the core takes them."""
        return [] if values is None else to_texts(self.align(values, what))

    def covariates(self, table: Any) -> list[_core.Covariate]:
        """Each column of an optional table, or each named column of `obs`."""
        names = [table] if isinstance(table, str) else [] if table is None else table
        is_named = isinstance(names, list) and all(isinstance(name, str) for name in names)
        columns = zip(names, names) if is_named else pd.DataFrame(table).items()
        return [_core.Covariate(str(name), self.texts(cells, str(name))) for name, cells in columns]

    def cohort(self, **known: Any) -> _core.Cohort:
        """These views, with the lists of `SampleInfo` that are `known`. Runs every check."""
        is_named = not known.get("is_new") or known.get("batches")  # in a message
        if is_named and not isinstance(self.index, pd.RangeIndex):
            known.setdefault("ids", to_texts(self.index.to_flat_index().to_numpy()))
        info = _core.SampleInfo()
        for name, value in known.items():
            setattr(info, name, value)
        with running(1, verbose=False, training=False) as run:
            return _core.Cohort(self.views, info, run)

    def numbers(self, values: Any, what: str) -> list[float]:
        """Optional weights or measurements, as the core takes them. A missing one is NaN."""
        if values is None:
            return []
        column = pd.Series(self.align(values, what))
        if column.dtype.kind in "cmM":
            raise ValueError(
                f"{what} has the type {column.dtype}; give plain numbers, such as days"
            )
        try:
            column = pd.to_numeric(column)
        except ValueError as error:
            raise ValueError(f"{what} must be numbers: {error}") from None
        return list(column.to_numpy(float, na_value=np.nan))

    def _shares_ids(self, index: pd.Index, what: str) -> bool:
        """Row numbers count as IDs only where the other index was plainly cut from them."""
        if are_default_names(self.index) and self.has_order:
            return bool(index.isin(self.index).all() or self.index.isin(index).all())
        if _is_row_numbers(index) == _is_row_numbers(self.index):
            return not _is_row_numbers(index)
        inside, around = index.isin(self.index).all(), self.index.isin(index).all()
        if inside and around and self.has_order and not index.equals(self.index):
            raise ValueError(
                f"{what} numbers its rows in another order than the tables do; match it by index "
                "with reindex(sample_ids(X)), or by position with to_numpy()"
            )
        return bool(inside or around)

    def _align_by_index(self, values: pd.Series, what: str) -> NDArray[Any]:
        if values.index.equals(self.index):
            return _to_column(values)
        ids = self.index[~self.index.to_flat_index().isna()].unique()
        parts = [("X", ids), (what, values.index)]
        rows = _join_rows(parts, view_count=1, labels=to_texts(values))[1]
        by_id = pd.Series(values.astype(object).array.take(rows, allow_fill=True), ids, object)
        return by_id.reindex(self.index).to_numpy()


def _to_column(values: Any) -> NDArray[Any]:
    # As objects, a missing value neither turns integers into floats nor becomes the text "nan".
    if isinstance(values, list | tuple | pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        objects = np.asarray(values, dtype=object)
        values = objects if pd.isna(objects).any() else np.asarray(values)
    return np.asarray(column_or_1d(values, warn=True))


def separate_views(X: Any) -> list[tuple[str, Any]] | None:
    """The names and tables of an `X` that holds several. None when it is one table."""
    if is_mudata(X):
        return list(X.mod.items())
    if is_anndata(X) or (isinstance(X, SparseView) and X.index is not None):
        return [("", X)]
    if isinstance(X, Mapping) and not hasattr(X, "shape"):  # SciPy's DOK matrix is a dict too
        return [(str(name), view) for name, view in X.items()]
    if isinstance(X, list | tuple) and len(X) > 0 and (is_anndata(X[0]) or np.ndim(X[0]) == 2):
        return [("", view) for view in X]
    return None


def are_float_matrices(X: Any) -> bool:
    """Whether `X` is a list or dict of plain arrays of floats."""
    arrays = X.values() if type(X) is dict else X if type(X) in (list, tuple) else ()
    return len(arrays) > 0 and all(map(is_float_matrix, arrays))


def of_matrices(X: Any) -> Samples:
    named = X.items() if type(X) is dict else [("", array) for array in X]
    views = [_core.View(str(name), borrow(array), []) for name, array in named]
    return Samples(views, pd.RangeIndex(len(next(iter(named))[1])))


def side_by_side(views: list[tuple[str, Any]], model: Sequence[_core.ViewSchema]) -> Samples:
    """Views cut from one table. As all over scikit-learn, labels match its rows by position."""
    tables = _to_tables(views, model)
    return Samples(_as_they_are(tables), _own_index(tables))


def join(
    views: list[tuple[str, Any]],
    order: pd.Index | None,
    training: bool,
    model: Sequence[_core.ViewSchema] = (),
) -> Samples:
    """Match tables by index, keeping every sample, in `order` or else as they first appear."""
    if not training:  # a named view that no sample has is simply missing
        given = [(name, view) for name, view in views if not (name and view is None)]
        views = [(name, view) for name, view in given if not (name and _has_no_rows(view))] or given
    tables = _to_tables(views, model)
    indexes = [table.index for table in tables if table.index is not None]
    index = _own_index(tables) if order is None else order
    # A MuData object has itself joined its modalities by their names, whatever those are.
    numbered = all(
        _is_row_numbers(own) or (order is None and are_default_names(own)) for own in indexes
    )
    if numbered or all(map(index.equals, indexes)):
        return Samples(_as_they_are(tables), index, joined=bool(indexes))
    parts = [
        (
            f"view {table.name or number!r}",
            table.values.rows if table.index is None else table.index,
        )
        for number, table in enumerate(tables, 1)
    ]
    rows = _join_rows(parts, len(parts), training)
    index = _joined_index(indexes, rows[[table.index is not None for table in tables]])
    if order is not None:
        ordered = order.append(index).unique()
        positions = index.get_indexer(ordered)
        index, rows = ordered, np.where(positions < 0, -1, rows[:, positions])
    aligned = [
        _core.View(table.name, table.values.select_rows(own), table.columns)
        for table, own in zip(tables, rows)
    ]
    return Samples(aligned, index, joined=True, has_order=order is not None)


def sample_ids(X: Any) -> pd.Index:
    """The samples of `X`, in the order in which every result lists them.

    Parameters
    ----------
    X : views
        Anything that the estimators take.

    Returns
    -------
    pandas.Index
        For data frames, the union of their indexes in order of first appearance.
        For arrays, the row numbers from 0.
    """
    views = separate_views(X) or [("", X)]
    return join(views, cell_names(X), training=False).index


def _to_tables(views: list[tuple[str, Any]], model: Sequence[_core.ViewSchema]) -> list[Table]:
    if not views:
        raise ValueError("no view was given; give at least one")
    tables = []
    for number, (name, view) in enumerate(views, 1):
        try:
            tables.append(to_table(name, view, model))
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"view {name or number!r}: {error}") from None
    return tables


def _has_no_rows(view: Any) -> bool:
    return getattr(view, "shape", ())[:1] == (0,)


def _as_they_are(tables: list[Table]) -> list[_core.View]:
    return [_core.View(table.name, table.values, table.columns) for table in tables]


def _own_index(tables: list[Table]) -> pd.Index:
    indexes = (table.index for table in tables if table.index is not None)
    return next(indexes, pd.RangeIndex(tables[0].values.rows))


def _is_row_numbers(index: pd.Index) -> bool:
    """True for the index that pandas gives a table that has no IDs."""
    unnamed_range = isinstance(index, pd.RangeIndex) and index.name is None
    return unnamed_range and index.equals(pd.RangeIndex(len(index)))


def _join_rows(
    parts: Sequence[tuple[str, pd.Index | int]],
    view_count: int,
    training: bool = False,
    labels: Sequence[str] = (),
) -> NDArray[np.intp]:
    """Each part's row for each sample, or -1. A part has a name, and IDs or a number of rows.

    The parts after the views have these `labels`.
    """
    indexes = [rows.to_flat_index() for _, rows in parts if not isinstance(rows, int)]
    # IDs that pandas takes as equal, such as one instant in two time zones, get one spelling.
    codes, distinct = pd.factorize(indexes[0].append(indexes[1:]))
    spellings = np.array([*(to_text(value) or '""' for value in distinct), ""], dtype=object)
    ids = iter(np.split(spellings[codes], np.cumsum([len(index) for index in indexes])))
    given = []
    for number, (name, rows) in enumerate(parts):
        count, own = (rows, []) if isinstance(rows, int) else (len(rows), next(ids).tolist())
        given.append((name, count, own, list(labels) if number >= view_count else []))
    with running(1, verbose=False, training=True) as run:  # labels to spare need no warning
        return _core.join_rows(given, view_count, training, run)


def _joined_index(indexes: list[pd.Index], rows: NDArray[np.intp]) -> pd.Index:
    """Each sample's ID, with its type, from the first table that has the sample."""
    first = (rows >= 0).argmax(axis=0)
    starts = np.cumsum([0, *map(len, indexes)])
    return indexes[0].append(indexes[1:])[starts[first] + rows[first, np.arange(len(first))]]
