"""Random small programs, each with its value in mpmath, which shares nothing with the gate.

A program is built twice over: as source text, and as a function on 1200-digit numbers. Its claim is made
nearly tight, so that floats would often judge it wrongly.

    python tests/gate/programs.py 100000 [FIRST_SEED]
"""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import mpmath

from verify.checkers.judge import judge
from verify.claims.loading import load_claims
from verify.claims.plain import decode
from verify.claims.settings import Settings

mp = mpmath.mp.clone()
mp.dps = 1200
SAME, LARGEST = mp.mpf(10) ** -800, mp.mpf(10) ** 380
PRELUDE = """
import functools, math
import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import special, stats
from verify import at_most, claim, enumerated, equal, less_than

GIVEN = {"n": st.integers(0, 99), "x": st.floats(0.1, 9), "v": arrays(float, 3, elements=st.floats(-2, 2))}
"""


class Undefined(Exception):
    """The program leaves the reals, or the range in which 1200 digits settle every comparison."""


def order(a, b):
    return 0 if abs(a - b) < SAME else 1 if a > b else -1


def floor(a):
    return mp.nint(a) if order(a, mp.nint(a)) == 0 else mp.floor(a)


def positive(a):
    if order(a, 0) <= 0:
        raise Undefined
    return a


def nonzero(a):
    return positive(abs(a)) and a


def moderate(a):
    if abs(a) > 850:
        raise Undefined
    return a


def nearest_even(a):
    low = floor(a)
    side = order(a - low, mp.mpf(0.5))
    return low + (side > 0 or (side == 0 and low % 2 == 1))


def solved(a, b, v):
    return ((a + 2) * v[0] - b * v[1]) / nonzero((a + 2) * a - b * b)


def mean(v):
    return mp.fsum(v) / len(v)


