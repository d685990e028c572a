"""The questions that follow a prediction, from a table of cases."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

import numpy as np
import pandas as pd

from geoopt_gui.api.predict import Headers, with_cases
from geoopt_gui.dataset.new_cases import match_new_cases, missing_inputs, read_like
from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.evaluation.caveats import synthetic_problems
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import finish
from geoopt_gui.project.answers import Predictor, predict_table
from geoopt_gui.project.project import Project
from geoopt_gui.project.question_setup import Axis, Event, Goal, Side, Uncertain
from geoopt_gui.project.questions.case import Case, name_among
from geoopt_gui.project.questions.chance import Chance, sampling
from geoopt_gui.project.questions.outside_test import OutsideTest, outside_test
from geoopt_gui.project.questions.solve import Solved, solving
from geoopt_gui.project.questions.sweep import CURVE_POINTS, MAP_POINTS, grid_along, sweep, tornado
from geoopt_gui.settings import check_choice, checked_number
from geoopt_gui.studies.slope import with_required_factor
from geoopt_gui.tables.sheet import Table
from geoopt_gui.views.questions.chance import chance_problems
from geoopt_gui.views.questions.what_if import sweep_frame, tornado_frame, what_if_problems


def cases_in(
    project: Project, table: Table, supplied: Iterable[str] = (), columns: Headers = None
) -> tuple[list[Case], list[Problem]]:
    """The table need not give the `supplied` inputs, nor what they derive."""
    model, predictor = project.model_named(), Predictor.of(project)
    study, inputs = predictor.study, predictor.inputs
    known = {*study.columns, *(it.name for it in inputs)}
    names = frozenset(name_among(model, name, known) for name in supplied)
    matches = with_cases(project, table, columns).matches
    read = read_like(table, study, inputs, model.roles, matches)
    given = names | read.by_name.keys()
    derived = {it.key for it in study.derivations if given >= set(it.needs)}
    waived = {
        it.name: "" for it in missing_inputs(read, inputs, matches) if it.name in names | derived
    }
    found = match_new_cases(table, model.study, inputs, model.roles, matches | waived)
    cases = list(Case.each_of(predictor, found.values, range(len(table.frame)), names))
    # Each question names the inputs that are still missing once it has given its own.
    problems = [it for it in found.problems if it.code not in ("missing-value", "empty-cells")]
    return cases, [*synthetic_problems(model.trained), *problems]


def one_case(
    project: Project, table: Table, supplied: Iterable[str] = ()
) -> tuple[Case, list[Problem]]:
    if len(table.frame) != 1:
        message = _("Give one case, and not {count}.")
        raise ProblemError("not-one-case", message.format(count=len(table.frame)))
    (case,), problems = cases_in(project, table, supplied)
    return case, problems


def swept(
    case: Case, vary: Mapping[str, Any], points: int | None = None
) -> tuple[pd.DataFrame, list[Problem]]:
    """For each input: None for its known range, a tuple of two ends, or any list of values."""
    points = points or (CURVE_POINTS if len(vary) == 1 else MAP_POINTS)
    axes = []
    for name, values in vary.items():
        variable = case.adjustable(name).variable
        levels = variable.levels
        if values is None or (isinstance(values, tuple) and len(values) == 2 and not levels):
            grid = grid_along(case, Axis(name, *map(checked_number, values or ())), points)
        elif levels:
            grid = np.array([case.level_place(variable, it) for it in values], float)
        else:
            grid = np.array([checked_number(value) for value in np.ravel(values)])
        axes.append((name, grid))
    result = sweep(case, 0, axes)
    each = (replace(result, target=target) for target in range(len(case.targets)))
    problems = dict.fromkeys(problem for it in each for problem in what_if_problems(it))
    return sweep_frame(result), [it for it in problems if it.code != "confidence"]


def swings(
    case: Case, target: str | None, change: float | None
) -> tuple[pd.DataFrame, list[Problem]]:
    result = tornado(case, _target_place(case, target), change)
    return tornado_frame(result), list(what_if_problems(result))


def solved_for(case: Case, vary: str, target: str | None, value: Any, side: Side | None) -> Solved:
    if side is not None:
        check_choice(side, get_args(Side))
    variable = case.targets[_target_place(case, target)]
    if variable.levels:
        return finish(solving(case, Goal(variable.name, vary, label=str(value))))
    return finish(solving(case, Goal(variable.name, vary, side, checked_number(value))))


def chance_of(
    case: Case,
    target: str | None,
    limits: Mapping[str, Any],
    uncertain: Mapping[str, Any],
    ranges: Mapping[str, Any],
    required: float | None = None,
) -> Chance:
    """`limits` holds `above`, `below` and `equals`, of which all but one are None."""
    given = [(side, limit) for side, limit in limits.items() if limit is not None]
    if len(given) != 1:
        raise ProblemError("bad-event", _("Give one of above, below and equals."))
    ((side, limit),), variable = given, case.targets[_target_place(case, target)]
    inputs = (
        *(Uncertain(name, "normal", *_pair(name, pair)) for name, pair in uncertain.items()),
        *(Uncertain(name, "range", *_pair(name, pair)) for name, pair in ranges.items()),
    )
    if required is not None:
        case = replace(
            case, thresholds=with_required_factor(case.thresholds, checked_number(required))
        )
    if variable.levels:
        labels = _classes(case, variable, side, limit)
        return finish(sampling(case, Event(variable.name, labels=labels, uncertain=inputs)))
    if side == "equals":
        message = _("{target} is a number, so give a limit that it is above or below.")
        raise ProblemError("bad-event", message.format(target=variable.title))
    wanted: Side = "above" if side == "above" else "below"
    return finish(
        sampling(case, Event(variable.name, wanted, checked_number(limit), uncertain=inputs))
    )


def chance_by(chance: Chance, by: str) -> tuple[float, list[Problem]]:
    check_choice(by, ("model", "bishop"))
    problems = list(chance_problems(chance))
    if by == "model":
        return chance.chance, problems
    if chance.bishop is None:
        message = _(
            "Bishop's chance needs the slope study, and γ, c, φ, the slope angle and the height."
        )
        raise ProblemError("no-check", message)
    return chance.bishop.chance(chance.bishop.limit), [
        it for it in problems if it.code == "samples-clipped"
    ]


def tested_on(
    project: Project, table: Table, columns: Headers = None
) -> tuple[OutsideTest, list[Problem]]:
    model = project.model_named()
    cases, prediction = predict_table(
        model, table, project.level, with_cases(project, table, columns).matches
    )
    test = outside_test(model, cases.values, prediction)
    problems = *synthetic_problems(model.trained), *cases.problems, *prediction.problems
    return test, [*problems, *test.problems]


def _target_place(case: Case, target: str | None) -> int:
    if target is None and len(case.targets) > 1:
        message = _("The model has several targets. Name one of these: {names}.")
        raise ProblemError(
            "no-target", message.format(names=name_list(it.name for it in case.targets))
        )
    return case.target_place(target or "")


def _classes(case: Case, variable: Variable, side: str, label: Any) -> tuple[str, ...]:
    levels: Sequence[Any] = variable.levels
    if side == "equals":
        return (str(levels[case.level_place(variable, label)]),)
    if not any(isinstance(level, str) for level in levels):
        ranks, limit = np.array(levels, float), checked_number(label)
    elif variable.graded:
        ranks, limit = np.arange(len(levels), dtype=float), case.level_place(variable, label)
    else:
        message = _("The classes of {target} have no order, so name one with equals.")
        raise ProblemError("bad-event", message.format(target=variable.title))
    places = np.flatnonzero(ranks > limit if side == "above" else ranks < limit)
    if not len(places):
        message = _("No class of {target} lies beyond {label}. Name one with equals.")
        raise ProblemError("bad-event", message.format(target=variable.title, label=label))
    return tuple(str(levels[place]) for place in places.tolist())


def _pair(name: str, pair: Any) -> tuple[float, float]:
    if np.shape(pair) != (2,):
        message = _("Give two numbers for {name}: a mean and a deviation, or the ends of a range.")
        raise ProblemError("bad-uncertainty", message.format(name=name))
    return checked_number(pair[0]), checked_number(pair[1])
