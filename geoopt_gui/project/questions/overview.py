"""Many cases summed up by one result: graded, counted, ranked and placed."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.model.prediction import Estimate
from geoopt_gui.project.answers import Answers
from geoopt_gui.project.physics.opinions import SecondOpinion, follow_up_answers
from geoopt_gui.project.question_setup import Overview
from geoopt_gui.project.questions import positions
from geoopt_gui.studies.thresholds import look_up

MOST_BANDS = 5


@dataclass(frozen=True, eq=False)
class Result:
    """One result for every case. Where the check overrules the model, `values` are the check's.

    `target` is the key of the study's target that it speaks of. `reading` says whose it is: the
    model's answer, its cautious reading of a class, its confidence in the last class, or the
    classical check's.
    """

    variable: Variable
    target: str
    values: Floats
    low: Floats | None = None
    high: Floats | None = None
    confidences: Floats | None = None
    opinion: SecondOpinion | None = None
    reading: Literal["answer", "cautious", "confidence", "check"] = "answer"

    @property
    def key(self) -> str:
        return f"{self.variable.name}_{self.reading}"


@dataclass(frozen=True, eq=False)
class Batch:
    """Many cases under an overview whose defaults are filled in.

    `grades` run from the calmest to the worst, NaN for no answer. Those of a class are the places
    `order` among its levels. Those of a number are the bands between `cuts`, or the same reversed.
    It `is_ranked` if the study, the labels or the user say which end is the worst.
    """

    answers: Answers
    overview: Overview
    results: dict[str, Result]
    columns: dict[str, Floats]
    cuts: Floats
    order: Ints
    grades: Floats
    is_ranked: bool

    @property
    def result(self) -> Result:
        return self.results[self.overview.result]

    @cached_property
    def doubtful(self) -> Flags:
        """Outside the training cases, or with an input filled in."""
        return np.array([bool(remark) for remark in self.answers.remarks])

    @property
    def far(self) -> Flags:
        """Where the result is the model's, and far outside its training range."""
        prediction = self.answers.prediction
        if prediction is None or self.result.reading == "check":
            return np.zeros(len(self.grades), bool)
        return np.asarray(prediction.marks.far.any(axis=1))

    @cached_property
    def ranking(self) -> Ints:
        """The answered cases, the worst first."""
        result = self.result
        finer = result.values if self.overview.worst == "above" else -result.values
        if result.variable.levels:
            finer = np.zeros(len(finer))
            if (shares := result.confidences) is not None and result.variable.graded:
                finer = shares @ np.arange(shares.shape[1])
            elif shares is not None:
                finer = shares[:, self.order[-1]]
        rows = np.lexsort([-finer, -self.grades])
        return rows[~np.isnan(self.grades[rows])]


def batch_of(answers: Answers, overview: Overview) -> Batch | None:
    """None if no case has any result."""
    results = {it.key: it for it in _results(answers) if not np.isnan(it.values).all()}
    if not results:
        return None
    if overview.result not in results:
        graded = (name for name, it in results.items() if it.variable.levels and it.opinion)
        first = next(graded, next(iter(results)))
        kept = overview if not overview.result else replace(overview, worst=None, limit=None)
        overview = replace(kept, result=first)
    result, columns = results[overview.result], positions.position_columns(answers.table)
    expected = answers.predictor.study.expected(result.target)
    overview = _placed(overview, answers, columns)
    is_ranked = bool(overview.worst or (expected.hazard and result.reading != "confidence"))
    overview = replace(
        overview, worst=overview.worst or ("below" if expected.hazard < 0 else "above")
    )
    if levels := [str(level) for level in result.variable.levels]:
        is_chosen = overview.worst_label in levels and not result.variable.graded
        is_ranked = is_chosen or result.variable.graded
        worst = levels.index(overview.worst_label) if is_chosen else len(levels) - 1
        overview = replace(overview, worst_label=levels[worst])
        order = np.array([*(at for at in range(len(levels)) if at != worst), worst])
        cuts, bands = np.empty(0), np.nan_to_num(result.values).astype(int)
    else:
        limits = expected.limits(answers.predictor.thresholds)
        cuts = np.unique(limits if overview.limit is None else [overview.limit])
        cuts = cuts if len(cuts) else round_cuts(result.values, MOST_BANDS)
        order = np.arange(len(cuts) + 1)[:: 1 if overview.worst == "above" else -1]
        # A value on a limit has not passed it.
        bands = cuts.searchsorted(result.values, "left" if overview.worst == "above" else "right")
    grades = np.where(np.isnan(result.values), np.nan, np.argsort(order)[bands])
    return Batch(answers, overview, results, columns, cuts, order, grades, is_ranked)


def _results(answers: Answers) -> list[Result]:
    model = answers.predictor.model
    results = [
        Result(it.target, it.target.name, it.values, it.low, it.high, it.probabilities)
        for it in answers.estimates
    ]
    if model:
        following = follow_up_answers(model, {it.variable: it.values for it in results})
        results += [Result(grade, grade.name, values) for grade, values in following.items()]
    opinions = {it.target.name: it for it in answers.opinions}
    for place, result in enumerate(results):
        if opinion := opinions.get(result.target):
            results[place] = result = replace(result, opinion=opinion)
            if not opinion.is_range:
                results[place] = replace(result, variable=opinion.target, values=opinion.governing)
    results += [
        _read_cautiously(it, results[at])
        for at, it in enumerate(answers.estimates)
        if it.cautious is not None
    ]
    for estimate in answers.estimates:
        if estimate.probabilities is not None:
            target, title = estimate.target, _("Confidence in {level}")
            variable = Variable(target.name, title.format(level=target.levels[-1]), "%")
            shares = 100 * estimate.probabilities[:, -1]
            results.append(Result(variable, target.name, shares, reading="confidence"))
    for it in answers.findings:
        if it.target and it.upper is None:
            variable = Variable(it.key, it.title, it.unit, it.words, graded=bool(it.words))
            results.append(Result(variable, it.target, it.values, reading="check"))
    return results


def _read_cautiously(estimate: Estimate, result: Result) -> Result:
    """On the scale of the plain result, and never milder than it."""
    scale = result.variable
    on_scale = np.array([scale.levels.index(level) for level in estimate.target.levels], float)
    values = look_up(on_scale, estimate.values if estimate.cautious is None else estimate.cautious)
    values = np.maximum(values, result.values) if scale.graded else values
    return replace(result, values=values, reading="cautious")


def _placed(overview: Overview, answers: Answers, columns: dict[str, Floats]) -> Overview:
    """The position columns that the user chose, where the table has them, or else our guesses."""
    chainage = positions.chainage_column(answers.table, columns)
    east, north = positions.coordinate_columns(columns)
    return replace(
        overview,
        chainage=overview.chainage if overview.chainage in columns else chainage,
        east=overview.east if overview.east in columns else east,
        north=overview.north if overview.north in columns else north,
    )


def round_cuts(values: Floats, most_bands: int) -> Floats:
    """Round figures that part the values into bands of one width."""
    low, high = np.nanquantile(values, [0.01, 0.99])
    if low == high:
        return np.array([float(f"{low:.3g}")])
    steps = np.array([0.5, 1, 2, 2.5, 5, 10]) * 10 ** np.floor(np.log10((high - low) / most_bands))
    counts = np.floor(high / steps) - np.floor(low / steps)
    step = steps[np.argmax(counts < most_bands)]
    cuts = step * np.arange(np.floor(low / step) + 1, np.floor(high / step) + 1)
    return cuts if len(cuts) else np.array([(low + high) / 2])
