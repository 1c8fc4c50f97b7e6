"""The CPU time of every bundled symbolic claim, with its controls and its region."""

import importlib
import time

from timing import table

from verify.checkers.judge import judge
from verify.checkers.proof.method import Proof
from verify.claims.loading import load_claims
from verify.claims.settings import Settings


def rows():
    claims = [claim for claim in load_claims() if isinstance(claim.method, Proof)]
    start = time.process_time()
    importlib.import_module("verify.checkers.proof.verdicts")
    yield ["loading SymPy and z3", "-", "-", time.process_time() - start]
    for verdict in ("proved", "refuted"):
        start = time.process_time()
        results = [judge(claim, Settings(fresh=True)) for claim in claims if claim.expected == verdict]
        assert all(result.as_expected for result in results)
        yield [verdict, len(results), sum(len(r.controls) for r in results), time.process_time() - start]


if __name__ == "__main__":
    table("Symbolic claims", ["part", "claims", "controls refuted", "CPU s"], rows())
