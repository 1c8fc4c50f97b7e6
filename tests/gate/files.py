"""A claim in a file of its own, as a user has it."""

import textwrap

from verify.checkers.judge import judge
from verify.claims.loading import load_claims
from verify.claims.settings import Settings

PRELUDE = """\
import contextlib, dataclasses, functools, math
from fractions import Fraction
import numpy as np
from hypothesis import assume, strategies as st
from hypothesis.extra.numpy import arrays
from scipy import special, stats
from verify import at_most, claim, control, enumerated, equal, less_than
from verify.statistical import mean_claim, tail_claim
proof = enumerated("t/c", cases=lambda: ({"n": n} for n in range(25, 29)), complete=True)
"""


def declared(folder, source, **others):
    """The prelude takes nine lines."""
    folder.mkdir(exist_ok=True)
    for name, text in {"claims": PRELUDE + textwrap.dedent(source).lstrip("\n"), **others}.items():
        (folder / f"{name}.py").write_text(textwrap.dedent(text), encoding="utf-8")
    [claim] = load_claims(folder / "claims.py")
    return claim


def judged(folder, source, **others):
    return judge(declared(folder, source, **others), Settings())
