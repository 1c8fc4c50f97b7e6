from fractions import Fraction

from gate.programs import trial

from verify.gate import hooks


def test_no_random_program_gets_a_wrong_verdict(tmp_path):
    counts, wrong = trial(range(400), tmp_path)
    assert wrong == []
    assert min(counts["listed, proved"], counts["listed, refuted"]) > 100


def test_the_programs_would_show_a_gate_that_read_decimals_as_floats(tmp_path, monkeypatch):
    monkeypatch.setattr(hooks, "_decimal", lambda text: Fraction(float(text)))
    assert trial(range(401, 440), tmp_path)[1]
