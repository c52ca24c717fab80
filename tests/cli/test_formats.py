"""Files as NumPy and SciPy write them."""

import json
import struct
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io
import scipy.sparse

X = np.random.default_rng(1).integers(0, 3, size=(12, 4)).astype(float)
Y = np.arange(12) % 2


@pytest.fixture
def same_as_x(folder):
    np.save("x.npy", X)
    clean = folder.ok("embed x.npy --epochs 1 --dim 3 --save model").stdout

    def check(words):
        assert folder.ok(f"embed x={words} --model model").stdout == clean, words

    return check


def inspect(folder, words):
    return json.loads(folder.ok(f"inspect {words} --json").stdout)


def test_every_dtype_and_order(same_as_x):
    for dtype in ("f2", "f4", ">f4", ">f8", "g", "i1", ">i2", "i4", "i8", "u1", "u2", ">u4", "u8"):
        for order in "CF":
            np.save(f"{dtype}{order}.npy", X.astype(dtype, order))
            same_as_x(f"{dtype}{order}.npy")


def test_bundles_and_transposed_arrays(same_as_x):
    np.savez_compressed("b.npz", a=X.T, y=Y, note="text")
    scipy.io.savemat("b.mat", {"data": {"a": X.T.astype("i2")}, "y": Y, "note": "text"})
    np.save("t.npy", X.T)
    for words in ("b.npz", "b.npz:a", "b.mat", "t.npy --transpose x"):
        same_as_x(words)


def test_matlab_7_3(same_as_x):
    with h5py.File("h.mat", "w", userblock_size=512) as file:
        file.create_dataset("a", data=X.T).attrs["MATLAB_class"] = np.array("double", "S7")
    with open("h.mat", "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    same_as_x("h.mat")


def test_sparse_files_agree_and_stay_sparse(folder):
    sparse = scipy.sparse.coo_matrix(X)
    for layout in ("csr", "csc", "coo"):
        scipy.sparse.save_npz(f"{layout}.npz", sparse.asformat(layout))
    scipy.io.mmwrite("m.mtx", sparse)
    scipy.io.savemat("m.mat", {"a": sparse.tocsc()})
    np.save("x.npy", X)
    folder.ok("embed x.npy --epochs 1 --save model")
    dense = folder.table("embed x.npy --model model")
    for name in ("csr.npz", "csc.npz", "coo.npz", "m.mtx", "m.mat"):
        assert inspect(folder, name)["views"][0]["sparse"]
        np.testing.assert_allclose(folder.table(f"embed {name} --model model"), dense, atol=1e-4)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (np.array(["é", "long"])[Y], ["long", "é"]),
        (np.array([b"a", b"bb"])[Y], ["a", "bb"]),
        (np.array([1.0, np.nan])[Y], ["1"]),
        (Y + 2**60, [str(2**60), str(2**60 + 1)]),
        (Y.astype(bool), ["0", "1"]),
    ],
)
def test_labels_from_npy(folder, labels, classes):
    np.save("x.npy", X)
    np.save("y.npy", labels)
    assert inspect(folder, "x.npy --labels y.npy")["labels"]["classes"] == classes


@pytest.mark.parametrize("compressed", [False, True])
def test_stray_bytes_are_ignored_and_a_cut_is_not(folder, compressed):
    cell = np.empty((1, 2), object)
    cell[0, 0], cell[0, 1] = X, X[:, :3].T
    scipy.io.savemat("b.mat", {"gt": Y, "X": cell}, do_compression=compressed)
    whole = Path("b.mat").read_bytes()
    Path("b.mat").write_bytes(whole + b"stray bytes" * 9)
    views = inspect(folder, "b.mat")["views"]
    assert [(view["name"], view["columns"]) for view in views] == [("X1", 4), ("X2", 3)]
    Path("b.mat").write_bytes(whole[:-20])
    folder.refused("inspect b.mat", "b.mat", "cut off")


@pytest.mark.parametrize("rows", [13, 2**30])
def test_a_mat_file_that_claims_more_than_it_holds(folder, rows):
    scipy.io.savemat("b.mat", {"a": X, "z": np.ones((99, 9))})
    whole = Path("b.mat").read_bytes()
    Path("b.mat").write_bytes(whole.replace(struct.pack("ii", 12, 4), struct.pack("ii", rows, 4)))
    folder.refused("inspect b.mat:a", "b.mat", "damaged")


def test_an_unclear_bundle_is_listed(folder):
    np.savez("parts.npz", x_train=X, x_test=X[:5], y_train=Y, y_test=Y[:5])
    folder.refused("train parts.npz -o model", "x_train (12 x 4)", "y_test (5 x 1)")
    assert len(inspect(folder, "parts.npz")["variables"]) == 4
    folder.train("parts.npz:x_train --labels parts.npz:y_train --epochs 1")
    assert len(folder.table("predict model parts.npz:x_test")) == 5

    np.savez("two.npz", x=X, y=Y, site=np.arange(12) % 3)
    folder.refused("train two.npz -o model", "site (12 x 1)", "--labels two.npz:VARIABLE")


def test_unusable_arrays_are_named(folder):
    for array, mention in (
        (X + 1j, "complex"),
        (X.astype(object), "objects"),
        (X[None], "reshape"),
    ):
        np.save("x.npy", array)
        folder.refused("inspect x.npy", "x.npy", mention)
    np.savez("x.npz", x=X)
    whole = Path("x.npz").read_bytes()
    Path("x.npz").write_bytes(whole.replace(struct.pack("d", 2), struct.pack("d", 4), 1))
    folder.refused("inspect x.npz", "x.npz:x", "damaged")
