"""Families of regression problems. Each kind is a way in which real data differs from a textbook's."""

import numpy as np

from ...errors import ConvergenceError, InputError
from ...reference.alo import fit
from ..model import Arguments, Case, Floats, Mode, Rng, Scope, Slot, Unsuitable, log_uniform
from .options import Combination, combinations, in_units, neutral

KINDS = (
    "correlated columns",
    "wide",
    "square",
    "nearly square",
    "constant column",
    "zero weights",
    "one column",
    "offset",
    "repeated rows",
    "repeated columns",
    "whole numbers",
    "high leverage",
    "large margins",
    "outliers",
    "unbalanced",
    "sorted rows",
    "small coefficient",
    "heavy penalty",
    "light penalty",
    "column units",
    "units",
)
STRESS_KINDS = (
    "extreme units",
    "huge wide",
    "huge offset",
    "extreme column units",
    "nearly dependent",
    "extreme leverage",
    "extreme margins",
    "no penalty",
)
# Where a kind needs certain options to bite, and the subject has them.
_SUITS = {
    "wide": lambda c: c.l2 or c.sparse,
    "square": lambda c: c.l2 or c.sparse,
    "repeated columns": lambda c: c.l2,
    "constant column": lambda c: c.l2 and not c.intercept,
    "small coefficient": lambda c: c.sparse,
    "many rows": lambda c: not c.quadratic,
    "large support": lambda c: c.loss == "square" and c.sparse,
    "large margins": lambda c: c.loss == "logistic",
    "extreme margins": lambda c: c.loss == "logistic",
    "zero weights": lambda c: c.weighted,
    "no penalty": lambda c: not (c.l2 or c.sparse),
    **dict.fromkeys(STRESS_KINDS[1:6], lambda c: c.quadratic),
}
# A solver's absolute stopping rule costs digits in other units; a fault of units costs them all.
UNITS_FLOOR = 1e-4


def slots(
    rounds: int, sizes: tuple[int, ...], widths: tuple[int, ...], *extra: Slot
) -> dict[Mode, list[Slot]]:
    plain = [Slot("plain", n) for n in (*range(3, 34), *sizes)]
    many = [Slot("many columns", n, p) for p in widths for n in ((24, p + 37) if p < 70 else (24,))]
    many += [Slot("large support", p + 70, p) for p in widths if 60 < p < 200]
    return {
        "default": [*plain, *many, *map(Slot, (*KINDS, "units", "small coefficient") * rounds), *extra],
        "stress": [*map(Slot, (*STRESS_KINDS, "extreme units") * 4)],
    }


