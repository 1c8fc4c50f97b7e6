from dataclasses import replace

from report.examples import paper

from verify.claims.outline import Outline
from verify.claims.results import Result
from verify.report.html.graph import uses_graph
from verify.report.standing import Standing


def statements(results):
    return Standing.of(results, Outline()).statements


def statuses(results):
    return {statement.label: statement.status for statement in statements(results)}


def test_a_refuted_step_marks_all_that_rests_on_it():
    expected = {"Lemma A.1": "gap", "Theorem 2": "gap", "Corollary 3": "false", "Equation (1.8)": "stands"}
    assert statuses(paper()) == expected


def test_a_refuted_reading_is_no_gap():
    results = [replace(result, role="reading") if result.role == "step" else result for result in paper()]
    assert statuses(results)["Theorem 2"] == "stands"


def test_using_a_false_statement_is_a_gap_but_repairing_it_is_not():
    user = Result(id="p/remark-4", verdict="survived", uses=("p/corollary-3",))
    false = [replace(result, uses=()) for result in paper() if result.id == "p/corollary-3"]
    assert statuses([*false, user])["Remark 4"] == "gap"
    assert statuses([*false, replace(user, role="repair")])["Remark 4"] == "stands"


def test_a_statement_with_an_undecided_claim_does_not_stand():
    assert statuses([Result(id="p/lemma-1", verdict="inconclusive")]) == {"Lemma 1": "undecided"}


def test_graph_runs_left_to_right_and_bears_a_circle():
    graph = uses_graph(statements(paper()))
    assert len(graph.edges) == 2
    assert all(graph.corners[used][0] < graph.corners[user][0] for used, user, _ in graph.edges)
    circle = [Result(id=f"p/{a}", verdict="survived", uses=(f"p/{b}",)) for a, b in ("ab", "ba")]
    assert len(set(uses_graph(statements(circle)).corners.values())) == 2
    assert set(statuses(circle).values()) == {"stands"}
