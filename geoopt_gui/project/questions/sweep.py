"""What if? One input swept, or two, or each in turn."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress
from geoopt_gui.project.question_setup import Axis, WhatIf
from geoopt_gui.project.questions.case import Case, Trials
from geoopt_gui.project.questions.inputs import Adjustable

CURVE_POINTS = 81
MAP_POINTS = 41
MOST_TRIALS = 250_000
MARGIN = 0.1
# A wrong-way stretch is named once it moves the answer by this share of the target's range.
LEAST_REVERSAL = 0.05


@dataclass(frozen=True, eq=False)
class Sweep:
    """Trials over a grid of one or two inputs. The last input changes fastest."""

    case: Case
    target: int
    varied: tuple[Adjustable, ...]
    grids: tuple[Floats, ...]
    trials: Trials

    @property
    def reversed_inputs(self) -> list[Adjustable]:
        """Those with which the model, for this case, goes against physics."""
        shape = tuple(map(len, self.grids))
        responses = _responses(self.case, self.target, self.trials).reshape(shape)
        responses = responses[np.ix_(*map(np.argsort, self.grids))]
        return [
            varied
            for axis, varied in enumerate(self.varied)
            if _is_reversed(self.case, self.target, varied, np.moveaxis(responses, axis, -1))
        ]


@dataclass(frozen=True, eq=False)
class Tornado:
    """Each input at a low and a high value, the others as they are; the widest swing first.

    `ends`, `answers`, `checks` and `outside` are (inputs, 2). For a class, the answers are the
    confidence in the class `label`, which is the case's own. `trials` is the unchanged case.
    """

    case: Case
    target: int
    trials: Trials
    label: str
    varied: tuple[Adjustable, ...]
    base: float
    ends: Floats
    answers: Floats
    checks: Floats
    outside: Floats
    reversed_inputs: list[Adjustable]


def varying(case: Case, question: WhatIf) -> Job[Sweep | Tornado]:
    yield Progress(0.0, _("Varying the case"))
    target = case.target_place(question.target)
    if question.kind == "tornado":
        return tornado(case, target, question.change)
    axes = (question.across, question.up) if question.kind == "map" else (question.across,)
    points = MAP_POINTS if question.kind == "map" else CURVE_POINTS
    return sweep(case, target, [(it.name, grid_along(case, it, points)) for it in axes])


def grid_along(case: Case, axis: Axis, points: int) -> Floats:
    """By default a little more than the usual cases, and as far as the case itself."""
    varied = case.adjustable(axis.name)
    if varied.variable.levels:
        return np.arange(len(varied.variable.levels), dtype=float)
    low, high = varied.widened(varied.usual, MARGIN)
    low = float(np.fmin(low, varied.value)) if axis.low is None else axis.low
    high = float(np.fmax(high, varied.value)) if axis.high is None else axis.high
    if not low < high:
        message = _("The range of {name} must end above its start.")
        raise ProblemError("bad-range", message.format(name=varied.variable.title))
    if points < 2:
        raise ProblemError("bad-range", _("A sweep needs at least two points."))
    return np.linspace(low, high, min(points, MOST_TRIALS + 1))


def sweep(case: Case, target: int, axes: Sequence[tuple[str, Floats]]) -> Sweep:
    varied = tuple(case.adjustable(name) for name, _grid in axes)
    grids = tuple(grid for _name, grid in axes)
    if not 1 <= len(axes) <= 2 or len(set(varied)) < len(axes):
        raise ProblemError("bad-sweep", _("Vary one input, or two different ones."))
    if np.prod([float(len(grid)) for grid in grids]) > MOST_TRIALS:
        message = _("A sweep can have at most {count:,} points.")
        raise ProblemError("bad-sweep", message.format(count=MOST_TRIALS))
    if not all(map(len, grids)):
        raise ProblemError("bad-range", _("A sweep needs at least two points."))
    for each, grid in zip(varied, grids, strict=True):
        refuse_impossible(each, grid)
    columns = (it.ravel() for it in np.meshgrid(*grids, indexing="ij"))
    changes = {it.variable.name: column for it, column in zip(varied, columns, strict=True)}
    return Sweep(case, target, varied, grids, case.tried(changes))


def refuse_impossible(varied: Adjustable, values: Floats) -> None:
    if (wrong := ~np.isfinite(values) | (varied.possible(values) != values)).any():
        message = _("{name} cannot be {value:g}.")
        text = message.format(name=varied.variable.caption, value=values[wrong][0])
        raise ProblemError("impossible-value", text)


def tornado(case: Case, target: int, change: float | None) -> Tornado:
    if change is not None and not 0 < change <= 1:
        raise ProblemError("bad-change", _("The change must be a share from 0 to 1, such as 0.1."))
    unchanged = case.tried({})
    base = unchanged.prediction.estimates[target]
    own = int(np.nan_to_num(base.values[0])) if base.target.levels else 0

    reversed_inputs = []

    def bar(varied: Adjustable) -> Floats:
        grid = _ends(varied, change)
        trials = case.tried({varied.variable.name: grid})
        estimate, opinion = trials.prediction.estimates[target], trials.opinion(target)
        chances = estimate.probabilities
        answers = estimate.values if chances is None else chances[:, own]
        checks = np.full(len(grid), np.nan)
        if opinion and chances is None and not opinion.is_range:
            checks = opinion.low
        if _is_reversed(case, target, varied, _responses(case, target, trials)):
            reversed_inputs.append(varied)
        picked = [answers.argmin(), answers.argmax()] if varied.variable.levels else [0, 1]
        return np.array([grid, answers, checks, trials.outside])[:, picked]

    bars = {it: bar(it) for it in case.adjustables.values()}
    varied = sorted(bars, key=lambda it: -np.nan_to_num(np.ptp(bars[it][1])))
    if base.probabilities is None:
        label, value = "", base.values[0]
    else:
        label, value = str(base.target.levels[own]), base.probabilities[0, own]
    ends, answers, checks, outside = np.stack([bars[it] for it in varied], axis=1)
    return Tornado(
        case,
        target,
        unchanged,
        label,
        tuple(varied),
        value,
        ends,
        answers,
        checks,
        outside,
        reversed_inputs,
    )


def _responses(case: Case, target: int, trials: Trials) -> Floats:
    """The answers, or the mean grades, wherever no input is outside the known cases' range."""
    estimate = trials.prediction.estimates[target]
    responses: Floats | float = estimate.values
    if estimate.probabilities is not None:
        hazards = case.model.class_hazards(estimate.target)
        responses = np.nan if hazards is None else estimate.probabilities @ hazards
    beyond = trials.prediction.marks.outside
    return np.where((beyond & ~beyond.all(axis=0)).any(axis=1), np.nan, responses)


def _is_reversed(case: Case, target: int, varied: Adjustable, responses: Floats) -> bool:
    """Along the last axis of `responses`, the input rises."""
    variable = case.targets[target]
    direction = case.expected(target).trends.get(varied.variable.name, 0)
    if varied.variable.levels:
        return False
    known = case.model.trained.extents[variable.name]
    least = LEAST_REVERSAL * (len(variable.levels) if variable.levels else known.high - known.low)
    curves = direction * responses
    return bool((np.fmax.accumulate(curves, axis=-1) - curves > least).any())


def _ends(varied: Adjustable, change: float | None) -> Floats:
    if varied.variable.levels:
        return np.arange(len(varied.variable.levels), dtype=float)
    if change is None or np.isnan(varied.value):
        return np.array([varied.low, varied.high])
    return varied.possible(varied.value + abs(varied.value) * np.array([-change, change]))
