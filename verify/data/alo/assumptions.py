"""Which of the paper's assumptions visibly fail. They explain a gap; they never decide the answer."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...report.phrases import counted
from ..dataset import Dataset, Floats
from ..wording import quoted
from .comparison import Comparison
from .model import ModelOptions, standardized

# A departure counts from this many standard errors, beyond chance even among thousands of columns.
_STANDARD_ERRORS = 6
# (1.3) holds for some δ whatever p/n is. Outside this range its constants say little.
_DELTA = 0.05


class Assumption(NamedTuple):
    name: str
    fails: bool
    seen: str


def assumptions(data: Dataset, X: Floats, at: Comparison) -> list[Assumption]:
    (n, p), model = X.shape, at.model
    return [
        _gaussian(data, X),
        _centred(X, model),
        _distinct_rows(data),
        Assumption(
            "p and n of the same order (1.3)", not _DELTA <= p / n <= 1 / _DELTA, f"p/n = {p / n:.3g}"
        ),
        _strongly_convex(X, model),
        Assumption(
            "Every coefficient penalised (1.1)",
            model.intercept,
            "the paper's model has no free intercept" if model.intercept else "there is no intercept",
        ),
        _gaussian_noise(at) if model.loss == "square" else _lipschitz(model),
    ]


def _gaussian(data: Dataset, X: Floats) -> Assumption:
    count, worst, shape = _not_gaussian(X)
    seen = f"{count:,} of {X.shape[1]:,} fail; {quoted(data.columns[worst])} has {shape}"
    return Assumption("Gaussian columns", count > 0, seen if count else "no skewness or kurtosis stands out")


def _gaussian_noise(at: Comparison) -> Assumption:
    """The square loss is not Lipschitz. The paper treats it apart, in a linear model with Gaussian noise."""
    name = "Gaussian noise (Section 2)"
    if _two_valued(at.y[:, None])[0]:
        return Assumption(name, True, "the target has two values")
    count, _, shape = _not_gaussian(at.residuals[:, None])
    if not count or at.training <= at.model.rounding(at.y):
        return Assumption(name, False, "nothing stands out in the residuals")
    return Assumption(name, True, f"the residuals have {shape}")


def _not_gaussian(X: Floats) -> tuple[int, int, str]:
    """How many columns are visibly not Gaussian, the worst of them, and its shape."""
    n, Z = len(X), standardized(X, centre=True)
    squares, two_valued = Z * Z, _two_valued(X)
    skewness = np.einsum("ij,ij->j", squares, Z) / n
    kurtosis = np.where(Z.any(axis=0), np.einsum("ij,ij->j", squares, squares) / n - 3, 0)
    # The sample moments have heavy tails in small samples, hence the second terms.
    score = np.maximum(np.abs(skewness) / np.sqrt(6 / n), np.abs(kurtosis) / (np.sqrt(24 / n) + 12 / n))
    failing = (score > _STANDARD_ERRORS) | two_valued
    worst = int(np.where(failing, score, -1).argmax())
    shape = f"skewness {skewness[worst]:.1f}, kurtosis {kurtosis[worst] + 3:.1f}"
    return int(failing.sum()), worst, "two values" if two_valued[worst] else shape


def _two_valued(X: Floats) -> NDArray[np.bool_]:
    low, high = X.min(axis=0), X.max(axis=0)
    return ((low == X) | (high == X)).all(axis=0) & (low < high) & (len(X) > 4)


def _centred(X: Floats, model: ModelOptions) -> Assumption:
    name = "Columns of mean zero"
    if model.intercept:
        return Assumption(name, False, "the intercept absorbs the means")
    off = int((np.abs(X.mean(axis=0)) > _STANDARD_ERRORS * X.std(axis=0) / np.sqrt(len(X))).sum())
    return Assumption(name, off > 0, f"{counted(off, 'column')} with a mean far from 0")


def _distinct_rows(data: Dataset) -> Assumption:
    first: dict[bytes, int] = {}
    copies = [(i, k) for i, row in enumerate(data.X + 0.0) if (k := first.setdefault(row.tobytes(), i)) != i]
    name = "Independent, continuous rows"
    if not copies:
        return Assumption(name, False, "no row repeats")
    copy, original = map(data.where, copies[0])
    return Assumption(
        name, True, f"{counted(len(copies), 'repeat')}, such as {copy} of {original}; copies flatter LOO too"
    )


def _strongly_convex(X: Floats, model: ModelOptions) -> Assumption:
    name = "Strongly convex penalty (1.10)"
    if not model.l2:
        return Assumption(name, True, "l2 = 0")
    top = _top_eigenvalue(X - X.mean(axis=0) if model.intercept else X)
    mu = model.l2 / top if top else np.inf
    # The paper's errors are C(μ)/√n, with μ held fixed as n grows.
    weak = bool(mu < 1 / len(X))
    return Assumption(name, weak, f"μ is about {mu:.2g}" + (", below 1/n: as good as 0" if weak else ""))


def _top_eigenvalue(X: Floats) -> float:
    """Of X'X, which estimates nΣ, by power iteration."""
    v, value = np.random.default_rng(0).standard_normal(X.shape[1]), 0.0
    for _ in range(20):
        v = X @ (v / np.linalg.norm(v)) @ X
        if not (value := float(np.linalg.norm(v))):
            break
    return value


def _lipschitz(model: ModelOptions) -> Assumption:
    name = "Lipschitz loss (Proposition 1.1)"
    return Assumption(
        name, False, f"its slope is at most {model.huber_delta if model.loss == 'huber' else 1:g}"
    )
