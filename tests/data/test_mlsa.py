import numpy as np
import pytest
from data.tables import run_data

from verify.data.mlsa.aggregation import bounds
from verify.reference import mlsa


def models(n=3000):
    """Five models of a target in [0, 1], from good to poor."""
    rng = np.random.default_rng(0)
    y = rng.random(n)
    return np.clip(y[:, None] + rng.standard_normal((n, 5)) * [0.05, 0.06, 0.2, 0.4, 0.8], 0.01, 0.99), y


@pytest.mark.parametrize(("loss", "power"), [("square", 2), ("absolute", 1)])
def test_averages_follow_corollary_5_1(data, tmp_path, loss, power):
    X, y = models()
    report = data("mlsa", X, y, f"--loss {loss} --loss-bound 1.5").report
    expected = mlsa.mlsa_predict(X.T, y, loss=loss, grid=1.5 * np.arange(1, int(12 * np.log(5)) + 1))
    best = np.mean(np.abs(X[:, 0] - y) ** power)
    assert report["predictions"] == expected.tolist()
    assert report["best_model"] == "'x0'"
    assert report["estimates"]["loo"] == pytest.approx(np.mean(np.abs(expected - y) ** power))
    assert report["estimates"]["bound"] == pytest.approx(8 * best + 104 * 1.5 * np.log(5) / len(y))
    saved = np.loadtxt(tmp_path / "out" / "predictions.csv", delimiter=",", skiprows=1)
    assert np.array_equal(saved, np.column_stack([np.arange(len(y)) + 2, y, expected]))


@pytest.mark.parametrize("options", ["", "--loss absolute", "--loss log"])
def test_neither_the_grid_nor_a_prediction_reads_its_label(data, options):
    X, y = models(300)
    y, other = y.round(), y.round()
    other[7] = 1 - y[7] if "log" in options else 50
    first, second = (data("mlsa", X, labels, options).report for labels in (y, other))
    assert first["grid"] == second["grid"]
    assert first["predictions"][7] == pytest.approx(second["predictions"][7], abs=1e-12)


def test_the_bound_is_informative_on_many_rows_and_not_on_few(data):
    many, few = (data("mlsa", *models(n), "--strict") for n in (3000, 20))
    assert (many.status, many.report["informative"]) == (0, True)
    assert (few.status, few.report["informative"]) == (1, False)
    assert "learns nothing from the labels" in few.out
    assert data("mlsa", *models(20)).status == 0


def test_a_broken_bound_fails_the_run(data, monkeypatch):
    monkeypatch.setattr(bounds, "corollary_5_1", lambda best, M, size: best / 2)
    run = data("mlsa", *models())
    assert (run.status, run.report["results"][0]["verdict"]) == (1, "refuted")


def test_a_loss_above_m_gives_no_bound(data):
    X, y = models(50)
    y[3] = 5
    run = data("mlsa", X, y)
    assert run.report["estimates"]["bound"] is None
    assert "most in row 5" in run.out
    assert "most in row 5" in data("mlsa", X, y, "--loss-bound 1").err


@pytest.mark.parametrize(("n", "ignores_labels"), [(30, True), (900, False)])
def test_stumps_equal_the_explicit_class(data, n, ignores_labels):
    X = np.random.default_rng(1).random((n, 2)).round(2)
    y = (X[:, 1] < 0.5) * 1.0
    report = data("mlsa", X, y, "--stumps").report
    patterns, d = mlsa.stumps(X), mlsa.stumps_vc_bound(2)
    expected = mlsa.mlsa_predict(patterns, y, loss="zero_one", grid=range(1, int(24 * d * np.log(n)) + 1))
    assert (report["predictions"], report["ignores_labels"]) == (expected.tolist(), ignores_labels)
    assert report["level_sets"]["class_size"] == len(patterns)
    assert report["estimates"]["bound"] == pytest.approx(200 * d * np.log(n) / n)
    assert report["best_model"].endswith(f"1 where 'x1' < {X[y == 0, 1].min()}")


@pytest.mark.parametrize(("zero", "one"), [("0", "1"), ("-1", "1"), ("1", "2"), ("cat", "dog")])
def test_classifiers_vote_however_the_classes_are_written(tmp_path, capsys, zero, one):
    rows = ["1101", "0010", "1111", "0000", "1100", "0010"]
    text = "\n".join(",".join([zero, one][int(cell)] for cell in row) for row in rows)
    (tmp_path / "votes.csv").write_text(f"a,copy,b,y\n{text}")
    run = run_data(capsys, "mlsa", tmp_path / "votes.csv")
    assert (run.report["loss"], run.report["predictions"]) == ("zero_one", [1, 1, 1, 0, 1, 1])
    assert run.report["estimates"]["best"] == 1 / 6
    assert "merges 1 column" in run.out


