"""What the clustering and the embedder add to scikit-learn's interface."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.metrics import adjusted_rand_score

import manyview
from manyview import BottleneckClustering, BottleneckEmbedder

QUICK = {"hidden": 32, "n_components": 8}
IDS = pd.Index([f"s{i}" for i in range(90)])
CLASSES = np.arange(90) % 3
BATCH = pd.Series(np.arange(90) // 30, IDS)


def genes(shift=0):
    noise = np.random.default_rng(0).normal(size=(90, 12))
    values = noise + 6 * (np.arange(12) % 3 == CLASSES[:, None])
    return pd.DataFrame(values, IDS).add_prefix("g").add(shift * BATCH, axis=0)


def test_batches_are_matched_by_index_and_a_new_one_is_aligned(tmp_path):
    X = genes(shift=10)
    model = BottleneckClustering(3, **QUICK).fit({"genes": X[:60]}, batch=BATCH[59::-1])
    model.save(tmp_path / "model")
    reopened = manyview.load(tmp_path / "model")
    assert reopened.batches_ == ["0", "1"]
    with pytest.warns(UserWarning, match="new to the model"):
        found = reopened.predict_confidence({"genes": X}, batch=BATCH)
    assert adjusted_rand_score(CLASSES, found.cluster) == 1
    assert_array_equal(found.cluster[:60], model.labels_)
    np.testing.assert_allclose(found.confidence[:60], model.confidence_, atol=0.01)
    with pytest.raises(ValueError, match="no batch: sample 's5'"):
        model.fit_predict(X, batch=BATCH.mask(IDS == "s5"))


@pytest.mark.filterwarnings("error")
def test_fit_transform_takes_the_batches_out():
    z = BottleneckEmbedder(**QUICK).fit_transform(genes(shift=10), batch=BATCH)
    assert pd.DataFrame(z, IDS).groupby(BATCH).mean().std().max() < 0.1


def test_noise_is_one_cluster_with_a_warning():
    with pytest.warns(UserWarning, match="single cloud"):
        model = BottleneckClustering(**QUICK).fit(np.random.default_rng(0).normal(size=(90, 30)))
    assert model.n_clusters_ == max(model.count_scores_, key=model.count_scores_.get) == 1


def test_views_markers_and_resamples_come_as_frames():
    X = {
        "genes": genes(),
        "noise": pd.DataFrame(np.random.default_rng(1).normal(size=(90, 20)), IDS),
    }
    model = BottleneckClustering(3, **QUICK).fit(X)
    assert model.view_summary_.weight["genes"] > 0.9
    markers = manyview.explain(model, X, top=4).columns_by_class
    assert set(markers.column[markers.label == model.labels_[0]]) == {"g0", "g3", "g6", "g9"}
    result = manyview.evaluate(model, X, repeats=1)
    assert list(result.per_cluster.recovery) == [1, 1, 1]
    assert result.single_cloud is False
