"""The options of `mlsa_predict`, the right answer to a case, and whether it is fair to ask for it."""

from dataclasses import replace

import numpy as np

from ...errors import InputError
from ...reference.mlsa import losses, median_of_levels, mlsa_predict
from ..model import RTOL, Arguments, Band, Case, Expected, Floats, Scope, Unsuitable

DEFAULTS: Arguments = {"loss": None, "grid": None}
LOSSES = ("zero_one", "square", "absolute", "log")
# A guard such as `risk <= best + t + 1e-9` is common, and only --stress objects to it.
LEAST_GAP = 1e-8


def settle(scope: Scope) -> Scope:
    fixed = dict(scope.fixed)
    for name, example in (("loss", "zero_one"), ("grid", "[1,2,3]")):
        if name in fixed and fixed[name] is None:
            raise InputError(
                f"the subject takes no {name}: say which it uses, as in --fixed {name}={example}"
            )
    loss, grid = fixed.get("loss", "square"), fixed.get("grid", 1)
    grid = grid if isinstance(grid, list | tuple | range | np.ndarray) else [grid]
    # The reference names whichever value is wrong.
    mlsa_predict([[1, 1]], None if loss == "log" else [0, 1], loss=loss, grid=grid)
    if "grid" in fixed:
        fixed["grid"] = np.array(grid, dtype=float)
    return replace(scope, fixed=fixed)


def traits(a: Arguments) -> set[str]:
    return {f"loss={a['loss']}", "a grid of odd length" if len(a["grid"]) % 2 else "a grid of even length"}


def loss_table(a: Arguments) -> Floats:
    return losses(a["predictions"], a["y"], loss=a["loss"])


def held_out_risks(table: Floats) -> Floats:
    """|H| x n: the sum over j != i, with no subtraction, which would leak or make NaN of infinity."""
    risks = np.zeros_like(table)
    risks[:, 1:] += table[:, :-1].cumsum(axis=1)
    risks[:, :-1] += table[:, :0:-1].cumsum(axis=1)[:, ::-1]
    return risks


def any_median(levels: Floats) -> Band:
    return Band(median_of_levels(levels, "lower"), median_of_levels(levels, "upper"))


def expect(case: Case, rtol: float) -> Expected:
    a = case.arguments
    try:
        if case.mode != "stress":
            _require_clear_ties(a, 1e-10 if rtol <= RTOL else min(rtol / 10, 1e-5))
        medians = ("upper",) if len(a["grid"]) % 2 else ("lower", "upper")
        band = Band.around(*(mlsa_predict(**a, median=median) for median in medians))
    except InputError as error:
        raise Unsuitable(str(error)) from None
    largest = np.abs(a["predictions"]).max(axis=0)
    return Expected(band, np.where(largest > 0, largest, largest.max() or 1))


def _require_clear_ties(a: Arguments, rounding: float) -> None:
    """Each risk is clearly inside or outside each level set, or else on its edge with nothing to round."""
    risks = held_out_risks(loss_table(a))
    if not np.isfinite(risks).all():
        raise Unsuitable("a loss is infinite")
    best, grid = risks.min(axis=0), a["grid"]
    gaps, exact = risks - best, _sums_are_exact(a)
    above = np.searchsorted(grid, gaps)
    for t in (grid[above.clip(max=len(grid) - 1)], grid[(above - 1).clip(0)]):
        close = np.abs(gaps - t) <= np.maximum(rounding * (np.abs(best) + t), LEAST_GAP)
        close[risks.argmin(axis=0), np.arange(len(best))] = False
        if (close & ((gaps != t) | (not exact))).any():
            raise Unsuitable("rounding decides a tie")


def _sums_are_exact(a: Arguments) -> bool:
    """Whether the data are whole multiples of one power of two, and have at most eight bits."""
    if a["loss"] == "log":
        return False
    values = np.append(a["predictions"], a["y"])
    return not (np.ldexp(values, 8 - np.frexp(np.abs(values).max())[1]) % 1).any()
