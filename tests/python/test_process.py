"""Threads, signals, forks and progress."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import joblib
import pytest
from cohort import ENVIRONMENT, SMALL
from numpy.testing import assert_array_equal

from manyview import EvidentialClassifier
from manyview._run import thread_count

PRELUDE = """
import os, threading, time, numpy as np, manyview
X, y = np.random.default_rng(0).normal(size=(200, 4)), np.arange(200) % 2
endless = manyview.EvidentialClassifier(epochs=100_000, n_jobs=2, verbose=True)
"""


def start(script):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [sys.executable, "-c", PRELUDE + script]
    return subprocess.Popen(command, env=ENVIRONMENT, text=True, **pipes)


def finish(process):
    try:
        output, errors = process.communicate(timeout=120)
    finally:
        process.kill()
    assert process.returncode == 0, errors
    return output.strip()


def test_ctrl_c_stops_training_and_python_carries_on():
    process = start("""
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits SIG_IGN
try:
    endless.fit(X, y)
except KeyboardInterrupt:
    print(len(endless.set_params(epochs=1).fit(X, y).predict(X)))
""")
    while process.stderr.read(1) not in (":", ""):  # until the bar names a stage
        pass
    process.send_signal(signal.SIGINT)
    assert finish(process) == "200"


def test_python_runs_forks_and_exits_while_another_thread_trains():
    process = start("""
model = manyview.EvidentialClassifier(epochs=2, n_jobs=2)
expected = model.fit(X, y).predict_proba(X)
threading.Thread(target=endless.set_params(verbose=False).fit, args=(X, y), daemon=True).start()
time.sleep(0.5)
if os.fork() == 0:
    os._exit(0 if np.array_equal(model.fit(X, y).predict_proba(X), expected) else 1)
print(os.wait()[1])
""")
    assert finish(process) == "0"


def test_threads_change_no_result(classifier, cohort):
    frames, y = cohort
    expected = classifier.predict_proba(frames)
    for n_jobs in (1, 3):
        model = EvidentialClassifier(n_jobs=n_jobs, **SMALL).fit(frames, y)
        assert_array_equal(model.predict_proba(frames), expected)
    with ThreadPoolExecutor(4) as pool:
        for probabilities in pool.map(classifier.predict_proba, [frames] * 16):
            assert_array_equal(probabilities, expected)


def test_the_default_thread_count_leaves_room_for_a_pool(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    assert thread_count(None) == thread_count(-1) == joblib.cpu_count()
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(thread_count, None).result() == 1
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert (thread_count(None), thread_count(5)) == (3, 5)


@pytest.mark.parametrize("verbose", [False, True])
def test_only_verbose_prints(cohort, capfd, verbose):
    EvidentialClassifier(verbose=verbose, **SMALL).fit(*cohort)
    output, errors = capfd.readouterr()
    assert output == ""
    assert ("%|" in errors) if verbose else (errors == "")


def test_the_cores_warnings_are_pythons(cohort):
    frames, y = cohort
    with pytest.warns(UserWarning, match="class of one sample.*'rare'") as caught:
        EvidentialClassifier(**SMALL).fit(frames, ["rare", *y[1:]])
    assert caught[0].filename == __file__
