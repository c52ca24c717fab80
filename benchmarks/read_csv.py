"""Reads a 200 MB CSV file, and a tenth of it, with manyview and with pandas.

python -m benchmarks.read_csv [--cli build/bin/manyview]
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from .process import measure

COLUMNS = 100
ROWS = 235_000
REPEATS = 7


def write_table(path: Path, rows: int) -> None:
    block = np.random.default_rng(0).normal(size=(1000, COLUMNS))
    lines = [",".join(f"{value:.5f}" for value in row) for row in block]
    with path.open("w") as file:
        print("sample", *(f"g{column}" for column in range(COLUMNS)), sep=",", file=file)
        file.writelines(f"P{row:07},{lines[row % len(lines)]}\n" for row in range(rows))


def run_pandas(path: Path) -> float:
    """The seconds of the call alone."""
    start = time.perf_counter()
    pd.read_csv(path, index_col=0)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default="build/bin/manyview")
    cli = parser.parse_args().cli
    print("   rows     file  manyview   pandas  speed-up  peak memory / float32 values")
    times = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for rows in (ROWS // 10, ROWS):
            write_table(path, rows)
            # In turns, so that a busy spell of the machine slows both.
            turns = [
                (measure(cli, "inspect", path, "--quiet"), run_pandas(path)) for _ in range(REPEATS)
            ]
            (seconds, peak), theirs = map(min, zip(*turns))
            times.append(seconds)
            print(
                f"{rows:7} {path.stat().st_size / 1e6:5.0f} MB {seconds:7.2f} s {theirs:6.2f} s"
                f" {theirs / seconds:9.2f} {peak / 1e6:9.0f} MB / {rows * COLUMNS * 4e-6:.0f} MB"
            )
    print(f"Ten times the rows take {times[1] / times[0]:.1f} times as long.")


if __name__ == "__main__":
    main()
