"""Matching the rows of several tables, and of their labels, sample by sample."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import column_or_1d

from manyview import _core
from manyview._table import Table, to_table
from manyview._text import to_texts


@dataclass
class Samples:
    """Views whose rows are the samples of `index`, in its order."""

    views: list[_core.View]
    index: pd.Index
    joined: bool = False  # true for separate frames, beside which a Series is matched by index
    has_order: bool = True  # false after a join, when the caller has no one order in mind

    def align(self, values: Any, what: str) -> NDArray[Any]:
        """One value for each sample, missing where `values` lacks the sample."""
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

    def _shares_ids(self, index: pd.Index, what: str) -> bool:
        """Row numbers count as IDs only where the other index was plainly cut from them."""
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
        _require_unique(values.index, what)
        _require_shared(values.index, self.index, what)
        return values.astype(object).reindex(self.index).to_numpy()


def _to_column(values: Any) -> NDArray[Any]:
    # As objects, a missing value neither turns integers into floats nor becomes the text "nan".
    if isinstance(values, list | tuple | pd.Series | pd.Categorical):
        objects = np.asarray(values, dtype=object)
        values = objects if pd.isna(objects).any() else np.asarray(values)
    return np.asarray(column_or_1d(values, warn=True))


def separate_views(X: Any) -> list[tuple[str, Any]] | None:
    """The names and tables of an `X` that holds several. None when it is one table."""
    if hasattr(X, "obs_names"):  # MuData or AnnData
        return list(X.mod.items()) if hasattr(X, "mod") else [("", X)]
    if isinstance(X, Mapping) and not hasattr(X, "shape"):  # SciPy's DOK matrix is a dict too
        return [(str(name), view) for name, view in X.items()]
    if isinstance(X, list | tuple) and len(X) > 0 and np.ndim(X[0]) == 2:
        return [("", view) for view in X]
    return None


def side_by_side(views: list[tuple[str, Any]]) -> Samples:
    """Views cut from one table. As all over scikit-learn, labels match its rows by position."""
    tables = _to_tables(views)
    return Samples(_as_they_are(tables), _own_index(tables))


def join(views: list[tuple[str, Any]], order: pd.Index | None, training: bool) -> Samples:
    """Match tables by index, keeping every sample, in `order` or else as they first appear."""
    if not training:  # a named view that no sample has is simply missing
        views = [(name, view) for name, view in views if not (name and _has_no_rows(view))]
    tables = _to_tables(views)
    indexes = [table.index for table in tables if table.index is not None]
    index = _own_index(tables) if order is None else order
    if all(map(_is_row_numbers, indexes)) or all(map(index.equals, indexes)):
        return Samples(_as_they_are(tables), index, joined=bool(indexes))
    if len(indexes) < len(tables):
        raise ValueError(
            "the data frames differ in their index, so an array among them cannot be matched; "
            "make every view a data frame indexed by sample"
        )
    for i, own in enumerate(indexes):
        what = f"view {tables[i].name or i + 1!r}"
        _require_unique(own, what)
        if training and len(indexes) > 1:
            _require_shared(own, _union(indexes[:i] + indexes[i + 1 :]), what)
    index = _union([index, *indexes])
    aligned = [
        _core.View(table.name, table.values.select_rows(own.get_indexer(index)), table.columns)
        for table, own in zip(tables, indexes)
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
    return join(views, getattr(X, "obs_names", None), training=False).index


def _to_tables(views: list[tuple[str, Any]]) -> list[Table]:
    if not views:
        raise ValueError("no view was given; give at least one")
    tables = []
    for number, (name, view) in enumerate(views, 1):
        try:
            tables.append(to_table(name, view))
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"view {name or number!r}: {error}") from None
    return tables


def _has_no_rows(view: Any) -> bool:
    return view is None or getattr(view, "shape", ())[:1] == (0,)


def _as_they_are(tables: list[Table]) -> list[_core.View]:
    return [_core.View(table.name, table.values, table.columns) for table in tables]


def _own_index(tables: list[Table]) -> pd.Index:
    indexes = (table.index for table in tables if table.index is not None)
    return next(indexes, pd.RangeIndex(tables[0].values.rows))


def _is_row_numbers(index: pd.Index) -> bool:
    """True for the index that pandas gives a table that has no IDs."""
    unnamed_range = isinstance(index, pd.RangeIndex) and index.name is None
    return unnamed_range and index.equals(pd.RangeIndex(len(index)))


def _union(indexes: list[pd.Index]) -> pd.Index:
    return indexes[0].append(indexes[1:]).unique()


def _require_unique(index: pd.Index, what: str) -> None:
    if index.to_flat_index().hasnans:
        raise ValueError(f"{what} has a row with no ID; name it, or drop it")
    if not index.is_unique:
        repeated = index[index.duplicated()].tolist()[0]
        raise ValueError(f"{what} repeats the ID {repeated!r}; keep one row for each sample")


def _require_shared(index: pd.Index, others: pd.Index, what: str) -> None:
    if not index.isin(others).any():
        raise ValueError(
            f"{what} shares no ID with the other tables: it has {index[:2].tolist()}, and they "
            f"have {others[:2].tolist()}; index all of them by the same IDs, of the same type"
        )
