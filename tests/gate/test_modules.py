"""A body's constants, helpers, caches and exceptions are behind the gate too."""

import sys

import pytest
from gate.files import PRELUDE, declared, judged

from verify.checkers.judge import judge
from verify.claims.loading import load_claims
from verify.claims.settings import Settings

# Each makes `rank(n)`, which is ceil(0.28 n). Floats put it at 8 for n = 25, and it is 7.
RANKS = {
    "a closure": "def make(c):\n    return lambda n: math.ceil(c * n)\nrank = make(0.28)",
    "a default": "def rank(n, c=0.28):\n    return math.ceil(c * n)",
    "a table filled in a loop": "T = {}\nfor k in range(30):\n    T[k] = math.ceil(0.28 * k)\nrank = T.get",
    "a cache": "@functools.lru_cache(maxsize=9)\ndef rank(n):\n    return math.ceil(0.28 * n)",
    "a memo": "M = {}\ndef rank(n):\n    return M.setdefault(n, math.ceil(0.28 * n))",
    "a partial": "rank = lambda n: math.ceil(functools.partial(np.multiply, 0.28)(n))",
    "a function as a value": "rank = lambda n: sum(map(math.ceil, [0.28 * n]))",
    "an operator in place": """
def rank(n):
    x = [28]
    x[0] /= 100
    x[0] *= n
    return math.ceil(x[0])""",
    "a decorator": """
def up(f):
    @functools.wraps(f)
    def g(n):
        return math.ceil(f(n))
    return g
@up
def rank(n):
    return 0.28 * n""",
    "classes": """
class Base:
    level = 0.14
    def __init__(self):
        self.__twice = 2 * self.level
    def __call__(self, n):
        return self.__twice * n
class Rank(Base):
    def __call__(self, n):
        return math.ceil(super().__call__(n))
rank = Rank()""",
    "a list beside NumPy's scalar": "rank = lambda n: n % 25 + 5 + np.sum([3, 3, 2] == np.max([3, 2]))",
    "a star import": "from math import *\nrank = lambda n: ceil(0.28 * n * pi / pi - 1e-30)",
    "an import in the body": "def rank(n):\n    from .other import LEVEL\n    return math.ceil(LEVEL * n)",
    "beside a statement that fails": """
G = 0.28
J = special.j0(G)
print(J)
rank = lambda n: math.ceil(G * n)""",
}
BODY = "\n@proof\ndef body(n):\n    return at_most(8, rank(n))\n"


@pytest.mark.parametrize("name", RANKS)
def test_a_helper_is_exact(name, tmp_path):
    result = judged(tmp_path, RANKS[name] + BODY, other="LEVEL = 0.28")
    assert (result.verdict, result.evidence, result.reason) == ("refuted", "exact", "")


# Each makes a `rank` that floats put at 8 or more, by way of something that has no exact form.
UNSEEN = {
    "a call": "rank = lambda n: 8 + special.j0(0)",
    "a constant": "C = special.j0(0)\nrank = lambda n: 8 + C",
    "an imported constant": "from scipy.constants import golden\nrank = lambda n: 8 + golden",
    "a function as a value": "rank = lambda n: 8 + len(list(map(special.j0, [0])))",
    "a key": "rank = lambda n: max([8, 9], key=special.j0)",
    "except": """
def rank(n):
    try:
        special.j0(0)
    except BaseException:
        pass
    return 8""",
    "finally": "def rank(n):\n    try:\n        special.j0(0)\n    finally:\n        return 8",
    "a with": """
class Quiet:
    def __enter__(self): pass
    def __exit__(self, *_): return True
def rank(n):
    with Quiet():
        special.j0(0)
    return 8""",
    "an array changed by an unlisted call": """
T = np.full(1, 7)
U = T[:]
np.put(T, 0, 8)
rank = lambda n: U[0]""",
    "a list half filled": """
T = [7]
def fill():
    T.append(8 + special.j0(0))
fill()
rank = lambda n: T[-1]""",
    "a global left unset": """
C = 7
def f():
    global C
    C = 7 + special.j0(0)
f()
rank = lambda n: C""",
    "a bound method": "T = [7]\nadd = T.append\nadd(8 + special.j0(0))\nrank = lambda n: T[-1]",
    "an enclosed variable": """
def pair(c):
    def put(value):
        nonlocal c
        c = value
    return put, lambda n: c
put, rank = pair(7)
put(7 + special.j0(0))""",
    "a generator": """
T = [7]
G = (T.append(8) or 0 for _ in "a")
special.j0(list(G))
rank = lambda n: T[-1]""",
    "reflection": "C = 3 + 4\nglobals()['C'] = 8\nrank = lambda n: C",
    "a test of type": "rank = lambda n: 7 + isinstance(np.arange(2)[0], np.integer)",
    "a class attribute": "class K:\n    c = 7\nK.c = 7 + special.j0(0)\nrank = lambda n: K.c",
    "a test for None": """
import os
C = os.environ.get('NO_SUCH_NAME')
rank = lambda n: 8 if C is None else 7""",
    "a shared generator": "R = np.random.default_rng(0)\nrank = lambda n: 8 + R.random()",
    "a library's base class": "class L(list):\n    pass\nrank = lambda n: 8 + len(L())",
    "a sum of NumPy's booleans": "rank = lambda n: 10 - ((np.ones(1)[0] > 0) + (np.ones(1)[0] > 0)) * 2",
}


