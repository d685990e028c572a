"""Predictions for new cases, with their intervals and marks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.i18n import _, name_list, prose
from geoopt_gui.learning.cases import Variable, encode
from geoopt_gui.learning.model.coverage import Marks
from geoopt_gui.learning.model.head import likeliest
from geoopt_gui.learning.model.records import Scorecard
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.learning.near_copies import identical_rows
from geoopt_gui.problems import Problem, ProblemError

DEFAULT_LEVEL = 0.9


@dataclass(frozen=True, eq=False)
class Estimate:
    """One target's answers. They are `unreliable` in rows for which the mean does as well.

    A number has `low`, `high` and `spreads`, NaN where there is no interval. A class has (rows,
    levels) `probabilities`, and its `values` and `cautious` reading are places among its levels.
    """

    target: Variable
    values: Floats
    unreliable: Flags | None = None
    low: Floats | None = None
    high: Floats | None = None
    spreads: Floats | None = None
    probabilities: Floats | None = None
    cautious: Floats | None = None


@dataclass(frozen=True, eq=False)
class Prediction:
    """A model's answers for new cases, of which some may be `at_known_site`."""

    model: TrainedModel
    level: float
    estimates: tuple[Estimate, ...]
    marks: Marks
    at_known_site: Flags
    problems: tuple[Problem, ...]

    @property
    def inputs(self) -> tuple[Variable, ...]:
        return self.model.cases.inputs

    def errors(self, row: int) -> dict[str, Floats]:
        """Errors that one case might have: the known cases' own, brought to its spread.

        They match row for row across the targets, with NaN for a gap. A target with no spread for
        this case has none.
        """
        errors = {}
        for estimate, head in zip(self.estimates, self.model.heads, strict=True):
            if head.spread and estimate.spreads is not None and estimate.spreads[row] >= 0:
                law = head.spread.laws[-1 if self.at_known_site[row] else 0]
                errors[estimate.target.name] = law.ratios * estimate.spreads[row]
        return errors

    def chances_above(self, target: int, limit: float) -> Floats:
        """For each row, that the true value passes `limit`. NaN where there is no spread."""
        estimate, spread = self.estimates[target], self.model.heads[target].spread
        if spread is None or estimate.spreads is None:
            return np.full(len(estimate.values), np.nan)
        needed = (limit - estimate.values) / estimate.spreads
        result = spread.by_site(self.at_known_site, lambda law: law.chances_above(needed))
        low, high = estimate.target.low, estimate.target.high
        if low is not None and limit < low:
            result[:] = 1
        if high is not None and limit >= high:
            result[:] = 0
        return np.where(np.isnan(needed), np.nan, result)

    def frame(self) -> pd.DataFrame:
        """Under the names that programs use, whatever the language."""
        columns: dict[str, object] = {}
        several = sum(bool(estimate.target.levels) for estimate in self.estimates) > 1
        for estimate in self.estimates:
            name = estimate.target.name
            columns[name] = as_labels(estimate.target, estimate.values)
            if estimate.probabilities is None:
                columns[f"{name}_low"], columns[f"{name}_high"] = estimate.low, estimate.high
                continue
            for level, chance in zip(estimate.target.levels, estimate.probabilities.T, strict=True):
                columns[f"p_{name}_{level}" if several else f"p_{level}"] = chance
            if estimate.cautious is not None:
                columns[f"{name}_cautious"] = as_labels(estimate.target, estimate.cautious)
        names = [variable.name for variable in self.inputs]
        columns.setdefault("outside", _joined(names, self.marks.outside | self.marks.combination))
        columns.setdefault("missing", _joined(names, self.marks.missing))
        columns.setdefault("far_outside", _joined(names, self.marks.far))
        if self.model.sites:
            columns.setdefault("known_site", self.at_known_site)
        return pd.DataFrame(columns)

    def remarks(self) -> list[str]:
        """Each row's marks in words; empty for a complete case among the training data."""
        symbols = [variable.title for variable in self.inputs]
        sentences = [
            (prose([far_remark(), _("Cause: {inputs}.")]), self.marks.far),
            (_("Outside the training range: {inputs}."), self.marks.outside & ~self.marks.far),
            (_("A combination unlike any training case: {inputs}."), self.marks.combination),
            (_("Missing or unknown, so the training mean was used: {inputs}."), self.marks.missing),
        ]
        parts = [
            [sentence.format(inputs=names) if names else "" for names in _joined(symbols, flags)]
            for sentence, flags in sentences
        ]
        if any(card.at_known_sites for card in self.model.scorecards):
            parts.append(
                ["" if known else _("Taken to be at a new site.") for known in self.at_known_site]
            )
        return [prose(filter(None, row)) for row in zip(*parts, strict=True)]


