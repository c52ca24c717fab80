"""Multi-view learning: prediction, embedding and clustering from several tables."""

from manyview._anndata import annotate
from manyview._audit import audit
from manyview._classifier import EvidentialClassifier
from manyview._clustering import BottleneckClustering
from manyview._core import version as __version__
from manyview._embedder import BottleneckEmbedder
from manyview._evaluate import evaluate
from manyview._explain import explain
from manyview._explore import explore
from manyview._factors import Factors
from manyview._imputer import Imputer
from manyview._load import load
from manyview._read import read
from manyview._regressor import EvidentialRegressor
from manyview._samples import sample_ids
from manyview._sparse import SparseView
from manyview._survival import EvidentialSurvival

__all__ = [
    "BottleneckClustering",
    "BottleneckEmbedder",
    "EvidentialClassifier",
    "EvidentialRegressor",
    "EvidentialSurvival",
    "Factors",
    "Imputer",
    "SparseView",
    "__version__",
    "annotate",
    "audit",
    "evaluate",
    "explain",
    "explore",
    "load",
    "read",
    "sample_ids",
]
