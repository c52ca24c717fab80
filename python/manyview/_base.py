"""What the estimators share."""

import json
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from manyview import _columns, _core, _parameters
from manyview._anndata import cell_names, is_anndata, is_mudata, with_layer
from manyview._run import running
from manyview._samples import (
    Samples,
    are_float_matrices,
    join,
    of_matrices,
    separate_views,
    side_by_side,
)
from manyview._sparse import SparseView
from manyview._table import to_array, to_plain


class MultiViewEstimator(BaseEstimator):
    """Turns `X` into views and saves the model."""

    views: _columns.Layout | None
    layer: str | Mapping[str, str] | None
    random_state: int | np.random.RandomState | None
    n_jobs: int | None
    verbose: bool
    _model: _core.Model
    _kind: ClassVar[str]  # of its model

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model file that `manyview.load`, the command line and C++ all read.

        A failure leaves what was at `path`.
        """
        check_is_fitted(self)
        extras = self._to_extras()
        # An absolute path, since to the core "-" is standard output.
        self._model.save(Path(path).absolute(), json.dumps(extras) if extras else "")

    def _run(self, *, training: bool = False) -> AbstractContextManager[_core.Run]:
        return running(self.n_jobs, self.verbose, training=training)

    @contextmanager
    def _fitting(self) -> Iterator[None]:
        """An error or Ctrl-C leaves the estimator as it was."""
        before = dict(vars(self))
        try:
            yield
        except BaseException:
            self.__dict__ = before
            raise

    def _samples(self, X: Any, *, training: bool = False) -> Samples:
        if training:
            for fitted in ("_model", "n_features_in_", "feature_names_in_"):
                self.__dict__.pop(fitted, None)
        elif not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        elif are_float_matrices(X):  # nothing to join or convert, which matters for a lone row
            return of_matrices(X)
        known = [] if training else self._model.views
        annotated, X = (
            X if is_anndata(X) else None,
            with_layer(X, self.layer if is_anndata(X) or training else None),
        )
        is_one = (is_anndata(X) and not is_mudata(X)) or isinstance(X, SparseView)
        if is_one and self.views is not None and self._is_whole(X, training):
            samples = join(self._cut(X, training), None, training, known)
        elif (views := separate_views(X)) is not None:
            samples = join(views, cell_names(X), training, known)
        else:
            samples = side_by_side(self._cut(X, training), known)
        if training and len(samples.index) == 0:
            raise ValueError("X has 0 sample(s), and a minimum of 1 is required")
        samples.annotated = annotated
        return samples

    def _is_whole(self, X: Any, training: bool) -> bool:
        """False for one view alone, given to a model that was trained on a wider table."""
        return training or X.shape[1] == getattr(self, "n_features_in_", None)

    def _cut(self, X: Any, training: bool) -> list[tuple[str, Any]]:
        X = to_plain(X)
        X = X if isinstance(X, pd.DataFrame | SparseView) else to_array(X)
        columns = getattr(X, "columns", None)
        if training or hasattr(self, "n_features_in_"):
            named = isinstance(X, SparseView) and columns is not None
            header = pd.DataFrame(np.empty((0, X.shape[1])), columns=columns) if named else X
            validate_data(self, header, reset=training, skip_check_array=True)
        if self.views is not None:
            names = getattr(self, "feature_names_in_", columns)
            groups = _columns.resolve(self.views, X.shape[1], names)
            return [(name, _columns.take(X, positions)) for name, positions in groups]
        if isinstance(columns, pd.MultiIndex):  # what pandas.concat makes of a dict of views
            return [(str(name), X[name]) for name in columns.unique(0)]
        return [("", X)]

    def _cohort(self, samples: Samples, batch: Any = None, **known: Any) -> _core.Cohort:
        """For a model without outcomes, in training or after it."""
        is_new = self.__sklearn_is_fitted__()
        return samples.cohort(batches=samples.texts(batch, "batch"), is_new=is_new, **known)

    def _with_ids(self, values: NDArray[Any], samples: Samples) -> Any:
        """`set_output` takes its index from a frame, which a dict of views is not."""
        config = getattr(self, "_sklearn_output_config", {})
        if config.get("transform", get_config()["transform_output"]) != "pandas":
            return values
        return pd.DataFrame(values, samples.index, copy=False)

    def _adopt(self, model: _core.Model) -> dict[str, Any]:
        """Take a trained model. Returns what `manyview inspect --json` says of it."""
        self._model = model
        self.view_names_ = [view.name for view in model.views]
        self.loss_curves_ = {name: np.array(loss) for name, loss in model.curves().items()}
        described: dict[str, Any] = json.loads(model.describe())
        return described

    def _to_extras(self) -> dict[str, Any]:
        """How to cut one `X` into views."""
        if self.views is None or not hasattr(self, "n_features_in_"):
            return {}
        names = getattr(self, "feature_names_in_", None)
        groups = _columns.resolve(self.views, self.n_features_in_, names)
        return {
            "views": [(name, positions) for name, (_, positions) in zip(self.view_names_, groups)],
            "width": self.n_features_in_,
            "names": None if names is None else list(names),
        }

    def _restore(self, described: Mapping[str, Any], extras: Mapping[str, Any]) -> None:
        """Set the parameters that a loaded model was trained with."""
        self.set_params(**_parameters.parameters_of(described["options"], self.view_names_))
        if "views" in extras:
            self.views = dict(extras["views"])
            self.n_features_in_: int = extras["width"]
            if extras["names"] is not None:
                self.feature_names_in_ = np.array(extras["names"], dtype=object)
