"""The examples in the README and the manual run as they stand."""

import re
import subprocess
import sys

import pytest
from cohort import ENVIRONMENT, ROOT


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


def run(command, folder):
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout or done.stderr


@pytest.mark.parametrize("page", ["docs/python.md", "docs/dask.md"])
def test_python_examples(page, tmp_path):
    code = "\n".join(blocks(page, "python"))
    code = code.replace("Client(n_", "Client(dashboard_address='127.0.0.1:0', n_")  # loopback
    run([sys.executable, "-c", code], tmp_path)


def test_the_readmes_examples(tmp_path):
    run([sys.executable, "-c", "\n".join(blocks("README.md", "python"))], tmp_path)
    # Blocks that install or test the project are not examples.
    examples = [b for b in blocks("README.md", "sh") if not re.search(r"^(make|pip) ", b, re.M)]
    run(["bash", "-euo", "pipefail", "-c", "\n".join(examples)], tmp_path)
