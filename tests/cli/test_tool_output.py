"""Each command in the manual's table of tools, on a small file laid out as that tool writes it."""

import gzip
import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse

MANUAL = (Path(__file__).resolve().parents[2] / "docs/data.md").read_text()
COMMANDS = dict(re.findall(r"^\| ([\w ]+) \| `manyview (train .*)` \|$", MANUAL, re.M))


def turned(table, corner, **annotation):
    table = table.T.rename_axis(corner)
    return pd.concat([pd.DataFrame(annotation, table.index), table], axis=1)


def write(name, table, top="", end="", sep="\t", **options):
    text = (top + table.to_csv(sep=sep, **options) + end).encode()
    Path(name).write_bytes(gzip.compress(text) if name.endswith(".gz") else text)


def cbioportal(counts, labels):
    table = turned(counts.rename(lambda name: f"{name}-01"), "Hugo_Symbol", Entrez_Gene_Id=7157)
    write("data_mrna.txt", table.rename({"g4": "g3", "g5": ""}))
    clinic = pd.DataFrame({"SAMPLE_ID": labels.index + "-01", "SUBTYPE": labels})
    clinic.iloc[0, 1] = "[Not Available]"
    top = "#Patient\tSample\tSubtype\n" * 2 + "#STRING\tSTRING\tSTRING\n#1\t1\t1\n"
    write("data_clinical_sample.txt", clinic.rename_axis("PATIENT_ID"), top)
    return labels.rename(lambda name: f"{name}-01")


def geo(counts, labels):
    def line(tag, cells):
        return "\t".join([tag, *(f'"{cell}"' for cell in cells)]) + "\n"

    top = line("!Series_summary", ['A "small" study, of skin']) * 70 + "\n"
    top += line("!Sample_geo_accession", labels.index)
    top += line("!Sample_characteristics_ch1", ["tissue: skin"] * len(labels))
    top += line("!Sample_characteristics_ch1", "disease state: " + labels)
    top += "!series_matrix_table_begin\n"
    table = turned(counts, "ID_REF")
    write("GSE1_series_matrix.txt.gz", table, top, "!series_matrix_table_end\n", quoting=2)
    return labels


def featurecounts(counts, labels):
    counts = counts.rename(lambda name: f"aligned/{name}.bam")
    table = turned(counts, "Geneid", Chr="1;1", Start="10;90", End="50;99", Strand="+;+", Length=51)
    write("counts.txt", table, '# Program:featureCounts v2.0.6; Command:"featureCounts" "-a"\n')
    return labels


def maxquant(counts, labels):
    intensities = (2.0 ** (20 + counts / 20)).round()
    intensities.iloc[::7, 0] = 0
    kinds = {"Peptides": counts * 0 + 3, "Intensity": counts, "LFQ intensity": intensities}
    columns = pd.concat([part.rename(f"{kind} {{}}".format) for kind, part in kinds.items()])
    about = {"Gene names": "A;B", "Fasta headers": "sp|P1|A_HUMAN A, 5' end", "Score": 32.5}
    table = turned(columns, "Protein IDs", **about).assign(Reverse="", id=range(6))
    write("proteinGroups.txt", table, lineterminator="\r\n")
    return labels


def olink(counts, labels):
    table = (counts / 10).stack().rename("NPX").rename_axis(["SampleID", "OlinkID"]).reset_index()
    table.insert(1, "Index", table.index // 6)
    write("npx.csv", table.assign(Assay="IL6", QC_Warning="PASS", LOD=0.2), sep=";", index=False)
    return labels


def qiime(counts, labels):
    table = turned(counts.astype(float), "#OTU ID").assign(taxonomy="k__Bacteria; p__Firmicutes")
    write("feature-table.tsv", table, "# Constructed from biom file\n")
    sheet = pd.DataFrame({"body-site": labels, "year": 2009})
    top = "#SampleID\tbody-site\tyear\n#q2:types\tcategorical\tnumeric\n"
    write("metadata.tsv", sheet, top, header=False)
    return labels


def plink(counts, labels):
    status = labels.map({"low": 1, "mid": 2, "high": -9})
    pedigree = pd.DataFrame(
        {"FID": 0, "IID": labels.index, "PAT": 0, "MAT": 0, "SEX": 1}, labels.index
    )
    table = pedigree.assign(PHENOTYPE=status).join((counts // 40).add_suffix("_A"))
    write("geno.raw", table, sep=" ", index=False)
    return status[status > 0].astype(str)


def cell_ranger(counts, labels):
    run = Path("filtered_feature_bc_matrix")
    run.mkdir()
    with gzip.open(run / "matrix.mtx.gz", "wb") as file:
        scipy.io.mmwrite(file, scipy.sparse.coo_array(counts.T.to_numpy()))
    features = pd.DataFrame(
        {"id": "E" + counts.columns, "name": counts.columns, "type": "Gene Expression"}
    )
    write(f"{run}/features.tsv.gz", features, header=False, index=False)
    write(f"{run}/barcodes.tsv.gz", labels.index.to_series(), header=False, index=False)
    labels[::-1].to_csv("cell_types.csv")
    return labels


TOOLS = [cbioportal, geo, featurecounts, maxquant, olink, qiime, plink, cell_ranger]


@pytest.mark.parametrize("tool", TOOLS)
def test_the_manuals_command(folder, tool):
    commands = {name.lower().replace(" ", "_"): words for name, words in COMMANDS.items()}
    assert len(commands) == len(TOOLS)
    truth = tool(np.maximum(10 * (folder.genes + 3), 1).astype(int), folder.labels)
    words = shlex.split(commands[tool.__name__])
    done = folder.ok([*words, "--json"])
    # With one class left out, a gene does tell the other two apart.
    assert "warning" not in done.stderr or (tool is plink and done.stderr.count("warning") == 1)
    model = json.loads(done.stdout)
    assert (model["views"][0]["columns"], model["classes"]) == (6, sorted(set(truth)))

    # Prediction takes the same options, but none that speak of the labels.
    options = zip(words[2::2], words[3::2])
    kept = [o for o in options if o[0] not in ("--labels", "-o") and not o[1].startswith("labels=")]
    answers = folder.table(["predict", "model", words[1], *sum(kept, ())])
    assert len(answers) == 60
    assert (answers.label[truth.index] == truth).mean() > 0.95
