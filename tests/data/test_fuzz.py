"""Damaged files give finite numbers or an InputError: no other exception, no warning and no code run."""

import io
import pickle
import random
import zipfile

import numpy as np
import pytest
from data.tables import run_data

from verify.data import read_dataset
from verify.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

TABLES = [
    b"a,b,y\n1.5,2,0\n-3,4e2,1\n5,6.25,1\n7,8,0\n9,1,1\n2,2,0\n",
    b'Title\r\n"";"a";"sex";"y"\r\n"1";1,5;m;yes\r\n"2";2.000,5;f;no\r\n\r\n"3";3;f;no\r\n"4";4;m;yes\r\n',
    "a\tb\ty\n1\t0\t0\n0\t1\t1\n1\t1\t1\n0\t1\t0\n".encode("utf-16"),
    b"a b y\nr1 0.1 0.2 1\nr2 0.4 0.5 0\nr3 0.7 0.8 1\nr4 0.3 0.9 0\n",
]
PIECES = [
    *(bytes([byte]) for byte in b",;\t| \n\r\"'#.-e0y\x00\x1f\x0c\x85\xff"),
    *(
        text.encode()
        for text in ("NA", "1e999", "1e-320", "9" * 50, "\ufeff", "\u2028", "٣", "²", ",,", "\n\n")
    ),
]


def damaged(content, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(content) + 1)
        piece = rng.choice(
            [b"", rng.choice(PIECES), rng.choice(PIECES), content[rng.randint(0, start) : start]]
        )
        content = content[:start] + piece + content[start + rng.choice([0, 0, 1, 1, 3, 20]) :]
    return content


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def npz(members, compression=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), content, compression)
    return file.getvalue()


def assert_both_outcomes(path, contents):
    outcomes = set()
    for content in contents:
        path.write_bytes(content)
        try:
            data = read_dataset(path, "y")
        except InputError:
            outcomes.add("refused")
            continue
        assert data.X.shape == (len(data.y), len(data.columns)) == (len(data.rows), len(data.columns)), (
            content
        )
        assert np.isfinite(np.append(data.X, data.y)).all(), content
        outcomes.add("read")
    assert outcomes == {"read", "refused"}


def test_damaged_tables(tmp_path):
    rng = random.Random(0)
    assert_both_outcomes(tmp_path / "table", (damaged(rng.choice(TABLES), rng) for _ in range(2000)))


def test_damaged_archives(tmp_path):
    rng = random.Random(0)
    arrays = [np.eye(4), np.arange(4), np.array(list("abab")), np.array([b"a", b"b"] * 2), np.array(1.0)]
    arrays += [
        np.ones((4, 0)),
        np.ones((0, 4)),
        np.ones((4, 1, 1)),
        np.zeros(4, "M8[s]"),
        np.zeros(4, "f8,f8"),
    ]
    arrays += [np.full(4, np.finfo(np.longdouble).max), np.array([list("abab")]).T, np.arange(4) > 1]

    def archive():
        members = {name: npy(rng.choice(arrays[:4] * 3 + arrays)) for name in ("X", "y")}
        if (part := rng.choice(["X", "y", "zip", None])) in members:
            members[part] = damaged(members[part], rng)
        content = npz(members, rng.choice([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED]))
        return damaged(content, rng) if part == "zip" else content

    assert_both_outcomes(tmp_path / "table", (archive() for _ in range(600)))


def test_an_archive_runs_no_code(tmp_path):
    class Payload:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    pickled = pickle.dumps(Payload())
    for content in (
        npz({"X": npy(np.array([Payload()] * 2)), "y": npy([0, 1])}),
        npz({"y": pickled}),
        pickled,
    ):
        (tmp_path / "table.npz").write_bytes(content)
        with pytest.raises(InputError):
            read_dataset(tmp_path / "table.npz", "y")
    assert not (tmp_path / "ran").exists()


def test_an_archive_that_lies_about_its_size(tmp_path):
    huge = npy(np.zeros(4)).replace(b"(4,), }" + b" " * 12, b"(4000000000000,), }")
    (tmp_path / "table.npz").write_bytes(npz({"X": huge, "y": huge}))
    with pytest.raises(InputError, match="cannot read the array 'X'"):
        read_dataset(tmp_path / "table.npz", "y")


CALLS = [
    ("alo", ""),
    ("alo", "--l1 0.1 --no-intercept"),
    ("alo", "--l2 0,1 --standardize"),
    ("alo", "--loss logistic --l2 1"),
    ("alo", "--loss huber --l2 1"),
    ("mlsa", ""),
    ("mlsa", "--stumps"),
    ("mlsa", "--loss log"),
    ("mlsa", "--loss absolute"),
]


def test_degenerate_numbers_give_an_answer_or_a_message(tmp_path, capsys):
    rng, statuses = random.Random(0), set()
    pools = ["0", "0 1", "0 1", "0.25 0.5 0.75", "-3 0 1 2.5 7", "0 1 1e50", "0 1e-200", "1e-50 -1e-50"]
    for _ in range(200):
        n, p = rng.randint(2, 7), rng.randint(1, 3)
        columns = [rng.choices(rng.choice(pools).split(), k=n) for _ in range(p + 1)]
        text = "\n".join(map(",".join, [[*"abc"[:p], "y"], *zip(*columns, strict=True)]))
        (tmp_path / "table.csv").write_text(text)
        method, options = rng.choice(CALLS)
        try:
            run = run_data(capsys, method, tmp_path / "table.csv", options)
        except Exception as error:
            error.add_note(f"{method} {options}\n{text}")
            raise
        assert run.status == 2 or (run.status == 0 and "nan" not in run.out.split()), (options, text)
        statuses.add(run.status)
    assert statuses == {0, 2}
