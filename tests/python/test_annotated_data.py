"""AnnData and MuData objects as the source of everything, and as the home of results."""

import anndata
import h5py
import mudata
import numpy as np
import pandas as pd
import pytest

import manyview

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning")
SMALL = {"hidden": 8, "epochs": 2}


@pytest.fixture
def cells(cohort):
    frames, y = cohort
    rna = frames["rna"].astype("float32")
    data = anndata.AnnData(0 * rna, obs=pd.DataFrame({"Kind": y.astype("category")}))
    data.layers["counts"] = rna.to_numpy()
    return data


def test_a_layer_and_a_column_of_obs_are_picked_by_name(cells, cohort):
    frames, y = cohort
    named = manyview.EvidentialClassifier(layer="counts", **SMALL).fit(cells, "kind")
    plain = manyview.EvidentialClassifier(**SMALL).fit(frames["rna"], y)
    assert (named.predict_proba(cells) == plain.predict_proba(frames["rna"])).all()
    assert len(manyview.audit(cells, "Kind", layer="counts").samples) == len(y)
    with pytest.raises(ValueError, match="no layer 'raw'.*counts"):
        manyview.EvidentialClassifier(layer="raw").fit(cells, "Kind")
    with pytest.raises(ValueError, match="no one column 'type'.*Kind"):
        manyview.EvidentialClassifier(layer="counts").fit(cells, "type")


def test_results_go_into_the_object_and_are_saved(cells, tmp_path):
    model = manyview.EvidentialClassifier(layer="counts", **SMALL).fit(cells, "Kind")
    answers = model.predict_uncertainty(cells)
    manyview.annotate(cells, answers[::-1])
    manyview.annotate(cells, model.predict_proba(cells), "p")
    manyview.annotate(cells, manyview.explain(model, cells), "why")
    cells.write_h5ad(tmp_path / "cells.h5ad")
    back = anndata.read_h5ad(tmp_path / "cells.h5ad")
    assert list(back.obs["manyview_label"]) == list(answers["label"])
    assert (back.obsm["X_p"] == model.predict_proba(cells)).all()
    assert any(key.startswith("why") for key in back.uns)


def test_a_newer_encoding_is_refused_by_its_version(cells, tmp_path):
    cells.write_h5ad(path := tmp_path / "cells.h5ad")
    with h5py.File(path, "r+") as file:
        file["X"].attrs["encoding-version"] = "0.9.0"
    with pytest.raises(ValueError, match="version '0.9.0'"):
        manyview.read(path)


def test_modalities_of_different_cells_are_not_joined(tmp_path):
    parts = {name: anndata.AnnData(np.eye(4, dtype="float32")) for name in "ab"}
    for name, part in parts.items():
        part.obs_names = [f"{name}{i}" for i in range(4)]
    mudata.MuData(parts, axis=1).write(tmp_path / "both.h5mu")
    with pytest.raises(ValueError, match="axis 1"):
        manyview.read(tmp_path / "both.h5mu")


def test_mudata_keeps_the_order_of_its_observations(classifier, cohort):
    frames, y = cohort
    data = mudata.MuData(
        {"rna": anndata.AnnData(frames["rna"][10:]), "protein": anndata.AnnData(frames["protein"])}
    )
    data = data[list(y.index[::-1])].copy()
    assert manyview.sample_ids(data).equals(data.obs_names)
    assert classifier.score(data, list(y[data.obs_names])) > 0.9


def test_mudata_gives_the_model_of_its_frames(cohort):
    frames, y = cohort
    data = mudata.MuData({name: anndata.AnnData(frame) for name, frame in frames.items()})
    ours, plain = (manyview.EvidentialClassifier(**SMALL).fit(X, y) for X in (data, frames))
    assert (ours.predict_proba(data) == plain.predict_proba(frames)).all()
