"""An audit in words: what was tried, what failed and why, and the answer."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..claims.results import Result
from ..report.model import Code, Section, Table
from ..report.phrases import counted
from .checks import Survey
from .linear import asides
from .trials import Examiner

MOST_ROWS = 12
MOST_SNIPPET = 6000


def name_of(result: Result) -> str:
    return result.id.rpartition("/")[2]


def not_tried(examiner: Examiner, found: Survey, results: Sequence[Result]) -> list[str]:
    task, scope, subject = examiner.plan.task, examiner.plan.scope, examiner.subject
    gaps = []
    if scope.fixed:
        held = ", ".join(f"{name}={np.asarray(value).tolist()}" for name, value in scope.fixed.items())
        gaps.append(f"Other values than {held}.")
    if subject.left_alone:
        gaps.append(f"Other values than its own defaults for {', '.join(subject.left_alone)}.")
    if any(p.kind == "VAR_KEYWORD" for p in subject.parameters):
        gaps.append("Whatever its **kwargs accept: name an option in the signature to have it tried.")
    if "huber_delta" in scope.varied and scope.fixed.get("loss", "huber") != "huber":
        gaps.append("huber_delta, which matters only with --fixed loss=huber.")
    if found.declined:
        answered = {trait for t in found.trials for trait in task.traits(t.case.arguments)}
        offered = {trait for case, _ in found.declined for trait in task.traits(case.arguments)}
        never = ", ".join(sorted(offered - answered))
        gaps.append(
            f"{len(found.declined)} cases that it declined"
            + f", among them all with {never}" * bool(never)
            + "."
        )
    if not found.complete:
        gaps.append("The remaining cases, as the audit stopped early.")
    for reason, settings in _dropped(results).items():
        more = f"; and {len(settings) - MOST_ROWS} more in report.json" * (len(settings) > MOST_ROWS)
        gaps.append(f"On your data, because {reason}: {'; '.join(settings[:MOST_ROWS])}{more}.")
    done = set(map(name_of, results))
    if skipped := [rule.name for rule in task.properties if rule.name not in done]:
        gaps.append(f"The checks that do not apply to its answers: {', '.join(skipped)}.")
    if "stress" not in done:
        unpenalised = ", and doing without a penalty" * bool(scope.varied & {"l1", "l2"} - scope.omissible)
        gaps.append(f"Extremes of scale, conditioning and rounding{unpenalised} (--stress).")
    return gaps


def _dropped(results: Sequence[Result]) -> dict[str, list[str]]:
    by_reason: dict[str, list[str]] = {}
    for result in results:
        for setting, reason in sorted(result.details.get("dropped", {}).items()):
            by_reason.setdefault(reason, []).append(setting)
    return by_reason


def sections(examiner: Examiner, results: Sequence[Result], extra: dict[str, Any]) -> list[Section]:
    varied = ", ".join(extra["varied"]) or "no option"
    opening = [f"{extra['subject']}, with {varied} varied; seed {extra['seed']}, rtol {extra['rtol']:g}."]
    opening += [f"For loss={loss} its one number is read as the {r}." for loss, r in examiner.risks.items()]
    if examiner.subject.repeats > 1:
        opening.append(f"As it is randomised, the range of {examiner.subject.repeats} calls is its answer.")
    rows = [(name_of(r), r.verdict, str(r.informative), r.statement) for r in results]
    parts = [Section("Subject", [*opening, Table(("check", "verdict", "cases", "statement"), rows)])]
    if extra["not_tried"]:
        parts.append(Section("Not tried", extra["not_tried"]))
    parts += asides.sections(extra)
    # The first failure is the main one, and belongs where a terminal leaves the reader.
    failed = [result for result in results if not result.as_expected]
    return [*parts, *(Section(f"{name_of(r)}: {r.verdict}", finding(r)) for r in reversed(failed))]


def finding(result: Result) -> list[str | Table | Code]:
    details = result.details
    blocks: list[str | Table | Code] = [result.reason]
    if "input" not in details:
        return blocks
    if details["actual"] is not None:
        blocks += ["On the input below:", _values(details)]
    if len(details["snippet"]) <= MOST_SNIPPET:
        blocks += ["To reproduce it:", Code(details["snippet"])]
    else:
        blocks.append(
            "The input is too large to print. It is in report.json, with a snippet to reproduce it."
        )
    if details.get("pattern"):
        blocks.append(f"Every failure has {', and '.join(details['pattern'])}.")
    return blocks + [f"Diagnosis: {d['explanation']}" for d in details["diagnosis"]] + _near_miss(result)


def _near_miss(result: Result) -> list[str]:
    if "near_miss" not in result.details:
        return []
    return [
        "This is a near miss. If a loose solver or float32 accounts for it, "
        f"pass --rtol {result.details['near_miss']:g}."
    ]


def _values(details: dict[str, Any]) -> Table:
    actual = np.atleast_1d(details["actual"])
    allowed = details.get("allowed", dict.fromkeys(("low", "high"), details["expected"]))
    low, high = np.atleast_1d(allowed["low"]), np.atleast_1d(allowed["high"])
    labels = details.get("rows", range(len(actual)) if np.ndim(details["actual"]) else ["risk"])
    rows = [
        (
            str(labels[k]),
            f"{low[k]:.8g}" + f" to {high[k]:.8g}" * bool(high[k] > low[k]),
            f"{actual[k]:.8g}",
            "wrong" * (k in details["wrong"]),
        )
        for k in (range(len(actual)) if len(actual) <= MOST_ROWS else details["wrong"][:MOST_ROWS])
    ]
    return Table(("row", "expected", "actual", ""), rows)


def headline(examiner: Examiner, results: Sequence[Result]) -> str:
    name, target = examiner.subject.host.name, examiner.plan.task.target
    agreement, failed = results[0], [result for result in results if not result.as_expected]
    if not failed:
        loosely = ", within its own randomness," * (examiner.subject.repeats > 1)
        others = f", and passes {len(results) - 1} other checks" * (len(results) > 1)
        count = sum(map(len, _dropped(results).values()))
        dropped = f" On your data, {counted(count, 'setting')} went untried." * bool(count)
        answered = f"on all {agreement.informative} cases answered"
        return f"{name} matches {target}{loosely} {answered}{others}.{dropped}"
    first = failed[0]
    if first is not agreement:
        opening = (
            f"{name} matches {target} on the default cases, but does not pass the {name_of(first)} check."
        )
    elif first.verdict == "refuted":
        opening = f"{name} does not match {target}."
    else:
        opening = f"{name} {'failed to answer' if first.verdict == 'error' else 'could not be judged'}."
    causes = [d["explanation"] for d in first.details.get("diagnosis", [])[:1]]
    return " ".join([opening, *(causes or [first.reason]), *_near_miss(first)])
