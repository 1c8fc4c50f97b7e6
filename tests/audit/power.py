"""The audit's own trial: subjects run in this process, on cases drawn once for each seed."""

import functools
import inspect
from unittest import mock

import numpy as np

from verify import alo_predict, loo_predict, mlsa_predict
from verify.audit import diagnosis
from verify.audit.checks import survey
from verify.audit.linear.step import Step
from verify.audit.model import RTOL
from verify.audit.plan import Plan
from verify.audit.subjects.hosts import Local
from verify.audit.subjects.subject import Subject
from verify.audit.tasks import TASKS
from verify.audit.trials import Examiner

REFERENCES = {"alo": alo_predict, "loo": loo_predict, "mlsa": mlsa_predict}


def _remembered(function):
    """Every fault is compared with every other on the same cases, so most answers are needed many times."""
    known = {}

    def remembering(*given):
        arrays = (np.asarray(value) for _, value in sorted(given[-1].items()))
        key = (*map(id, given[:-1]), hash(tuple((a.shape, a.tobytes()) for a in arrays)))
        if key not in known:
            if len(known) > 5000:
                known.clear()
            known[key] = function(*given)
        return known[key]

    return remembering


faulty_answer, _step = _remembered(diagnosis.faulty_answer), _remembered(Step.of)


def with_signature(task, compute):
    """A subject that takes every option, from a function of the dictionary of arguments."""
    signature = inspect.signature(REFERENCES[task])

    def subject(*data, **options):
        return compute(signature.bind(*data, **options).arguments)

    subject.__signature__ = signature
    return subject


def subject_with(task, fault):
    def compute(arguments):
        # Declining, and not failing, leaves the audit to catch the fault by its wrong values alone.
        if (answer := faulty_answer(fault, arguments)) is None:
            raise NotImplementedError
        return answer.low

    return with_signature(task, compute)


@functools.lru_cache(maxsize=8)
def _plan(task, scope, seed):
    return Plan(TASKS[task], scope, seed, RTOL)


def examine(task, function, seed, fixed=None):
    subject = Subject(TASKS[task], Local(function, 60), fixed or {})
    examiner = Examiner(subject, _plan(task, subject.scope, seed))
    return examiner, survey(examiner, "default")


def diagnosed(task, fault, seed):
    """How many cases caught the fault, and the names that the audit gave it."""
    with mock.patch.object(diagnosis, "faulty_answer", faulty_answer), mock.patch.object(Step, "of", _step):
        examiner, found = examine(task, subject_with(task, fault), seed)
        return len(found.failures), [d.fault.name for d in diagnosis.diagnose(examiner, found.trials)]
