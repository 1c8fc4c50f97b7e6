"""Declaring claims and their strategies, and Hypothesis's `assume`."""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import UnsatisfiedAssumption

from ...claims.plain import has_floats
from ...exact.functions import EXACTLY
from ...exact.number import Exact
from ..calls import Call, described
from ..floats import as_fraction, in_floats
from ..modules import NOTES, Declared, Notes
from ..state import held_by
from ..table import as_they_are, listed
from ..values import (
    Unknown,
    rebuilt,
)

_PLAIN = (Exact, int, str, Fraction, list, tuple, dict, np.ndarray, type(None))

as_they_are("verify.claims.model: control")
listed("verify.claims.model: shrunk")(
    lambda *_, **__: Unknown("a control's factor is not read here", inert=True)
)
listed("verify.claims.outline: paper statement finding", "hypothesis: note event target")(
    lambda *_, **__: None
)


@listed("hypothesis: assume")
def assume(condition: Any) -> bool:
    if not condition:
        raise UnsatisfiedAssumption
    return True


@listed("hypothesis.strategies: sampled_from", only=EXACTLY)
def sampled_from(elements: Any) -> Unknown:
    if isinstance(elements, list | tuple | np.ndarray):
        parts = list(held_by([list(elements)]))
        if all(isinstance(part, _PLAIN) for part in parts):
            NOTES.get(Notes()).sampled.append((floats := in_floats(list(elements)), list(elements)))
            if not has_floats(floats):
                return described(st.sampled_from, floats)
    return Unknown("a strategy has no exact form", inert=True)


listed("hypothesis.strategies: just", only=EXACTLY)(lambda value: sampled_from([value]))


@listed("hypothesis.strategies: fractions", only=EXACTLY)
def fractions(*ends: Any, **keywords: Any) -> Unknown:
    return described(st.fractions, *rebuilt(ends, as_fraction, None), **rebuilt(keywords, as_fraction, None))


listed("hypothesis: reject")(lambda: assume(False))


@listed(
    "verify.checkers.declarations: claim enumerated",
    "verify.checkers.proof.method: symbolic_claim",
    "verify.checkers.statistical.declarations: mean_claim rate_claim tail_claim",
)
def declaration(id: Any, **keywords: Any) -> Call:
    def decorate(body: Any) -> Declared:
        NOTES.get(Notes()).claims.append(declared := Declared(id, body, keywords))
        return declared

    return Call(decorate, "the declaration")
