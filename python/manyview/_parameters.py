"""The estimators' parameters as the core's types. The core checks their ranges."""

import enum
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from sklearn.utils import check_random_state, check_scalar

Choice = TypeVar("Choice", bound=enum.Enum)


def count(value: Any, name: str, least: int = 1) -> int:
    return int(check_scalar(value, name, Integral, min_val=least, max_val=2**63 - 1))


def optional_count(value: Any, name: str, least: int = 1) -> int | None:
    return None if value is None else count(value, name, least)


def number(value: Any, name: str) -> float:
    return float(check_scalar(value, name, Real))


def optional_number(value: Any, name: str) -> float | None:
    return None if value is None else number(value, name)


def choice(value: Any, name: str, choices: type[Choice]) -> Choice:
    names = list(choices.__members__)
    if not isinstance(value, str) or value not in names:
        raise ValueError(f"{name} must be one of {names}, not {value!r}")
    return choices[value]


def widths(hidden: Any) -> list[int]:
    if hidden is None:
        return []
    if np.size(hidden) == 0:
        raise ValueError("hidden must give at least one width, or be None")
    return [count(width, "hidden") for width in np.atleast_1d(hidden)]


def seed(random_state: Any) -> int:
    """An integer is the command line's `--seed`; anything else draws one."""
    if isinstance(random_state, Integral):
        return count(random_state, "random_state", least=0)
    return int(check_random_state(random_state).randint(2**31 - 1))
