"""The fast and the exact paths give what Algorithm 1, as printed, gives."""

from fractions import Fraction

import numpy as np
import pytest
from mlsa.cases import KINDS, LOSSES, MEDIANS, exactly, problem, tolerances

from verify.reference import mlsa
from verify.reference.mlsa import fast, float_risks, literal

every_family = pytest.mark.parametrize(
    ("loss", "kind"),
    [(loss, kind) for loss in LOSSES for kind in (KINDS[:2] if loss == "zero_one" else KINDS)],
)


def assert_rounded(floats, exact, table):
    assert floats.dtype == np.float64
    assert np.all(abs(floats - np.array(exact, float)) <= 1e-14 * abs(table).max(axis=0) + 1e-320)


def literal_sets(table, y, loss, grid, sample):
    risks = [literal.risk(h, y, sample, loss) for h in table]
    return [literal.level_set(risks, t) for t in grid]


@every_family
def test_predictions_with_multiplicities(loss, kind):
    rng = np.random.default_rng(1)
    for case in range(30):
        table, y = problem(rng, loss, kind)
        counts, copies = rng.integers(1, 2 + case % 2, table.shape[1]), rng.integers(1, 3, len(table))
        grid, median = tolerances(rng, loss, kind), MEDIANS[case % 3]
        repeated = table.repeat(copies, axis=0).repeat(counts, axis=1), y if y is None else y.repeat(counts)
        levels = np.array(literal.level_predictions(*repeated, loss=loss, grid=grid))[:, counts.cumsum() - 1]
        medians = [literal.med(column, median) for column in levels.T]
        options = {"loss": loss, "grid": grid, "counts": counts, "copies": copies}

        exact = mlsa.mlsa_predict(exactly(table), exactly(y), median=median, **options)
        assert exact.tolist() == medians
        by_the_paper = np.array(literal.mlsa_predict(*repeated, loss=loss, grid=grid, median=median))
        assert by_the_paper[counts.cumsum() - 1].tolist() == medians
        assert {type(value) for value in exact} == {Fraction}
        assert mlsa.level_predictions(exactly(table), y, **options).tolist() == levels.tolist()
        assert mlsa.median_of_levels(levels, median).tolist() == medians

        floats, fast_levels = (
            mlsa.mlsa_predict(table, y, median=median, **options),
            mlsa.level_predictions(table, y, **options),
        )
        assert_rounded(floats, medians, table)
        assert_rounded(fast_levels, levels, table)
        assert np.array_equal(mlsa.median_of_levels(fast_levels, median), floats)


@every_family
def test_level_sets_in_any_order(loss, kind):
    rng = np.random.default_rng(2)
    for _ in range(40):
        table, y = problem(rng, loss, kind)
        grid = tolerances(rng, loss, kind)
        grid = [*grid, -grid[-1], grid[0]][::-1]
        sample = range(table.shape[1])
        full = literal_sets(table, y, loss, grid, sample)
        each = np.stack(
            [literal_sets(table, y, loss, grid, [j for j in sample if j != i]) for i in sample], 1
        )
        for given in (table, exactly(table)):
            assert mlsa.level_sets(given, y, loss=loss, grid=grid).tolist() == full
            assert np.array_equal(mlsa.leave_one_out_level_sets(given, y, loss=loss, grid=grid), each)


@every_family
def test_tolerances_one_rounding_from_a_gap(loss, kind):
    rng = np.random.default_rng(3)
    for _ in range(25):
        table, y = problem(rng, loss, kind)
        counts = rng.integers(1, 10 ** rng.integers(1, 13), table.shape[1], endpoint=True)
        counts[0] += 1 - counts[0] // 10**12 * 2
        fewer = counts - (np.arange(len(counts)) == 0)
        risks = mlsa.risks(exactly(table), y, loss=loss, counts=fewer)
        gaps = [risk - min(risks) for risk in risks if risk < np.inf]
        near = [
            float(np.nextafter(float(gap), side)) for gap in gaps for side in (-np.inf, float(gap), np.inf)
        ]
        for grid in ([0.0, *near], [0, *gaps, *(gap - Fraction(1, 10**700) for gap in gaps)]):
            found = mlsa.leave_one_out_level_sets(table, y, loss=loss, grid=grid, counts=counts)
            assert found[:, 0].tolist() == [literal.level_set(risks, t) for t in grid]


