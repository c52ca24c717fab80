"""Cutting one 2-D `X` into views, as the `views=` parameter says."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

# A view's width, or its columns: a slice, positions, names or a mask.
Group: TypeAlias = int | slice | Sequence[int] | Sequence[str] | np.ndarray | pd.Index
Layout: TypeAlias = Sequence[Group] | Mapping[str, Group]


def resolve(views: Layout, width: int, names: Any = None) -> list[tuple[str, list[int]]]:
    """Each view's name (empty if it has none) and the positions of its columns."""
    if isinstance(views, str) or not isinstance(views, Mapping | Sequence | np.ndarray):
        raise TypeError(f"views must be a list or dict of widths or of columns, not {views!r}")
    named: list[tuple[str, Any]] = (
        list(views.items()) if isinstance(views, Mapping) else [("", group) for group in views]
    )
    groups = [group for _, group in named]
    if all(isinstance(group, Integral) for group in groups):
        if sum(groups) != width or min(groups) < 1:
            raise ValueError(f"views gives the widths {groups}, but X has {width} columns")
        groups = [slice(end - size, end) for size, end in zip(groups, accumulate(groups))]
    return [(str(name), _positions(group, width, names)) for (name, _), group in zip(named, groups)]


def _positions(group: Any, width: int, names: Any) -> list[int]:
    if not isinstance(group, slice):
        if np.ndim(group) != 1:
            raise ValueError(f"views holds {group!r}; give all widths, or all lists of columns")
        group = list(group)
        if any(isinstance(column, str) for column in group):
            return _positions_of_names(group, names)
    try:
        return list(np.arange(width)[group].tolist())
    except (IndexError, TypeError) as error:
        raise ValueError(f"views does not fit the {width} columns of X: {error}") from None


def _positions_of_names(group: list[str], names: Any) -> list[int]:
    if names is None:
        raise ValueError("views names its columns, so X must be a data frame")
    positions = pd.Index(names).get_indexer_for(pd.Index(group))
    if (positions < 0).any():
        absent = pd.Index(group).difference(names)
        raise ValueError(f"views names columns that X lacks: {list(absent)}")
    return list(positions.tolist())


def take(table: Any, positions: list[int]) -> Any:
    """These columns of a frame or array, with no copy if they are neighbours."""
    run = positions and positions == list(range(positions[0], positions[-1] + 1))
    columns = slice(positions[0], positions[-1] + 1) if run else positions
    return table.iloc[:, columns] if isinstance(table, pd.DataFrame) else table[:, columns]
