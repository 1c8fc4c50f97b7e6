"""What may not be meant as data is used as it stands and pointed out. Ordinary data draws no note."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits

from verify.data import read_dataset

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def notes(tmp_path):
    """The notes on a table whose last column is the target. Rows count from 0."""

    def notes(table, **more):
        np.savez(tmp_path / "table.npz", X=table[:, :-1], y=table[:, -1], **more)
        data = read_dataset(tmp_path / "table.npz", "y")
        assert np.array_equal(data.X, np.column_stack([table[:, :-1], *more.values()]))
        assert np.array_equal(data.y, table[:, -1])
        return [note for note in data.notes if not note.startswith("Rows are numbered")]

    return notes


def plain(n=40, p=4):
    return np.random.default_rng(0).normal(3, 2, (n, p)).round(3)


@pytest.mark.parametrize("fill", [-999, 9999, 1e20, 9.96921e36])
@pytest.mark.parametrize(("j", "name"), [(0, "X[0]"), (3, "y")])
def test_a_fill_value_is_named_with_its_column_and_rows(notes, fill, j, name):
    table = plain()
    table[[3, 7], j] = fill
    (note,) = notes(table)
    assert f"Column '{name}' holds {fill:g} in rows 3, 7," in note


@pytest.mark.parametrize("fills", [[-999, 999], [998, 999], [-999, -9999], [-999] * 25])
def test_fill_values_do_not_hide_each_other(notes, fills):
    table = plain()
    table[: len(fills), 1] = fills
    (note,) = notes(table)
    assert all(str(fill) in note for fill in fills)


@pytest.mark.parametrize("column", [np.arange(40) % 2, np.arange(40) // 37, np.exp(plain()[:, 0] / 2)])
def test_a_fill_value_shows_in_binary_sparse_and_skewed_columns(notes, column):
    table = plain()
    table[:, 1] = column
    table[5, 1] = -999
    assert "holds -999 in row 5," in notes(table)[0]


def test_many_columns_with_fill_values_draw_few_notes(notes):
    table = plain(p=2000)
    table[3] = -9999
    found = notes(table)
    assert len(found) == 4
    assert "'y'" in found[0]
    assert "and 1,991 more" in found[3]


def ordinary_tables():
    rng = np.random.default_rng(0)
    for load in (load_breast_cancer, load_diabetes, load_digits):
        yield np.column_stack(load(return_X_y=True))
    for shape in ((12, 5), (40, 20), (100, 5000), (5000, 20)):
        yield rng.lognormal(size=shape)
        yield rng.normal(1e9, 1, shape)
        for density in (0.002, 0.05, 0.5):
            used = rng.random(shape) < density
            yield from (used * 1.0, used * rng.lognormal(size=shape), used * rng.normal(1000, 1, shape))


def test_small_tables_of_counts_seldom_seem_to_end_in_a_summary(notes):
    rng = np.random.default_rng(0)
    assert sum(bool(notes(rng.integers(1, 6, (12, 3)))) for _ in range(100)) <= 1


def test_ordinary_tables_draw_no_note(notes):
    assert [found for table in ordinary_tables() if (found := notes(table))] == []


@pytest.mark.parametrize(
    ("summaries", "message"),
    [
        ([np.mean], "Row 40 is the mean"),
        ([np.mean, np.std], "Row 40 is the mean"),
        ([np.std, np.mean, np.min, np.max], "Row 41 is the mean"),
        ([np.sum, np.mean], "Row 40 is the sum"),
    ],
)
@pytest.mark.parametrize("digits", [2, 15])
def test_summary_rows_are_pointed_out(notes, summaries, message, digits):
    rows = [summary(plain(), axis=0).round(digits) for summary in summaries]
    (note,) = notes(np.vstack([plain(), *rows]))
    assert message in note
    assert ("below it" in note) == (len(rows) > 1)


SHUFFLED = np.random.default_rng(0).permutation(40)


@pytest.mark.parametrize(
    ("name", "column", "noted"),
    [
        ("case", SHUFFLED + 1000, True),
        ("index", SHUFFLED * 3, True),
        ("customer_id", SHUFFLED // 2 * 7, True),
        ("PassengerId", SHUFFLED**2, True),
        ("paid", SHUFFLED**2, False),
        ("has_id", SHUFFLED % 2, False),
        ("index", SHUFFLED / 7, False),
        ("age", np.where(SHUFFLED == 5, 6, SHUFFLED), False),
    ],
)
def test_identifiers_are_pointed_out(notes, name, column, noted):
    note = f"Column '{name}' looks like an identifier and is used; --drop leaves it out."
    assert notes(plain(), **{name: column}) == [note] * noted
