"""A table gives the clean file's numbers, or a message with the row, the column and the cause."""

import numpy as np
import pytest

from verify.data import read_dataset
from verify.data.tables import limits
from verify.errors import InputError

HEADER, *ROWS = LINES = ["größe,b,y", "1.5,1200,0", "-0.25,7,1", "3,40.5,1", "2.125,9,0", "8,11,1"]
CLEAN = "\n".join(LINES) + "\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
X, Y = [[1.5, 1200], [-0.25, 7], [3, 40.5], [2.125, 9], [8, 11]], [0, 1, 1, 0, 1]


def indexed(name, labels, separator=","):
    rows = [f"{label},{row}" for label, row in zip(labels, ROWS, strict=True)]
    return "\n".join([name + HEADER, *rows]).replace(",", separator)


def labelled(zero, one):
    return CLEAN.replace(",0\n", f",{zero}\n").replace(",1\n", f",{one}\n")


@pytest.fixture
def read(tmp_path):
    def read(content, target="y", **options):
        path = tmp_path / "table"
        if isinstance(content, dict):
            with path.open("wb") as file:
                np.savez(file, **content)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dataset(path, target, **options)

    return read


# Each with the note that must tell the user, if anything was skipped or interpreted.
SAME = {
    "clean": (CLEAN, None),
    "tabs": (CLEAN.replace(",", "\t"), None),
    "pipes": (CLEAN.replace(",", "|"), None),
    "aligned": (CLEAN.replace(",", "   "), None),
    "padded": (CLEAN.replace(",", " , "), None),
    "quoted": ("\n".join('"' + line.replace(",", '","') + '"' for line in LINES), None),
    "bom and crlf": (CLEAN.replace("\n", "\r\n").encode("utf-8-sig"), None),
    "cr": (CLEAN.replace("\n", "\r"), None),
    "utf-16": (CLEAN.replace(",", "\t").encode("utf-16"), None),
    "typographic minus": (CLEAN.replace("-", "−"), None),
    "trailing separators": (CLEAN.replace("\n", ",,\n"), None),
    "savetxt": ("# " + CLEAN, None),
    "cp1252": (GERMAN.encode("cp1252"), "Windows-1252"),
    "decimal commas": (GERMAN, "comma as the decimal mark"),
    "thousands": (GERMAN.replace("1200", "1.200"), "'1.200' in row 2, column 'b' is 1200"),
    "empty rows": (CLEAN.replace("\n3,", "\n\n,,\n3,"), "2 empty rows: 4, 5"),
    "title": ("Study of y, 2024\n\n" + CLEAN, "2 rows above the header"),
    "excel's hint": ("sep=;\n" + GERMAN, "1 row above the header"),
    "letter case": (CLEAN.replace(",y", ", Y "), "Took column 'Y'"),
    "words": (labelled("no", "yes"), "'no' as 0 and 'yes' as 1"),
    "mixed case": (labelled("FALSE", "TRUE").replace("TRUE", "True", 1), "whatever their letter case"),
    "pandas index": (indexed(",", range(5)), "row index"),
    "moved index": ("\n".join(map("{},{}".format, LINES, ["", *range(5)])), "column 4 as the row index"),
    "saved index": (indexed("Unnamed: 0,", range(5)), "row index"),
    "write.csv": (indexed('"",', [f'"{k}"' for k in range(1, 6)]), "row index"),
    "write.table": (indexed("", range(1, 6), " "), "row index"),
    "write.table with commas": (indexed("", [f'"{k}"' for k in range(1, 6)]), "row index"),
    "names": (indexed("id,", "abcde"), "Skipped 'id'"),
}


@pytest.mark.parametrize("name", SAME)
def test_a_variant_gives_the_clean_numbers(read, name):
    content, note = SAME[name]
    data = read(content)
    assert (data.X.tolist(), data.y.tolist(), data.columns) == (X, Y, ("größe", "b"))
    assert note in " ".join(data.notes) if note else not data.notes


