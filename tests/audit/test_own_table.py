"""An audit on the user's table: dependent columns are ordinary, and whatever is dropped is listed."""

import numpy as np
import pytest

from verify import alo_predict, loo_predict
from verify.audit import audit
from verify.audit.subjects.hosts import Command
from verify.audit.tasks import ALO

pytestmark = pytest.mark.usefixtures("few_cases")


def one_hot(levels=3, unit=1.0):
    rng = np.random.default_rng(levels)
    X = np.column_stack([unit * rng.normal(size=30), np.eye(levels)[np.arange(30) % levels]])
    return X, X[:, 0] / unit + X[:, 1] + rng.normal(size=30)


def press(X, y, intercept, leverages):
    Z = np.column_stack([X, np.ones(len(y))]) if intercept else X
    Z = Z / np.linalg.norm(Z, axis=0)
    return y - (y - Z @ np.linalg.lstsq(Z, y)[0]) / (1 - leverages(Z))


def by_pseudo_inverse(X, y, intercept):
    return press(X, y, intercept, lambda Z: (Z @ np.linalg.pinv(Z, 1e-12)).diagonal())


def by_unpivoted_qr(X, y, intercept):
    return press(X, y, intercept, lambda Z: (np.linalg.qr(Z)[0] ** 2).sum(axis=1))


def on_table(task, subject, table, **options):
    report = audit(task, subject, data=table, **options)
    return report, next(result for result in report.results if result.id.endswith("/data"))


@pytest.mark.parametrize("task", ["alo", "loo"])
@pytest.mark.parametrize("fixed", [{}, {"intercept": True}])
@pytest.mark.parametrize("table", [one_hot(), one_hot(2, unit=1e9)])
def test_dependent_columns_tell_right_code_from_wrong(task, fixed, table):
    _, right = on_table(task, by_pseudo_inverse, table, fixed=fixed)
    assert (right.verdict, right.details["dropped"]) == ("survived", {})
    assert on_table(task, by_unpivoted_qr, table, fixed=fixed)[1].verdict == "refuted"


def test_a_target_far_from_zero_excuses_no_wrong_code():
    X, y = one_hot()
    subjects = by_pseudo_inverse, by_unpivoted_qr
    verdicts = [
        on_table("loo", each, (X, y + 1e7), fixed={"intercept": True})[1].verdict for each in subjects
    ]
    assert verdicts == ["survived", "refuted"]


def test_a_lasso_is_judged_on_complementary_columns():
    _, result = on_table(
        "loo",
        lambda X, y, l1: loo_predict(X, y, l1=l1, intercept=True),
        one_hot(2),
        fixed={"intercept": True},
    )
    assert (result.verdict, result.details["dropped"]) == ("survived", {})


def test_a_setting_without_one_clear_answer_is_listed():
    X, y = one_hot()
    X[0, 1:] = 0  # With an intercept, this row alone spans a direction.
    report, result = on_table("loo", by_pseudo_inverse, (X, y))
    assert list(result.details["dropped"]) == ["the square loss with an intercept"]
    assert "1 setting went untried" in report.headline
    assert any("leverage" in line and "an intercept" in line for line in report.extra["not_tried"])


def test_a_setting_that_the_subject_declines_is_listed():
    def subject(X, y, l2, intercept):
        if intercept:
            raise NotImplementedError
        return alo_predict(X, y, l2=l2)

    dropped = on_table("alo", subject, one_hot())[1].details["dropped"]
    assert dropped == {"the square loss with l2, an intercept": "the subject declined it"}


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r"C:\R\bin\Rscript.exe .\mine.R", [r"C:\R\bin\Rscript.exe", r".\mine.R"]),
        (r'"C:\Program Files\x.exe" \\server\share', [r"C:\Program Files\x.exe", r"\\server\share"]),
        (r"""my\ tool 'a\b' "say \"hi\"" """, ["my tool", r"a\b", 'say "hi"']),
    ],
)
def test_a_command_keeps_the_backslashes_of_a_path(command, words):
    assert Command(ALO, command, 1).words == words
