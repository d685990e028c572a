"""The classical check's second opinion on each answer, and where the two disagree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.dataset.labels import hazard_ranks, places
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.model.prediction import Estimate
from geoopt_gui.project.models import NamedModel
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import Finding, level_words
from geoopt_gui.studies.thresholds import Thresholds, look_up
from geoopt_gui.tables.columns import Column

ByTarget = Mapping[Variable, Floats]
"""Each target's numbers, or its places among its levels."""


@dataclass(frozen=True, eq=False)
class SecondOpinion:
    """The model's and the check's answers for one target, on the one scale of `target`.

    The check gives `low` to `high`: one value, a range, or the span of several criteria.
    `hazard` is 1 where higher is worse, -1 where lower is, and otherwise 0. `limit` is the one
    of the `limits` that lies between the two answers, if any does.
    """

    target: Variable
    findings: tuple[Finding, ...]
    hazard: int
    model: Floats
    low: Floats
    high: Floats
    limit: Floats
    disagrees: Flags
    limits: Sequence[float] = ()

    @property
    def is_range(self) -> bool:
        return self.findings[0].upper is not None

    @property
    def nearest(self) -> Floats:
        """The check's answer, or the end of its span that is nearest to the model's."""
        within = np.fmin(np.fmax(self.model, self.low), self.high)
        return np.where(np.isnan(self.low), np.nan, within)

    @property
    def overrules(self) -> Flags:
        """Where they disagree and the model's is the safer-sounding answer."""
        return self.disagrees & (self.hazard * (self.nearest - self.model) > 0)

    @property
    def governing(self) -> Floats:
        """The more cautious of the two where they disagree, and otherwise the model's."""
        return np.where(self.overrules, self.nearest, self.model)


def second_opinions(
    model: NamedModel, answers: ByTarget, findings: Sequence[Finding], edits: Thresholds
) -> tuple[SecondOpinion, ...]:
    """One for each target that the check speaks of in terms that can be compared."""
    opinions = []
    for target, values in {**answers, **follow_up_answers(model, answers)}.items():
        own = tuple(finding for finding in findings if finding.target == target.name)
        if own and own[0].words:
            opinions.append(_on_a_class(target, values, own, model))
        elif own and not target.levels:
            opinions.append(_on_a_number(target, values, own[0], model.study, edits))
    return tuple(filter(None, opinions))


def by_target(estimates: Sequence[Estimate]) -> ByTarget:
    return {estimate.target: estimate.values for estimate in estimates}


def follow_up_answers(model: NamedModel, answers: ByTarget) -> ByTarget:
    """The grade that follows from a predicted number, unless it was predicted too."""
    follow_up = STUDIES[model.study].follow_up
    values = {target.name: values for target, values in answers.items()}
    if not follow_up or follow_up.target not in values or follow_up.column.key in values:
        return {}
    column = follow_up.column
    grade = Variable(column.key, column.symbol, levels=level_words(column), graded=True)
    return {grade: follow_up.places(values[follow_up.target], model.thresholds)}


def study_ranks(target: Variable, column: Column, model: NamedModel | None) -> Floats | None:
    """Each level's place among the study's, or None where nothing says which is which."""
    ranks = hazard_ranks(target.levels, column)
    if ranks is None:
        return model.class_hazards(target) if model and needs_worst_class(target, column) else None
    is_whole_scale = max(ranks) - min(ranks) == len(column.levels) - 1
    are_words = all(isinstance(level, str) for level in target.levels)
    if is_whole_scale:
        return np.array(ranks, float) - min(ranks)
    is_on_scale = are_words and min(ranks) >= 1 and max(ranks) <= len(column.levels)
    return np.array(ranks, float) - 1 if is_on_scale else None


def needs_worst_class(target: Variable, column: Column | None) -> bool:
    """Whether naming the worse of two classes is what matches them with the study's two."""
    is_pair = column is not None and len(column.levels) == len(target.levels) == 2
    return is_pair and not target.graded


def _on_a_number(
    target: Variable, values: Floats, finding: Finding, study: str, edits: Thresholds
) -> SecondOpinion:
    expected = STUDIES[study].expected(target.name)
    low, high = finding.values, finding.values if finding.upper is None else finding.upper
    limits, crossed = expected.limits(edits), np.full(len(values), np.nan)
    if finding.upper is None:
        for limit in limits:
            crossed[(np.minimum(values, low) < limit) & (np.maximum(values, low) >= limit)] = limit
        disagrees = ~np.isnan(crossed)
    else:
        # A typical range is no limit, so the last digit that it is given to does not count.
        slack = 0.5 * 10.0**-finding.decimals
        disagrees = (values < low - slack) | (values > high + slack)
    return SecondOpinion(
        target, (finding,), expected.hazard, values, low, high, crossed, disagrees, limits
    )


def _on_a_class(
    target: Variable, values: Floats, findings: tuple[Finding, ...], model: NamedModel
) -> SecondOpinion | None:
    """Criteria often differ among themselves, so only an answer beyond all of them disagrees."""
    words, column = findings[0].words, STUDIES[model.study].columns[target.name]
    said = np.array([finding.values for finding in findings])
    if not target.levels:
        # A grade that was learnt as a number, counted from 1.
        answer = np.clip(np.round(values) - 1, 0, len(words) - 1)
        target = replace(target, levels=words, graded=True)
    elif words != level_words(column):
        answer = values
        said = look_up(places(pd.Series(words), target.levels, column), said)
    elif (ranks := study_ranks(target, column, model)) is not None:
        answer = look_up(ranks, values)
        own = dict(zip(ranks.astype(int).tolist(), target.levels, strict=True))
        levels = tuple(own.get(rank, word) for rank, word in enumerate(words))
        target = replace(target, levels=levels, graded=True)
    else:
        return None
    scaled = tuple(replace(it, values=row) for it, row in zip(findings, said, strict=True))
    low, high = np.fmin.reduce(said), np.fmax.reduce(said)
    disagrees, no_limit = (answer < low) | (answer > high), np.full(len(answer), np.nan)
    return SecondOpinion(target, scaled, int(target.graded), answer, low, high, no_limit, disagrees)
