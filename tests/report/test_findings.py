"""A user's own paper, with named statements and a finding, through `check`, `list` and `show`."""

import json

import pytest
from engine.commands import call, write_claims

from verify import InputError, finding, paper, statement

PAPER = '''
from verify import enumerated, finding, paper, statement

def small(id, **about):
    return enumerated(id, cases=lambda: ({"n": n} for n in range(1, 6)), complete=True, **about)

paper("mine", title="On <small> numbers", authors="The author")
statement("mine/theorem-2", name="Power bound", title="Powers outgrow their exponent", main=True)
statement("mine/lemma-1", name="Half-square", title="A square is at least half of its root")

@small("mine/theorem-2", uses=["mine/lemma-1"])
def theorem(n):
    """n <= 2^n."""
    return at_most(n, 2**n)

@small("mine/theorem-2/zeroth-step", role="step")
def zeroth(n): return at_most(n, n + 1)

@small("mine/theorem-2/doubling", role="step", expect="refuted")
def doubling(n): return at_most(n + 2, 2 * n)

@small("mine/lemma-1")
def lemma(n): return at_most(n, 2 * n * n)

finding("Doubling fails at 1", severity="gap", shown_by=[doubling], repair="Start at 2.")
'''


@pytest.fixture
def run(tmp_path, capsys):
    def run(command, *arguments, source=PAPER):
        out = ["--out", tmp_path / "out", "--jobs", 1] if command == "check" else []
        return call(capsys, command, *arguments, "--claims", write_claims(tmp_path / "c.py", source), *out)

    return run


def written(tmp_path):
    record = json.loads((tmp_path / "out/report.json").read_bytes())
    return record, *((tmp_path / "out" / name).read_text("utf-8") for name in ("report.md", "report.html"))


def test_every_output_has_the_finding(run, tmp_path):
    printed = run("check").out
    record, markdown, page = written(tmp_path)
    assert "The main results stand: Theorem 2. The printed proof of Theorem 2 has a gap." in printed
    assert "3 proved (2 statements, 1 proof step)" in printed
    assert "mine/theorem-2/zeroth-step" in printed
    for text in (printed, markdown, page, run("show", "mine/theorem-2").out):
        assert "Gap in a proof: Doubling fails at 1." in text
    assert [(each["severity"], each["affects"]) for each in record["findings"]] == [
        ("gap", ["mine/theorem-2"])
    ]
    assert record["statements"] == {"mine/lemma-1": "stands", "mine/theorem-2": "gap"}
    assert "<small>" not in page


def test_a_finding_whose_claim_holds_is_not_reported(run, tmp_path):
    printed = run("check", source=PAPER.replace("n + 2, 2 * n", "n + 1, 2 * n")).out
    assert printed.startswith("Not as expected")
    assert "Doubling fails" not in printed
    assert "The main results stand" not in printed
    assert written(tmp_path)[0]["statements"]["mine/theorem-2"] == "undecided"


def test_a_main_result_does_not_stand_on_a_lemma_that_fails_unexpectedly(run, tmp_path):
    assert "Theorem 2: undecided" in run("check", source=PAPER.replace("2 * n * n", "n * n / 2")).out
    assert written(tmp_path)[0]["statements"]["mine/lemma-1"] == "false"


@pytest.mark.parametrize(
    "declared",
    ["", "finding('F', severity='false', shown_by=[lemma], repair='R'{})"],
    ids=["undeclared", "declared"],
)
@pytest.mark.parametrize("affects", ["", ", affects=['mine/theorem-2']"])
def test_a_false_lemma_is_false_and_leaves_a_gap_in_what_uses_it(run, tmp_path, declared, affects):
    source = PAPER.replace('@small("mine/lemma-1")', '@small("mine/lemma-1", expect="refuted")')
    source = source.replace("2 * n * n", "n * n / 2").replace('severity="gap"', 'severity="slip"')
    assert run("check", source=source + declared.format(affects)).status == 0
    assert written(tmp_path)[0]["statements"] == {"mine/lemma-1": "false", "mine/theorem-2": "gap"}


@pytest.mark.parametrize(
    ("source", "missing"),
    [
        (PAPER.replace('uses=["mine/lemma-1"]', 'uses=["mine/lemma1"]'), "mine/lemma1"),
        (PAPER + 'statement("mine/theorem-3", name="N", title="T", main=True)', "mine/theorem-3"),
        (PAPER.replace("main=True", 'main=True, files=["more.py"]'), "mine/theorem-2/more"),
    ],
    ids=["a wrong id", "no claim", "another file"],
)
def test_main_results_do_not_stand_on_what_was_never_run(run, tmp_path, source, missing):
    write_claims(tmp_path / "more.py", '@claim("mine/theorem-2/more", given=PAIR)\ndef f(a, b): ...')
    printed = run("check", source=source).out
    assert ("results stand" in printed, missing in printed.partition("Left out")[2]) == (False, True)


@pytest.mark.parametrize(
    ("prefix", "missing"),
    [("mine/theorem-2/zeroth-step", "mine/theorem-2/doubling"), ("mine/theorem-2", "mine/lemma-1")],
)
def test_a_partial_run_gives_no_standing_and_says_what_was_left_out(run, tmp_path, prefix, missing):
    printed = run("check", prefix).out
    record, markdown, page = written(tmp_path)
    assert record["statements"] == {"mine/theorem-2": "partial"}
    assert missing in record["left_out"]
    for text in (printed, markdown, page):
        assert ("A partial run" in text, missing in text, "results stand" in text) == (True, True, False)
    assert "<h2>Stands" not in page


@pytest.mark.parametrize(
    "words", [["POWER"], ["power", "bound"], ["exponent"], ["Theorem 2"], ["MINE/theorem"]]
)
def test_a_statement_is_found_by_its_id_number_name_or_title(run, words):
    for command in ("list", "show"):
        found = run(command, *words).out
        assert ("Powers outgrow" in found, "A square" in found) == (True, False)


def test_several_words_or_statements_can_match(run):
    assert "Half-square" in run("list", "half square").out
    assert all(name in run("list", "power", "mine/lemma-1").out for name in ("Power bound", "Half-square"))
    assert all(name in run("show", "mine").out for name in ("Power bound", "Half-square"))


def test_many_matching_statements_are_offered_as_a_choice(run):
    third = 'small("mine/lemma-3")(lambda n: at_most(n, 5))'
    assert "Several statements match" in run("show", "mine", source=PAPER + third).out


def test_parts_come_in_the_order_of_the_proof(run):
    shown = run("show", "mine/theorem-2").out
    assert shown.index("n <= 2^n") < shown.index("zeroth-step") < shown.index("doubling")


@pytest.mark.parametrize(
    ("declare", "cause"),
    [
        (lambda: paper("a/b", title="T"), "first part"),
        (lambda: statement("a/b/c", name="N", title="T"), "no third part"),
        (lambda: statement("a/b", name="", title="T"), "name must be text"),
        (lambda: statement("a/b", name="N", title="T", files=["absent.py"]), "no file absent.py"),
        (lambda: finding("T", severity="grave", shown_by=[], repair="R"), "severity must be one of"),
        (lambda: finding("T", severity="gap", shown_by=["a/b"], repair="R"), "must list claims"),
    ],
)
def test_a_wrong_declaration_names_its_cause(declare, cause):
    with pytest.raises(InputError, match=cause):
        declare()


def test_version(capsys):
    assert call(capsys, "--version").out.startswith("loo-verify 0.")