def draw(rng: Rng, scope: Scope, slot: Slot, mode: Mode, turn: int) -> Case:
    kind, every = slot.kind, combinations(scope, unpenalised=slot.kind == "no penalty")
    suited = list(filter(_SUITS.get(kind, bool), every)) or every
    c = suited[turn % len(suited)]
    X = _design(rng, kind, *_shape(rng, slot, c, mode), c)
    y = _response(rng, kind, X, c)
    if kind == "repeated rows":
        copies = rng.integers(len(y), size=(2, len(y) // 3))
        X[copies[0]], y[copies[0, 1:]] = X[copies[1]], y[copies[1, 1:]]
    elif kind == "sorted rows":
        X, y = X[np.argsort(y)], np.sort(y)
    a = _options(rng, scope, kind, X, y, c)
    if kind == "huge wide":
        a["X"] = X * log_uniform(rng, 1e5, 1e9)
    elif kind == "huge offset":
        a["X"] = X + log_uniform(rng, 1e4, 1e7)
    if kind in ("small coefficient", "many rows") or (kind == "units" and rng.random() < 0.7):
        a = _near_a_knot(rng, scope, a)
    if kind in ("units", "extreme units"):
        return Case(kind, _other_units(rng, scope, a, c, mode), mode, UNITS_FLOOR)
    return Case(kind, a, mode, optional=kind == "zero weights" and c.weighted)


def settings_for(scope: Scope, X: Floats, y: Floats) -> list[Combination]:
    every = [c for c in combinations(scope) if c.loss != "logistic" or np.isin(y, (0, 1)).all()]
    if not every:
        raise InputError("the logistic loss needs a target with two classes")
    return every


def on_data(rng: Rng, scope: Scope, X: Floats, y: Floats, setting: Combination) -> Case:
    return Case("your data", _options(rng, scope, "plain", X, y, setting), "data")


def _shape(rng: Rng, slot: Slot, c: Combination, mode: Mode) -> tuple[int, int]:
    small = mode == "stress" and c.quadratic
    n = slot.n or int(rng.integers(5, 9) if small else rng.integers(8, 25))
    penalised = c.l2 or c.sparse
    if slot.width and (penalised or slot.width < n):
        return n, slot.width
    if penalised and slot.kind in ("wide", "huge wide"):
        return n, n + int(rng.integers(1, 4 if small else 2 * n))
    if penalised and slot.kind == "square":
        return n, n
    if slot.kind == "nearly square":
        return n, n + int(rng.choice([-1, 1]) if penalised else rng.integers(-4, -2))
    most = min(12, max(2, n // (2 if penalised or c.loss == "square" else 5)))
    return n, 1 if slot.kind == "one column" or (n < 6 and not penalised) else int(rng.integers(2, most + 1))


def _design(rng: Rng, kind: str, n: int, p: int, c: Combination) -> Floats:
    X = rng.standard_normal((n, p)) + rng.uniform(-0.7, 0.7, p) * (p < n / 2)
    row, column = rng.choice([0, n - 1, int(rng.integers(n))]), rng.integers(p)
    match kind:
        case "correlated columns":
            X += rng.uniform(1, 3) * rng.standard_normal((n, 1)) * rng.choice([-1, 1], p)
        case "offset":
            X += rng.uniform(-1, 1, p) * (12 if c.quadratic else 2)
        case "repeated columns":
            X[:, column] = rng.choice([-1, 1]) * X[:, column - 1]
        case "constant column":
            X[:, column] = rng.choice([0, 1, 1, 1, -2.5])
        case "whole numbers":
            X = rng.integers(*((0, 2), (0, 4), (-2, 3))[rng.integers(3)], (n, p)).astype(float)
            X[row] *= rng.integers(2)
        case "high leverage":
            X[row] *= log_uniform(rng, 8, 150 if c.quadratic else 40)
        case "large margins":
            X[rng.choice(n, 3)] *= rng.uniform(4, 12)
        case "column units":
            X *= (20.0 if c.quadratic else 4.0) ** rng.uniform(-1, 1, p)
        case "extreme column units":
            X *= 1e7 ** rng.uniform(-1, 1, p)
        case "nearly dependent":
            X[:, column] = X[:, column - 1] + log_uniform(rng, 1e-7, 1e-5) * X[:, column]
        case "extreme leverage":
            X[row] *= log_uniform(rng, 1e4, 1e7)
        case "extreme margins":
            X[row] *= log_uniform(rng, 100, 3000)
    return X


def _response(rng: Rng, kind: str, X: Floats, c: Combination) -> Floats:
    n, p = X.shape
    b = (
        rng.standard_normal(p)
        * (rng.random(p) < 0.7)
        / np.maximum(np.median(np.abs(X), axis=0), 1e-9).clip(1)
    )
    signal = (X - np.median(X, axis=0) * c.intercept) @ b / np.sqrt(p)
    if c.loss == "logistic":
        latent = (5 if "margins" in kind else 1.2) * signal + rng.logistic(size=n)
        share = rng.choice([0.15, 0.85]) if kind == "unbalanced" else rng.uniform(0.35, 0.65)
        return (latent > (0 if "margins" in kind else np.quantile(latent, share))).astype(float)
    y = signal.clip(-8, 8) + log_uniform(rng, 0.3, 1.5) * rng.standard_normal(n) + rng.uniform(-1, 1)
    if kind == "offset" and c.intercept:
        y += rng.uniform(-50, 50)
    elif kind == "outliers":
        y[rng.choice(n, 2)] += log_uniform(rng, 8, 100) * rng.choice([-1, 1], 2)
    elif kind == "unbalanced":
        y = rng.choice([-1, 1]) * np.exp(y / 2)
    elif kind == "whole numbers":
        y = (y > np.median(y)).astype(float) if rng.random() < 0.3 else np.round(2 * y) + 0.0
    return y


def _options(rng: Rng, scope: Scope, kind: str, X: Floats, y: Floats, c: Combination) -> Arguments:
    """Penalties in proportion to the data, so that each one shapes the fit."""
    n, p = X.shape
    a: Arguments = neutral(scope, n, p) | {"X": X, "y": y, "loss": c.loss, "intercept": c.intercept}
    w = np.ones(n)
    if c.weighted:
        if kind == "whole numbers":
            w *= rng.integers(1, 5, n)
        else:
            w *= np.exp(rng.uniform(-1, 1, n)) * log_uniform(rng, 0.3, 3)
            w[rng.integers(n)] *= rng.choice([1, 1, 0.01, 10])
        w[rng.choice(n, 2)] *= kind != "zero weights"
        a["sample_weight"] = w
    residual = y - (np.average(y, weights=w) if c.intercept else 0.5 * (c.loss == "logistic"))
    if c.loss == "huber" and "huber_delta" in scope.varied:
        a["huber_delta"] = float(np.median(np.abs(residual)) or 1) * log_uniform(rng, 0.5, 2)
    if c.loss == "huber":
        residual = residual.clip(-a["huber_delta"], a["huber_delta"])
    pull = np.abs((w * residual) @ X)
    light = kind in ("light penalty", "high leverage", "large margins", "extreme margins", "large support")
    share = log_uniform(rng, 0.005, 0.05) if light else log_uniform(rng, 0.05, 0.6) / (1 + c.l1 * c.grouped)
    if kind == "heavy penalty":
        share = float(rng.choice([0.9, 1.0, 1.5]))  # At 1 the first coefficient is on the verge of entering.
    if c.l1 and "l1" in scope.varied:
        a["l1"] = share * float(pull.max())
    if c.l2 and "l2" in scope.varied:
        low, high = (3, 300) if kind == "heavy penalty" else (1e-4, 0.02) if light else (0.02, 1)
        size = w.sum() * float(np.median(X.var(axis=0)) or 1) / (5 if c.loss == "logistic" else 1)
        a["l2"] = float(size) * (1e-14 if kind == "nearly dependent" else log_uniform(rng, low, high))
    if c.grouped:
        count = int(rng.integers(1, min(p, 2 + p // 2) + 1))
        groups = rng.permutation(np.append(np.arange(count), rng.integers(count, size=p - count)))
        a["groups"] = np.sort(groups) if rng.random() < 0.25 else groups
        largest = np.sqrt(np.bincount(a["groups"], pull**2)).max()
        a["group_weights"] = share * largest * rng.uniform(0.4, 1.3, count)
    if kind == "whole numbers":
        for name in sorted(scope.varied & {"l1", "l2", "huber_delta"}):
            a[name] = float(np.ceil(a[name]))
    if Combination.of(a)[1:4] != c[1:4]:
        raise Unsuitable("the response is orthogonal to every column")
    return a


def _near_a_knot(rng: Rng, scope: Scope, a: Arguments) -> Arguments:
    """Bisect towards a change of support: one coefficient is then barely in, or barely out."""
    c = Combination.of(a)
    if not (c.grouped or (c.l1 and "l1" in scope.varied)):
        return a
    name = "group_weights" if c.grouped else "l1"

    def size(factor: float) -> int:
        return len(fit(**a | {name: a[name] * factor}).support)

    try:
        inside, outside, full = 1.0, 4.0, size(1.0)
        for _ in range(rng.integers(6, 14)):
            middle = (inside * outside) ** 0.5
            inside, outside = (middle, outside) if size(middle) >= full else (inside, middle)
    except (InputError, ConvergenceError) as error:
        raise Unsuitable(str(error)) from None
    return a | {name: a[name] * (inside if rng.random() < 0.8 else outside)}


def _other_units(rng: Rng, scope: Scope, a: Arguments, c: Combination, mode: Mode) -> Arguments:
    """Coefficients a few thousand times smaller or larger, or under stress 10^7 to 10^18 times."""
    size = int(rng.integers(24, 60) if mode == "stress" else rng.integers(9, 13))
    size *= 1 if rng.random() < 0.3 else -1
    # Beside a column of ones, a change in the units of X is a change in conditioning.
    reach = size if mode == "stress" or not c.intercept else np.sign(size) * (7 if c.quadratic else 2)
    plans = [(-reach, 0), (0, size), (-reach, -size), (-reach // 2, size // 2)]
    for x, y in rng.permutation(plans).tolist():
        changed = in_units(a, 2.0**x, 1.0 if c.loss == "logistic" else 2.0**y)
        if scope.allows(changed) and (x or c.loss != "logistic"):
            return changed
    return a