def predict(
    model: TrainedModel, x: Floats, level: float = DEFAULT_LEVEL, sites: Sequence[str] = ()
) -> Prediction:
    """`x` is (rows, inputs). A row with no input at all gets no answer.

    `sites` names each row's site, if any is named. Any other row is taken to be at a new one.
    """
    if not 0 < level < 1:
        raise ProblemError("bad-level", _("The level must lie between 0 and 1, such as 0.9."))
    marks, coded = model.coverage.marks(x), encode(model.cases.inputs, x)
    blank, far = marks.missing.all(axis=1), marks.far.any(axis=1)
    known = _at_known_site(model, sites) if len(sites) and model.sites else np.zeros(len(x), bool)
    estimates, problems = [], _far_problems(model, marks)
    for target, head, card, outputs in zip(
        model.cases.targets, model.heads, model.scorecards, model.outputs(coded), strict=True
    ):
        answers, unreliable = head.answers(target, outputs), _unreliable(card, known)
        answers[blank] = np.nan
        if target.levels:
            readings = {"probabilities": answers, "cautious": head.cautious(target, answers)}
            estimates.append(Estimate(target, likeliest(answers), unreliable, **readings))
            continue
        spreads, low, high = np.full((3, len(x)), np.nan)
        if spread := head.spread:
            spreads = spread.for_cases(coded, answers, outputs, marks.missing, known)
            spreads[far | blank] = np.nan
            low, high = np.clip(
                spread.ends(answers, spreads, known, level), target.low, target.high
            )
            if math.isnan(spread.laws[-1].quantile(level)):
                problems.append(_too_few_for(level, target, spread.laws[-1].count))
        estimates.append(Estimate(target, answers, unreliable, low, high, spreads))
    return Prediction(model, level, tuple(estimates), marks, known, tuple(problems))


def far_remark() -> str:
    return _("Far outside the training range: do not use this answer.")


def _at_known_site(model: TrainedModel, sites: Sequence[str]) -> Flags:
    known = {name.strip().casefold() for name in model.sites}
    return np.array([name.strip().casefold() in known for name in sites])


def _unreliable(card: Scorecard, at_known_site: Flags) -> Flags:
    checks = card.at_known_sites or card.crossed, card.crossed
    return np.where(at_known_site, *(it is not None and not it.beats_plain for it in checks))


def _far_problems(model: TrainedModel, marks: Marks) -> list[Problem]:
    message = _(
        "Far outside the training range in {inputs}, so there is no interval and the answer "
        "should not be used. Cases affected: {count}."
    )
    names = name_list(model.cases.inputs[at].title for at in np.flatnonzero(marks.far.any(axis=0)))
    count = marks.far.any(axis=1).sum()
    return [Problem("far-outside", message.format(inputs=names, count=count))] if count else []


def as_labels(variable: Variable, values: Floats) -> np.ndarray:
    """Numbers as they are, and levels as the user spelt them."""
    if not variable.levels:
        return values
    labels = np.array([*variable.levels, None], object)
    return pd.Series(labels[np.nan_to_num(values, nan=-1).astype(int)]).infer_objects().to_numpy()


def _joined(names: list[str], flags: Flags) -> np.ndarray:
    """For each row, the names that are flagged."""
    result = np.full(len(flags), "", object)
    rows = np.flatnonzero(flags.any(axis=1))
    pattern = identical_rows(np.packbits(flags[rows], axis=1).astype(float))
    first = np.unique(pattern, return_index=True)[1]
    texts = [name_list(names[i] for i in np.flatnonzero(flags[row])) for row in rows[first]]
    result[rows] = np.array(texts, object)[pattern]
    return result


def _too_few_for(level: float, target: Variable, count: int) -> Problem:
    message = _(
        "No {percent:g} % interval for {target}: that level needs {needed} scored rows, and "
        "there are {count}."
    )
    return Problem(
        "too-few-for-level",
        message.format(
            percent=100 * level,
            target=target.title,
            needed=math.ceil(level / (1 - level) - 1e-9),
            count=count,
        ),
        advice=_("Choose a lower level."),
    )
