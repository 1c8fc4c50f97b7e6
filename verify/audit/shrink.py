"""Making a failing case small enough to work through by hand."""

import time
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, islice

from .model import Case, Unsuitable
from .subjects.replies import Declined
from .trials import NEAR_MISS, Examiner, Trial

MOST_CANDIDATES = 300
MOST_SECONDS = 20.0


def shrink(examiner: Examiner, trial: Trial, retry: Callable[[Case], Trial]) -> Trial:
    """A simpler case must be a fair question, and fail in the same way and about as plainly."""
    least, deadline = min(trial.miss / 3, NEAR_MISS), time.monotonic() + MOST_SECONDS
    budget, resume = MOST_CANDIDATES, 0
    while True:
        # What failed to help a moment ago is tried last.
        simpler = examiner.plan.task.simpler
        later = islice(enumerate(simpler(trial.case)), resume, None)
        for place, case in chain(later, islice(enumerate(simpler(trial.case)), resume)):
            if not budget or time.monotonic() > deadline or examiner.subject.given_up:
                return trial
            if not examiner.plan.scope.allows(case.arguments):
                continue
            budget -= 1
            with suppress(Unsuitable, Declined):
                again = retry(case)
                if again.failed and again.miss >= least and _manner(again) == _manner(trial):
                    trial, resume = again, place // 2
                    break
        else:
            return trial


def _manner(trial: Trial) -> list[str]:
    """Empty for a wrong value; otherwise enough of the message to tell one exception from another."""
    return [word for word in str(trial.answer).split()[:3] if not word.isdigit()] if trial.broke else []
