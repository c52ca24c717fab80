"""Runs clang-tidy on each folder as one translation unit, or as few as its private names allow.

Nearly all of clang-tidy's time goes to the system headers, so this is several times faster than
running it on each file.

Usage: tidy.py BUILD_FOLDER SOURCE...
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# For the examples, benchmarks and fuzzers, which are built apart.
DEFAULT_FLAGS = [f"-I{ROOT / 'include'}", f"-I{ROOT / 'src'}", "-isystem", "/usr/include/eigen3"]
DEFAULT_FLAGS += ["-isystem", "/usr/include/hdf5/serial"]
R_FLAGS = [f"-I{ROOT / 'include'}", "-isystem", "/usr/share/R/include"]
R_FLAGS += ["-isystem", "/usr/lib/R/site-library/cpp11/include"]


def read_flags(build: Path) -> dict[Path, list[str]]:
    """The definitions and include paths of each source that CMake knows."""
    flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags[Path(entry["file"]).resolve()] = [
            word
            for before, word in zip(["", *words], words)
            if word.startswith(("-D", "-I", "-isystem")) or before == "-isystem"
        ]
    return flags


def private_names(source: Path) -> set[str]:
    """What no other file in the unit may define: its anonymous namespace and its entry point."""
    text = source.read_text()
    private = "".join(re.findall(r"^namespace \{$(.*?)^\}  // namespace$", text, re.M | re.S))
    names = re.findall(r"^(?!TEST|INSTANTIATE)\w[^(={\n]*?(\w+)(?:\(| =| \{| :)", private, re.M)
    return {*names, *re.findall(r"^(?:int|void) (main|try_input)\(", text, re.M)}


def make_units(sources: list[Path]) -> list[list[Path]]:
    """Put each source in the first unit of its folder in which its names are free."""
    units: dict[Path, list[tuple[list[Path], set[str]]]] = defaultdict(list)
    for source in sources:
        names = private_names(source)
        alone = "foreach_target.h" in source.read_text()  # Highway includes such a file again
        candidates = units[source if alone else source.parent]
        if all(names & taken for _, taken in candidates):
            candidates.append(([], set()))
        members, taken = next(unit for unit in candidates if not names & unit[1])
        members.append(source)
        taken |= names
    return [members for candidates in units.values() for members, _ in candidates]


def tidy(sources: list[Path], flags: list[str]) -> str:
    """The findings in these sources. Empty when there are none."""
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        unit.writelines(f'#include "{source}"  // NOLINT\n' for source in sources)
        unit.flush()
        command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
        command += [f"--header-filter=^{ROOT}/[a-z]", unit.name]
        command += ["--", "-std=c++20", "-DHWY_COMPILE_ONLY_STATIC", *flags]
        done = subprocess.run(command, capture_output=True, text=True)
    if "clang-diagnostic-error" in done.stdout and len(sources) > 1:
        error = next(line for line in done.stdout.splitlines() if "clang-diagnostic-error" in line)
        print(f"Checking a folder in halves, since as one unit it gives: {error}", flush=True)
        middle = len(sources) // 2
        return tidy(sources[:middle], flags) + tidy(sources[middle:], flags)
    return done.stdout + done.stderr if done.returncode != 0 else ""


def main() -> None:
    flags = read_flags(Path(sys.argv[1]))
    flags |= dict.fromkeys((ROOT / "r/src").glob("*.cpp"), R_FLAGS)
    units = make_units([Path(name).resolve() for name in sys.argv[2:]])
    largest_first = sorted(units, key=len, reverse=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        findings = "".join(
            pool.map(lambda unit: tidy(unit, flags.get(unit[0], DEFAULT_FLAGS)), largest_first)
        )
    print(findings or f"clang-tidy: no findings in {len(sys.argv) - 2} sources")
    sys.exit(1 if findings else 0)


if __name__ == "__main__":
    main()
