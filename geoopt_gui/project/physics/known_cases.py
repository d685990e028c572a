"""The classical check scored on the known cases beside the model, and the trends it reverses."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.evaluation.explanation import mean_response
from geoopt_gui.learning.evaluation.scores import unseen_answers
from geoopt_gui.learning.model.head import likeliest
from geoopt_gui.progress import Job, Progress
from geoopt_gui.project.models import NamedModel
from geoopt_gui.project.physics.opinions import ByTarget, SecondOpinion, second_opinions
from geoopt_gui.project.physics.values import findings_for, study_values
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import Finding, Study
from geoopt_gui.studies.thresholds import Thresholds

# A wrong-way stretch is named once it moves the answer by this share of the target's deviation.
LEAST_REVERSAL = 0.2


@dataclass(frozen=True)
class Trend:
    """One expected trend, and the stretch of the input over which the model most goes against it.

    `direction` is 1 where the target should rise. `change` is the wrong-way move from `start` to
    `end`, in the target's unit or in grades.
    """

    target: Variable
    input: Variable
    direction: int
    start: float
    end: float
    change: float
    is_reversed: bool


@dataclass(frozen=True, eq=False)
class ScoredOpinion:
    """A second opinion on cases whose `measured` values, on its scale, are known."""

    opinion: SecondOpinion
    measured: Floats

    @property
    def rows(self) -> Flags:
        """Those that the model and every part of the check answered."""
        said = [finding.values for finding in self.opinion.findings]
        return ~np.isnan(np.sum([self.measured, self.opinion.model, *said], axis=0))


@dataclass(frozen=True, eq=False)
class PhysicsReview:
    """A model's trends and its scores beside the check. `unmatched` targets cannot be compared."""

    study: Study
    trends: tuple[Trend, ...]
    scored: tuple[ScoredOpinion, ...]
    unmatched: tuple[Variable, ...]


def reviewing_physics(model: NamedModel, edits: Thresholds) -> Job[PhysicsReview]:
    trained, cases, study = model.trained, model.trained.cases, STUDIES[model.study]
    trends = yield from trends_of(model)
    if not trained.has_cases or study.check is None:
        return PhysicsReview(study, trends, (), ())
    findings = findings_for(model, cases.x, study_values(model, cases.x), edits)
    answers = {
        target: likeliest(unseen) if target.levels else unseen
        for target, unseen in zip(cases.targets, unseen_answers(trained), strict=True)
    }
    scored = scored_opinions(model, answers, cases.y, findings, edits)
    opinions = second_opinions(model, answers, findings, edits)
    spoken_of = {it.target for it in findings} - {it.target.name for it in opinions}
    unmatched = tuple(target for target in cases.targets if target.name in spoken_of)
    return PhysicsReview(study, trends, scored, unmatched)


def trends_of(model: NamedModel) -> Job[tuple[Trend, ...]]:
    cases = model.trained.cases
    trends: list[Trend] = []
    for index in range(len(cases.targets)):
        yield Progress(index / len(cases.targets), _("Checking the physics"))
        trends += _trends(model, index)
    return tuple(trends)


def scored_opinions(
    model: NamedModel,
    answers: ByTarget,
    measured: Floats,
    findings: tuple[Finding, ...],
    edits: Thresholds,
) -> tuple[ScoredOpinion, ...]:
    """`measured` is (rows, targets)."""
    truths = dict(zip(answers, measured.T, strict=True))
    pairs = zip(
        second_opinions(model, answers, findings, edits),
        second_opinions(model, truths, findings, edits),
        strict=True,
    )
    scored = (ScoredOpinion(opinion, truth.model) for opinion, truth in pairs)
    return tuple(each for each in scored if each.rows.any())


def _trends(model: NamedModel, index: int) -> Iterator[Trend]:
    """From the mean answer over known cases, as an input crosses the middle 90 % of its values."""
    trained = model.trained
    cases, target = trained.cases, trained.cases.targets[index]
    expected = STUDIES[model.study].expected(target.name).trends
    hazards = model.class_hazards(target)
    if not expected or (target.levels and hazards is None):
        return
    if trained.has_cases:
        known, deviation = cases.x[cases.trains], float(np.nanstd(cases.y[:, index]))
    else:
        extents = [trained.extents[variable.name] for variable in cases.inputs]
        known = np.linspace([it.low for it in extents], [it.high for it in extents], 21)
        extent = trained.extents[target.name]
        deviation = (len(target.levels) or extent.high - extent.low) / 12**0.5  # if spread evenly
    for column, variable in enumerate(cases.inputs):
        values = known[~np.isnan(known[:, column]), column]
        if variable.name not in expected or variable.levels or len(np.unique(values)) < 2:
            continue
        grid = np.quantile(values, np.linspace(0.05, 0.95, 7), method="nearest")
        answers = mean_response(trained, index, column, grid, known)
        if hazards is not None:
            answers = answers @ hazards
        curve = expected[variable.name] * answers
        end = int(np.argmax(np.maximum.accumulate(curve) - curve))
        start = int(np.argmax(curve[: end + 1]))
        change = float(curve[start] - curve[end])
        is_reversed = bool(change > LEAST_REVERSAL * deviation)
        direction = expected[variable.name]
        yield Trend(target, variable, direction, grid[start], grid[end], change, is_reversed)
