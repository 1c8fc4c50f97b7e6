"""What an audit of ALO or LOO tells beside its verdict."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...errors import ConvergenceError, InputError
from ...reference.alo import loo_predict
from ...report.model import Section, Table
from ..model import Band, Case
from ..subjects.replies import Broken, Declined
from ..subjects.subject import Subject
from ..trials import Trial
from .options import Combination, combinations, neutral

LOO_CASES = 60


def loo_gaps(trials: Sequence[Trial]) -> list[dict[str, Any]]:
    """The subject's distance from true refits, for each loss and kind of penalty."""
    gaps = defaultdict(list)
    trials = [t for t in trials if len(t.expected.scale) >= 15 and t.case.size <= 500]
    for trial in trials[:LOO_CASES]:
        if isinstance(trial.answer, Band) and not trial.answer.is_risk:
            try:
                refits = loo_predict(**trial.case.arguments)
            except (InputError, ConvergenceError):
                continue
            c = Combination.of(trial.case.arguments)
            with np.errstate(over="ignore"):
                gap = np.linalg.norm(trial.answer.middle - refits) / (np.linalg.norm(refits) or np.inf)
            gaps[c.loss, "sparse" if c.sparse else "ridge" if c.l2 else "none"].append(gap)
    return [
        {"loss": loss, "penalty": penalty, "cases": len(values), "median_gap": float(np.median(values))}
        for (loss, penalty), values in sorted(gaps.items())
    ]


def at_leverage_one(subject: Subject) -> str | None:
    """What it does where the answer is undefined. None if it always has a penalty."""
    offered = [c for c in combinations(subject.scope) if c.quadratic and not c.l2]
    if not offered or subject.given_up:
        return None
    X, y = np.array([[1.0, 0], [2, 0], [4, 0], [3, 0], [1, 1]]), np.array([1.0, 3, 2, 5, 2])
    a = neutral(subject.scope, *X.shape) | {"X": X, "y": y, "loss": "square"}
    try:
        answer = subject.ask(Case("leverage 1", a))
    except (Broken, Declined) as error:
        return f"It gives no number there ({error})."
    return f"It returns {np.ravel(answer.middle)[-1]:.6g} all the same."


def sections(extra: dict[str, Any]) -> list[Section]:
    parts = []
    if extra.get("loo_gap"):
        gaps = [
            (g["loss"], g["penalty"], str(g["cases"]), f"{g['median_gap']:.1g}") for g in extra["loo_gap"]
        ]
        note = "ALO approximates LOO, so on problems this small a gap is no fault. It is not in the verdict."
        table = Table(("loss", "penalty", "cases", "median relative gap"), gaps)
        parts.append(Section("Distance from true leave-one-out", [note, table]))
    if extra.get("leverage_one"):
        note = "Unpenalised, a row that alone spans a column has no leave-one-out prediction."
        parts.append(Section("Leverage 1", [f"{note} {extra['leverage_one']} This is not in the verdict."]))
    return parts
