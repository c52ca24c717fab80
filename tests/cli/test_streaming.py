"""A saved model takes long tables a part at a time, and standard input as it comes."""

import io
import resource
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROWS = 140_000  # more than two parts


def repeated(table, rows=ROWS):
    ids = pd.Index([f"N{i}" for i in range(rows)], name="sample")
    return table.iloc[np.arange(rows) % len(table)].set_axis(ids)


def save_long(folder):
    Path("long").mkdir()
    for name in ("genes", "lipids"):
        repeated(getattr(folder, name)).to_csv(f"long/{name}.csv")


def assert_repeats(answers, short):
    pd.testing.assert_frame_equal(answers, repeated(short).rename_axis("id"), check_exact=True)


@pytest.mark.parametrize(
    "learn, apply",
    [
        ("train --labels labels.csv --experts linear -o", "predict"),
        ("embed --epochs 1 --dim 2 --hidden 4 --save", "embed --model"),
        ("cluster -k 3 --epochs 1 --dim 2 --hidden 4 --save", "cluster --model"),
        ("factors --save", "factors --model"),
    ],
)
def test_parts_give_each_row_its_own_answer(folder, learn, apply):
    folder.ok(f"{learn} model genes.csv lipids.csv")
    save_long(folder)
    short = folder.table(f"{apply} model genes.csv lipids.csv")
    assert_repeats(folder.table(f"{apply} model long/genes.csv long/lipids.csv"), short)


def test_parts_are_filled_in_and_a_warning_is_given_once(folder):
    folder.ok("impute genes.csv lipids.csv -o first --save model")
    save_long(folder)
    folder.ok("impute genes.csv --model model -o short")
    done = folder.ok("impute long/genes.csv --model model -o filled")
    assert len(set(done.stderr.splitlines())) == len(done.stderr.splitlines())
    filled, short = (pd.read_csv(f"{at}/lipids.csv", index_col="id") for at in ("filled", "short"))
    assert_repeats(filled, short)


def test_tables_that_fall_out_of_step_are_still_joined_by_id(folder):
    folder.train()
    save_long(folder)
    lipids = repeated(folder.lipids)
    pd.concat([lipids[:70_000], lipids[:70_000:-1]]).to_csv("long/lipids.csv")  # lacks N70000
    answers = folder.table("predict model long/genes.csv long/lipids.csv")
    assert answers.trust_lipids["N70000"] == 0
    whole = repeated(folder.table("predict model genes.csv lipids.csv")).rename_axis("id")
    pd.testing.assert_frame_equal(answers.drop("N70000"), whole.drop("N70000"), check_exact=True)


def test_rows_without_ids_are_numbered_on_and_a_late_fault_names_its_line(folder):
    folder.train("genes.csv --labels labels.csv")
    repeated(folder.genes).to_csv("genes.csv", index=False)
    assert list(folder.table("predict model genes.csv").index) == [str(i + 1) for i in range(ROWS)]
    with open("genes.csv", "a") as file:
        file.write("1,2\n")
    folder.refused("predict model genes.csv -o out.csv", f"line {ROWS + 2} has 2 cells")
    assert not Path("out.csv").exists()


def test_a_table_larger_than_the_memory_passes(folder):
    folder.train("genes.csv --labels labels.csv --experts linear")
    header, body = folder.genes.to_csv(index=False).split("\n", 1)
    Path("genes.csv").write_text(header + "\n" + body * 25_000)

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (48 << 20, 48 << 20))

    folder.ok("predict model genes.csv -o out.csv --threads 1", preexec_fn=cap)
    with open("out.csv") as file:
        assert sum(1 for _ in file) == 1 + 60 * 25_000


def test_standard_input_is_answered_line_by_line(folder):
    folder.train("genes.csv --labels labels.csv")
    expected = folder.ok("predict model genes.csv").stdout.splitlines(keepends=True)
    lines = Path("genes.csv").read_text().splitlines(keepends=True)
    call = ["timeout", "60", folder.program, "predict", "model", "genes=-", "-q"]
    with subprocess.Popen(call, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as live:
        live.stdin.write(lines[0])
        for row in range(1, 6):
            live.stdin.write(lines[row])
            live.stdin.flush()
            assert row > 1 or live.stdout.readline() == expected[0]
            assert live.stdout.readline() == expected[row]
        live.stdin.close()
        assert live.stdout.read() == ""
    assert live.returncode == 0


def test_a_slow_pipe_with_samples_in_its_columns_is_read_whole(folder):
    folder.train("genes.csv --labels labels.csv")
    folder.genes.T.to_csv("turned.csv")
    slowly = "head -n 3 turned.csv; sleep 0.3; tail -n +4 turned.csv"
    with subprocess.Popen(slowly, shell=True, stdout=subprocess.PIPE) as source:
        printed = folder.ok("predict model genes=-", stdin=source.stdout).stdout
    assert len(pd.read_csv(io.StringIO(printed))) == 60
    assert printed == folder.ok("predict model genes.csv").stdout
