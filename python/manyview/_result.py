"""The core's results as data frames, and as a page."""

import html
from collections.abc import Mapping
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import Bunch

from manyview import _core


class Result(Bunch):
    """Tables by name, with a page that a notebook shows.

    `figures` maps the name of each of the page's charts to its SVG, and `charts` to its data
    as a frame. `html` is the page.
    """

    def to_html(self, path: str | PathLike[str]) -> None:
        """Write the page. A failure leaves what was at `path`."""
        _core.write_file(Path(path).absolute(), self.html.encode())

    def __repr__(self) -> str:
        hidden = ("html", "figures", "charts")
        return repr({key: value for key, value in self.items() if key not in hidden})

    def _repr_html_(self) -> str:
        # In a frame of its own, or the page's styles would change the notebook's.
        style = "width: 100%; height: 720px; border: 0"
        return f'<iframe sandbox style="{style}" srcdoc="{html.escape(self.html)}"></iframe>'


def page_of(html: str, figures: Mapping[str, tuple[str, _core.Result]]) -> dict[str, Any]:
    """The keys of a `Result` that hold its page."""
    return {
        "html": html,
        "figures": {name: svg for name, (svg, _) in figures.items()},
        "charts": {name: to_frame(data) for name, (_, data) in figures.items()},
    }


def to_frame(
    table: _core.Result, index: Any = None, classes: Mapping[str, Any] = {}
) -> pd.DataFrame:
    """`classes` has the caller's own value for each class, by its text."""

    def convert(cells: Any) -> Any:
        levels = [classes.get(level, level) for level in getattr(cells, "levels", ())]
        match cells:
            case _core.Categories():
                return pd.Categorical.from_codes(cells.codes, pd.Index(levels))
            case _core.Sets():
                rows = zip(*[iter(cells.members)] * len(levels))
                return np.fromiter((tuple(compress(levels, row)) for row in rows), object)
            case _core.Samples():
                return np.fromiter((None if row < 0 else index[row] for row in cells.rows), object)
            case list():
                return [None if cell == "" else cell for cell in cells]
        return cells

    return pd.DataFrame({name: convert(table[name]) for name in table.names}, index)


def marker_frame(rows: list[dict[str, Any]], first: list[str]) -> pd.DataFrame:
    """The `first` columns, and then those of a test."""
    tested = ["n", "effect", "q_value", "level", "effect_on", "standard_error", "together_with"]
    table = pd.DataFrame(rows, columns=[*first, *tested])
    numbers = {"contribution", "z_score", "n", "effect", "q_value", "standard_error"}
    return table.astype(dict.fromkeys(numbers & set(table), float))