def test_features_given_as_models_are_pointed_out(data):
    X, y = models(50)
    assert "If the columns are features" in data("mlsa", 100 * X, y).out
    assert "If the columns are features" not in data("mlsa", X, y).out


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        ([[0.5, 0.5], [0.2, 0.2]], "--loss square", "at least two models"),
        ([[0.5, 1], [0.2, 0.3]], "--loss log", "row 2, column 'x1': the log loss needs probabilities"),
        ([[0, 1], [0.2, 1]], "--loss zero_one", "row 3, column 'x0': 0.2 is neither of the classes"),
        ([[0, 1], [1, 1]], "--stumps --loss square", "stumps predict classes"),
    ],
)
def test_no_answer_comes_with_its_cause(data, X, options, message):
    run = data("mlsa", np.array(X), [0, 1], options)
    assert run.status == 2
    assert message in run.err


def classifiers(n=600):
    """Three models' probabilities of class 1, and the labels."""
    rng = np.random.default_rng(0)
    y = (rng.random(n) < 0.4) * 1.0
    return np.clip(0.2 + 0.6 * y[:, None] + rng.standard_normal((n, 3)) * [0.15, 0.3, 0.5], 0.05, 0.95), y


@pytest.mark.parametrize("stray", [np.arange(600) + 1000, np.arange(600) % 3, np.linspace(0, 70, 600)])
@pytest.mark.parametrize("written", [np.round, lambda p: 2 * p.round() - 1, lambda p: p])
def test_a_column_that_is_no_prediction_does_not_choose_the_loss(data, stray, written):
    X, y = map(written, classifiers())
    X = np.column_stack([X, stray])
    run = data("mlsa", X, y)
    assert run.status == 2
    assert all(part in run.err for part in ("column 'x3'", "--drop", "--loss"))
    assert data("mlsa", X, y, "--drop x3").status == data("mlsa", X, y, "--loss square").status == 0


@pytest.mark.parametrize("stretch", [1, 1.5])
def test_probabilities_and_scores_may_stand_beside_classes(data, stretch):
    X, y = classifiers()
    X = np.column_stack([X.round(), 0.5 + stretch * (X[:, 0] - 0.5)])
    assert data("mlsa", X, y).report["loss"] == "square"


@pytest.mark.parametrize("loss", ["square", "absolute"])
def test_a_wild_model_does_not_make_the_bound_informative(data, loss):
    X, y = classifiers()
    run = data("mlsa", np.column_stack([X, np.arange(600) + 1000]), y, f"--loss {loss} --strict")
    assert 1 < run.report["estimates"]["bound"] < run.report["estimates"]["trivial"]
    assert (run.status, run.report["informative"]) == (1, False)
    assert "within the target's range" in run.report["warnings"][0]


def write_words(path, X, y, zero, one):
    rows = [",".join([*map(str, row), one if label else zero]) for row, label in zip(X, y, strict=True)]
    path.write_text("\n".join(["a,b,c,y", *rows]))
    return path


@pytest.mark.parametrize("loss", ["log", "square", "absolute", "zero_one", None])
def test_labels_that_the_models_read_the_other_way_need_positive(data, tmp_path, capsys, loss):
    X, y = classifiers()
    X, options = X.round() if loss in ("zero_one", None) else X, f"--loss {loss}" if loss else ""
    expected = data("mlsa", X, y, options).report["estimates"]
    path = write_words(tmp_path / "words.csv", X, y, "paid", "default")
    run = run_data(capsys, "mlsa", path, options)
    assert run.status == 2
    assert "--positive 'default'" in run.err
    assert run_data(capsys, "mlsa", path, f"{options} --positive default").report["estimates"] == expected
    assert run_data(capsys, "mlsa", path, f"{options} --positive paid").status == 0
    assert run_data(capsys, "mlsa", path, "--stumps").status == 0
    path = write_words(path, X, y, "no", "yes")
    assert run_data(capsys, "mlsa", path, options).report["estimates"] == expected


def test_models_in_the_target_s_words_say_nothing_of_its_coding(tmp_path, capsys):
    X, y = classifiers()
    right, wrong = (np.where(hit, "default", "paid") for hit in (X > 0.5, X < 0.5))
    for table, status in ((wrong, 0), (np.column_stack([right[:, :2], X[:, 2]]), 2)):
        path = write_words(tmp_path / "words.csv", table, y, "paid", "default")
        assert run_data(capsys, "mlsa", path).status == status
