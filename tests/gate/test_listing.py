"""What the gate does not list forfeits by name, and what it lists is tested and documented."""

import re
from pathlib import Path

import numpy as np
import pytest
from gate.calling import gated

from verify.gate.running import NotExact
from verify.gate.table import LISTED


def truncated(k):
    k[0] = 0.5


@pytest.mark.parametrize(
    ("function", "why"),
    [
        (truncated, "stores a fraction in an array of integers"),
        (lambda k: k.astype(np.float32), "float32"),
        (lambda k: np.sum(k, dtype=np.int8), "int8"),
        (lambda k: np.add(k, 1, out=k), "no exact form for these arguments"),
        (lambda k: np.prod(k, 0, int), "no exact form for these arguments"),
        (lambda k: list(map(np.sinc, k)), "sinc has no exact form"),
        (lambda k: f"{2.675:.2f}", "into text"),
        (lambda k: f"{0.2:.20f}", "into text"),
        (lambda k: k.tobytes(), "k.tobytes"),
        (lambda k: f"{k[0] / 3}", "into text"),
        (lambda k: np.random.default_rng().random(), "without a seed"),
        (lambda k: np.random.rand(), "np.random.rand"),
    ],
)
def test_what_would_round_or_wrap_forfeits_by_name(function, why):
    with pytest.raises(NotExact, match=why):
        gated(function, np.array([1, 2]))


def test_every_listed_function_of_a_numerical_library_is_tested_and_in_the_manual():
    here = Path(__file__).parent
    tested = set(re.findall(r"\w+", "".join(path.read_text() for path in here.glob("test_*.py"))))
    manual = set(re.findall(r"\w+", (here.parents[1] / "docs/exactness.md").read_text(encoding="utf-8")))
    names = {name for module, name in LISTED if module.startswith(("math", "numpy", "scipy", "statistics"))}
    names = {name.rpartition(".")[2] for name in names} - {"errstate", "seterr", "dtype", "ndenumerate"}
    names -= {"logsf", "logpdf", "logpmf"}  # As logcdf.
    assert sorted(names - tested) == []
    described = re.compile(r"arc\w+|\w+_like|(logical|bitwise)_\w+|(not_|less_?|greater_?)?(equal)?|logcdf")
    assert sorted(name for name in names - manual if not described.fullmatch(name)) == []
