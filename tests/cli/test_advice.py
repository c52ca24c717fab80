"""Following a message's advice, word for word, gives the data of the clean file."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

VALUE = r"(?:'[^']*'|\\'|[^\s'])+?"


def advice(message, flag):
    found = re.search(rf"{flag} {VALUE}(?=[,;]?(?:\s|$))", message)
    assert found, message
    return shlex.split(found[0])


def with_holes(genes, filler):
    return genes.astype(object).mask(np.arange(360).reshape(60, 6) % 11 == 7, filler)


def odd_marker(genes):
    with_holes(genes, "n.d., it's lost").to_csv("t.csv")
    return with_holes(genes, np.nan)


def marker_like_an_option(genes):
    with_holes(genes, "--").to_csv("t.csv")
    return with_holes(genes, np.nan)


def notes_among_numbers(genes):
    genes.assign(**{"dose, as given": [f"{i} mg" if i % 2 else i for i in range(60)]}).to_csv(
        "t.csv"
    )
    return genes


def remarks(genes):
    genes.assign(remark=[f"seen on day {i}" for i in range(60)]).to_csv("t.csv")
    return genes


def copy_of_the_labels(genes):
    genes.assign(status=np.arange(60) % 3).to_csv("t.csv")
    return genes


def clock(genes):
    genes.assign(t=np.arange(60) / 4).to_csv("t.csv")
    return genes


def zeros(genes):
    with_holes(genes + 25, 0).to_csv("t.csv")
    return with_holes(genes + 25, np.nan)


def long(genes):
    table = genes.stack().rename("value").rename_axis(["patient", "assay"]).reset_index()
    table.assign(row=table.index, limit=0.5).to_csv("t.csv", index=False)
    return genes


def longer_ids(genes):
    genes.set_axis([f"{name}-0{i % 3}A" for i, name in enumerate(genes.index)]).to_csv("t.csv")
    return genes


def paths_in_the_header(genes):
    paths = [f"run{i % 2}/{name}.sorted.bam" for i, name in enumerate(genes.index)]
    genes.set_axis(paths).T.to_csv("t.csv")
    return genes


def annotation_of_numbers(genes):
    genes.T.assign(baseMean=2.5).to_csv("t.csv")
    return genes


def annotation_of_numbers_and_text(genes):
    genes.T.assign(**{"alias 1": ["A", 1, "B", 2, "C", "D"]}).to_csv("t.csv")
    return genes


def decimal_comma(genes):
    genes = genes.abs() + 1
    genes.to_csv("t.csv", sep="\t", decimal=",", float_format="%.3f")
    return genes


@pytest.mark.parametrize(
    ("fault", "flag"),
    [
        (odd_marker, "--missing"),
        (marker_like_an_option, "--missing"),
        (zeros, "--missing"),
        (notes_among_numbers, "--drop-columns"),
        (remarks, "--drop-columns"),
        (copy_of_the_labels, "--drop-columns"),
        (annotation_of_numbers, "--drop-columns"),
        (annotation_of_numbers_and_text, "--drop-columns"),
        (clock, "--drop-columns"),
        (long, "--long"),
        (longer_ids, "--id-pattern"),
        (paths_in_the_header, "--id-pattern"),
        (decimal_comma, "--decimal"),
    ],
)
def test_advice_gives_the_clean_files_model(folder, fault, flag):
    fault(folder.genes).to_csv("clean.csv")
    common = shlex.split("lipids.csv --labels labels.csv --preset paper --epochs 1 --hidden 4 -o")
    folder.ok(["train", "t=clean.csv", *common, "clean"])
    call = ["train", "t.csv", *common, "model"]
    message = folder.call(call).stderr
    assert "--categorical" not in message or fault is notes_among_numbers
    assert "warning" not in folder.ok(call + advice(message, flag)).stderr
    # The model remembers what gave the cells their meaning.
    again = [] if flag in ("--missing", "--long") else advice(message, flag)
    ours = folder.ok(["predict", "model", "t.csv", "lipids.csv", *again]).stdout
    assert ours == folder.ok("predict clean t=clean.csv lipids.csv").stdout


def test_codes_with_a_letter_among_them_become_categories(folder):
    pd.Series(["1", "2", "3b"] * 20, folder.labels.index, name="stage").to_csv("t.csv")
    words = advice(folder.call("inspect t.csv").stderr, "--categorical")
    assert "categorical: 'stage'" in folder.ok(["inspect", "t.csv", *words]).stdout


def test_a_doubtful_orientation_is_settled_either_way(folder):
    folder.genes.T.rename_axis("gene").to_csv("t.csv")
    message = folder.ok("inspect t.csv").stderr
    for flag, samples in (("--transpose", 60), ("--id-column", 6)):
        done = folder.ok(["inspect", "t.csv", *advice(message, flag)])
        assert (done.stderr, done.stdout.split()[0]) == ("", str(samples))


def test_a_row_of_units_becomes_a_comment(folder):
    head, rows = folder.genes.to_csv().split("\n", 1)
    Path("t.csv").write_text(f"{head}\nunit{',mg' * 6}\n{rows}")
    folder.refused("inspect t.csv", "line 2", "start it with #")
    Path("t.csv").write_text(f"{head}\n#unit{',mg' * 6}\n{rows}")
    assert folder.ok("inspect t.csv").stdout.startswith("60 samples")
