"""The words that every output uses for results, standings and findings."""

from collections import Counter
from typing import Any, get_args

from ..claims.outline import label_of
from ..claims.plain import describe_all
from ..claims.results import FAILS, Result, Role, Verdict
from .model import Code
from .phrases import counted, listed
from .standing import Shown, Standing, Status

LEGEND = (
    "survived: attacked without a violation, which is not a proof. Tightness is the largest lhs/rhs "
    "that the attack reached: 1 means that the bound is met, and more that it is broken."
)
_LOOSE = 0.99
STANDS = '"Stands" means that no attack broke it, which is not a proof.'
STATUS: dict[Status, str] = {
    "partial": "not run in full",
    "undecided": "undecided",
    "false": "false as printed",
    "gap": "not refuted, but its proof has a gap",
    "unchecked": "not checked as a whole",
    "corrected": "stands after small corrections",
    "stands": "stands",
}
_ROLES: dict[Role, str] = {
    "statement": "statement",
    "step": "proof step",
    "reading": "reading",
    "repair": "repair",
    "ours": "addition",
}
_KINDS = {
    ("false", False): ("false result", "false results"),
    ("false", True): ("harmless misstatement", "harmless misstatements"),
    ("gap", False): ("gap in a proof", "gaps in proofs"),
    ("gap", True): ("minor gap in a proof", "minor gaps in proofs"),
    ("slip", False): ("slip", "slips"),
    ("remark", False): ("remark on a reading", "remarks on readings"),
}


def headline(standing: Standing) -> str:
    results, left_out = standing.results, len(standing.left_out)
    verdicts = Counter(result.verdict for result in results)
    roles = Counter(result.role for result in results if result.verdict == "proved")
    proved = ", ".join(counted(roles[role], noun) for role, noun in _ROLES.items() if roles[role])
    counts = ", ".join(
        f"{verdicts[verdict]} {verdict}" + f" ({proved})" * (verdict == "proved")
        for verdict in get_args(Verdict)
        if verdicts[verdict]
    )
    surprises = sum(not result.as_expected for result in results)
    ending = f"FAILED: {surprises} not as expected." if surprises else "All as expected."
    partly = f" A partial run: {counted(left_out, 'claim')} left out." * bool(left_out)
    return f"{counted(len(results), 'claim')}: {counts}. {ending}{partly}"


def left_out(standing: Standing) -> list[str]:
    lines = []
    for statement in standing.touched:
        if statement.status == "partial":
            below = [id for each in statement.foundations[1:] for id in each.left_out + each.unseen]
            missing = statement.left_out or list(dict.fromkeys(statement.unseen + below))
            what = "its claims" if statement.left_out else "what it rests on"
            lines.append(f"{statement.id} gets no standing. Not run, of {what}: {listed(missing, 3)}.")
    if untouched := [statement.id for statement in standing.statements if not statement.results]:
        lines.append(f"Nothing was run of {counted(len(untouched), 'statement')}: {listed(untouched, 3)}.")
    return lines


def kind_of(shown: Shown, count: int = 1) -> str:
    severity = shown.finding.severity
    kind = _KINDS[severity, shown.finding.minor and severity in ("false", "gap")][count != 1]
    return kind if shown.is_certain else f"suspected {kind}"


def finding_line(shown: Shown) -> str:
    return f"{kind_of(shown).capitalize()}: {shown.finding.title.removesuffix('.')}."


def affected(shown: Shown) -> str:
    return ", ".join(map(label_of, shown.affects))


def surprise(result: Result) -> list[str | Code]:
    text = f"{result.id}: {result.verdict}, expected {result.expected}"
    blocks: list[str | Code] = [f"{text}: {result.reason}" if result.reason else text]
    if witness := result.counterexample:
        blocks.append(Code("\n".join([*describe_all(witness.inputs), f"gives {witness}"])))
    return blocks


def closeness(result: Result) -> str:
    if rate := result.details.get("rate"):
        return f"slope {rate['slope']:.2f}, claimed {rate['claimed']:g}"
    if result.verdict in FAILS and not has_best_ratio(result):
        return "-"
    if result.tightness is not None:
        return _figure(result.tightness, 3)
    return "-" if result.margin is None else f"margin {result.margin + 0.0:.3g}"


def _figure(ratio: float, places: int) -> str:
    """Rounded toward 0, so that 0.9996 does not read as a bound that is met."""
    return (
        f"{int(ratio * 10**places + 1e-9) / 10**places:.{places}f}" if 1e-3 <= ratio < 1e3 else f"{ratio:.3g}"
    )


def has_best_ratio(result: Result) -> bool:
    """A stored counterexample shows one ratio, not the largest."""
    is_attacked = result.found_by != "stored" and result.evidence != "symbolic"
    return is_attacked and bool(result.tightness and result.tightest)


def best_constant(result: Result) -> list[str | Code]:
    """What the largest ratio says of the right side, how it moves with the size, and its case."""
    if not (result.tightness and result.tightest):
        return []
    ratio, text = result.tightness, f"lhs/rhs reached {_figure(result.tightness, 5)}."
    if result.verdict == "suspect":
        text += " Rounding may be the cause."
    elif ratio > 1:
        text += f" The right side must be at least {_figure(ratio, 5)} times as large."
    elif ratio < _LOOSE:
        text += f" On every case tried, the right side could be {_figure(1 / ratio, 2)} times smaller."
    blocks: list[str | Code] = [text]
    if sizes := result.details.get("sizes"):
        rows = [f"{_figure(row['tightness'], 4)} at {_shapes(row['shapes'], sizes)}" for row in sizes]
        blocks.append(f"By size: {'; '.join(rows)}.")
    lines = describe_all(result.tightest.inputs, digits=6)
    return [*blocks, Code("\n".join([*lines, f"gives {result.tightest}"]))]


def _shapes(shapes: dict[str, list[int]], sizes: list[dict[str, Any]]) -> str:
    """Those that vary, with one name for arrays that vary alike."""
    names = {repr([row["shapes"].get(name) for row in sizes]): name for name in reversed(shapes)}.values()
    varying = [n for n in shapes if n in names and any(row["shapes"].get(n) != shapes[n] for row in sizes)]
    sides = {name: " × ".join(map(str, shapes[name])) for name in varying}
    return (
        ", ".join(f"{n} {side}" if "×" in side else f"len({n}) = {side}" for n, side in sides.items()) or "-"
    )
