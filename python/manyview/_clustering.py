"""Clusters in the embedding of several views."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClusterMixin

from manyview import _core, _parameters
from manyview._bottleneck import BottleneckTransformer
from manyview._columns import Layout
from manyview._result import to_frame


class BottleneckClustering(ClusterMixin, BottleneckTransformer):
    """Clusters samples by all of their views, on a graph of their nearest neighbours.

    The neighbours are those in each view and in the embedding of `BottleneckEmbedder`.

    `X` and the other parameters are as for `BottleneckEmbedder`.

    Parameters
    ----------
    n_clusters : int or "auto"
        "auto" chooses the number from the data, and gives 1, with a warning, for a single cloud.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        The cluster of each training sample, numbered from 0, largest first, and -1 for a sample
        with no view at all. Not in the model file.
    confidence_ : ndarray of shape (n_samples,)
        The share of each training sample's neighbours that are in its cluster.
    n_clusters_ : int
        The number of clusters.
    count_scores_ : dict
        With "auto", the score of each number of clusters that was tried. The highest is chosen.
    view_names_, view_summary_, batches_, loss_curves_
        As for `BottleneckEmbedder`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> clusters = BottleneckClustering(3, views=[2, 2]).fit_predict(load_iris().data)
    >>> sorted(set(clusters.tolist()))
    [0, 1, 2]
    """

    _model: _core.Clusterer
    _kind = "clusterer"

    def __init__(
        self,
        n_clusters: int | Literal["auto"] = "auto",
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
        super().__init__(
            n_components=n_components,
            shared_dim=shared_dim,
            beta=beta,
            views=views,
            layer=layer,
            preset=preset,
            epochs=epochs,
            batch_size=batch_size,
            learning_rate=learning_rate,
            hidden=hidden,
            random_state=random_state,
            n_jobs=n_jobs,
            verbose=verbose,
        )
        self.n_clusters = n_clusters

    def fit(self, X: Any, y: Any = None, *, batch: Any = None) -> "BottleneckClustering":
        """Learn the embedding of the views `X`, and find their clusters. `y` is ignored.

        `batch` has each sample's batch, such as its site or run, whose effect is taken out.
        """
        with self._fitting():
            options, cohort = self._options(), self._cohort(self._samples(X, training=True), batch)
            with self._run(training=True) as run:
                model, assigned = _core.Clusterer.train(cohort, options, run)
            self.labels_, self.confidence_ = (
                assigned["cluster"],
                np.nan_to_num(assigned["confidence"]),
            )
            self._adopt(model)
        return self

    def predict(self, X: Any, *, batch: Any = None) -> NDArray[np.int32]:
        """The cluster of each sample, from any subset of the views. No view at all gives -1.

        A training sample is treated as new, so one at a border, or of a cluster of fewer than
        five, may get another cluster than in `labels_`. `batch` is as for `transform`.
        """
        return self.predict_confidence(X, batch=batch)["cluster"].to_numpy(copy=True)

    def predict_confidence(self, X: Any, *, batch: Any = None) -> pd.DataFrame:
        """Each sample's `cluster`, and its `confidence` from 0 to 1."""
        samples = self._samples(X)
        with self._run() as run:
            assigned = self._model.assign(self._cohort(samples, batch), run)
        return to_frame(assigned, samples.index).fillna(0)

    def _options(self) -> _core.ClustererOptions:
        auto = self.n_clusters == "auto"
        clusters = None if auto else _parameters.count(self.n_clusters, "n_clusters")
        return _core.ClustererOptions(clusters, self._embedder_options())

    def _adopt(self, model: _core.Model) -> dict[str, Any]:
        described = super()._adopt(_core.Clusterer(model))
        self.n_clusters_ = described["clusters"]
        self.count_scores_ = {
            one["clusters"]: one["score"] for one in described.get("count_scores", ())
        }
        return described

    def _restore(self, described: Mapping[str, Any], extras: Mapping[str, Any]) -> None:
        super()._restore(described, extras)
        self.n_clusters = "auto" if self.count_scores_ else self.n_clusters_
