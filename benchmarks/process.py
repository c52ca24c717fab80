"""Times a whole process."""

import subprocess
import sys
from typing import NamedTuple

# A child's peak memory counts its parent's at the fork, so a small process starts the program.
MEASURE = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss * 1024, file=sys.stderr)
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    seconds: float
    peak_bytes: float


def measure(*words: object, repeats: int = 1) -> Cost:
    """The fastest of some runs."""
    costs = []
    for _ in range(repeats):
        call = [sys.executable, "-S", "-c", MEASURE, *map(str, words)]
        done = subprocess.run(call, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        if done.returncode != 0:
            sys.exit(done.stderr)
        costs.append(Cost(*map(float, done.stderr.split()[-2:])))
    return min(costs)
