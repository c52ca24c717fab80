import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

VIEWS = "genes.csv lipids.csv"
TRAIN = f"train {VIEWS} --labels labels.csv -o model"


def test_predict_gives_the_promised_columns(folder):
    summary = folder.train().stderr
    assert "60 samples in 2 views" in summary
    out = folder.table("predict model lipids.csv")
    assert list(out) == [
        *("label", "confidence", "set", "vacuity", "dissonance", "conflict"),
        *("p_high", "p_low", "p_mid", "trust_genes", "trust_lipids"),
    ]
    assert (out["label"] == folder.labels).mean() > 0.95
    assert (out["trust_genes"] == 0).all()

    rows = json.loads(folder.ok("predict model lipids.csv --json").stdout)["rows"]
    assert [row["confidence"] for row in rows] == pytest.approx(list(out["confidence"]))
    assert "|".join(rows[0]["set"]) == out["set"].iloc[0]


def test_a_paper_model_has_no_additions(folder):
    folder.train(f"{VIEWS} --labels labels.csv --preset paper --learning-rate 0.01 --epochs 3")
    columns = ["label", "confidence", "vacuity", "dissonance", "p_high", "p_low", "p_mid"]
    assert list(folder.table(f"predict model {VIEWS}")) == columns
    model = json.loads(folder.ok("inspect model --json").stdout)
    assert model["classes"] == ["high", "low", "mid"]
    assert (model["options"]["preset"], model["options"]["epochs"]) == ("paper", 3)


def test_text_that_a_spreadsheet_would_run_stays_text(folder):
    names = {"P00": "=1+1", "P01": '@a,"b"', "P02": "-5"}
    folder.genes.rename(names).to_csv("genes.csv")
    folder.labels.rename(names).map({"low": "-1", "mid": "+x", "high": "a|b"}).to_csv("labels.csv")
    folder.train("genes.csv --labels labels.csv")
    out = folder.table("predict model genes.csv")[:3]
    assert out["label"].to_dict() == {"'=1+1": "-1", '\'@a,"b"': "'+x", "-5": "a|b"}
    assert "a\\|b" in out["set"].iloc[2]
    assert list(folder.table("predict model genes.csv --verbatim").index[:3]) == [*names.values()]
    rows = json.loads(folder.ok("predict model genes.csv --json").stdout)["rows"]
    assert (rows[1]["id"], rows[1]["label"]) == ('@a,"b"', "+x")


def test_embed_writes_the_same_numbers_in_each_form(folder):
    learnt = folder.table(f"embed {VIEWS} --dim 4 --epochs 3 --beta genes=0.1 --save model")
    assert list(learnt) == ["z1", "z2", "z3", "z4"]
    folder.ok(f"embed {VIEWS} --model model -o z.npy")
    np.testing.assert_array_equal(np.load("z.npy"), learnt.to_numpy("f4"))
    assert folder.table(f"embed {VIEWS} --model model --representation s").columns[0] == "s1"
    shared = folder.table(f"embed {VIEWS} --epochs 3 --shared-dim 2 --representation h")
    assert list(shared) == ["h1", "h2"]


def test_cluster_scores_itself_and_leaves_a_sample_without_views_out(folder):
    words = f"cluster {VIEWS} -k 3 --labels labels.csv --save model --json"
    result = json.loads(folder.ok(words).stdout)
    assert result["scores"]["accuracy"] > 0.9
    folder.genes.iloc[0] = np.nan
    folder.genes.to_csv("genes.csv")
    assert folder.table("cluster genes.csv --model model")["cluster"].isna().sum() == 1


def test_inspect_counts_each_views_samples(folder):
    folder.lipids[10:].assign(sex="F").to_csv("lipids.csv")
    data = json.loads(folder.ok(f"inspect {VIEWS} --labels labels.csv --json").stdout)
    views = [(view["name"], view["samples"], view["categorical"]) for view in data["views"]]
    assert views == [("genes", 60, []), ("lipids", 50, ["sex"])]
    assert data["labels"]["counts"] == [20, 20, 20]

    np.save("other.npy", np.ones((7, 2)))
    assert "7 samples" in folder.ok("inspect genes.csv other.npy").stdout


