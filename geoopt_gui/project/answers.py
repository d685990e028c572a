"""All that is said about new cases, on the Predict page and in exports."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.dataset.classical import ClassicalCheck, checking
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.naming import checked_matches
from geoopt_gui.dataset.new_cases import Matching, NewCases, match_new_cases, matching_of, read_like
from geoopt_gui.dataset.roles import ColumnRole, Matches
from geoopt_gui.dataset.similar import comparable_inputs
from geoopt_gui.dataset.values import TableValues
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases, Variable
from geoopt_gui.learning.model.prediction import Estimate, Prediction
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress, within
from geoopt_gui.project.models import NamedModel
from geoopt_gui.project.physics.opinions import SecondOpinion, by_target, second_opinions
from geoopt_gui.project.physics.values import known_ends
from geoopt_gui.project.project import Project
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import Finding, Study
from geoopt_gui.studies.thresholds import Thresholds
from geoopt_gui.tables.reading import open_table
from geoopt_gui.tables.sheet import Table

# Each case's own marks say these already.
_SAID_BY_MARKS = ("empty-cells", "missing-value")


@dataclass(frozen=True)
class Predictor:
    """All that answers depend on, apart from the new cases. `known` are the cases on record."""

    study: Study
    model: NamedModel | None
    known: Dataset | None
    thresholds: Thresholds
    level: float
    matches: Matches = field(default_factory=dict)

    @classmethod
    def of(cls, project: Project) -> "Predictor":
        study, dataset = project.answering_study, project.dataset
        known = dataset if dataset and dataset.study == study else None
        return cls(
            STUDIES[study],
            project.chosen,
            known,
            project.thresholds,
            project.level,
            project.matches,
        )

    @property
    def cases(self) -> Cases | None:
        """The model's; before there is one, those that it would have."""
        if self.model:
            return self.model.trained.cases
        return self.known.assembly.cases if self.known else None

    @property
    def inputs(self) -> tuple[Variable, ...]:
        return () if self.cases is None else self.cases.inputs

    @property
    def roles(self) -> tuple[ColumnRole, ...]:
        origin = self.model or self.known
        return origin.roles if origin else ()


@dataclass(frozen=True, eq=False)
class Answers:
    """What the model, the classical check and the known cases say of each new case.

    `comparable` holds the known cases' inputs for each new case.
    """

    predictor: Predictor
    table: Table
    values: TableValues
    prediction: Prediction | None
    remarks: list[str]
    follow_ups: dict[str, list[str]]
    check: ClassicalCheck | None
    comparable: Floats | None
    problems: tuple[Problem, ...]
    matching: Matching

    @property
    def estimates(self) -> tuple[Estimate, ...]:
        return self.prediction.estimates if self.prediction else ()

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.check.findings if self.check else ()

    @cached_property
    def opinions(self) -> tuple[SecondOpinion, ...]:
        model, edits = self.predictor.model, self.predictor.thresholds
        return (
            second_opinions(model, by_target(self.estimates), self.findings, edits) if model else ()
        )

    def is_far(self, row: int) -> bool:
        """Whether the model answered that case from far outside its training range."""
        return self.prediction is not None and bool(self.prediction.marks.far[row].any())

    def opinion_on(self, target: str) -> SecondOpinion | None:
        return next((it for it in self.opinions if it.target.name == target), None)


def predict_table(
    model: NamedModel, table: Table, level: float, matches: Matches | None = None
) -> tuple[NewCases, Prediction]:
    cases = match_new_cases(table, model.study, model.trained.cases.inputs, model.roles, matches)
    return cases, model.predict(cases.x, level, cases.values.sites)


def matches_for(
    model: NamedModel, table: Table, columns: Mapping[str, str | None] | None
) -> dict[str, str]:
    """A user's mapping to the table's headers, of the model's own columns and its study's."""
    others = (role.name for role in model.roles if role.role in ("group", "target"))
    inputs = (variable.name for variable in model.trained.cases.inputs)
    names = dict.fromkeys((*inputs, *others, *STUDIES[model.study].columns))
    return checked_matches(columns, names, table.frame)


