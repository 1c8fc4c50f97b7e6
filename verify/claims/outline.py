"""What is said about claims: the paper that they come from, its statements' names, and the findings."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeVar, get_args

from ..errors import InputError
from .model import DECLARED, ID_PATTERN, Claim, declaring_module
from .results import group_of

Severity = Literal["false", "gap", "slip", "remark"]
"""A false result, a gap in a proof, a slip such as a typo, and a remark on one reading of a passage."""
T = TypeVar("T")


@dataclass(frozen=True)
class Paper:
    id: str
    title: str
    authors: str = ""
    link: str = ""


@dataclass(frozen=True)
class Heading:
    id: str
    name: str
    title: str
    main: bool = False
    files: tuple[Path, ...] = ()
    """Those that hold its claims, in the order of the proof."""


@dataclass(frozen=True)
class Finding:
    title: str
    severity: Severity
    shown_by: tuple[str, ...]
    affects: tuple[str, ...]
    repair: str
    minor: bool = False

    @property
    def paper(self) -> str:
        return self.shown_by[0].partition("/")[0]


@dataclass(frozen=True)
class Outline:
    papers: Mapping[str, Paper] = field(default_factory=dict)
    headings: Mapping[str, Heading] = field(default_factory=dict)
    findings: Sequence[Finding] = ()
    parts: Mapping[str, Sequence[Claim]] = field(default_factory=dict)
    """For each statement, every one of its claims, in the order of the proof."""


def paper(id: str, *, title: str, authors: str = "", link: str = "") -> Paper:
    """Name the paper whose claims' ids start with `id/`."""
    if not (isinstance(id, str) and ID_PATTERN.fullmatch(id)) or "/" in id:
        raise InputError(f"paper id {id!r} must be the first part of its claims' ids, such as 'mlsa'")
    _require_text(id, title=title)
    return _declared(Paper(id, title, authors, link))


def statement(id: str, *, name: str, title: str, main: bool = False, files: Sequence[str] = ()) -> Heading:
    """Name the statement `paper/lemma-2.1`: `name` in a few words, and `title` for what it says.

    `main` marks a main result of its paper. Its parts follow in the order in which they are declared:
    first in this file, then in the neighbouring `files`.
    """
    _require_statement_id(id)
    _require_text(id, name=name, title=title)
    here = Path(declaring_module().get("__file__", "")).resolve()
    others = [here.with_name(file) for file in _listed(id, "files", files)]
    if missing := [file.name for file in others if not file.is_file()]:
        raise InputError(f"{id}: there is no file {missing[0]} beside {here.name}")
    return _declared(Heading(id, name, title, main, (here, *others)))


def finding(
    title: str,
    *,
    severity: Severity,
    shown_by: Sequence[Claim],
    repair: str,
    affects: Sequence[str] | None = None,
    minor: bool = False,
) -> Finding:
    """One cause of one or more refutations.

    `shown_by` are the errata that show it, and `affects` the statements that it bears on: by default,
    those of the errata. `minor` says that a false result or a gap leaves the paper's conclusions alone.
    """
    _require_text("a finding", title=title, repair=repair)
    if severity not in get_args(Severity):
        raise InputError(f"{title}: severity must be one of {', '.join(get_args(Severity))}")
    errata = _listed(title, "shown_by", shown_by)
    if not errata or not all(isinstance(claim, Claim) and claim.expect for claim in errata):
        raise InputError(f"{title}: shown_by must list claims that are declared with expect=")
    ids = tuple(claim.id for claim in errata)
    affected = map(group_of, ids) if affects is None else _listed(title, "affects", affects)
    found = Finding(title, severity, ids, tuple(dict.fromkeys(affected)), repair, minor)
    for id in found.affects:
        _require_statement_id(id)
    return _declared(found)


def label_of(id: str) -> str:
    """`mlsa/lemma-d.1` reads "Lemma D.1"."""
    name = re.sub(r"^eq-(.*)", r"equation-(\1)", id.rpartition("/")[2]).replace("-", " ")
    return re.sub(r"^\w|(?<= )[a-z](?=\.\d|$)", lambda letter: letter[0].upper(), name)


def _declared(value: T) -> T:
    declaring_module().setdefault(DECLARED, []).append(value)
    return value


def _require_statement_id(id: str) -> None:
    if not (isinstance(id, str) and ID_PATTERN.fullmatch(id) and group_of(id) == id):
        raise InputError(f"statement id {id!r} must look like 'paper/lemma-2.1', with no third part")


def _require_text(owner: str, **texts: str) -> None:
    for name, text in texts.items():
        if not (isinstance(text, str) and text.strip()):
            raise InputError(f"{owner}: {name} must be text, and not empty")


def _listed(owner: str, name: str, values: Sequence[T]) -> Sequence[T]:
    if not isinstance(values, list | tuple):
        raise InputError(f"{owner}: {name} must be a list")
    return values
