from importlib.resources import files

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.linear_model import Lasso, RidgeCV
from sklearn.preprocessing import scale

from verify.data.alo.comparison import compare
from verify.data.alo.model import ModelOptions, standardized
from verify.data.alo.sampling import choose_rows

CANCER = load_breast_cancer(return_X_y=True)
DIABETES = load_diabetes(return_X_y=True)
WEAK = "--loss logistic --standardize --l2 0.01"


def spectra():
    """Glucose from 21 infrared spectra of 1,047 wavenumbers."""
    folder = files("chemotools") / "datasets" / "data"
    return [
        np.loadtxt(folder / f"train_{name}.csv", delimiter=",", skiprows=1) for name in ("spectra", "hplc")
    ]


def gaussian(n=200, p=50):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n, p))
    return X, X[:, 0] + rng.standard_normal(n)


def failing(run):
    return {entry["name"].split(" (")[0] for entry in run.report["assumptions"] if entry["fails"]}


@pytest.mark.parametrize(
    "table", [lambda: DIABETES, lambda: CANCER, spectra], ids=["diabetes", "cancer", "spectra"]
)
def test_ridge_is_quiet_and_agrees_with_scikit_learn(data, table):
    X, y = table()
    run = data("alo", X, y, "--standardize --l2 1 --strict")
    expected = -RidgeCV([1.0]).fit(scale(X), y).best_score_
    assert [run.report["estimates"][key] for key in ("alo", "loo")] == pytest.approx([expected] * 2, rel=1e-6)
    assert (run.status, run.report["warnings"]) == (0, [])
    assert "ALO can be trusted here" in run.out
    assert "warning" not in run.out.lower()


@pytest.mark.parametrize(("options", "ones"), [("", 1), ("--no-intercept", 0)])
def test_least_squares_gives_press_and_generalised_cross_validation(data, options, ones):
    X, y = DIABETES
    Z = np.column_stack([X, np.ones((len(y), ones))])
    H = Z @ np.linalg.pinv(Z)
    h, residuals = np.diag(H), y - H @ y
    report = data("alo", X, y, options).report
    assert report["estimates"]["loo"] == pytest.approx(np.mean((residuals / (1 - h)) ** 2))
    assert report["estimates"]["mean_field"] == pytest.approx(np.mean(residuals**2) / (1 - h.mean()) ** 2)
    assert report["weights"]["max"] == pytest.approx(max(h / (1 - h)))


def test_breast_cancer_with_a_weak_penalty_warns(data):
    run = data("alo", *CANCER, WEAK)
    assert [run.report["estimates"][key] for key in ("alo", "loo")] == pytest.approx([0.17, 0.21], abs=0.005)
    assert (run.status, run.report["trusted"]) == (0, False)
    assert "Warning: ALO cannot be trusted here" in run.out
    assert {"Gaussian columns", "Strongly convex penalty"} <= failing(run)


def test_the_measured_gap_decides_the_status_under_strict(data):
    assert data("alo", *CANCER, f"{WEAK} --strict").status == 1
    assert data("alo", *CANCER, f"{WEAK} --strict --tolerance 25%").status == 0


def test_the_furthest_row_is_a_true_refit_named_by_its_line(data):
    X, y = gaussian(40, 30)
    row = data("alo", X, y, "--l1 2").report["furthest_rows"][0]
    kept = np.arange(40) != row["row"] - 2
    refit = Lasso(2 / 39, tol=1e-12, max_iter=10**5).fit(X[kept], y[kept])
    assert row["loo"] == pytest.approx(refit.predict(X[~kept])[0], abs=1e-6)
    assert abs(row["alo"] - row["loo"]) > 0.01


def test_the_lasso_on_spectra_warns_and_names_the_undefined_penalties(data):
    run = data("alo", *spectra(), "--standardize --l1 1,10")
    assert [entry["verdict"] for entry in run.report["path"]] == ["refuted"]
    assert "No answer with l1 = 1: ALO is undefined for row 2" in run.out


def test_a_path_reports_the_penalty_that_alo_picks(data):
    report = data("alo", *gaussian(), "--l2 1:10000:5").report
    assert [entry["l2"] for entry in report["path"]] == pytest.approx([1, 10, 100, 1000, 10000])
    best = min(report["path"], key=lambda entry: entry["alo"])
    assert (report["model"]["l2"], report["estimates"]["alo"]) == (best["l2"], best["alo"])


def test_each_assumption_fails_only_where_it_is_broken(data):
    X, y = gaussian()
    repeated = np.vstack([X[:-1], X[0]])
    for broken, table, options in [
        (set(), (X, y), "--l2 200 --no-intercept"),
        ({"Every coefficient penalised"}, (X, y), "--l2 200"),
        ({"Strongly convex penalty"}, (X, y), "--l2 0.001 --no-intercept"),
        ({"Gaussian columns"}, (np.sign(X), y), "--l2 200 --no-intercept"),
        ({"Columns of mean zero"}, (X + 1, y), "--l2 200 --no-intercept"),
        ({"Independent, continuous rows"}, (repeated, y), "--l2 200 --no-intercept"),
        ({"p and n of the same order"}, (X[:, :3], y), "--l2 200 --no-intercept"),
        ({"Gaussian noise"}, (X, y**3), "--l2 200 --no-intercept"),
        (set(), (X, y**3), "--l2 200 --no-intercept --loss huber"),
    ]:
        assert failing(data("alo", *table, options)) == broken


def test_a_sample_of_refits_is_declared(data):
    run = data("alo", *CANCER, f"{WEAK} --refits 100")
    estimates = run.report["estimates"]
    assert abs(estimates["loo"] - 0.21226) <= estimates["gap_error"] + 1e-5
    assert run.report["results"][0]["evidence"] == "statistical"
    assert "100 of 569 rows were refitted" in run.out


@pytest.mark.parametrize(
    "model", [ModelOptions(l1=10), ModelOptions("huber", l1=5, l2=1), ModelOptions("logistic", l2=0.01)]
)
def test_the_interval_covers_the_true_gap(model):
    X, y = CANCER if model.loss == "logistic" else gaussian(600, 100)
    full = compare(standardized(X, centre=True), y, model, len(y), 0)
    suspicion = np.abs(full.alo_errors - model.errors(y - full.residuals, y))
    samples = [choose_rows(suspicion, 200, seed) for seed in range(500)]
    means, errors = np.array([sample.mean(full.row_gaps[sample.rows]) for sample in samples]).T
    assert np.mean(np.abs(means - full.gap) <= errors) >= 0.99
    assert abs(means.mean() - full.gap) < 4 * means.std() / np.sqrt(len(means))


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (gaussian(5, 9), "", "add a penalty"),
        ((np.eye(6, 2), np.arange(6)), "", "only this row differs from the rest in column 'x0'"),
        (gaussian(), "--loss logistic", "column 'y': two classes are needed"),
        ((np.arange(6.0)[:, None], np.arange(6) > 2), "--loss logistic", "--l2"),
        ((np.arange(6.0)[:, None], np.arange(6) > 4), "--loss logistic --l2 1", "only row 7 has the class"),
        (gaussian(), "--l2 -1", "numbers from 0 up"),
        (gaussian(), "--huber-delta 2", "needs --loss huber"),
        (gaussian(), "--l1 1:2:100 --l2 1:2:100", "the limit is 1,000"),
    ],
)
def test_no_answer_comes_with_its_cause(data, table, options, message):
    run = data("alo", *table, options)
    assert run.status == 2
    assert message in run.err