REFUSED = [
    (CLEAN.replace("40.5", ""), "row 4, column 'b': the value is missing"),
    (CLEAN.replace("40.5", "NaN"), "row 4, column 'b': the value is missing"),
    (CLEAN.replace("40.5", "inf"), "row 4, column 'b': 'inf' is not finite"),
    (CLEAN.replace("40.5", "1e99"), "row 4, column 'b': 1e+99 is too large"),
    (CLEAN.replace("40.5", "40%"), "row 4, column 'b': '40%' is not a plain number"),
    (CLEAN.replace("40.5", "4_0"), "row 4, column 'b': '4_0' is not a plain number"),
    (CLEAN.replace("1200", "#DIV/0!"), "row 2, column 'b': '#DIV/0!' is not a number"),
    (CLEAN.replace("40.5,", ""), "row 4 has 2 cells where the header in row 1 has 3"),
    (CLEAN.replace("40.5", "40,5"), "row 4 has 4 cells"),
    ("a,y\n1,5,0\n2,5,1\n3,5,1\n", "row 2 has 3 cells"),
    (CLEAN.replace("40.5", '"40.5'), "row 4: a quotation mark is unmatched"),
    (GERMAN.replace("40,5", "40.5"), "row 4, column 'b': '40.5' is not a number with the decimal mark ','"),
    ("a;y\n1,234;0\n2,500;1\n", "'1,234' in row 2, column 'a' is ambiguous"),
    (labelled("no", "yes") + "1,2,maybe\n", "row 7, column 'y': 'maybe'"),
    (labelled("no", "yes") + "1,2,NA\n", "row 7, column 'y': the label is missing"),
    (labelled("9 kg", "10 kg"), "row 2, column 'y': '9 kg' is a number with a unit"),
    (labelled("500g", "1.5kg"), "'500g' is a number with a unit"),
    (labelled("5%", "10%"), "'5%' is a number with a unit"),
    (indexed("fee,", ["$9", "$10", "$9", "$9", "$10"]), "column 'fee': '$9' is a number with a unit"),
    (indexed("day,", [f"2024-01-0{k}" for k in range(1, 6)]), "column 'day'"),
    (indexed("price,", [f"${k}" for k in range(5)]), "column 'price'"),
    (indexed(",", [0, 1, 2, 3, "Total"]), "row 6 is labelled 'Total'"),
    (CLEAN.replace("y\n", "y\ncm,kg,-\n"), "row 2 holds no number"),
    (CLEAN + CLEAN, "row 7, column 'größe'"),
    ("1,2,3\n" + CLEAN, "row 1 looks like data"),
    ("\n".join(ROWS), "add a header row"),
    (CLEAN.replace(",b,", ",y,"), "columns 2 and 3 are both named 'y'"),
    (CLEAN.replace(",y", ",yy"), "did you mean 'yy'"),
    ("рост,цель\n1,2\n3,4\n".encode("cp1251"), "save the file as UTF-8"),
    (HEADER, "no rows of data"),
    ("\n".join(LINES[:2]), "only one row"),
    ("", "the file is empty"),
    (bytes(range(256)), "not text"),
    ({"X": [[1.0], [np.nan]], "y": [0, 1]}, "row 1 (counting from 0), column 'X': nan is not finite"),
    ({"X": np.ones((3, 2)), "y": [0, 1]}, "the array 'X' holds float64 in shape (3, 2)"),
    ({"X": [1j, 2j], "y": [0, 1]}, "complex128"),
    ({"X": X, "y": X}, "must be a vector"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_a_refusal_names_its_cause(read, content, message):
    with pytest.raises(InputError) as refusal:
        read(content)
    assert message in str(refusal.value)


@pytest.mark.parametrize("classes", [("<=50K", ">50K"), ("1st", "2nd"), ("1a", "1b"), ("5 mg", "placebo")])
def test_a_class_may_hold_digits(read, classes):
    assert read(labelled(*classes)).classes == classes


def test_rows_keep_their_line_numbers(read):
    assert read("Title\n" + CLEAN.replace("\n3,", "\n\n3,")).rows.tolist() == [3, 4, 6, 7, 8]


def test_options_settle_what_the_file_cannot(read):
    text = "a;b;y\n1,234;x;no\n2,500;;yes\n"
    assert read(text, decimal="comma", drop=["B"]).X.tolist() == [[1.234], [2.5]]
    assert read(text, decimal="point", drop=["b"]).X.tolist() == [[1234], [2500]]
    assert read(text, decimal="point", drop=["b"], positive="No").y.tolist() == [1, 0]
    assert read(labelled(-1, 1), binary=True).y.tolist() == Y


def test_doubtful_rows_and_columns_are_used_and_pointed_out(read):
    counter, total = read(indexed("id,", range(5))), read(CLEAN + "14.375,1267.5,3\n")
    assert (counter.X.shape, total.X.shape) == ((5, 3), (6, 2))
    assert "'id' counts the rows" in counter.notes[0]
    assert "Row 7 is the sum" in total.notes[0]


def test_an_archive_gives_the_clean_numbers(read):
    data = read({"X": X, "Y": np.array(["no", "yes"])[Y], "names": ["a", "b"]})
    assert (data.X.tolist(), data.y.tolist()) == (X, Y)
    assert "Skipped the array 'names'" in " ".join(data.notes)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)
    with pytest.raises(InputError, match="above the limit of 500 MB"):
        read_dataset(tmp_path / "huge.csv", "y")


@pytest.mark.parametrize(("rows", "columns"), [(limits.MOST_ROWS + 1, 2), (1, limits.MOST_COLUMNS + 2)])
def test_a_huge_shape_is_refused(read, rows, columns):
    with pytest.raises(InputError, match="above the limit"):
        read("a," * (columns - 1) + "y\n" + ("1," * (columns - 1) + "1\n") * rows)


def test_cells_and_unpacked_bytes_are_limited(read, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CELLS", 14)
    for content in (CLEAN, {"X": X, "y": Y}):
        with pytest.raises(InputError, match="15 cells, above the limit"):
            read(content)
    monkeypatch.setattr(limits, "MOST_BYTES", 10**6)
    np.savez_compressed(tmp_path / "bomb.npz", y=np.zeros(10**6))
    with pytest.raises(InputError, match="the unpacked archive is above"):
        read_dataset(tmp_path / "bomb.npz", "y")