@pytest.mark.parametrize("loss", ["square", "absolute"])
@pytest.mark.parametrize("unit", [1e-22, 1e-12, 1.0, 1e12, 1e22])
def test_tolerances_ever_closer_to_a_gap(loss, unit):
    rng = np.random.default_rng(6)
    for digits in range(5, 17):
        table, y = rng.random((4, 19)) * unit, rng.random(19) * unit
        risks = mlsa.risks(exactly(table[:, 1:]), y[1:], loss=loss)
        near = float(max(risks) - min(risks)) * (1 + rng.choice([-1, 1]) * 10.0**-digits)
        for grid in ([near], [near / 3, near], [near, near * 3]):
            options = {"loss": loss, "grid": grid, "copies": [1, 1, 2, 1]}
            exact = mlsa.level_predictions(exactly(table), y, **options)
            assert_rounded(mlsa.level_predictions(table, y, **options), exact, table)


@every_family
def test_tile_size_and_memory_order_change_no_bit(loss, kind, monkeypatch):
    rng = np.random.default_rng(4)
    table, y = problem(rng, loss, kind, size=12, n=300)
    table[1:, 8:] = table[0, 8:]  # Keeps the rows within the grid of each other.
    table, y = table[:, (order := rng.permutation(300))], y if y is None else y[order]
    options = {"loss": loss, "grid": tolerances(rng, loss, kind)}
    sets = mlsa.leave_one_out_level_sets(exactly(table), y, **options)
    expected = mlsa.mlsa_predict(table, y, **options)
    monkeypatch.setattr(float_risks, "_TILE", 600)
    frozen = table.copy()
    frozen.flags.writeable = False
    for given in (frozen, np.asfortranarray(table), table.repeat(2, axis=1)[:, ::2], table.astype(">f8")):
        assert np.array_equal(mlsa.leave_one_out_level_sets(given, y, **options), sets)
        assert mlsa.mlsa_predict(given, y, **options).tobytes() == expected.tobytes()


@pytest.mark.parametrize("shape", [(3, 1), (40, 13), (150, 357), (300, 1001)])
@pytest.mark.parametrize("loss", LOSSES[:3])
def test_rows_added_by_vectors_give_the_same_bits(loss, shape, monkeypatch):
    rng = np.random.default_rng(7)
    table, y = rng.random(shape), rng.random(shape[1])
    if loss == "zero_one":
        table, y = table.round(), y.round()
    cleared, add = [], fast.add_clear_rows
    monkeypatch.setattr(fast, "add_clear_rows", lambda *given: cleared.append(add(*given)) or cleared[-1])
    # From 0 the best rows tie with an edge. The short grid leaves rows outside.
    for grid in (np.arange(1, 60), np.arange(60), [0.5, 1.5, 2.5]):
        for copies in (np.ones(len(table)), rng.integers(1, 2**31 // len(table), len(table))):
            cleared.clear()
            by_vectors = mlsa.level_predictions(table, y, loss=loss, grid=grid, copies=copies)
            assert sum(cleared) > 0 or grid[0] == 0
            cleared.clear()
            # So many copies overflow the vectors' counts, and a power of two changes no mean.
            scale = 2 ** (32 - int(copies.sum()).bit_length())
            one_by_one = mlsa.level_predictions(table, y, loss=loss, grid=grid, copies=copies * scale)
            assert by_vectors.tobytes() == one_by_one.tobytes()
            assert not cleared


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("loss", LOSSES[:3])
def test_a_prediction_ignores_its_own_label_to_the_last_bit(loss, kind):
    rng = np.random.default_rng(5)
    for case in range(12):
        table, y = problem(rng, loss, kind, size=40, n=6)
        options = {"loss": loss, "grid": tolerances(rng, loss, kind), "copies": rng.integers(1, 99, 40)}
        i, median = case % 6, MEDIANS[case % 3]
        outputs = set()
        for label in (0, 1) if loss == "zero_one" else (y[i], 0.0, 0.3, -7.7, 1e-200, 1e9, 1e90):
            y[i] = label
            outputs.add(
                mlsa.mlsa_predict(table, y, median=median, **options)[i].tobytes()
                + mlsa.level_predictions(table, y, **options)[:, i].tobytes()
            )
        assert len(outputs) == 1
