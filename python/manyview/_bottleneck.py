"""What the embedder and the clustering share: CMIB-Nets' parameters and its Z."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from manyview import _core, _parameters
from manyview._base import MultiViewEstimator
from manyview._columns import Layout


class BottleneckTransformer(TransformerMixin, MultiViewEstimator):
    """An estimator whose model holds an embedder."""

    def __init__(
        self,
        *,
        n_components: int | None = None,
        shared_dim: int | None = None,
        beta: float | Mapping[str, float] | None = None,
        views: Layout | None = None,
        layer: str | Mapping[str, str] | None = None,
        preset: str = "default",
        epochs: int | None = None,
        batch_size: int | None = None,
        learning_rate: float | None = None,
        hidden: int | Sequence[int] | None = None,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.shared_dim = shared_dim
        self.beta = beta
        self.views = views
        self.layer = layer
        self.preset = preset
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.hidden = hidden
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def fit_transform(self, X: Any, y: Any = None, *, batch: Any = None) -> Any:
        """Learn from the views `X`, and give their embedding Z. `y` is ignored."""
        return self.fit(X, batch=batch).transform(X, batch=batch)

    def transform(self, X: Any, *, batch: Any = None) -> NDArray[np.float32]:
        """The embedding Z, from any subset of the model's views. No view at all gives zeros.

        `batch` is for a model that was fitted with batches. The samples of a new batch are aligned
        together, so give them in one call.
        """
        samples = self._samples(X)
        with self._run() as run:
            z = _core.embed(self._model, self._cohort(samples, batch), run)
        return self._with_ids(z, samples)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The columns of `transform`, named as `manyview embed` names them: z1, z2 and so on."""
        check_is_fitted(self)
        return np.array([f"z{i + 1}" for i in range(self._dim)], dtype=object)

    def _adopt(self, model: _core.Model) -> dict[str, Any]:
        described = super()._adopt(model)
        self._dim = described["options"]["dim"]
        self.batches_ = described["batches"]
        columns = ["weight", "shared_variance", "own_variance"]
        self.view_summary_ = pd.DataFrame(
            described["views"], self.view_names_, columns, dtype=float
        )
        return described

    def _embedder_options(self) -> _core.EmbedderOptions:
        return _parameters.fill(_core.EmbedderOptions(), vars(self))
