"""How the time of `factors` and `impute` grows with the rows and the columns, on one thread."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from .cluster_cells import write_cells
from .process import measure


def write_views(folder: Path, rows: int, columns: int) -> list[Path]:
    """Two views with ten sparse factors. A fifth of the rows lack the second."""
    random = np.random.default_rng(0)
    z = random.normal(size=(rows, 10))
    files = [folder / "a.npy", folder / "b.npy"]
    for absent, file in zip((0, rows // 5), files):
        loadings = random.normal(size=(10, columns)) * (random.random((10, columns)) < 0.2)
        values = z @ loadings + random.normal(size=(rows, columns))
        values[:absent] = np.nan
        np.save(file, values.astype("f4"))
    return files


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.factors", description=__doc__)
    parser.add_argument("--program", default="build/bin/manyview")
    program = parser.parse_args().program
    print(
        "| Rows | Columns a view | `factors`, seconds | `impute`, seconds |\n|---:|---:|---:|---:|"
    )
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for rows, columns in (1000, 1000), (10_000, 1000), (1000, 10_000):
            files = [*write_views(folder, rows, columns), "--threads=1"]
            factors = measure(program, "factors", *files, "-k", 10, repeats=3).seconds
            filling = measure(program, "impute", *files, "-o", folder / "filled").seconds
            print(f"| {rows:,} | {columns:,} | {factors:.2f} | {filling:.1f} |", flush=True)
        cells = write_cells(folder, 200_000)[0]
        seconds, peak = measure(program, "factors", *cells, "-k", 20, "--threads=1")
        print(f"\n20 factors of 200,000 cells: {seconds:.1f} s, {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
