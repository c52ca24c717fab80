"""Classification with uncertainty."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import assert_all_finite

from manyview import _core
from manyview._columns import Layout
from manyview._parameters import DEFAULT_COVERAGE
from manyview._run import warn
from manyview._samples import Samples
from manyview._supervised import SupervisedEstimator
from manyview._text import guess_classes, to_texts


class EvidentialClassifier(ClassifierMixin, SupervisedEstimator):
    """Classifies samples from several views, and says how sure it is (SMDC).

    `X` is a list or dict of arrays, sparse matrices or data frames (joined by index), a MuData
    object, or one 2-D table. NaN is a missing value, and any sample may lack any view.

    Parameters
    ----------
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
    activation : {"relu", "softplus", "exp"}, optional
        What turns a network's output into evidence.
    dissonance_weight, kl_weight : float, optional
        The weights of the two annealed terms of the loss.
    class_weight : "balanced" or dict, optional
        "balanced" makes every class count alike, whatever its size. A dict says how much a sample
        of each class counts.
    panel : int, optional
        Choose this many columns, of all views together, and use no others.
    require : str or sequence of str, optional
        Columns that the panel must have, each as "view=column".
    experts : str or sequence of str, optional
        Try only these of "linear", "network", "kernel", "discriminant" (for classes) and "trees".
    random_state : int, RandomState or None
        The same integer gives the same model with any number of threads.
    n_jobs : int, optional
        Threads; -1 is one for each core. By default OMP_NUM_THREADS if that is set, else every
        core on the main thread and one on any other, so that workers do not oversubscribe.
    verbose : bool
        Show a progress bar.

    Attributes
    ----------
    classes_ : ndarray
        The classes, sorted.
    view_names_ : list of str
        The views, named "view1", "view2" and so on if `X` did not name them.
    sources_ : DataFrame
        For each view, and each expert that joins views, its out-of-fold `accuracy` alone and
        its `weight` in the fused answer. `attrs["accuracy"]` says whether that accuracy is plain,
        balanced or weighted.
    panel_ : DataFrame
        With `panel`: each chosen `view` and `column`, its `direction`, and the `frequency` with
        which half of the samples choose it.
    loss_curves_ : dict of ndarray
        The mean loss of each epoch, for each network.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> model = EvidentialClassifier(views={"sepal": 2, "petal": 2}).fit(X, y)
    >>> model.predict({"petal": X[:3, 2:]}).tolist()
    [0, 0, 0]
    """

    _kind = "classifier"

    def __init__(
        self,
        *,
        views: Layout | None = None,
        layer: str | Mapping[str, str] | None = None,
        preset: str = "default",
        epochs: int | None = None,
        batch_size: int | None = None,
        learning_rate: float | None = None,
        hidden: int | Sequence[int] | None = None,
        activation: str | None = None,
        dissonance_weight: float | None = None,
        kl_weight: float | None = None,
        class_weight: str | Mapping[Any, float] | None = None,
        panel: int | None = None,
        require: str | Sequence[str] | None = None,
        experts: str | Sequence[str] | None = None,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.views = views
        self.layer = layer
        self.preset = preset
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.hidden = hidden
        self.activation = activation
        self.dissonance_weight = dissonance_weight
        self.kl_weight = kl_weight
        self.class_weight = class_weight
        self.panel = panel
        self.require = require
        self.experts = experts
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(
        self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None
    ) -> "EvidentialClassifier":
        """Learn from the views `X` and the labels `y`, of which None and NaN mean unlabelled.

        Samples that share a value of `groups`, such as a patient, never sit on both sides of an
        inner fold. `sample_weight` says how much each sample counts; one of weight 0 counts as
        unlabelled. A Series is matched by index when `X` is a list or dict of data frames.
        """
        return self._fit(X, y, groups, sample_weight)

    def predict(self, X: Any) -> NDArray[Any]:
        """The most probable class of each sample, from any subset of the model's views."""
        labels = self._answers(self._samples(X))["label"].codes
        if blank := np.count_nonzero(labels < 0):
            warn(
                f"samples with no view at all get the first class: {blank}; "
                "predict_uncertainty leaves their label missing"
            )
        return self.classes_[np.where(labels < 0, 0, self._class_positions[labels])]

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The probability of each class, in the order of `classes_`."""
        probabilities = self._answers(self._samples(X)).stack(self._probability_columns)
        return np.divide(probabilities, probabilities.sum(axis=1, keepdims=True))

    def predict_uncertainty(self, X: Any, coverage: float = DEFAULT_COVERAGE) -> pd.DataFrame:
        """The table that `manyview predict` writes, indexed by sample.

        Parameters
        ----------
        X : views
            Any subset of the model's views.
        coverage : float
            How often the prediction set should hold the true class.

        Returns
        -------
        DataFrame
            `label` (missing for a sample with no view), its `confidence`, the prediction `set`
            as a tuple, `vacuity` (little evidence), `dissonance` (split evidence), `conflict`
            (views disagree), `p_<class>` and `trust_<view>`. The preset "paper" has no `set`,
            `conflict` or `trust_`.
        """
        return self._table(X, coverage=coverage)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy on the samples that have a label. One with no view counts as wrong."""
        samples = self._samples(X)
        truth = np.array(_core.respell(samples.texts(y, "y"), self._model.classes))
        known = truth != ""
        predicted = np.array([*self._model.classes, ""])[self._answers(samples)["label"].codes]
        if sample_weight is not None:
            sample_weight = samples.align(sample_weight, "sample_weight")[known].astype(float)
        return float(accuracy_score(truth[known], predicted[known], sample_weight=sample_weight))

    def _outcomes(self, samples: Samples, y: Any) -> dict[str, Any]:
        return {"task": "classify", "labels": samples.texts(y, "y")}

    def _classes_among(self, samples: Samples, y: Any) -> NDArray[Any]:
        """In the type that they have without the missing labels."""
        labels = samples.align(y, "y")
        present = labels[pd.notna(labels)]
        try:
            classes = np.unique(present)
        except TypeError:
            raise ValueError("Unknown label type: y mixes text and numbers; use one kind") from None
        if classes.dtype == object:
            classes = pd.Series(classes).infer_objects().to_numpy()
        assert_all_finite(classes, input_name="y")
        return classes

    def _adopt(self, model: _core.Model, classes: Any = None) -> dict[str, Any]:
        described = super()._adopt(model)
        names = self._model.classes
        classes = guess_classes(names) if classes is None else classes
        # scikit-learn sorts "10" before "9" and the core does not, so keep a map between them.
        self.classes_: NDArray[Any] = np.sort(classes[np.isin(to_texts(classes), names)])
        self._class_values = dict(zip(to_texts(self.classes_), self.classes_.tolist()))
        self._class_positions = pd.Index(list(self._class_values)).get_indexer_for(names)
        self._probability_columns = [f"p_{name}" for name in self._class_values]
        self.sources_ = self.sources_.rename(columns={"score": "accuracy"})
        self.sources_.attrs["accuracy"] = described["accuracy_name"]
        return described

    def _to_extras(self) -> dict[str, Any]:
        """Also the classes, where their names would not bring them back: True, 0.5 or "1"."""
        classes = self.classes_.tolist()
        guessed = np.sort(guess_classes(self._model.classes)).tolist()
        plain = all(isinstance(value, str | int | float) for value in classes)
        plain &= self.classes_.dtype.kind not in "mM"  # tolist makes integers of dates
        needed = plain and repr(classes) != repr(guessed)
        return super()._to_extras() | ({"classes": classes} if needed else {})

    def _restore(self, described: Mapping[str, Any], extras: Mapping[str, Any]) -> None:
        super()._restore(described, extras)
        if "classes" in extras:
            self._adopt(self._model, pd.Series(extras["classes"]).to_numpy())