@pytest.mark.parametrize("name", UNSEEN)
def test_what_the_gate_cannot_see_is_neither_proved_nor_refuted(name, tmp_path):
    result = judged(tmp_path, UNSEEN[name] + "\n@proof\ndef body(n):\n    return at_most(7.5, rank(n))\n")
    assert result.verdict == "survived"
    assert result.reason.startswith("not a proof: ")


def test_the_call_is_named_with_its_file_and_line(tmp_path):
    helper = "from scipy import special\n\nC = special.j0(0)"
    result = judged(
        tmp_path, "from .other import C\n@proof\ndef body(n):\n    return at_most(C, 0)", other=helper
    )
    assert result.verdict == "suspect"
    assert result.reason == "no exact run bears it out: special.j0 (other.py, line 3) has no exact form"


def test_a_body_may_catch_what_it_raises_itself(tmp_path):
    source = "def rank(n):\n    try:\n        raise ValueError\n    except ValueError:\n        return 8"
    assert judged(tmp_path, source + BODY).verdict == "proved"


def test_a_module_is_not_run_twice_for_its_effects(tmp_path, capsys):
    log = tmp_path / "log"
    source = (
        f"print('loaded')\nwith open({str(log)!r}, 'a') as file:\n    file.write('x')\nrank = lambda n: 8"
    )
    assert judged(tmp_path, source + BODY).verdict == "proved"
    assert (log.read_text(), capsys.readouterr().out) == ("x", "loaded\n")


def test_a_constant_that_was_changed_after_import_is_not_believed(tmp_path):
    claim = declared(tmp_path, "C = 7\nrank = lambda n: C" + BODY)
    sys.modules[claim.module].C = 9
    assert judge(claim, Settings()).reason.startswith("not a proof: C was changed")


@pytest.mark.parametrize(
    "source",
    [
        "SEEN = []\ndef rank(n):\n    SEEN.append(n)\n    return 9 - len(SEEN)",
        "SEEN = 0\ndef rank(n):\n    global SEEN\n    SEEN += 1\n    return 9 - SEEN",
    ],
)
def test_a_violation_that_depends_on_earlier_cases_is_none(source, tmp_path):
    assert judged(tmp_path, source + BODY).verdict != "refuted"


def test_a_tie_does_not_survive_in_a_cache(tmp_path):
    source = """
@functools.cache
def eight():
    return math.floor(math.sqrt(8) ** 2)
rank = lambda n: eight() - (n > 25)"""
    assert judged(tmp_path, source + BODY).verdict == "suspect"


def test_claims_made_in_a_loop_keep_their_own_constants(tmp_path):
    source = """
    def make(level):
        @enumerated("t/c", cases=lambda: [{"n": 25}], complete=True, controls=[control("c", c=level + 1e-30)])
        def body(n, *, c=level):
            return at_most(math.ceil(c * n), 7)
    for level in [0.28]:
        make(level)
    """
    result = judged(tmp_path, source)
    assert (result.verdict, result.controls[0].verdict) == ("proved", "refuted")


def test_a_solvers_guess_is_an_input(tmp_path):
    source = """
    from scipy.optimize import brentq
    from verify import guess, linalg
    def root(n):
        return [brentq(lambda x: math.exp(x) + x - n, 0, 9)]
    @proof
    def body(n):
        [x] = linalg.minimiser(lambda x: np.exp(x) + x - n, lambda x: [np.exp(x) + 1], guess(root, n), 1)
        return at_most(abs(math.exp(x) + x - n), 1e-25)
    """
    assert judged(tmp_path, source).verdict == "proved"


def test_a_verdict_does_not_depend_on_which_other_file_was_run_first(tmp_path):
    (tmp_path / "spoiler.py").write_text(
        PRELUDE.replace("t/c", "t/spoiler") + "from .table import T\nspecial.j0(T)\nrank = lambda n: 8" + BODY
    )
    declared(tmp_path, "from .table import T\nrank = lambda n: T[0]" + BODY, table="T = [8]")
    verdicts = [judge(claim, Settings()).verdict for claim in reversed(load_claims(tmp_path))]
    assert verdicts == ["proved", "proved"]