# For each kind of value (real, integer, vector): the kinds of the parts, the source, and the meaning.
# fmt: off
RULES = {
    "r": [
        ("rr", "({} + {})", lambda a, b: a + b),
        ("rr", "({} - {})", lambda a, b: a - b),
        ("rr", "({} * {})", lambda a, b: a * b),
        ("ri", "({} * {})", lambda a, b: a * b),
        ("rr", "({} / {})", lambda a, b: a / nonzero(b)),
        ("ii", "({} / {})", lambda a, b: a / nonzero(b)),
        ("rr", "({} % {})", lambda a, b: a - b * floor(a / nonzero(b))),
        ("r", "({} ** 2)", lambda a: a * a),
        ("i", "(2 ** -abs({} % 80))", lambda k: mp.mpf(2) ** -(k % 80)),
        ("r", "(abs({}) ** (1 / 3))", lambda a: mp.cbrt(abs(a)) if order(a, 0) else mp.zero),
        ("r", "math.sqrt(abs({}))", lambda a: mp.sqrt(abs(a)) if order(a, 0) else mp.zero),
        ("r", "np.exp({})", lambda a: mp.exp(moderate(a))),
        ("r", "math.exp(-20 * abs({}))", lambda a: mp.exp(moderate(-20 * abs(a)))),
        ("r", "math.log({})", lambda a: mp.log(positive(a))),
        ("r", "np.log10({})", lambda a: mp.log10(positive(a))),
        ("i", "math.log(2 ** ({} % 60), 2)", lambda k: k % 60),
        ("r", "np.log1p(abs({}))", lambda a: mp.log(1 + abs(a))),
        ("r", "np.tanh({})", lambda a: mp.tanh(moderate(a))),
        ("r", "math.cos({})", lambda a: mp.cos(moderate(a))),
        ("r", "special.expit({})", lambda a: 1 / (1 + mp.exp(-moderate(a)))),
        ("i", "stats.norm.cdf({} % 12)", lambda k: NORMAL[int(k % 12)]),
        ("i", "special.factorial({} % 30)", lambda k: mp.factorial(k % 30)),
        ("i", "float({})", lambda k: k),
        ("r", "round({}, 1)", lambda a: nearest_even(10 * a) / 10),
        ("rr", "max({}, {})", max),
        ("rr", "np.minimum({}, {})", min),
        ("rrrr", "({2} if {0} < {1} else {3})", lambda a, b, c, d: c if order(a, b) < 0 else d),
        ("rrrr", "({2} if {0} == {1} else {3})", lambda a, b, c, d: c if order(a, b) == 0 else d),
        ("rr", "quotient_or_one({}, {})", lambda a, b: a / b if order(b, 0) else mp.one),
        ("r", "halved_thrice({})", lambda a: a / 8),
        ("ri", "added_up({}, {} % 12)", lambda a, k: a * (k % 12)),
        ("i", "harmonic({} % 9)", lambda k: mp.fsum(mp.one / j for j in range(1, int(k % 9) + 1))),
        ("r", "Scaled({}).value", lambda a: a * 3 / 10),
        ("v", "np.sum({})", mp.fsum),
        ("v", "{}.mean()", mean),
        ("v", "np.var({})", lambda v: mean([(a - mean(v)) ** 2 for a in v])),
        ("v", "{}.max()", max),
        ("v", "np.median({})", lambda v: sorted(v)[1]),
        ("v", "np.linalg.norm({})", lambda v: mp.norm(v) if order(mp.norm(v), 0) else mp.zero),
        ("v", "sum(map(math.fabs, {}))", lambda v: mp.fsum(map(abs, v))),
        ("v", "special.logsumexp({})", lambda v: mp.log(mp.fsum(mp.exp(moderate(a)) for a in v))),
        ("vv", "({} @ {})", mp.fdot),
        ("vi", "{}[{} % 3]", lambda v, k: v[int(k % 3)]),
        ("rrv", "np.linalg.solve([[{0}, {1}], [{1}, {0} + 2]], {2}[:2])[0]", solved),
        ("rr", "np.linalg.eigvalsh([[{0}, {1}], [{1}, {0}]])[0]", lambda a, b: a - abs(b)),
    ],
    "i": [
        ("ii", "({} + {})", lambda a, b: a + b),
        ("ii", "({} * {})", lambda a, b: a * b),
        ("ii", "({} // {})", lambda a, b: floor(a / nonzero(b))),
        ("r", "math.floor({})", floor),
        ("r", "math.ceil({})", lambda a: -floor(-a)),
        ("r", "int({})", lambda a: floor(a) if a >= 0 else -floor(-a)),
        ("r", "round({})", nearest_even),
        ("i", "math.ceil(LEVEL * {})", lambda k: -floor(-k * 28 / 100)),
        ("i", "np.prod(np.arange(1, {} % 40 + 1))", lambda k: mp.factorial(k % 40)),
        ("i", "(np.array([3, 1]) ** ({} % 70))[0]", lambda k: mp.mpf(3) ** (k % 70)),
        ("v", "len({})", lambda v: mp.mpf(3)),
        ("vr", "({} <= {}).sum()", lambda v, b: mp.mpf(sum(order(a, b) <= 0 for a in v))),
        ("vv", "np.linalg.matrix_rank(np.outer({}, {}))", lambda v, w: abs(mp.mpf(order(mp.norm(v), 0) * order(mp.norm(w), 0)))),  # noqa: E501
    ],
    "v": [
        ("rri", "np.array([{}, {}, {}])", lambda *v: list(v)),
        ("rr", "np.linspace({}, {}, 3)", lambda a, b: [a, (a + b) / 2, b]),
        ("r", "(np.arange(3) * {})", lambda a: [0 * a, a, 2 * a]),
        ("vv", "({} + {})", lambda v, w: [a + b for a, b in zip(v, w, strict=True)]),
        ("vr", "({} / {})", lambda v, b: [a / nonzero(b) for a in v]),
        ("v", "np.cumsum({})", lambda v: [mp.fsum(v[: k + 1]) for k in range(3)]),
        ("v", "np.sort({})[::-1]", lambda v: sorted(v)[::-1]),
        ("v", "np.clip({}, 0.1, 0.7)", lambda v: [min(max(a, mp.mpf("0.1")), mp.mpf("0.7")) for a in v]),
        ("vr", "np.where({0} > {1}, {0}, 0)", lambda v, b: [a if order(a, b) > 0 else mp.zero for a in v]),
        ("v", "changed_through_a_view({})", lambda v: [v[0], v[1] / 10, v[2] / 10]),
    ],
}
# fmt: on
NORMAL = [mp.ncdf(k) for k in range(12)]
HELPERS = """
import dataclasses, functools
import numpy as np

LEVEL = 0.28

def quotient_or_one(a, b):
    try:
        return float(a) / float(b)
    except ZeroDivisionError:
        return 1.0

def halved_thrice(a):
    for _ in range(3):
        a /= 2
    return a

def added_up(a, times):
    total = 0.0
    while times > 0:
        total += a
        times -= 1
    return total

@functools.cache
def harmonic(k):
    return harmonic(k - 1) + 1 / k if k else 0.0

@dataclasses.dataclass
class Scaled:
    base: float
    factor: float = 0.1 + 0.2

    @property
    def value(self):
        return self.base * self.factor

def changed_through_a_view(v):
    copy = np.array(v, dtype=float)
    tail = copy[1:]
    tail *= 0.1
    return copy
"""
DECIMALS = ["0.1", "0.2", "0.3", "0.28", "0.5", "0.7", "1.0", "1.1", "2.5", "25.0", "1e-18", "1e16", "-0.1"]
WHOLES = [0, 1, 2, 3, 7, 10, 25, 49, 66, 100, 10**17 + 1]


class Term(NamedTuple):
    source: str
    value: object
    """A function of the case."""