def _follow_ups(model: NamedModel, prediction: Prediction) -> dict[str, list[str]]:
    """What follows from the targets in the model's study, such as a grade from a degree."""
    values = {estimate.target.name: estimate.values for estimate in prediction.estimates}
    return STUDIES[model.study].follow_ups(values, model.thresholds)


def prediction_frame(model: NamedModel, prediction: Prediction) -> pd.DataFrame:
    return prediction.frame().assign(**_follow_ups(model, prediction))


def answering(predictor: Predictor, table: Table, earlier: Answers | None = None) -> Job[Answers]:
    """The classical check of `earlier` answers is kept if it still holds, since it can be slow."""
    yield Progress(0.0, _("Working out the new cases"))
    study, model, known = predictor.study, predictor.model, predictor.known
    values = read_like(table, study, predictor.inputs, predictor.roles, predictor.matches)
    prediction, problems = _predicted(predictor, table)
    check = None
    if earlier and _checks_alike(earlier, predictor, table):
        check = earlier.check
    elif study.check:
        try:
            check = yield from _checking(predictor, table)
        except ProblemError as error:
            problems.append(error.problem)
    if check:
        # A prediction has already told of the units and of the values that are impossible.
        told = {(it.code, it.row, it.column) for it in problems}
        unsaid = (it for it in check.problems if (it.code, it.row, it.column) not in told)
        problems += [problem for problem in unsaid if problem.code != "check-incomplete"]
    if len(table.frame) == 1:
        problems = [
            replace(it, row=None, column=None) for it in problems if it.code != "far-outside"
        ]
    yield Progress(1.0, _("Working out the new cases"))

    # Before there is a model, only the check needs any column.
    needed = [it for it in predictor.inputs if model or it.name in study.columns]
    return Answers(
        predictor,
        table,
        values,
        prediction,
        prediction.remarks() if prediction else [""] * len(table.frame),
        _follow_ups(model, prediction) if model and prediction else {},
        check,
        comparable_inputs(known, table, predictor.matches) if known else None,
        tuple(problem for problem in problems if problem.code not in _SAID_BY_MARKS),
        matching_of(table, study, needed, predictor.roles, predictor.matches),
    )


def checking_prediction(
    predictor: Predictor, table: Table, prediction: Prediction
) -> Job[tuple[SecondOpinion, ...]]:
    """The second opinions alone, for a caller that has the prediction."""
    study, edits = predictor.study, predictor.thresholds
    if study.check is None or predictor.model is None:
        return ()
    check = yield from _checking(predictor, table)
    return second_opinions(predictor.model, by_target(prediction.estimates), check.findings, edits)


def _checking(predictor: Predictor, table: Table) -> Job[ClassicalCheck]:
    """With no table of known cases, the model's own ranges stand for them."""
    ends = known_ends(predictor.model) if predictor.model else None
    study, edits = predictor.study.key, predictor.thresholds
    return checking(table, study, edits, predictor.known, predictor.matches, ends=ends)


def _predicted(predictor: Predictor, table: Table) -> tuple[Prediction | None, list[Problem]]:
    if predictor.model is None:
        return None, list(table.problems)
    try:
        cases, prediction = predict_table(
            predictor.model, table, predictor.level, predictor.matches
        )
    except ProblemError as error:
        return None, [error.problem]
    return prediction, [*prediction.problems, *cases.problems]


def _checks_alike(earlier: Answers, predictor: Predictor, table: Table) -> bool:
    """Without a table of known cases, the check takes its ranges from the model."""
    model = predictor.model if predictor.known else earlier.predictor.model
    apart_from_the_model = replace(earlier.predictor, model=model, level=predictor.level)
    return earlier.table is table and apart_from_the_model == predictor


def answering_file(predictor: Predictor, path: Path) -> Job[Answers]:
    """Answer a file's cases. One that no matching can mend is refused, so the old cases stay."""
    table = yield from within(open_table(path), 0.0, 0.3)
    answers = yield from within(answering(predictor, table), 0.3, 1.0)
    for problem in answers.problems:
        can_be_matched = problem.code == "missing-input" and answers.matching.headers
        if problem.severity == "error" and not can_be_matched:
            raise ProblemError(problem.code, problem.message)
    return answers
