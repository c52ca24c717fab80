"""`cluster` and `embed`: confidence, batches, markers and what they say of the views."""

import io
import json

import numpy as np
import pandas as pd

QUICK = "--hidden 32 --dim 8"


def test_a_wild_sample_is_named_and_each_view_gets_its_share(folder):
    folder.genes.loc["P07"] *= 1000
    folder.genes.to_csv("genes.csv")
    done = folder.ok(f"cluster genes.csv -k 3 {QUICK} --save model")
    assert "warning: view 'genes' is learnt without sample 'P07'" in done.stderr
    assert "weight" in done.stderr
    out = pd.read_csv(io.StringIO(done.stdout), index_col="id")
    assert list(out) == ["cluster", "confidence"]
    assert out.confidence["P07"] == 0
    assert out.confidence.drop("P07").min() > 0.9
    again = folder.table("cluster genes.csv --model model")
    pd.testing.assert_frame_equal(again, out, atol=0.1)  # the model keeps means, not these rows


def test_embed_and_inspect_give_shared_and_own_variance(folder):
    result = json.loads(folder.ok(f"embed genes.csv lipids.csv {QUICK} --save model --json").stdout)
    assert all(view["shared_variance"] > 0.7 > view["own_variance"] for view in result["views"])
    assert json.loads(folder.ok("inspect model --json").stdout)["views"] == result["views"]
    folder.refused("explain model genes.csv", "embedder", "inspect")


def test_batches_are_joined_by_id_and_taken_out(folder):
    batch = pd.Series(
        np.where(np.arange(60) < 30, "north", "south"), folder.genes.index, name="site"
    )
    folder.genes.add(12 * (batch == "south"), axis=0).to_csv("genes.csv")
    batch[::-1].to_csv("sites.csv")
    out = folder.table(f"cluster genes.csv -k 3 --batch sites.csv {QUICK} --save model")
    assert pd.crosstab(out.cluster, folder.labels).max().sum() == 60
    assert folder.table("cluster genes.csv --model model --batch sites.csv:site").equals(out)
    z = folder.table("embed genes.csv --model model --batch sites.csv")
    assert z.groupby(batch).mean().diff().abs().max().max() < 0.2
    judged = folder.ok(
        f"evaluate genes.csv --task cluster --batch sites.csv --labels labels.csv {QUICK} --json"
    )
    assert json.loads(judged.stdout)["scores"]["accuracy"]["value"] == 1

    batch.drop("P03").to_csv("sites.csv")
    folder.refused("cluster genes.csv -k 3 --batch sites.csv", "no batch", "'P03'")
    folder.refused("cluster genes.csv -k 3 --batch sites.csv -o sites.csv", "also an input")


def test_explain_lists_each_clusters_markers(folder):
    clusters = folder.table(f"cluster genes.csv lipids.csv -k 3 {QUICK} --save model").cluster
    text = folder.ok("explain model genes.csv lipids.csv --top 3").stdout
    markers = pd.read_csv(io.StringIO(text)).dropna(subset=["class", "column"])
    for k in range(3):
        own = markers[markers["class"] == clusters.iloc[k]]
        assert set(own.column) == {f"g{k}", f"g{k + 3}", f"l{k}"}
        assert (own.z_score > 1).all()
    folder.refused("explain model genes.csv --labels labels.csv", "--labels")
