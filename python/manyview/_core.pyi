"""The types of ../binding/module.cpp."""

import enum
from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Texts = Sequence[str]
_Views = Sequence[View]

version: str

class Matrix:
    rows: int
    @staticmethod
    def borrow(array: _Floats) -> Matrix: ...
    @staticmethod
    def from_csr(
        cols: int, row_starts: NDArray[Any], columns: NDArray[Any], values: _Floats, /
    ) -> Matrix: ...
    def select_rows(self, positions: NDArray[np.intp], /) -> Matrix: ...

class Column:
    name: str
    levels: list[str]
    def __init__(self, name: str, levels: _Texts, /) -> None: ...

class View:
    def __init__(self, name: str, values: Matrix, columns: Sequence[Column], /) -> None: ...

class ViewSchema:
    name: str

class TrainingCurve:
    name: str
    loss: list[float]

class OptionType(enum.Enum):
    count = 1
    number = 2
    choice = 3
    counts = 4
    by_name = 5

class Option:
    type: OptionType
    expected: str
    def get(self) -> Any: ...
    def set(self, value: Any, /) -> None: ...

class _Options:
    def names(self) -> list[str]: ...
    def __getitem__(self, name: str, /) -> Option: ...

class ClassifierOptions(_Options): ...
class OutcomeOptions(_Options): ...
class EmbedderOptions(_Options): ...
class AuditOptions(_Options): ...
class PredictOptions(_Options): ...

class EvaluationOptions(_Options):
    retrain: bool
    order: _Texts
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

class SourceSummary:
    name: str
    accuracy: float | None
    weight: float

class PanelMarker:
    view: str
    column: str
    frequency: float

class _Model:
    metadata: str
    def save(self, path: str | PathLike[str], metadata: str, /) -> None: ...

class Classifier(_Model):
    has_safeguards: bool
    accuracy_name: str
    classes: list[str]
    views: list[ViewSchema]
    options: ClassifierOptions
    sources: list[SourceSummary]
    panel: list[PanelMarker]
    curves: list[TrainingCurve]
    @staticmethod
    def train(
        views: _Views,
        labels: _Texts,
        weights: Sequence[float],
        options: ClassifierOptions,
        run: Run,
        groups: _Texts,
        /,
    ) -> Classifier: ...
    def predict(
        self, views: _Views, options: PredictOptions, run: Run, /
    ) -> dict[str, NDArray[Any]]: ...

class _OutcomeModel(_Model):
    views: list[ViewSchema]
    options: OutcomeOptions
    sources: list[SourceSummary]
    panel: list[PanelMarker]
    curves: list[TrainingCurve]

class Regressor(_OutcomeModel):
    @staticmethod
    def train(
        views: _Views, values: Sequence[float], options: OutcomeOptions, run: Run, groups: _Texts, /
    ) -> Regressor: ...
    def predict(
        self, views: _Views, options: PredictOptions, run: Run, /
    ) -> dict[str, NDArray[Any]]: ...

class FollowUp: ...

class SurvivalModel(_OutcomeModel):
    times: list[float]
    @staticmethod
    def train(
        views: _Views,
        follow_ups: Sequence[FollowUp],
        options: OutcomeOptions,
        run: Run,
        groups: _Texts,
        /,
    ) -> SurvivalModel: ...
    def predict(self, views: _Views, run: Run, /) -> dict[str, NDArray[Any]]: ...
    def survival(
        self, risks: NDArray[np.float64], times: NDArray[np.float64], /
    ) -> NDArray[np.float64]: ...

class SampleInfo:
    def __init__(self, batches: _Texts, ids: _Texts, /) -> None: ...

class EmbeddedView:
    weight: float | None
    shared_variance: float | None
    own_variance: float | None

class Embedder(_Model):
    views: list[ViewSchema]
    summary: list[EmbeddedView]
    batches: list[str]
    options: EmbedderOptions
    curves: list[TrainingCurve]
    @staticmethod
    def train(
        views: _Views, options: EmbedderOptions, run: Run, samples: SampleInfo, /
    ) -> tuple[Embedder, _Floats]: ...
    def embed(self, views: _Views, run: Run, samples: SampleInfo, /) -> _Floats: ...
    def specific(self, views: _Views, run: Run, samples: SampleInfo, /) -> _Floats: ...

