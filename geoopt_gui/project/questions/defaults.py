"""Saved questions, adapted to the model and the case in hand, which may have changed since."""

import math
from dataclasses import replace

import numpy as np

from geoopt_gui.project.question_setup import Axis, Event, Goal, Uncertain, WhatIf
from geoopt_gui.project.questions.case import Adjustable, Case


def adapted_what_if(case: Case, question: WhatIf | None) -> WhatIf:
    question = question or WhatIf()
    target = _target(case, question.target)
    names = _by_interest(case, target)
    across = question.across if question.across.name in names else Axis(names[0])
    others = [name for name in names if name != across.name]
    if not others:
        kind = "curve" if question.kind == "map" else question.kind
        return replace(question, kind=kind, target=target, across=across, up=Axis())
    up = question.up if question.up.name in others else Axis(others[0])
    return replace(question, target=target, across=across, up=up)


def adapted_goal(case: Case, goal: Goal | None) -> Goal:
    target = _target(case, goal.target if goal else "")
    goal = replace(goal if goal and goal.target in ("", target) else Goal(), target=target)
    place = case.target_place(goal.target)
    names = [
        it for it in _by_interest(case, goal.target) if not case.adjustable(it).variable.levels
    ]
    labels = case.labels_by_hazard(place)
    return replace(
        goal,
        vary=goal.vary if goal.vary in names else next(iter(names), case.inputs[0].name),
        side=goal.side or case.safe_side(place),
        label=goal.label if goal.label in labels else next(iter(labels), ""),
    )


def adapted_event(case: Case, event: Event | None) -> Event:
    event = event or Event()
    target = _target(case, event.target)
    kept = event if event.target in ("", target) else Event(uncertain=event.uncertain)
    event = replace(kept, target=target)
    place = case.target_place(target)
    labels = case.labels_by_hazard(place)
    numbers = {name for name, it in case.adjustables.items() if not it.variable.levels}
    return replace(
        event,
        side=event.side or case.hazardous_side(place),
        labels=tuple(it for it in event.labels if it in labels) or tuple(labels[-1:]),
        uncertain=tuple(it for it in event.uncertain if it.name in numbers),
    )


def first_uncertainty(varied: Adjustable, is_normal: bool) -> Uncertain:
    """A tenth of the case's value either way, for the user to change."""
    name, value = varied.variable.name, varied.value
    middle = (varied.low + varied.high) / 2 if math.isnan(value) else value
    reach = float(f"{0.1 * (abs(middle) or varied.high - varied.low):.2g}")
    if is_normal:
        return Uncertain(name, "normal", middle if math.isnan(value) else None, reach)
    low, high = varied.possible(np.array([middle - reach, middle + reach])).tolist()
    return Uncertain(name, "range", low, high)


def _target(case: Case, name: str) -> str:
    names = [target.name for target in case.targets]
    return name if name in names else names[0]


def _by_interest(case: Case, target: str) -> list[str]:
    """What a designer can choose comes first, then the other numbers."""
    chosen = case.expected(case.target_place(target)).designed
    return sorted(
        case.adjustables,
        key=lambda name: (name not in chosen, bool(case.adjustables[name].variable.levels)),
    )
