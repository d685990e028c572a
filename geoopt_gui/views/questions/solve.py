"""The values at which a goal is met."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.cases import Label, Variable
from geoopt_gui.problems import Problem
from geoopt_gui.project.questions.solve import Basis, Solution, Solved, wanted_classes
from geoopt_gui.views.questions.case import Headline, amount, case_problems, reversal_problems

MOST_STRETCHES = 3


def class_goal(target: Variable, label: Label) -> str:
    place = list(map(str, target.levels)).index(str(label))
    is_ceiling = len(wanted_classes(target, place)) > 1
    return _("{level} or milder").format(level=label) if is_ceiling else str(label)


def goal_text(solved: Solved) -> str:
    goal, case = solved.goal, solved.sweep.case
    target = case.targets[solved.sweep.target]
    if target.levels:
        return f"{target.title} = {class_goal(target, goal.label)}"
    sign = "≥" if goal.side == "above" else "≤"
    return f"{target.title} {sign} {amount(target, goal.value or 0)}"


def basis_title(solved: Solved, basis: Basis) -> str:
    case, target = solved.sweep.case, solved.sweep.target
    opinion = solved.sweep.trials.opinion(target)
    if basis == "cautious":
        has_classes = bool(case.targets[target].levels)
        text = (
            _("With {percent:g} % confidence")
            if has_classes
            else _("Cautious end of the {percent:g} % interval")
        )
        return text.format(percent=100 * case.level)
    if basis == "check" and opinion:
        return _("Classical check: {title}").format(title=opinion.findings[0].title)
    return _("Best estimate")


def solution_text(solved: Solved, basis: Basis) -> str:
    """Such as `β ≤ 34.2°`."""
    solution, variable = solved.solutions[basis], solved.varied.variable
    if not solution.crossings:
        low, high = (amount(variable, end) for end in solution.searched)
        is_met = solution.holds_at_start
        text = _("Any from {low} to {high}") if is_met else _("None from {low} to {high}")
        return text.format(low=low, high=high)
    parts = []
    for start, end in _stretches(solution):
        if start is None or end is None:
            sign, value = ("≤", end) if start is None else ("≥", start)
            parts.append(f"{variable.title} {sign} {amount(variable, value or 0)}")
        else:
            parts.append(f"{amount(variable, start)} ≤ {variable.title} ≤ {amount(variable, end)}")
    return name_list([*parts[:MOST_STRETCHES], *["…"] * (len(parts) > MOST_STRETCHES)])


def headlines(solved: Solved) -> list[Headline]:
    return [
        Headline(basis_title(solved, basis), solution_text(solved, basis), _caveat(solved, basis))
        for basis in solved.solutions
    ]


def solutions_table(solved: Solved) -> pd.DataFrame:
    rows = [(it.title, it.text, it.caveat) for it in headlines(solved)]
    return pd.DataFrame(rows, columns=[_("Given by"), goal_text(solved), _("Note")])


def solutions_frame(solved: Solved) -> pd.DataFrame:
    """A row for each crossing, or one with no value for a basis that has none."""
    rows = []
    for basis, solution in solved.solutions.items():
        rows += [
            (basis, it.value, "above" if it.holds_above else "below", it.is_outside)
            for it in solution.crossings
        ] or [(basis, np.nan, "everywhere" if solution.holds_at_start else "nowhere", False)]
    return pd.DataFrame(rows, columns=["by", "value", "holds", "outside"])


def solve_problems(solved: Solved, basis: Basis = "estimate") -> Iterator[Problem]:
    sweep, name = solved.sweep, solved.varied.variable.title
    words = {"goal": goal_text(solved), "name": name}
    if basis in solved.disputed:
        text = _("Where the model gives {goal}, the classical check does not.")
        yield Problem("check-disagrees", text.format(**words))
    yield from reversal_problems(sweep.case.targets[sweep.target], sweep.reversed_inputs)
    yield from case_problems(sweep.case, sweep.target, sweep.trials)
    solution, best = solved.solutions.get(basis), solved.best(basis)
    if solution is None:
        yield Problem("no-solution", _("The model gives no answer to solve with here."))
    elif best is None:
        text = _("No value of {name} near the known cases gives {goal}.")
        if solution.holds_at_start:
            text = _("Every value of {name} near the known cases gives {goal}.")
        yield Problem("no-solution", text.format(**words))
    elif len(solution.crossings) > 1:
        text = _("There are several solutions: {goal} for {values}.")
        yield Problem(
            "several-solutions", text.format(values=solution_text(solved, basis), **words)
        )
    if best and best.is_outside:
        yield Problem("outside", _("The solution is unlike the known cases, so it is less sure."))


def _caveat(solved: Solved, basis: Basis) -> str:
    crossings = solved.crossings(basis)
    if basis != "check" and solved.sweep.reversed_inputs:
        return _("The model's trend is against physics")
    if basis in solved.disputed:
        return _("Not enough by the classical check")
    if any(it.is_outside for it in crossings):
        return _("Unlike the known cases")
    return _("Several solutions") if len(crossings) > 1 else ""


def _stretches(solution: Solution) -> list[tuple[float | None, float | None]]:
    """Where the goal holds. None is the end of the search."""
    ends = [*[None] * solution.holds_at_start, *(it.value for it in solution.crossings), None]
    return list(zip(ends[::2], ends[1::2], strict=False))
