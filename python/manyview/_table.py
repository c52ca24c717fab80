"""One array, sparse matrix, data frame or AnnData as the core's matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_bool_dtype, is_float_dtype, is_numeric_dtype, is_string_dtype
from scipy import sparse
from sklearn.utils import check_array

from manyview import _core
from manyview._anndata import is_anndata, to_labelled
from manyview._run import running
from manyview._sparse import SparseView
from manyview._text import to_text, to_texts

_ARROW_CELLS = ("decimal", "null", "string", "large_string")


@dataclass
class Table:
    """A view before its rows are matched with those of the others."""

    name: str
    values: _core.Matrix
    columns: list[_core.Column]
    index: pd.Index | None


def to_table(name: str, data: Any, model: Sequence[_core.ViewSchema]) -> Table:
    """Convert one view for a model with these views, if any. The core fills in an empty name."""
    data = to_plain(data)
    if isinstance(data, pd.DataFrame | pd.Series):
        return _from_frame(name, pd.DataFrame(data), model)
    if isinstance(data, SparseView):
        names = [] if data.columns is None else data.columns
        columns = [_core.Column(to_text(column), []) for column in names]
        return Table(name, _to_matrix(data), columns, data.index)
    return Table(name, _to_matrix(data), [], None)


def to_plain(data: Any) -> Any:
    """A table of Polars, Arrow, xarray or anndata as a data frame or `SparseView`."""
    if is_anndata(data):
        return to_labelled(data)
    is_foreign = not isinstance(data, pd.DataFrame | pd.Series) and hasattr(data, "to_pandas")
    return data.to_pandas() if is_foreign else data


def is_float_matrix(data: Any) -> bool:
    return type(data) is np.ndarray and data.ndim == 2 and data.dtype.kind == "f" and data.size > 0


def to_array(data: Any) -> Any:
    """A float32 array or CSR matrix, with no copy if it is one already."""
    if is_float_matrix(data):
        return data.astype(np.float32, copy=False)  # check_array takes longer than a lone row
    if isinstance(data, np.ma.MaskedArray):
        data = np.ma.filled(data.astype(np.float32), np.nan)
    if isinstance(data, SparseView):
        data = sparse.csr_array(data)
    return check_array(
        data, accept_sparse="csr", dtype=np.float32, ensure_all_finite=False, ensure_min_samples=0
    )


def _to_matrix(data: Any) -> _core.Matrix:
    array = to_array(data)
    if sparse.issparse(array):
        if not array.has_canonical_format:
            array = array.copy()
            array.sum_duplicates()
        return _core.Matrix.from_csr(array.shape[1], array.indptr, array.indices, array.data)
    return borrow(array)


def borrow(array: NDArray[Any]) -> _core.Matrix:
    """A dense array of floats, with no copy if its rows are contiguous float32."""
    array = array.astype(np.float32, copy=False)
    if array.strides[1] != array.itemsize or not array.flags.aligned:
        array = array.copy(order="C")  # the networks read whole rows, many times over
    return _core.Matrix.borrow(array)


def _from_frame(name: str, frame: pd.DataFrame, model: Sequence[_core.ViewSchema]) -> Table:
    columns = frame.columns
    numbered = isinstance(columns, pd.RangeIndex) and (columns.start, columns.step) == (0, 1)
    names = ["" if numbered else to_text(label) for label in columns.get_level_values(-1)]
    levels: list[list[str]] = [[] for _ in names]
    numbers = frame.copy(deep=False)
    header = names if any(names) else []
    known = _core.known_columns(model, name, header, len(names)) if model else []
    categorical = {position for position, one in enumerate(known) if one.is_categorical}
    for position, dtype in enumerate(frame.dtypes):
        if position not in categorical and _is_plain_number(dtype):
            continue
        column = _without_extension(frame.iloc[:, position], exact=position in categorical)
        if position in categorical and not _holds_rounded_numbers(column):
            values, levels[position] = _code_levels(column)
        elif _is_plain_number(column.dtype):
            values = column.to_numpy()
        else:
            values, levels[position] = _encode(column, known[position].least if known else np.nan)
        numbers.isetitem(position, values)
    numbers.columns = pd.RangeIndex(len(names))  # scikit-learn refuses names that repeat
    described = list(map(_core.Column, names, levels)) if any(names) or any(levels) else []
    return Table(name, _to_matrix(numbers), described, frame.index)


def _is_plain_number(dtype: Any) -> bool:
    if isinstance(dtype, pd.SparseDtype):  # as a matrix, its gaps would be zeros
        return bool(pd.notna(dtype.fill_value) and dtype.fill_value == 0 and dtype.kind != "b")
    return isinstance(dtype, np.dtype) and is_numeric_dtype(dtype) and not is_bool_dtype(dtype)


def _without_extension(column: pd.Series, exact: bool) -> pd.Series:
    """A nullable or Arrow-backed column as NumPy holds it, so that one set of rules serves.

    With `exact`, integers keep every digit.
    """
    dtype = column.dtype
    if isinstance(dtype, np.dtype | pd.CategoricalDtype):
        return column
    if isinstance(dtype, pd.SparseDtype):
        return column.sparse.to_dense()
    if dtype.kind == "f" or (dtype.kind in "iu" and not exact):
        floats = column.to_numpy(dtype.numpy_dtype if exact else np.float32, na_value=np.nan)
        return pd.Series(floats, column.index, name=column.name)
    arrow_type = str(getattr(dtype, "pyarrow_dtype", ""))
    if arrow_type.startswith("dictionary"):
        return _as_objects(column).astype("category")
    is_readable = dtype.kind in "biu" or is_string_dtype(dtype)
    return _as_objects(column) if is_readable or arrow_type.startswith(_ARROW_CELLS) else column


def _as_objects(column: pd.Series) -> pd.Series:
    return column.astype(object).where(column.notna(), None)


def _encode(column: pd.Series, least: float) -> tuple[Any, list[str]]:
    """A column's numbers, or its codes and their levels. `least` is the model's, or NaN."""
    if isinstance(column.dtype, pd.CategoricalDtype) or _holds_booleans(column):
        return _code_levels(column)
    if column.dtype != object:
        raise TypeError(f"column {column.name!r} is of type {column.dtype}; convert it to numbers")
    cells = [text.strip() for text in to_texts(column)]
    with running(1, verbose=False, training=False) as run:
        return _core.encode_texts(cells, str(column.name), least, list(map(str, column.index)), run)


def _holds_rounded_numbers(column: pd.Series) -> bool:
    """Such floats have no exact spelling, so the core matches them to levels by their value."""
    if not is_float_dtype(column.dtype):
        return False
    return str(column.dtype).lower() != "float64" or bool((column.dropna() % 1 != 0).any())


def _holds_booleans(column: pd.Series) -> bool:
    return pd.api.types.infer_dtype(column) == "boolean"


def _code_levels(column: pd.Series) -> tuple[Any, list[str]]:
    return _core.encode_levels(to_texts(column))
