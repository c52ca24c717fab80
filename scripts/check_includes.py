"""Checks that the C++ sources keep to the layers of docs/architecture.md.

A folder of src/ includes only itself and the folders before it in that page's first table. The
public headers and the front ends include nothing from src/. Only src/platform/ knows the operating
system.

Usage: check_includes.py [ROOT]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ARCHITECTURE = "docs/architecture.md"
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')
SYSTEM_HEADER = re.compile(
    r"(sys|linux)/.*|csignal|\w*intrin\.h"
    r"|(dirent|dlfcn|fcntl|fnmatch|glob|poll|pthread|sched|signal|spawn|termios|unistd)\.h"
    r"|(io|windows)\.h"
)
SYSTEM_PATH = re.compile(r'"/(dev|proc|sys)[/"]')


def folder_order(page: str) -> list[str]:
    """The folders of src/ that the first cells of the page's first table name."""
    table = re.search(r"(^\|.*\n?)+", page, re.M)
    rows = table[0].splitlines() if table else []
    return [name for row in rows for name in re.findall(r"`src/(\w+)/`", row.split("|")[1])]


def line_fault(root: Path, source: Path, line: str, order: list[str]) -> str | None:
    """The rule that this line of `source` breaks, if any."""
    top, folder = source.relative_to(root).parts[:2]
    knows_system = (top, folder) == ("src", "platform")
    include = INCLUDE.match(line)
    if not include:
        if SYSTEM_PATH.search(line) and not knows_system:
            return "names a path of the operating system, which only src/platform/ may do"
        return None
    bracket, header = include.groups()
    if SYSTEM_HEADER.fullmatch(header) and not knows_system:
        return f"includes {header}, which only src/platform/ may do"

    # In the compiler's order, so that cli/ may have a folder of the same name as one in src/.
    places = [source.parent] * (bracket == '"') + [root / top, root / "include", root / "src"]
    found = next(((at / header).resolve() for at in places if (at / header).is_file()), None)
    if found is None:
        is_standard = re.fullmatch(r"\w+", header)
        return (
            f"includes the third-party {header}" if top == "include" and not is_standard else None
        )
    if not found.is_relative_to(root / "src"):
        return None
    if top != "src":
        return f"includes the private {header}; {top}/ may use only include/manyview/"
    used = found.relative_to(root).parts[1]
    if folder in order and used in order[order.index(folder) + 1 :]:
        return f"includes {header}, but src/{used}/ comes after src/{folder}/ in {ARCHITECTURE}"
    return None


def faults(root: Path) -> Iterator[str]:
    """Each broken rule, after its file and line."""
    order = folder_order((root / ARCHITECTURE).read_text("utf-8"))
    for folder in sorted((root / "src").iterdir()):
        if folder.is_dir() and folder.name not in order:
            yield f"{ARCHITECTURE}:1: the first table lacks src/{folder.name}/"
    for top in ("include", "src", "cli", "python"):
        for source in sorted((root / top).rglob("*.[ch]pp")):
            for number, line in enumerate(source.read_text("utf-8").splitlines(), 1):
                if fault := line_fault(root, source, line, order):
                    yield f"{source.relative_to(root)}:{number}: {fault}"


def main() -> None:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent
    found = list(faults(root.resolve()))
    print("\n".join(found) or "includes: every folder keeps to its layer")
    sys.exit(1 if found else 0)


if __name__ == "__main__":
    main()
