from collections import Counter

from proof.generated import trial

from verify.checkers.proof import facts


def test_nothing_that_sampling_breaks_is_proved():
    counts = Counter(trial(seed) for seed in range(60))
    assert counts[True, "proved"] == 0
    assert not any(verdict == "error" for _, verdict in counts)
    assert counts[False, "proved"] >= 15
    assert counts[True, "refuted"] >= 15


def test_the_generated_inequalities_expose_an_unsound_fact(monkeypatch):
    sound = facts.definition

    def unsound(term):
        yield from sound(term)
        if term.op == "floor":
            yield term.args[0] * 2 < term * 2 + 1

    monkeypatch.setattr(facts, "definition", unsound)
    assert any(trial(seed) in [(True, "proved"), (True, "error")] for seed in range(60))
