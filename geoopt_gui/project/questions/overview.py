"""Many cases summed up by one result: graded, counted, ranked and placed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.model.prediction import Estimate
from geoopt_gui.project.answers import Answers
from geoopt_gui.project.models import NamedModel
from geoopt_gui.project.physics.opinions import SecondOpinion, by_target, follow_up_answers
from geoopt_gui.project.question_setup import Overview, Side
from geoopt_gui.project.questions import positions
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import Study
from geoopt_gui.studies.thresholds import look_up

MOST_BANDS = 5


@dataclass(frozen=True, eq=False)
class BatchResult:
    """One result for every case. Where the check overrules the model, `values` are the check's.

    `target` is the key of the study's target that it speaks of. `reading` says whose it is: the
    model's answer, its cautious reading of a class, its confidence in one class, or the classical
    check's. `mean_grades` rank the cases within a class. A number may have a known `worst` side.
    """

    variable: Variable
    target: str
    values: Floats
    low: Floats | None = None
    high: Floats | None = None
    mean_grades: Floats | None = None
    opinion: SecondOpinion | None = None
    reading: Literal["answer", "cautious", "confidence", "check"] = "answer"
    worst: Side | None = None

    @property
    def key(self) -> str:
        return f"{self.variable.name}_{self.reading}"


@dataclass(frozen=True, eq=False)
class Batch:
    """Many cases under an overview whose defaults are filled in.

    `grades` run from the calmest to the worst, NaN for no answer. Those of a class are the places
    `order` among its levels. Those of a number are the bands between `cuts`, or the same reversed.
    It `is_ranked` if the study, the labels or the user say which end is the worst. If it is not,
    the grades are only in their natural order, and nothing may be called or coloured the worst.
    """

    answers: Answers
    overview: Overview
    results: dict[str, BatchResult]
    columns: dict[str, Floats]
    cuts: Floats
    order: Ints
    grades: Floats
    is_ranked: bool

    @property
    def result(self) -> BatchResult:
        return self.results[self.overview.result]

    @property
    def unordered_target(self) -> Variable | None:
        """The model's target, if the result is its class and only the user can name the worst."""
        targets = (it.target for it in self.answers.estimates if self.result.variable.levels)
        own = (it for it in targets if it.name == self.result.variable.name)
        return next((it for it in own if it.levels and not it.graded), None)

    @cached_property
    def marked(self) -> Flags:
        """Outside the training cases, or with an input filled in."""
        return np.array([bool(remark) for remark in self.answers.remarks])

    @property
    def far(self) -> Flags:
        """Where the result is the model's, and far outside its training range."""
        prediction = self.answers.prediction
        if prediction is None or self.result.reading == "check":
            return np.zeros(len(self.grades), bool)
        return np.asarray(prediction.marks.far.any(axis=1))

    @property
    def past_last_limit(self) -> Flags:
        """The cases whose number is in the worst band."""
        has_worst_band = self.is_ranked and len(self.cuts) > 0
        return np.asarray((self.grades == len(self.cuts)) & has_worst_band)

    @cached_property
    def ranking(self) -> Ints:
        """The answered cases, from the last grade to the first."""
        result = self.result
        finer = -result.values if self.overview.worst == "below" else result.values
        if result.mean_grades is not None:
            finer = result.mean_grades
        rows = np.lexsort([-finer, -self.grades])
        return rows[~np.isnan(self.grades[rows])]


def batch_of(answers: Answers, overview: Overview) -> Batch | None:
    """None if no case has any result."""
    results = {it.key: it for it in _results(answers) if not np.isnan(it.values).all()}
    if not results:
        return None
    columns = positions.position_columns(answers.table)
    overview = _placed(_with_result(overview, results), answers, columns)
    result, model = results[overview.result], answers.predictor.model
    if levels := result.variable.levels:
        cuts, bands = np.empty(0), np.nan_to_num(result.values).astype(int)
        order = model.class_order(result.variable) if model else np.arange(len(levels))
        is_ranked = model is None or model.class_hazards(result.variable) is not None
    else:
        overview = replace(overview, worst=overview.worst or result.worst)
        cuts, is_falling = _cuts(answers, result, overview.limit), overview.worst == "below"
        # A value on a limit has not passed it.
        bands = cuts.searchsorted(result.values, "right" if is_falling else "left")
        order = np.arange(len(cuts) + 1)[:: -1 if is_falling else 1]
        is_ranked = overview.worst is not None
    grades = np.where(np.isnan(result.values), np.nan, np.argsort(order)[bands])
    return Batch(answers, overview, results, columns, cuts, order, grades, is_ranked)


