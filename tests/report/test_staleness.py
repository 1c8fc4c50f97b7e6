import runpy
from dataclasses import replace
from pathlib import Path

import pytest

from verify.claims.loading import load_outline
from verify.claims.results import Result
from verify.report.standing import Standing

generate = runpy.run_path(str(Path(__file__).parents[2] / "reports/generate.py"))


@pytest.mark.parametrize(
    ("change", "stale"),
    [
        ({"tightness": 0.9371}, False),
        ({"seconds": 9.0, "cases": 77}, False),
        ({"tightness": 0.3}, True),
        ({"verdict": "proved", "expected": "proved"}, True),
        ({"id": "mlsa/lemma-4.2"}, True),
    ],
)
def test_only_substance_makes_the_verdicts_stale(change, stale):
    result = Result(id="mlsa/lemma-4.1", verdict="survived", tightness=0.92)
    standings = (Standing.of([each], load_outline()) for each in (result, replace(result, **change)))
    stored, current = ("\n".join(generate["verdicts"](standing)) for standing in standings)
    assert generate["is_stale"](stored, current) == stale
