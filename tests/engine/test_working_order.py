from hypothesis import strategies as st

from verify import at_most, claim
from verify.run.runner import in_working_order


def test_one_claim_of_each_paper_leads_and_then_the_longest():
    def declared(id, **about):
        return claim(id, given={"x": st.floats(0, 1)}, **about)(lambda x: at_most(x, 1))

    claims = [
        declared("a/short", effort=0.5),
        declared("a/long", effort=2),
        declared("b/erratum", effort=9, expect="refuted"),
        declared("b/usual"),
        declared("b/long", effort=3),
    ]
    order = [each.id for each in in_working_order(claims)]
    assert order == ["a/long", "b/long", "a/short", "b/usual", "b/erratum"]
