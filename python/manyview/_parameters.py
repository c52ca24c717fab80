"""The estimators' parameters as the core's options, which know their own types and ranges."""

from collections.abc import Iterator, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from sklearn.utils import check_random_state, check_scalar

from manyview import _core
from manyview._text import to_texts

Options = TypeVar("Options", bound="_core._Options")

_DEFAULTS = _core.PredictOptions()
DEFAULT_COVERAGE: float = _DEFAULTS.list()[0].get()

# Where scikit-learn has its own name for an option.
_PARAMETER_NAMES = {"seed": "random_state", "dim": "n_components", "factors": "n_components"}


def count(value: Any, name: str, least: int = 1) -> int:
    return int(check_scalar(value, name, Integral, min_val=least, max_val=2**63 - 1))


def _named(options: "_core._Options") -> Iterator[tuple[str, _core.Option]]:
    """Each option with its parameter, which one `by_name` shares with the option before it."""
    name = ""
    for option in options.list():
        if option.type is not _core.OptionType.by_name:
            name = _PARAMETER_NAMES.get(option.name, option.name)
        yield name, option


def fill(options: Options, parameters: Mapping[str, Any]) -> Options:
    """Set each option from its parameter. None leaves it to the preset."""
    chosen: dict[str, _core.Option] = {}
    for name, option in _named(options):
        if name in parameters and (name not in chosen or isinstance(parameters[name], Mapping)):
            chosen[name] = option
    for name, option in chosen.items():
        value = seed_of(parameters[name]) if name == "random_state" else parameters[name]
        if value is None:
            continue
        converted = _convert(value, name, option.type)
        try:
            option.set(converted)
        except ValueError:
            raise ValueError(f"{name} must be {option.expected}, not {value!r}") from None
    return options


def predict_options(**given: Any) -> _core.PredictOptions:
    return fill(_core.PredictOptions(), given) if given else _DEFAULTS


def parameters_of(options: Mapping[str, Any], views: Sequence[str]) -> dict[str, Any]:
    """The parameters that would give the options of a model's description."""
    parameters: dict[str, Any] = {}
    name = ""
    for key, value in options.items():
        if not isinstance(value, dict):
            name = _PARAMETER_NAMES.get(key, key)
            value = None if value == "none" else value
            parameters[name] = tuple(value) if isinstance(value, list) else value
        elif value and isinstance(parameters[name], float):  # it held for the other views
            parameters[name] = dict.fromkeys(views, parameters[name]) | value
        elif value:
            parameters[name] = value
    return parameters


def _convert(value: Any, name: str, kind: _core.OptionType) -> Any:
    match kind:
        case _core.OptionType.count:
            return count(value, name, least=0)
        case _core.OptionType.number:
            return float(check_scalar(value, name, Real))
        case _core.OptionType.counts:
            if np.size(value) == 0:
                raise ValueError(f"{name} must give at least one number, or be None")
            return [count(each, name, least=0) for each in np.atleast_1d(value)]
        case _core.OptionType.by_name:
            keys = to_texts(np.array(list(value), dtype=object))
            return {key: float(check_scalar(x, name, Real)) for key, x in zip(keys, value.values())}
        case _core.OptionType.texts:
            return to_texts(np.atleast_1d(value))
    return str(value)


def seed_of(random_state: Any) -> Any:
    """An integer is the command line's `--seed`; anything else draws one."""
    if isinstance(random_state, Integral):
        return random_state
    return check_random_state(random_state).randint(2**31 - 1)