class ClusterCountScore:
    clusters: int
    score: float

class Clusterer(_Model):
    clusters: int
    embedder: Embedder
    count_scores: list[ClusterCountScore]
    @staticmethod
    def train(
        views: _Views, options: ClustererOptions, run: Run, samples: SampleInfo, /
    ) -> tuple[Clusterer, tuple[NDArray[np.int32], _Floats]]: ...
    def assign(
        self, views: _Views, run: Run, samples: SampleInfo, /
    ) -> tuple[NDArray[np.int32], _Floats]: ...

def join_rows(
    parts: Sequence[tuple[str, int, _Texts]], view_count: int, training: bool, run: Run, /
) -> NDArray[np.intp]: ...
def encode_levels(cells: _Texts, /) -> tuple[_Floats, list[str]]: ...
def categorical_columns(
    model: Sequence[ViewSchema], view: str, names: _Texts, width: int, /
) -> list[int]: ...
def least_values(
    model: Sequence[ViewSchema], view: str, names: _Texts, width: int, /
) -> list[float]: ...
def cell_value(text: str, least: float, /) -> float | None: ...
def is_missing_phrase(cell: str, /) -> bool: ...
def check_columns(views: _Views, labels: _Texts, run: Run, /) -> None: ...
def doubt_classes(labels: _Texts, run: Run, /) -> None: ...
def follow_ups(times: Sequence[float], statuses: _Texts, /) -> list[FollowUp]: ...
def concordance(follow_ups: Sequence[FollowUp], risks: Sequence[float], /) -> float: ...

_Presented = tuple[str, str, dict[str, str]]

class Study:
    view_names: list[str]
    def held_out(self) -> dict[str, NDArray[Any]]: ...
    def present(self, settings: str, ids: _Texts, /) -> _Presented: ...

class JobResult: ...

# Given a job's number as its last argument, each of these does that job alone.
_Jobs = Callable[[int, int], JobResult] | int | None

def study_classes(
    views: _Views,
    labels: _Texts,
    subject: ClassifierOptions | Classifier,
    options: EvaluationOptions,
    run: Run,
    groups: _Texts,
    jobs: _Jobs,
    /,
) -> Study | JobResult: ...
def study_values(
    views: _Views,
    values: Sequence[float],
    subject: OutcomeOptions | _OutcomeModel,
    options: EvaluationOptions,
    run: Run,
    groups: _Texts,
    jobs: _Jobs,
    /,
) -> Study | JobResult: ...
def study_survival(
    views: _Views,
    follow_ups: Sequence[FollowUp],
    subject: OutcomeOptions | _OutcomeModel,
    options: EvaluationOptions,
    run: Run,
    groups: _Texts,
    jobs: _Jobs,
    /,
) -> Study | JobResult: ...
def evaluate_clusterer(
    views: _Views,
    labels: _Texts,
    model: ClustererOptions,
    options: EvaluationOptions,
    run: Run,
    samples: SampleInfo,
    settings: str,
    /,
) -> _Presented: ...
def explain(
    classifier: Classifier,
    views: _Views,
    labels: _Texts,
    options: ExplainOptions,
    run: Run,
    settings: str,
    /,
) -> _Presented: ...
def explain_outcomes(
    model: Regressor | SurvivalModel,
    views: _Views,
    options: ExplainOptions,
    run: Run,
    settings: str,
    /,
) -> _Presented: ...
def explain_clusters(
    clusterer: Clusterer,
    views: _Views,
    options: ExplainOptions,
    run: Run,
    samples: SampleInfo,
    settings: str,
    /,
) -> _Presented: ...
def audit(
    views: _Views,
    labels: _Texts,
    batches: _Texts,
    groups: _Texts,
    ids: _Texts,
    options: AuditOptions,
    run: Run,
    /,
) -> tuple[_Presented, dict[str, list[Any]]]: ...
def read_options() -> list[tuple[str, bool]]: ...
def read(
    paths: _Texts, settings: Sequence[tuple[str, str, str | _Texts]], run: Run, /
) -> list[dict[str, Any]]: ...
def load(
    path: str | PathLike[str], /
) -> Classifier | Regressor | SurvivalModel | Embedder | Clusterer: ...
def write_file(path: str | PathLike[str], content: bytes, /) -> None: ...
