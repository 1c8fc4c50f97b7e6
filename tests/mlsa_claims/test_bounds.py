"""The bounds lie outside the code that exact runs rewrite, and must round nothing all the same."""

import ast
import inspect

import pytest

from verify import enumerated, equal, mlsa_bounds
from verify.checkers.judge import judge
from verify.claims.settings import Settings
from verify.gate.forms import own  # noqa: F401
from verify.gate.table import LISTED

FORMULAS = [
    node for node in ast.parse(inspect.getsource(mlsa_bounds)).body if isinstance(node, ast.FunctionDef)
]


def test_every_formula_has_an_exact_form():
    assert {name for module, name in LISTED if module == mlsa_bounds.__name__} == {f.name for f in FORMULAS}


@pytest.mark.parametrize("formula", FORMULAS, ids=lambda formula: formula.name)
def test_a_formula_makes_no_float_of_its_own(formula):
    for node in ast.walk(formula):
        assert not (isinstance(node, ast.Constant) and isinstance(node.value, float))
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div | ast.Pow):
            assert any(isinstance(part, ast.Name) for part in ast.walk(node))


def two_thirds(good_share):
    return equal(mlsa_bounds.theorem_3_1(0, 0, 1, 1, good_share), 2 / 3)


def test_whole_arguments_are_divided_exactly():
    claim = enumerated("test/thirds", cases=lambda: [{"good_share": 2}], complete=True)(two_thirds)
    assert judge(claim, Settings()).verdict == "proved"
