"""Claims of one argument, x, that are tried on a list of values."""

from verify import enumerated
from verify.checkers.judge import judge
from verify.claims.settings import Settings


def over(*values, **about):
    return enumerated("test/claim", cases=lambda: [{"x": x} for x in values], **about)


def judged(body, *values, **about):
    return judge(over(*values, **about)(body), Settings())
