"""What the estimators of every outcome share."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from sklearn.utils import Tags

from manyview import _core, _parameters
from manyview._base import MultiViewEstimator
from manyview._columns import Layout
from manyview._dask import by_partition, is_dask_frame
from manyview._result import to_frame
from manyview._samples import Samples

Self = TypeVar("Self", bound="SupervisedEstimator")


class SupervisedEstimator(MultiViewEstimator):
    """Predicts an outcome, and says which views it trusted."""

    _model: _core.SupervisedModel

    def __init__(
        self,
        *,
        views: Layout | None = None,
        layer: str | Mapping[str, str] | None = None,
        epochs: int | None = None,
        batch_size: int | None = None,
        learning_rate: float | None = None,
        hidden: int | Sequence[int] | None = None,
        panel: int | None = None,
        require: str | Sequence[str] | None = None,
        experts: str | Sequence[str] | None = None,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.views = views
        self.layer = layer
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.hidden = hidden
        self.panel = panel
        self.require = require
        self.experts = experts
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def fit(self: Self, X: Any, y: Any, groups: Any = None) -> Self:
        """Learn from the views `X` and the outcomes `y`, of which None and NaN mean unknown.

        Samples that share a value of `groups`, such as a patient, never sit on both sides of an
        inner fold. A Series or a frame is matched by index when `X` is a list or dict of frames.
        """
        return self._fit(X, y, groups)

    def _fit(self: Self, X: Any, y: Any, groups: Any, weights: Any = None) -> Self:
        options = self._options()
        with self._fitting():
            samples = self._samples(X, training=True)
            if y is None:
                raise ValueError("fit requires y to be passed, but the target y is None")
            classes = self._classes_among(samples, y)
            cohort = samples.cohort(
                **self._outcomes(samples, y),
                groups=samples.texts(groups, "groups"),
                weights=samples.numbers(weights, "sample_weight"),
            )
            with self._run(training=True) as run:
                self._adopt(_core.SupervisedModel.train(cohort, options, run), classes)
        return self

    def _outcomes(self, samples: Samples, y: Any) -> dict[str, Any]:
        """The task and the outcomes, as members of `SampleInfo`."""
        raise NotImplementedError

    def _classes_among(self, samples: Samples, y: Any) -> Any:
        """The caller's own values for the classes, if the outcome has any."""

    def _options(self) -> _core.TrainOptions:
        return _parameters.fill(_core.TrainOptions(), vars(self))

    def _answers(self, samples: Samples, **options: Any) -> _core.Result:
        with self._run() as run:
            return self._model.predict(samples.views, _parameters.predict_options(**options), run)

    def _table(self, X: Any, **options: Any) -> pd.DataFrame:
        if is_dask_frame(X):
            return by_partition(partial(self._table, **options), X)
        samples = self._samples(X)
        return to_frame(self._answers(samples, **options), samples.index, self._class_values)

    def _adopt(self, model: _core.Model, classes: Any = None) -> dict[str, Any]:
        described = super()._adopt(_core.SupervisedModel(model))
        self._class_values: dict[str, Any] = {}
        of_panel = ["view", "column", "frequency", "direction", "level", "effect_on"]
        self.panel_ = pd.DataFrame(described.get("panel"), columns=of_panel)
        sources = pd.DataFrame(described["sources"]).set_index("name").rename_axis("source")
        self.sources_ = (
            sources.drop(columns="is_view").astype(float).set_axis(["score", "weight"], axis=1)
        )
        return described
