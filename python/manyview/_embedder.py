"""One embedding of several views."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from manyview import _core
from manyview._bottleneck import BottleneckTransformer


class BottleneckEmbedder(BottleneckTransformer):
    """Embeds several views in one space, without labels (CMIB-Nets).

    `X` is a list or dict of arrays, sparse matrices or data frames (joined by index), a MuData
    object, or one 2-D table. NaN is a missing value, and any sample may lack any view.

    Parameters
    ----------
    n_components : int, optional
        The dimension of the embedding Z.
    shared_dim : int, optional
        The dimension of the shared representation H.
    beta : float or dict, optional
        How hard the bottleneck squeezes every view, or the views that the dict names.
    views : list or dict, optional
        How to cut one 2-D `X` into views: their widths, or their columns (slices, positions or
        names). A dict also names the views. Not needed when `X` is a list or dict of tables.
    layer : str or dict, optional
        The layer of an AnnData object to read in place of X, or that of each modality.
    preset : {"default", "paper"}
        "paper" is the published method. A parameter left at None takes the preset's value.
    epochs, batch_size : int, optional
        The passes over the data, and the rows in each step.
    learning_rate : float, optional
        Adam's step size.
    hidden : int or sequence of int, optional
        The widths of the hidden layers.
    random_state : int, RandomState or None
        The same integer gives the same model with any number of threads.
    n_jobs : int, optional
        Threads; -1 is one for each core. By default OMP_NUM_THREADS if that is set, else every
        core on the main thread and one on any other, so that workers do not oversubscribe.
    verbose : bool
        Show a progress bar.

    Attributes
    ----------
    shared_ : ndarray of shape (n_samples, shared_dim)
        H, which exists only for the training samples, and is not in the model file.
    view_names_ : list of str
        The views, named "view1", "view2" and so on if `X` did not name them.
    view_summary_ : DataFrame
        For each view, its `weight`, the `shared_variance` that the other views account for, and
        the `own_variance` that its own code adds.
    batches_ : list of str
        The batches that `fit` was given. One of fewer than five samples has an empty name.
    loss_curves_ : dict of ndarray
        The mean loss of each epoch, for each stage.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X = load_iris().data
    >>> BottleneckEmbedder(n_components=2).fit_transform([X[:, :2], X[:, 2:]]).shape
    (150, 2)
    """

    _kind = "embedder"

    def fit(self, X: Any, y: Any = None, *, batch: Any = None) -> "BottleneckEmbedder":
        """Learn the embedding of the views `X`. `y` is ignored.

        `batch` has each sample's batch, such as its site or run, whose effect is taken out.
        """
        with self._fitting():
            options, cohort = (
                self._embedder_options(),
                self._cohort(self._samples(X, training=True), batch),
            )
            with self._run(training=True) as run:
                model, self.shared_ = _core.Embedder.train(cohort, options, run)
            self._adopt(model)
        return self

    def transform_specific(self, X: Any, *, batch: Any = None) -> NDArray[np.float32]:
        """S, the views' own codes side by side. A missing view's code is zeros."""
        with self._run() as run:
            return _core.specific(self._model, self._cohort(self._samples(X), batch), run)

    def _adopt(self, model: _core.Model) -> dict[str, Any]:
        return super()._adopt(_core.Embedder(model))
