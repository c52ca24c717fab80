"""Labels, groups and levels as the core takes them: text, spelt as the command line spells it."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def to_text(value: object) -> str:
    """Spell 1 and 1.0 alike, since pandas turns integers into floats beside a missing value."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def to_texts(values: Any) -> list[str]:
    """Spell each value. A missing one is the empty text."""
    codes, distinct = pd.factorize(values)
    spellings = np.array([*map(to_text, distinct), ""], dtype=object)
    return list(spellings[codes])  # a missing value has the code -1


def guess_classes(names: list[str]) -> NDArray[Any]:
    """The classes of a model that knows only their names: integers if that loses nothing."""
    try:
        numbers = np.array([int(name) for name in names], dtype=np.int64)
    except (ValueError, OverflowError):
        return np.array(names, dtype=object)
    return numbers if to_texts(numbers) == names else np.array(names, dtype=object)
