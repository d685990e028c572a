"""A project's saved questions: fitted to the model and the case in hand, and answered."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Result
from geoopt_gui.project.answers import Answers
from geoopt_gui.project.question_setup import Axis, Event, Goal, Questions, Uncertain, WhatIf
from geoopt_gui.project.questions.case import Case
from geoopt_gui.project.questions.chance import Chance, sampling
from geoopt_gui.project.questions.inputs import Adjustable
from geoopt_gui.project.questions.outside_test import OutsideTest, outside_test_of
from geoopt_gui.project.questions.overview import Batch, batch_of
from geoopt_gui.project.questions.solve import Solved, solving
from geoopt_gui.project.questions.sweep import Sweep, Tornado, varying


@dataclass(eq=False)
class QuestionResults:
    """The answers to a project's saved questions.

    Each is None if it was not asked. `refusals` say why one that was asked has no answer.
    """

    batch: Batch | None = None
    test: OutsideTest | None = None
    what_if: Sweep | Tornado | None = None
    solved: Solved | None = None
    chance: Chance | None = None
    refusals: list[Problem] = field(default_factory=list)


def answering_questions(answers: Answers, questions: Questions) -> Job[QuestionResults]:
    rows = len(answers.table.frame)
    results = QuestionResults(batch_of(answers, questions.overview) if rows > 1 else None)
    results.test = outside_test_of(answers)
    case = Case.answered_in(answers, questions.row if questions.row < rows else 0)
    if case is None:
        return results

    def answer(job: Job[Result]) -> Job[Result | None]:
        try:
            return (yield from job)
        except ProblemError as error:
            # A question that still waits for its value was only looked at.
            if error.problem.code != "no-value":
                results.refusals.append(error.problem)
            return None

    if questions.what_if:
        what_if = adapted_what_if(case, questions.what_if)
        results.what_if = yield from answer(varying(case, what_if))
    if questions.goal:
        results.solved = yield from answer(solving(case, adapted_goal(case, questions.goal)))
    if questions.event:
        event = adapted_event(case, questions.event)
        results.chance = yield from answer(sampling(case, event))
    return results


def adapted_what_if(case: Case, question: WhatIf) -> WhatIf:
    target = _target(case, question.target)
    names = _by_interest(case, target)
    across = question.across if question.across.name in names else Axis(names[0])
    others = [name for name in names if name != across.name]
    if not others:
        kind = "curve" if question.kind == "map" else question.kind
        return replace(question, kind=kind, target=target, across=across, up=Axis())
    up = question.up if question.up.name in others else Axis(others[0])
    return replace(question, target=target, across=across, up=up)


def adapted_goal(case: Case, goal: Goal) -> Goal:
    target = _target(case, goal.target)
    goal = replace(goal if goal.target in ("", target) else Goal(), target=target)
    place = case.target_place(goal.target)
    names = [name for name in _by_interest(case, target) if name in case.numbers]
    labels = case.labels_by_hazard(place)
    return replace(
        goal,
        vary=goal.vary if goal.vary in names else next(iter(names), case.inputs[0].name),
        side=goal.side or case.safe_side(place),
        label=goal.label if goal.label in labels else next(iter(labels), ""),
    )


def adapted_event(case: Case, event: Event) -> Event:
    target = _target(case, event.target)
    kept = event if event.target in ("", target) else Event(uncertain=event.uncertain)
    event = replace(kept, target=target)
    place = case.target_place(target)
    labels = case.labels_by_hazard(place)
    return replace(
        event,
        side=event.side or case.hazardous_side(place),
        labels=tuple(it for it in event.labels if it in labels) or tuple(labels[-1:]),
        uncertain=tuple(it for it in event.uncertain if it.name in case.numbers),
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
    return sorted(case.adjustables, key=lambda name: (name not in chosen, name not in case.numbers))
