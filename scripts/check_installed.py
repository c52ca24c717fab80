"""Runs the README's examples, in an empty folder, with the manyview that is installed."""

import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

README = (Path(__file__).resolve().parents[1] / "README.md").read_text("utf-8")

with tempfile.TemporaryDirectory() as folder:
    for code in re.findall(r"^```python\n(.*?)^```", README, re.M | re.S):
        subprocess.run([sys.executable, "-c", code], cwd=folder, check=True)
    for line in re.findall(r"^manyview .*", README, re.M):
        subprocess.run(shlex.split(line), cwd=folder, check=True)
    if "How far to trust" not in (Path(folder) / "report.html").read_text("utf-8"):
        sys.exit("the README's last command wrote no report")
