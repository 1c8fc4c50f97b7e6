"""The three things that can be audited."""

from dataclasses import replace

from ..errors import InputError
from .linear import cases, changes, expected, faults, options
from .mlsa import cases as mlsa_cases
from .mlsa import changes as mlsa_changes
from .mlsa import expected as mlsa_expected
from .mlsa import faults as mlsa_faults
from .model import Slot, Task

_SIZES = (40, 49, 50, 63, 64, 65, 100, 101, 127, 128, 129, 200, 255, 256, 257, 301, 513)

ALO = Task(
    name="alo",
    target="(1.7)",
    data=("X", "y"),
    defaults=options.DEFAULTS,
    dials=(*options.PENALTIES, "sample_weight", "huber_delta"),
    settle=options.settle,
    slots=cases.slots(10, (*_SIZES, *_SIZES, 500, 1025), (16, 17, 32, 33, 50, 64, 65, 101, 129, 257)),
    draw=cases.draw,
    settings_for=cases.settings_for,
    on_data=cases.on_data,
    expect=expected.expect_alo,
    simpler=changes.simpler,
    traits=options.traits,
    properties=changes.ALO_PROPERTIES,
    faults=faults.ALO_FAULTS,
)
# Each case costs a subject n fits, so there are fewer.
LOO = replace(
    ALO,
    name="loo",
    target="exact leave-one-out",
    # With many rows ALO is nearly always exact for a lasso, unless a coefficient is near a knot.
    slots=cases.slots(6, _SIZES, (17, 33, 65, 129), Slot("many rows", 513)),
    expect=expected.expect_loo,
    properties=changes.LOO_PROPERTIES,
    faults=faults.LOO_FAULTS,
)
MLSA = Task(
    name="mlsa",
    target="Algorithm 1",
    data=("predictions", "y"),
    defaults=mlsa_expected.DEFAULTS,
    dials=("grid",),
    settle=mlsa_expected.settle,
    slots=mlsa_cases.SLOTS,
    draw=mlsa_cases.draw,
    settings_for=mlsa_cases.settings_for,
    on_data=mlsa_cases.on_data,
    expect=mlsa_expected.expect,
    simpler=mlsa_changes.simpler,
    traits=mlsa_expected.traits,
    properties=mlsa_changes.PROPERTIES,
    faults=mlsa_faults.FAULTS,
)
TASKS = {task.name: task for task in (ALO, LOO, MLSA)}


def task_named(name: str) -> Task:
    if name not in TASKS:
        raise InputError(f"the task must be one of {', '.join(TASKS)}, not {name!r}")
    return TASKS[name]
