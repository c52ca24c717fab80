"""The check of the layers, on a small tree of its own."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "check_includes.py"
TREE = {
    "docs/architecture.md": """# Architecture

| Folder | Job |
|---|---|
| `include/manyview/` | The public API, which `src/io/` uses too |
| `src/platform/`, `src/base/` | Foundations |
| `src/io/` | Readers |

| `src/extra/` | In another table |
""",
    "include/manyview/run.hpp": "#include <vector>",
    "src/platform/file.hpp": '#include <unistd.h>\nauto path = "/dev/stdin";',
    "src/base/rows.hpp": '#include "manyview/run.hpp"\n#include "platform/file.hpp"',
    "src/io/text/cells.hpp": '#include <fmt/format.h>\n#include "base/rows.hpp"',
    "cli/io/own.hpp": '#include "manyview/run.hpp"',
    "cli/main.cpp": '#include "io/own.hpp"',
}


def check(root, added):
    for name, text in (TREE | added).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return subprocess.run([sys.executable, SCRIPT, root], capture_output=True, text=True)


def test_a_sound_tree_passes(tmp_path):
    assert check(tmp_path, {}).returncode == 0


@pytest.mark.parametrize(
    ("name", "line", "words"),
    [
        ("src/base/a.cpp", '#include "io/text/cells.hpp"', "src/io/ comes after src/base/"),
        ("src/base/a.cpp", '#include "../io/text/cells.hpp"', "src/io/ comes after src/base/"),
        ("src/platform/a.cpp", '#include "base/rows.hpp"', "src/base/ comes after src/platform/"),
        ("include/manyview/a.hpp", '#include "base/rows.hpp"', "private"),
        ("include/manyview/a.hpp", "#include <fmt/format.h>", "third-party"),
        ("cli/a.cpp", "#include <base/rows.hpp>", "private"),
        ("python/binding/a.cpp", '#include "platform/file.hpp"', "private"),
        ("src/io/a.cpp", "#include <sys/mman.h>", "only src/platform/"),
        ("cli/a.cpp", "#include <csignal>", "only src/platform/"),
        ("cli/a.cpp", 'auto path = "/dev/stdin";', "only src/platform/"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(tmp_path, name, line, words):
    done = check(tmp_path, {name: f"// A comment\n{line}\n"})
    (fault,) = done.stdout.splitlines()
    assert done.returncode == 1
    assert fault.startswith(f"{name}:2: ")
    assert words in fault


def test_every_folder_must_be_in_the_first_table(tmp_path):
    done = check(tmp_path, {"src/extra/a.cpp": ""})
    assert done.returncode == 1
    assert "lacks src/extra/" in done.stdout
