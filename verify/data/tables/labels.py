"""Columns of words, and targets of two classes: coded as 0 and 1."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...errors import InputError
from ...report.phrases import counted
from ..wording import names, quoted
from .columns import REMEDY, Columns, folded
from .numbers import is_missing, is_number, without_unit

Classes = tuple[str, str]

# Otherwise the alphabet decides, which puts no, false and negative first.
_NEGATIVE = ("nein", "control", "healthy", "normal")
_TRUTH = ("false", "true")
_AMOUNT = re.compile(r"^[\W\d]|\d[.,]\d|^[A-Z]{3} \d")


def code_target(table: Columns, binary: bool, positive: str | None, notes: list[str]) -> Classes | None:
    """Recode the target in place where that is needed, and return its two classes."""
    if table.target in table.texts:
        _require_words(table, table.target)
        return _code(table, table.target, table.texts[table.target], None, positive, notes)
    y = table.values[:, table.target]
    if positive is None and (not binary or np.isin(y, (0, 1)).all()):
        return None
    labels = list(map(number_label, y.tolist()))
    _require_two(table, table.target, labels)
    return _code(table, table.target, labels, list(map(number_label, np.unique(y).tolist())), positive, notes)


def code_features(
    table: Columns, classes: Classes | None, notes: list[str]
) -> tuple[Columns, frozenset[str]]:
    """The table with its other columns of words coded, less those that only annotate the rows.

    Also the names of the columns that are written in the target's `classes`.
    """
    skipped, labelled = [], set()
    for j, texts in table.texts.items():
        if j == table.target:
            continue
        if _is_annotation(texts, classes):
            skipped.append(j)
        else:
            _require_words(table, j)
            pair = _code(table, j, texts, classes, None, notes)
            if list(map(folded, pair)) == list(map(folded, classes or ())):
                labelled.add(table.names[j])
    if not skipped:
        return table, frozenset(labelled)
    notes.append(
        f"Skipped {names([table.names[j] for j in skipped], 20)}: text that is the same in every row, or "
        "different in every row, predicts nothing."
    )
    kept = np.delete(np.arange(len(table.names)), skipped).tolist()
    table = Columns(
        [table.names[j] for j in kept], kept.index(table.target), table.values[:, kept], {}, table.rows
    )
    return table, frozenset(labelled)


def number_label(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")


def _is_annotation(texts: list[str], classes: Classes | None) -> bool:
    distinct = set(texts)
    if len(distinct) == 1:
        return folded(texts[0]) not in map(folded, (*_TRUTH, *(classes or ())))
    return len(distinct) == len(texts) > 4 and not any(map(_AMOUNT.search, texts))


def _code(
    table: Columns,
    j: int,
    texts: list[str],
    known: Sequence[str] | None,
    positive: str | None,
    notes: list[str],
) -> Classes:
    """Use the `known` pair where it covers the column, so that a model's labels agree with the target's."""
    keys = {text: folded(text) for text in dict.fromkeys(texts)}
    labels, distinct = [keys[text] for text in texts], set(keys.values())
    covering = (pair for pair in (known, _TRUTH) if pair and distinct <= set(map(folded, pair)))
    if not (pair := next(covering, None)):
        _require_two(table, j, labels)
        pair = sorted(distinct, key=lambda label: (label not in _NEGATIVE, label))
    spelling = {key: text for text, key in reversed(keys.items())}
    zero, one = (spelling.get(folded(label), label) for label in pair)
    if positive is not None and folded(positive) != folded(one):
        if folded(positive) != folded(zero):
            raise InputError(f"--positive: the classes are {names([zero, one])}, not {quoted(positive)}")
        zero, one = one, zero
    key = folded(one)
    table.values[:, j] = [label == key for label in labels]
    merged = ", whatever their letter case and spacing" if len(keys) > len(distinct) else ""
    notes.append(
        f"In column {quoted(table.names[j])}, read {quoted(zero)} as 0 and {quoted(one)} as 1{merged}."
    )
    return zero, one


def _require_words(table: Columns, j: int) -> None:
    texts = table.texts[j]
    for text in dict.fromkeys(texts):
        if is_missing(text):
            raise InputError(f"{_where(table, texts.index(text), j)}: the label is missing; {REMEDY}")
        if is_number(text):
            raise InputError(
                f"{_where(table, 0, j)}: {quoted(texts[0])} is not a number, unlike {quoted(text)} in row "
                f"{table.rows[texts.index(text)]}; {REMEDY}"
            )
    # '1a' and '1b', or '5 mg' and 'placebo', are names of classes.
    amounts = set(map(without_unit, set(texts)))
    if None not in amounts and len(amounts) > 1:
        raise InputError(
            f"{_where(table, 0, j)}: {quoted(texts[0])} is a number with a unit; write the column as plain "
            "numbers, or as words if it holds two classes"
        )


def _require_two(table: Columns, j: int, labels: list[str]) -> None:
    common = [label for label, _ in Counter(labels).most_common()]
    if len(common) == 2:
        return
    odd = labels.index(common[min(2, len(common) - 1)])
    need = "two classes are needed"
    if j in table.texts:
        need = (
            f"{quoted(table.texts[j][odd])} is not a plain number, and text can only be read as two classes"
        )
    fix = "" if j == table.target else "; write it as numbers, or leave it out with --drop"
    raise InputError(
        f"{_where(table, odd, j)}: {need}, but the column has {counted(len(common), 'distinct value')} "
        f"({names(common, 4)}){fix}"
    )


def _where(table: Columns, i: int, j: int) -> str:
    return f"row {table.rows[i]}, column {quoted(table.names[j])}"
