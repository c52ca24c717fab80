"""Prints the tables of docs/performance.md."""

import argparse
import tempfile
from pathlib import Path
from statistics import geometric_mean

from . import boosting, scaling, versus
from .rig import Rig

VERSUS = [boosting.cost, versus.smdc, versus.cmib, versus.latency]
SCALING = [scaling.threads, scaling.sparsity, scaling.rows, scaling.capped, scaling.streamed]
TABLES = {table.__name__: table for table in VERSUS + SCALING}


def print_table(rows: dict[str, dict[str, float]], with_mean: bool) -> None:
    columns = list(next(iter(rows.values())))
    if with_mean:
        means = {name: geometric_mean(row[name] for row in rows.values()) for name in columns}
        rows["Geometric mean"] = means
    print("| |", " | ".join(columns), "|\n|---|" + "---:|" * len(columns))
    for name, row in rows.items():
        cells = [f"{x:,.0f}" if x >= 100 else f"{x:.2f}" for x in row.values()]
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data files in docs/results.md")
    parser.add_argument("tables", nargs="*", help=f"of {', '.join(TABLES)}; default all")
    parser.add_argument("--programs", type=Path, default=Path("build/bin"))
    arguments = parser.parse_args()
    if unknown := set(arguments.tables) - set(TABLES):
        parser.error(f"no table {', '.join(unknown)}; choose from {', '.join(TABLES)}")
    for name in arguments.tables or TABLES:
        with tempfile.TemporaryDirectory() as scratch:
            print(f"\n{name}\n")
            rig = Rig(arguments.programs, arguments.data, Path(scratch))
            print_table(dict(TABLES[name](rig)), TABLES[name] in VERSUS)


if __name__ == "__main__":
    main()
