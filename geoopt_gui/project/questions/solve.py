"""What value do I need? The values of one input at which a goal is just met."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress
from geoopt_gui.project.question_setup import Goal
from geoopt_gui.project.questions.case import Case, Trials
from geoopt_gui.project.questions.inputs import Adjustable
from geoopt_gui.project.questions.sweep import CURVE_POINTS, Sweep, sweep

Basis = Literal["estimate", "cautious", "check"]

MARGIN = 0.25
# The check disputes a solution once it misses the goal by this share of it.
LEAST_SHORTFALL = 0.02
_ROUNDS, _PARTS = 3, 10


@dataclass(frozen=True)
class Crossing:
    """A value at which the goal is just met. It `holds_above` that value, or else below."""

    value: float
    holds_above: bool
    is_outside: bool


@dataclass(frozen=True)
class Solution:
    """Where the goal holds on one basis. With no crossing it holds everywhere or nowhere."""

    crossings: tuple[Crossing, ...]
    holds_at_start: bool
    searched: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Solved:
    """A goal, with its defaults filled in, and its solution on each basis that has an answer.

    On a `disputed` basis, the model meets the goal somewhere that the classical check misses it.
    """

    goal: Goal
    sweep: Sweep
    solutions: dict[Basis, Solution]
    disputed: frozenset[Basis]

    @property
    def varied(self) -> Adjustable:
        return self.sweep.varied[0]

    def crossings(self, basis: Basis) -> tuple[Crossing, ...]:
        return self.solutions[basis].crossings if basis in self.solutions else ()

    def best(self, basis: Basis) -> Crossing | None:
        """Of several, the nearest to the case's own value, among the known cases if any is."""
        own = np.nan_to_num(self.varied.value, nan=(self.varied.low + self.varied.high) / 2)
        return min(
            self.crossings(basis), key=lambda it: (it.is_outside, abs(it.value - own)), default=None
        )


def solving(case: Case, goal: Goal) -> Job[Solved]:
    yield Progress(0.0, _("Varying the case"))
    target, varied = case.target_place(goal.target), case.adjustable(goal.vary, is_number=True)
    goal = _completed(case, target, replace(goal, vary=varied.variable.name))
    curve = sweep(case, target, [(goal.vary, _search_grid(varied))])
    solutions, every = {}, _margins(case, goal, curve.trials)
    for basis, margins in every.items():
        yield Progress(0.5, _("Varying the case"))
        known, holds = ~np.isnan(margins), margins >= 0
        if known.any():
            turns = np.flatnonzero(known[:-1] & known[1:] & (holds[:-1] != holds[1:]))
            brackets = np.column_stack([curve.grids[0][turns], curve.grids[0][turns + 1]])
            crossings = tuple(_crossings(case, goal, basis, brackets))
            grid = curve.grids[0][known]
            solutions[basis] = Solution(crossings, bool(holds[known][0]), (grid[0], grid[-1]))
    is_missed = every.get("check", np.nan) < -LEAST_SHORTFALL * abs(goal.value or 0)
    disputed = frozenset(basis for basis, it in every.items() if np.any((it >= 0) & is_missed))
    return Solved(goal, curve, solutions, disputed)


def wanted_classes(target: Variable, place: int) -> list[int]:
    """A grade stands for itself and all milder ones, unless it is the worst."""
    is_ceiling = target.graded and place < len(target.levels) - 1
    return list(range(place + 1)) if is_ceiling else [place]


def _completed(case: Case, target: int, goal: Goal) -> Goal:
    variable = case.targets[target]
    if variable.levels:
        place = case.level_place(variable, goal.label)
        return replace(goal, label=str(variable.levels[place]))
    value = case.usual_limit(target) if goal.value is None else goal.value
    if not np.isfinite(value):
        message = _("Give the value that {target} must reach.")
        raise ProblemError("no-value", message.format(target=variable.title))
    return replace(goal, value=value, side=goal.side or case.safe_side(target))


def _search_grid(varied: Adjustable) -> Floats:
    """Finer where the cases crowd, and toward 0 where they span orders of magnitude."""
    low, high = varied.widened((varied.low, varied.high), MARGIN)
    usual = min(varied.widened(varied.usual, MARGIN)[1], high)
    grid = np.linspace(low, usual, CURVE_POINTS)
    small = np.geomspace(low, grid[4], 20) if 0 < 30 * low < usual else ()
    return np.unique([*grid, *small, *np.linspace(usual, high, CURVE_POINTS // 2)])


def _margins(case: Case, goal: Goal, trials: Trials) -> dict[Basis, Floats]:
    """By how much the goal is met in each trial. Far outside, the model has no say."""
    target = case.target_place(goal.target)
    estimate, opinion = trials.prediction.estimates[target], trials.opinion(target)
    if opinion and (opinion.is_range or len(opinion.findings) > 1):
        opinion = None
    margins: dict[Basis, Floats] = {}
    if (chances := estimate.probabilities) is not None:
        wanted = wanted_classes(estimate.target, case.level_place(estimate.target, goal.label))
        others = np.delete(chances, wanted, axis=1)
        margins["estimate"] = chances[:, wanted].max(axis=1) - others.max(axis=1)
        margins["cautious"] = chances[:, wanted].sum(axis=1) - case.level
        if opinion:
            places = [opinion.target.levels.index(estimate.target.levels[at]) for at in wanted]
            margins["check"] = np.isin(opinion.low, places) - 0.5 + 0 * opinion.low
    else:
        sign, end = (1, estimate.low) if goal.side == "above" else (-1, estimate.high)
        curves: dict[Basis, Floats | None] = {"estimate": estimate.values, "cautious": end}
        curves["check"] = opinion.low if opinion and not opinion.target.levels else None
        margins = {
            by: sign * (it - (goal.value or 0)) for by, it in curves.items() if it is not None
        }
    return {
        basis: margin if basis == "check" else np.where(trials.far, np.nan, margin)
        for basis, margin in margins.items()
    }


def _crossings(case: Case, goal: Goal, basis: Basis, brackets: Floats) -> Iterator[Crossing]:
    """Narrows all (crossings, 2) brackets together, since a model answers many rows at once."""
    if not len(brackets):
        return
    each = np.arange(len(brackets))[:, None]
    for _round in range(_ROUNDS):
        grid = np.linspace(brackets[:, 0], brackets[:, 1], _PARTS + 1, axis=1)
        trials = case.tried({goal.vary: grid.ravel()}, with_check=basis == "check")
        margins = _margins(case, goal, trials)[basis].reshape(grid.shape)
        pairs = np.diff(margins >= 0, axis=1).argmax(axis=1)[:, None] + [0, 1]
        brackets = grid[each, pairs]
    outside = trials.outside.reshape(grid.shape)[each, pairs].any(axis=1)
    for (low, high), (before, after), is_outside in zip(
        brackets, margins[each, pairs], outside, strict=True
    ):
        value = low + (high - low) * (before / (before - after) if before != after else 0.5)
        yield Crossing(float(value), bool(after >= 0), bool(is_outside) and basis != "check")