def _with_result(overview: Overview, results: dict[str, BatchResult]) -> Overview:
    """By default, the first class that the check speaks of too, or else the first result."""
    if overview.result in results:
        return overview
    if overview.result:
        overview = replace(overview, worst=None, limit=None)
    checked = (key for key, it in results.items() if it.variable.levels and it.opinion)
    return replace(overview, result=next(checked, next(iter(results))))


def _worst_side(study: Study, target: str) -> Side | None:
    sides: dict[int, Side] = {1: "above", -1: "below"}
    return sides.get(study.expected(target).hazard)


def _cuts(answers: Answers, result: BatchResult, limit: float | None) -> Floats:
    """The user's limit, or the study's, or else round figures."""
    predictor = answers.predictor
    limits = predictor.study.expected(result.target).limits(predictor.thresholds)
    cuts = np.unique(limits if limit is None else [limit])
    return cuts if len(cuts) else round_cuts(result.values, MOST_BANDS)


def _results(answers: Answers) -> Iterator[BatchResult]:
    if model := answers.predictor.model:
        yield from _models_results(answers, model)
    for it in answers.findings:
        if it.target and it.upper is None:
            variable = Variable(it.key, it.title, it.unit, it.words, graded=bool(it.words))
            worst = _worst_side(answers.predictor.study, it.target)
            yield BatchResult(variable, it.target, it.values, reading="check", worst=worst)


def _models_results(answers: Answers, model: NamedModel) -> Iterator[BatchResult]:
    estimates = answers.estimates
    plain = [_governed(_as_result(model, estimate), answers) for estimate in estimates]
    yield from plain
    for grade, values in follow_up_answers(model, by_target(estimates)).items():
        yield _governed(BatchResult(grade, grade.name, values), answers)
    for estimate, result in zip(estimates, plain, strict=True):
        if estimate.cautious is not None:
            yield _read_cautiously(estimate.target, estimate.cautious, result)
    for estimate in estimates:
        if estimate.probabilities is not None:
            yield _confidence(model, estimate.target, estimate.probabilities)


def _as_result(model: NamedModel, estimate: Estimate) -> BatchResult:
    target, hazards = estimate.target, model.class_hazards(estimate.target)
    result = BatchResult(target, target.name, estimate.values, estimate.low, estimate.high)
    if estimate.probabilities is None:
        return replace(result, worst=_worst_side(STUDIES[model.study], target.name))
    return replace(
        result, mean_grades=None if hazards is None else estimate.probabilities @ hazards
    )


def _governed(result: BatchResult, answers: Answers) -> BatchResult:
    opinion = answers.opinion_on(result.target)
    if opinion is None or opinion.is_range:
        return replace(result, opinion=opinion)
    return replace(result, opinion=opinion, variable=opinion.target, values=opinion.governing)


def _read_cautiously(target: Variable, cautious: Floats, plain: BatchResult) -> BatchResult:
    """On the scale of the plain result, and never milder than it."""
    scale = plain.variable
    values = look_up(np.array([scale.levels.index(it) for it in target.levels], float), cautious)
    values = np.maximum(values, plain.values) if scale.graded else values
    return replace(plain, values=values, reading="cautious")


def _confidence(model: NamedModel, target: Variable, probabilities: Floats) -> BatchResult:
    """In the worst class, or else in the last."""
    place = model.class_order(target)[-1]
    title = _("Confidence in {level}").format(level=target.levels[place])
    percents = 100 * probabilities[:, place]
    worst: Side | None = None if model.class_hazards(target) is None else "above"
    variable = Variable(target.name, title, "%")
    return BatchResult(variable, target.name, percents, reading="confidence", worst=worst)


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
