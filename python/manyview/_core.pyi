"""The types of ../binding/module.cpp."""

import enum
from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Doubles = NDArray[np.float64]
_Texts = Sequence[str]
_Views = Sequence[View]

version: str

class Matrix:
    rows: int
    cols: int
    @staticmethod
    def borrow(array: _Floats) -> Matrix: ...
    @staticmethod
    def from_csr(
        cols: int, row_starts: NDArray[Any], columns: NDArray[Any], values: _Floats, /
    ) -> Matrix: ...
    def select_rows(self, positions: NDArray[np.intp], /) -> Matrix: ...
    def to_numpy(self) -> _Floats: ...

class Column:
    name: str
    levels: list[str]
    def __init__(self, name: str, levels: _Texts, /) -> None: ...

class View:
    name: str
    values: Matrix
    columns: list[Column]
    def __init__(self, name: str, values: Matrix, columns: Sequence[Column], /) -> None: ...

class ViewSchema:
    name: str

class Categories:
    levels: list[str]
    codes: NDArray[np.int32]

class Sets:
    levels: list[str]
    members: list[int]

class Samples:
    rows: list[int]

class Result:
    names: list[str]
    def __getitem__(self, name: str, /) -> Any: ...
    def stack(self, names: _Texts, /) -> NDArray[np.float64]: ...

class OptionType(enum.Enum):
    count = 1
    number = 2
    choice = 3
    counts = 4
    by_name = 5
    texts = 6

class Option:
    name: str
    type: OptionType
    expected: str
    def get(self) -> Any: ...
    def set(self, value: Any, /) -> None: ...

class _Options:
    def list(self) -> Sequence[Option]: ...

class TrainOptions(_Options): ...
class EmbedderOptions(_Options): ...
class FactorOptions(_Options): ...
class ImputerOptions(_Options): ...
class AuditOptions(_Options): ...
class PredictOptions(_Options): ...

class EvaluationOptions(_Options):
    retrain: bool
    show_ids: bool
    baseline: list[str]
    def add_split(self, train: Sequence[int], test: Sequence[int], /) -> None: ...

class ExplainOptions(_Options):
    row: int | None

class ClustererOptions:
    def __init__(self, clusters: int | None, embedder: EmbedderOptions) -> None: ...

class Run:
    def __init__(
        self,
        threads: int,
        progress: Callable[[str, float], None],
        message: Callable[[bool, str], None],
        /,
    ) -> None: ...

class Covariate:
    def __init__(self, name: str, values: _Texts, /) -> None: ...

class SampleInfo: ...

class Cohort:
    def __init__(self, views: _Views, info: SampleInfo, run: Run, /) -> None: ...

class Model:
    kind: str
    views: list[ViewSchema]
    metadata: str
    def __init__(self, model: Model | bytes, /) -> None: ...
    def save(self, path: str | PathLike[str], metadata: str, /) -> None: ...
    def describe(self) -> str: ...
    def curves(self) -> dict[str, list[float]]: ...

class SupervisedModel(Model):
    classes: list[str]
    @staticmethod
    def train(cohort: Cohort, options: TrainOptions, run: Run, /) -> SupervisedModel: ...
    def predict(self, views: _Views, options: PredictOptions, run: Run, /) -> Result: ...
    def times(self) -> list[float]: ...
    def survival(self, risks: _Doubles, times: _Doubles, /) -> _Doubles: ...

class Embedder(Model):
    @staticmethod
    def train(
        cohort: Cohort, options: EmbedderOptions, run: Run, /
    ) -> tuple[Embedder, _Floats]: ...

class Clusterer(Model):
    @staticmethod
    def train(
        cohort: Cohort, options: ClustererOptions, run: Run, /
    ) -> tuple[Clusterer, Result]: ...
    def assign(self, cohort: Cohort, run: Run, /) -> Result: ...

class Factors(Model):
    @staticmethod
    def train(cohort: Cohort, options: FactorOptions, run: Run, /) -> Factors: ...
    def project(self, cohort: Cohort, run: Run, /) -> _Floats: ...
    def loadings(self) -> Result: ...

class Imputer(Model):
    @staticmethod
    def train(cohort: Cohort, options: ImputerOptions, run: Run, /) -> Imputer: ...
    def fill(self, cohort: Cohort, run: Run, /) -> list[View]: ...
    def quality(self, cohort: Cohort, /) -> Result: ...

class KnownColumn:
    is_categorical: bool
    least: float

def embed(model: Model, cohort: Cohort, run: Run, /) -> _Floats: ...
def specific(model: Model, cohort: Cohort, run: Run, /) -> _Floats: ...
def join_rows(
    parts: Sequence[tuple[str, int, _Texts, _Texts]], view_count: int, training: bool, run: Run, /
) -> NDArray[np.intp]: ...
def encode_levels(cells: _Texts, /) -> tuple[_Floats, list[str]]: ...
def known_columns(
    model: Sequence[ViewSchema], view: str, names: _Texts, width: int, /
) -> list[KnownColumn]: ...
def encode_texts(
    cells: _Texts, column: str, least: float, ids: _Texts, run: Run, /
) -> tuple[_Floats, list[str]]: ...
def respell(texts: list[str], known: list[str], /) -> list[str]: ...
def is_missing_phrase(cell: str, /) -> bool: ...
def concordance(risks: Sequence[float], times: Sequence[float], statuses: _Texts, /) -> float: ...

_Presented = tuple[str, str, dict[str, tuple[str, Result]]]  # the JSON, the page, and the charts

def evaluate(
    cohort: Cohort,
    model: TrainOptions | SupervisedModel,
    options: EvaluationOptions,
    run: Run,
    settings: str,
    fetch: Callable[[int, int], bytes] | None,
    /,
) -> tuple[_Presented, Result, list[int]]: ...
def evaluation_job(
    cohort: Cohort, model: TrainOptions, options: EvaluationOptions, run: Run, job: int, /
) -> bytes: ...
def evaluate_clusterer(
    cohort: Cohort, model: ClustererOptions, options: EvaluationOptions, run: Run, settings: str, /
) -> _Presented: ...
def explain(
    model: Model, cohort: Cohort, options: ExplainOptions, run: Run, settings: str, /
) -> _Presented: ...
def explore(model: Model, cohort: Cohort, run: Run, settings: str, /) -> _Presented: ...
def audit(cohort: Cohort, options: AuditOptions, run: Run, /) -> tuple[_Presented, Result]: ...
def read_options() -> list[tuple[str, bool]]: ...
def read(
    paths: _Texts, settings: Sequence[tuple[str, str, str | _Texts]], run: Run, /
) -> list[dict[str, Any]]: ...
def load(path: str | PathLike[str], /) -> Model: ...
def write_file(path: str | PathLike[str], content: bytes, /) -> None: ...