def term(rng, kind, depth):
    if depth == 0 or rng.random() < 0.15:
        if kind == "v" or rng.random() < 0.5:
            name = {"r": "x", "i": "n", "v": "v"}[kind]
            return Term(name, lambda case: case[name])
        text = str(rng.choice(DECIMALS if kind == "r" else WHOLES))
        return Term(f"({text})", lambda case: mp.mpf(text))
    kinds, source, meaning = rng.choice(RULES[kind])
    parts = [term(rng, each, depth - 1) for each in kinds]

    def value(case):
        result = meaning(*(part.value(case) for part in parts))
        if any(
            abs(a) > LARGEST or SAME < abs(a) < 1 / LARGEST for a in (result if kind == "v" else [result])
        ):
            raise Undefined
        return result

    return Term(source.format(*(part.source for part in parts)), value)


class Program(NamedTuple):
    source: str
    holds: object
    """Whether the claim holds on a case."""
    cases: list


def program(seed):
    rng = random.Random(seed)
    while True:
        n, x, v = rng.choice(WHOLES[:-1]), rng.choice(DECIMALS), rng.choices(DECIMALS, k=3)
        cases = [
            {"n": mp.mpf(k), "x": mp.mpf(x), "v": list(map(mp.mpf, v))}
            for k in range(n, n + rng.randint(1, 2))
        ]
        lhs = term(rng, rng.choice("rri"), rng.randint(1, 4))
        try:
            rhs = other_side(rng, [lhs.value(case) for case in cases])
            [rhs.value(case) for case in cases]
        except Undefined:
            continue
        break
    lhs, rhs = rng.sample([lhs, rhs], 2)
    relation, signs = rng.choice(
        [("at_most", (-1, 0)), ("at_most", (-1, 0)), ("less_than", (-1,)), ("equal", (0,))]
    )
    if seed % 40:
        listed = (
            f'{{"n": n, "x": {x}, "v": np.array([{", ".join(v)}])}} for n in range({n}, {n + len(cases)})'
        )
        head = f'@enumerated("p/{seed}", cases=lambda: ({listed}), complete=True)'
    else:
        head = f'@claim("p/{seed}", given=GIVEN, effort=0.01)'
    source = f"{head}\ndef _(n, x, v):\n    return {relation}({lhs.source}, {rhs.source})\n"
    return Program(source, lambda case: order(lhs.value(case), rhs.value(case)) in signs, cases)


def other_side(rng, values):
    if rng.random() < 0.25:
        return term(rng, "r", 2)
    value = rng.choice(values)
    text = mp.nstr(value if order(value, 0) else mp.zero, rng.choice([3, 12, 15, 15]))
    if order(value, mp.nint(value)) == 0:
        text = str(int(mp.nint(value)) + rng.choice([0, 0, 0, 1, -1]))
    elif not 1e-300 < abs(value) < 1e300:
        raise Undefined
    return Term(f"({text})", lambda case: mp.mpf(text))


def as_meant(x):
    return mp.mpf(repr(x)) if isinstance(x, float) and float(f"{x:.9g}") == x else mp.mpf(x)


def outcome(result, made, is_searched):
    if result.verdict not in ("proved", "refuted"):
        return f"{'searched' if is_searched else 'listed'}, {result.verdict}"
    if not is_searched:
        is_right = all(map(made.holds, made.cases)) == (result.verdict == "proved")
        return f"listed, {result.verdict}" if is_right else "WRONG"
    found = {name: decode(value) for name, value in result.counterexample.inputs.items()}
    try:
        case = {
            "n": as_meant(found["n"]),
            "x": as_meant(found["x"]),
            "v": list(map(as_meant, found["v"].tolist())),
        }
        return "WRONG" if made.holds(case) else "searched, refuted"
    except Undefined:
        return "searched, refuted beyond the oracle's range"


def trial(seeds, folder):
    """How many programs had each outcome, and the source of each that got a wrong verdict."""
    programs = {seed: program(seed) for seed in seeds}
    (folder / "program_helpers.py").write_text(HELPERS)
    path = folder / f"programs_{seeds[0]}.py"
    path.write_text(
        "\n".join([PRELUDE, "from program_helpers import *", *(p.source for p in programs.values())])
    )
    counts, wrong = Counter(), []
    for claim in load_claims(path):
        made = programs[seed := int(claim.id.removeprefix("p/"))]
        counts[found := outcome(judge(claim, Settings()), made, seed % 40 == 0)] += 1
        wrong += [made.source] * (found == "WRONG")
    return counts, wrong


def _batch(first):
    with tempfile.TemporaryDirectory() as folder:
        return trial(range(first, first + 500), Path(folder))


if __name__ == "__main__":
    import multiprocessing

    total, start = Counter(), int(sys.argv[2]) if sys.argv[2:] else 0
    with multiprocessing.Pool(maxtasksperchild=1) as pool:
        for counts, wrong in pool.imap_unordered(_batch, range(start, start + int(sys.argv[1]), 500)):
            total += counts
            print(*wrong, sep="\n", end="", flush=True)
    for name, count in sorted(total.items()):
        print(f"{name}: {count}")
    sys.exit("WRONG" in total)
