"""A paper in a few lines: whether its main results stand, what is false, and how much else was found."""

from collections import defaultdict
from collections.abc import Sequence

from ..claims.loading import natural
from ..claims.outline import Paper
from .model import Section
from .phrases import counted, listed
from .standing import Shown, Standing, Statement
from .words import STATUS, finding_line, kind_of

_UPRIGHT = ("stands", "corrected", "gap")


def papers_in(standing: Standing) -> list[Paper]:
    touched = {statement.paper for statement in standing.touched}
    return [paper for paper in standing.papers if paper.id in touched]


def citation(paper: Paper) -> str:
    return f"{paper.id}: {paper.title}" + f" ({paper.authors})" * bool(paper.authors)


def findings_of(paper: Paper, standing: Standing) -> list[Shown]:
    return [shown for shown in standing.findings if shown.finding.paper == paper.id]


def is_prominent(shown: Shown) -> bool:
    return shown.is_serious or shown.finding.severity == "false"


def paper_section(paper: Paper, standing: Standing) -> Section:
    findings = findings_of(paper, standing)
    lines = [*main_results(paper, standing), *map(finding_line, filter(is_prominent, findings))]
    return Section(citation(paper), [*lines, *the_rest(paper, standing)])


def main_results(paper: Paper, standing: Standing) -> list[str]:
    main = [s for s in standing.statements if s.paper == paper.id and s.is_main]
    main.sort(key=lambda statement: natural(statement.id.rpartition("-")[2]))
    if not main:
        return []
    if all(statement.status == "partial" for statement in main):
        return ["The main results were not run in full."]
    upright = [statement for statement in main if statement.status in _UPRIGHT]
    mended = [statement for statement in main if statement.status == "false" and _is_repaired(statement)]
    if len(upright) + len(mended) < len(main) or len(upright) <= len(mended):
        return [f"Main results: {'; '.join(f'{s.label}: {STATUS[s.status]}' for s in main)}."]
    but = f"; and {_labels(mended)}, but only once repaired" if mended else ""
    lines = [f"The main results stand: {_labels(upright)}{but}."]
    if gaps := [statement for statement in upright if statement.status == "gap"]:
        lines.append(f"The printed proof of {_labels(gaps, 'and of')} has a gap.")
    return [" ".join(lines)]


def _is_repaired(statement: Statement) -> bool:
    false = (shown for shown in statement.findings if shown.is_serious and shown.finding.severity == "false")
    holds = [any(r.verdict in ("proved", "survived") for r in shown.repairs) for shown in false]
    return bool(holds) and all(holds) and all(result.as_expected for result in statement.results)


def the_rest(paper: Paper, standing: Standing) -> list[str]:
    lines = []
    others = [s for s in standing.touched if s.paper == paper.id and not s.is_main]
    for status in ("undecided", "gap"):
        if chosen := [statement.label for statement in others if statement.status == status]:
            lines.append(f"{STATUS[status].capitalize()}: {listed(chosen)}.")
    kinds: dict[str, list[Shown]] = defaultdict(list)
    for shown in findings_of(paper, standing):
        if not is_prominent(shown):
            kinds[kind_of(shown)].append(shown)
    smaller = ", ".join(f"{len(same)} {kind_of(same[0], len(same))}" for same in kinds.values())
    upright = sum(statement.status in ("stands", "corrected") for statement in others)
    verb = "stands" if upright == 1 else "stand"
    corrected = sum(statement.status == "corrected" for statement in others)
    after = f", {corrected} after small corrections" * bool(corrected)
    sentences = [f"{counted(upright, 'other statement')} {verb}{after}."] * bool(upright)
    sentences += [f"Smaller points: {smaller}."] * bool(smaller)
    return [*lines, " ".join(sentences)] if sentences else lines


def _labels(statements: Sequence[Statement], last: str = "and") -> str:
    *first, final = (statement.label for statement in statements)
    return f"{', '.join(first)} {last} {final}" if first else final
