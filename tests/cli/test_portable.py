"""What differs between systems. MANYVIEW_CLI may name an emulator and another system's program."""

import gzip
import io
import runpy
import signal
import subprocess
import time
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest

MAKE = runpy.run_path(str(Path(__file__).parents[1] / "fixtures/make.py"))
PROGRAM = MAKE["PROGRAM"]
FILES = ["étude 1/gènes.csv", "étude 1/细胞.h5ad", "étude 1/clinique à.xlsx"]
LABELS = ["--labels", "étude 1/diagnostic.csv"]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("portable")
    (folder / "étude 1").mkdir()
    kind = np.arange(40) % 2
    ids = pd.Index([f"s{row}" for row in range(40)], name="id")
    values = np.random.default_rng(0).normal(4 * kind[:, None], 1, (3, 40, 3)).astype("f4")
    tables = [
        pd.DataFrame(x, ids, [f"{name}{j}" for j in range(3)]) for name, x in zip("abc", values)
    ]
    tables[0].to_csv(folder / FILES[0])
    anndata.AnnData(tables[1]).write_h5ad(folder / FILES[1], compression="gzip")
    tables[2].to_excel(folder / FILES[2])
    pd.Series(np.where(kind, "sévère", "léger"), ids, name="état").to_csv(folder / LABELS[1])
    return folder


def run(folder, *words, program=PROGRAM, **options):
    done = subprocess.run([*program, *words], cwd=folder, capture_output=True, **options)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def test_a_study_runs_in_a_folder_with_an_accent_and_a_space(study):
    model = "étude 1/modèle"
    (study / model).write_text("an older file")
    run(study, "train", *FILES, *LABELS, "--epochs", "5", "-o", model)
    printed = run(study, "predict", model, *FILES)
    assert b"\r" not in printed
    table = pd.read_csv(io.BytesIO(printed), index_col="id")
    assert list(table.label) == ["léger", "sévère"] * 20 and "trust_细胞" in table
    here = run(study, "predict", model, *FILES, program=[MAKE["OWN_PROGRAM"]])
    pd.testing.assert_frame_equal(
        table, pd.read_csv(io.BytesIO(here), index_col="id"), rtol=0, atol=1e-3, check_dtype=False
    )
    page = "étude 1/résumé.html"
    run(study, "evaluate", *FILES, *LABELS, "--model", model, "--report", page)
    assert "sévère" in (study / page).read_text("utf-8")


def test_standard_input_and_output_are_binary(study):
    run(study, "factors", FILES[0], "-k", "1", "--save", "factors")
    packed = gzip.compress((study / FILES[0]).read_bytes(), mtime=0x0A0D1A0D)
    assert run(study, "factors", "-", "--model", "factors", input=packed) == run(
        study, "factors", FILES[0], "--model", "factors"
    )
    assert (
        run(study, "factors", FILES[0], "-k", "1", "--save", "-", "-o", "scores.csv")
        == (study / "factors").read_bytes()
    )


def test_advice_is_quoted_for_the_shell(study):
    (study / "two.csv").write_text(
        "id,x,my note\n" + "".join(f"s{i},{i % 7},{i % 2}\n" for i in range(40))
    )
    (study / "two_labels.csv").write_text("id,y\n" + "".join(f"s{i},{i % 2}\n" for i in range(40)))
    call = [*PROGRAM, "audit", "two.csv", "--labels", "two_labels.csv"]
    said = subprocess.run(call, cwd=study, capture_output=True, text=True).stderr
    quote = '"' if PROGRAM[-1].endswith(".exe") else "'"
    assert f"--drop-columns {quote}two=my note{quote}" in said


def test_ctrl_c_ends_a_blocked_command_and_leaves_no_file(study):
    before = set(study.iterdir())
    with subprocess.Popen(
        [*PROGRAM, "factors", "-", "-o", "never.csv"],
        cwd=study,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A test runner in the background hands down Ctrl-C as ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        child.stdin.write(b"1,2\n" * 100_000)  # more than a pipe holds, so the program has started
        child.stdin.flush()
        time.sleep(0.2)
        child.send_signal(signal.SIGINT)
        assert child.wait(30) == 130
    assert set(study.iterdir()) == before
