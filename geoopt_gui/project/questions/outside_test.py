"""A model's scores on new cases that hold the measured value."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.dataset.audit.cells import impossible_problems, unread_problems
from geoopt_gui.dataset.values import TableValues
from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.evaluation.scores import score
from geoopt_gui.learning.model.prediction import Estimate, Prediction
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.project.answers import Answers
from geoopt_gui.project.models import NamedModel


@dataclass(frozen=True, eq=False)
class OutsideTest:
    """New cases' answers beside their (rows, targets) `measured` values.

    `scores` has a row for each target that was measured.
    """

    prediction: Prediction
    measured: Floats
    scores: pd.DataFrame
    problems: tuple[Problem, ...]

    @property
    def targets(self) -> list[int]:
        """The places of those that were scored."""
        names = [estimate.target.name for estimate in self.prediction.estimates]
        return [names.index(name) for name in self.scores.index]


def measured_values(model: NamedModel, read: TableValues) -> Floats:
    """An impossible value counts as not measured."""
    targets = model.trained.cases.targets
    measured = read.matrix(targets)
    for place, target in enumerate(targets):
        if not target.levels and target.name in read.values:
            measured[read.impossible(target.name), place] = np.nan
    return measured


def outside_test_of(answers: Answers) -> OutsideTest | None:
    """None unless the new cases hold a measured value."""
    model = answers.predictor.model
    if model and answers.prediction:
        with suppress(ProblemError):
            return outside_test(model, answers.values, answers.prediction)
    return None


def outside_test(model: NamedModel, read: TableValues, prediction: Prediction) -> OutsideTest:
    targets, measured = model.trained.cases.targets, measured_values(model, read)
    problems = list(_unused_cells(model, read))
    scores = {}
    for estimate, values in zip(prediction.estimates, measured.T, strict=True):
        answers = estimate.values if estimate.probabilities is None else estimate.probabilities
        found = score(estimate.target, values, answers)
        if found["rows"]:
            scores[estimate.target.name] = found | {"coverage": _coverage(estimate, values)}
            problems += _without_interval(estimate, values)
    if not scores:
        message = _("The cases hold no measured value. Add a column for one of these: {names}.")
        text = message.format(names=name_list(target.name for target in targets))
        raise ProblemError("not-measured", " ".join([text, *(it.message for it in problems[:1])]))
    problems += _seen_before(model, read.matrix(prediction.inputs))
    frame = pd.DataFrame.from_dict(scores, orient="index").rename_axis("target")
    frame["coverage"] = frame.pop("coverage")
    return OutsideTest(prediction, measured, frame, tuple(problems))


def _coverage(estimate: Estimate, measured: Floats) -> float:
    """Of the measured rows that have an interval."""
    if estimate.low is None or estimate.high is None:
        return np.nan
    rows = ~np.isnan(measured + estimate.low)
    is_inside = (estimate.low <= measured) & (measured <= estimate.high)
    return float(is_inside[rows].mean()) if rows.any() else np.nan


def _without_interval(estimate: Estimate, measured: Floats) -> Iterator[Problem]:
    if estimate.low is not None:
        count = np.sum(~np.isnan(measured + estimate.values) & np.isnan(estimate.low))
        if count:
            text = _(
                "Cases with no interval for {target} are scored, but not in the coverage: {count}."
            )
            yield Problem("no-interval", text.format(target=estimate.target.title, count=count))


def _unused_cells(model: NamedModel, read: TableValues) -> Iterator[Problem]:
    targets = model.trained.cases.targets
    for target, values in zip(targets, read.matrix(targets).T, strict=True):
        yield from unread_problems(read, target.name, np.isnan(values), target.levels)
        is_limited = not target.levels and target.name in read.values
        if is_limited and (impossible := read.impossible(target.name)).any():
            yield from impossible_problems(read, target.name, impossible, _("It is not scored."))


def _seen_before(model: NamedModel, x: Floats) -> Iterator[Problem]:
    cases = model.trained.cases
    known, new = (
        pd.util.hash_pandas_object(pd.DataFrame(it.astype(np.float32)), index=False)
        for it in (cases.x[cases.trains], x)
    )
    if count := int(new.isin(known).sum()):
        text = _("Cases with the same inputs as a training case flatter these scores: {count}.")
        yield Problem("seen-before", text.format(count=count))
