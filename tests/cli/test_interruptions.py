"""Signals, failing outputs and limits on memory."""

import os
import pty
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

ENDLESS = "train genes.csv --labels labels.csv -o model --preset paper --epochs 1000000"


def limit(kind, size):
    return lambda: resource.setrlimit(kind, (size, size))


def start(folder, words, **options):
    # A test runner in the background hands down Ctrl-C as ignored.
    return subprocess.Popen(
        [folder.program, *words.split()],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **options,
    )


def interrupt(process):
    process.send_signal(signal.SIGINT)
    try:
        return process.wait(timeout=30)
    finally:
        process.kill()


def test_ctrl_c_under_a_progress_bar_keeps_the_old_model(folder):
    Path("model").write_text("old")
    before = sorted(os.listdir())
    screen, terminal = pty.openpty()
    process = start(folder, ENDLESS, stderr=terminal)
    os.close(terminal)
    shown = b""
    while b"%" not in shown:
        shown += os.read(screen, 999)
    assert b"\r[" in shown
    assert interrupt(process) == 130
    assert (Path("model").read_text(), sorted(os.listdir())) == ("old", before)


def test_ctrl_c_while_waiting_for_input(folder):
    os.mkfifo("pipe")
    process = start(folder, "train pipe --labels labels.csv -o model")
    with open("pipe", "w"):  # returns once the program has opened it too
        assert interrupt(process) == 130


def test_ctrl_c_while_nobody_reads_the_output(folder):
    folder.train()
    np.save("x.npy", np.zeros((20_000, 6)))
    process = start(folder, "predict model genes=x.npy -q", stdout=subprocess.PIPE)
    assert process.stdout.read(2) == b"id"  # and the rest fills the pipe
    assert interrupt(process) == 130


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_terminating_signal_leaves_no_part_file(folder, ending):
    if signal.getsignal(ending) == signal.SIG_IGN and ending != signal.SIGINT:
        pytest.skip("the runner hands this signal down as ignored")
    folder.train()
    np.lib.format.open_memmap("x.npy", "w+", "u1", (5_000_000, 6)).flush()
    before = sorted(os.listdir())
    process = start(folder, "predict model genes=x.npy -o out.csv", stderr=subprocess.PIPE)
    process.stderr.readline()  # by now the path has been tried
    while process.poll() is None and not list(Path().glob(".manyview-*.part")):
        time.sleep(0.01)
    process.send_signal(ending)
    assert process.wait(timeout=30) == (130 if ending == signal.SIGINT else -ending)
    assert sorted(os.listdir()) == before


def test_a_full_disk_and_a_closed_pipe_are_reported(folder):
    folder.train()
    Path("out.csv").write_text("old")
    before = sorted(os.listdir())
    done = folder.call(
        "predict model genes.csv -o out.csv", preexec_fn=limit(resource.RLIMIT_FSIZE, 100)
    )
    assert done.returncode == 1 and "cannot write out.csv" in done.stderr
    assert (Path("out.csv").read_text(), sorted(os.listdir())) == ("old", before)

    reader, writer = os.pipe()
    os.close(reader)
    done = folder.call("predict model genes.csv", stdout=writer)
    assert done.returncode == 1 and "cannot write standard output" in done.stderr


@pytest.mark.parametrize("dtype", ["f4", "u1"])
def test_a_view_larger_than_memory_is_worked_through(folder, dtype):
    cap = limit(resource.RLIMIT_DATA, 80 << 20)
    if folder.call("--version", preexec_fn=cap).returncode != 0:
        pytest.skip("a sanitizer needs more memory than the cap")
    small = (np.arange(600) % 3 == folder.y[:, None]).astype(dtype)
    np.save("x.npy", small)
    np.save("y.npy", folder.y)
    folder.train("x.npy --labels y.npy --epochs 2")
    alone = folder.ok("predict model x.npy").stdout.splitlines()

    np.save("big.npy", np.tile(small, (800, 1)))  # 115 MB as float32
    done = folder.ok("predict model big.npy --threads 2", preexec_fn=cap)
    Path("big.npy").unlink()
    lines = done.stdout.splitlines()
    assert len(lines) == 48_001
    assert lines[-1].split(",") == ["48000", *alone[-1].split(",")[1:]]
    assert done.stderr.count("taken as") == 1


def test_a_job_that_cannot_fit_is_refused_at_once(folder):
    cap = limit(resource.RLIMIT_DATA, 1 << 30)
    if folder.call("--version", preexec_fn=cap).returncode != 0:
        pytest.skip("a sanitizer needs more memory than the cap")
    Path("m.mtx").write_text("%%MatrixMarket matrix coordinate real general\n2000000000 2 0\n")
    folder.refused("inspect m.mtx", "m.mtx claims 2000000000 rows")
    empty = {"row": np.zeros(0, int), "col": np.zeros(0, int), "data": np.zeros(0)}
    np.savez("m.npz", format=b"coo", shape=[2_000_000_000, 2], **empty)
    done = folder.call("inspect m.npz", preexec_fn=cap)
    assert done.returncode == 2 and "m.npz needs 16.00 GB" in done.stderr