def test_quiet_leaves_only_warnings(folder):
    assert folder.ok(f"{TRAIN} --quiet --epochs 1").stderr.count("samples in") == 0
    folder.labels.iloc[:9] = "Unknown"
    folder.labels.to_csv("labels.csv")
    assert "'Unknown'" in folder.ok(f"{TRAIN} --quiet --epochs 1").stderr


def test_an_output_is_what_its_extension_says(folder):
    folder.train()
    for name in ("out.xlsx", "out.csv.gz", "out.h5ad"):
        folder.refused(f"predict model genes.csv -o {name}", name, ".csv")
        assert not Path(name).exists()
    folder.ok("predict model genes.csv -o out.tsv")
    assert Path("out.tsv").read_text().startswith("id\tlabel\t")


@pytest.mark.parametrize(
    ("words", "mention"),
    [
        ("", "train"),
        ("fit", "'fit'"),
        (f"train {VIEWS} -o model", "--labels"),
        (f"train {VIEWS} --labels labels.csv", "--output"),
        (f"{TRAIN} --epochs -3", "--epochs -3"),
        (f"{TRAIN} --hidden 8,x", "--hidden"),
        (f"{TRAIN} --preset fast", "'paper'"),
        (f"{TRAIN} --transpose gene", "'genes', 'lipids'"),
        (f"{TRAIN} genes.csv", "both named"),
        (f"train {VIEWS} --labels genes.csv:g0 -o model", "continuous"),
        (f"train {VIEWS} --labels labels.csv -o nowhere/model", "nowhere/model"),
        (f"train {VIEWS} --labels labels.csv -o ./genes.csv", "also an input"),
        (f"predict genes.csv {VIEWS}", "not a model"),
        (f"predict model {VIEWS} --coverage 90", "between 0 and 1"),
        (f"embed {VIEWS} --model model --representation h", "training rows"),
        (f"embed {VIEWS} --model model --save other", "--save"),
        (f"embed {VIEWS} --save same -o same", "its own path"),
        (f"cluster {VIEWS}", "-k"),
    ],
)
def test_a_wrong_call_is_named(folder, words, mention):
    folder.refused(words, mention)


def test_help_and_version(folder):
    assert "manyview cluster handwritten.mat -k 10" in folder.ok("cluster --help").stdout
    assert folder.ok("--version").stdout.startswith("manyview 0.")


def test_respelled_tables_give_identical_predictions(folder):
    folder.train()
    clean = folder.ok(f"predict model {VIEWS}").stdout
    folder.genes.to_csv("genes.tsv.gz", sep="\t")
    folder.genes.T.to_csv("turned.csv", sep=";", decimal=",", encoding="utf-8-sig")
    folder.genes.iloc[:, ::-1].assign(note="x").to_csv("extra.csv")
    folder.lipids[::-1].to_csv("lipids.csv")
    for genes in ("genes.tsv.gz", "turned.csv", "extra.csv", "-", "genes=-"):
        done = folder.ok(f"predict model {genes} lipids.csv", input=folder.genes.to_csv())
        assert done.stdout == clean, genes

    pd.Series(["cut"] * 9).to_csv("genes.csv.gz")
    (folder.path / "genes.csv.gz").write_bytes((folder.path / "genes.csv.gz").read_bytes()[:-9])
    folder.refused("predict model genes.csv.gz", "gzip")


def test_a_mistyped_instruction_set_is_an_error(folder, monkeypatch):
    monkeypatch.setenv("MANYVIEW_SIMD", "AVX22")
    folder.refused("embed genes.csv", "MANYVIEW_SIMD is 'AVX22'")


def test_explain_reads_covariates_by_name_or_all_of_them(folder):
    folder.train()
    clinic = folder.lipids[["l0"]].assign(sex=["F", "M"] * 30, site="one")
    clinic.iloc[:2, 0] = None
    clinic[::-1].to_csv("clinic.csv", sep=";", decimal=",")
    call = "explain model genes.csv lipids.csv --labels labels.csv --fdr 1 --adjust clinic.csv"
    done = folder.ok(f"{call}:L0,sex")
    assert "for lack of 'l0': 2" in done.stderr
    tested = {line.split(",")[2]: line.split(",")[5] for line in done.stdout.splitlines()}
    assert (tested["g1"], tested["l0"]) == ("58", "")
    folder.refused(call, "'site' is constant")
    folder.refused(f"{call}:age", "no column 'age'")
