"""All that is said about a project's new cases, on the Predict page and in exports."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.dataset.classical import ClassicalCheck, checking
from geoopt_gui.dataset.new_cases import read_like
from geoopt_gui.dataset.similar import comparable_inputs
from geoopt_gui.dataset.values import TableValues
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.evaluation.verdict import verdict
from geoopt_gui.learning.model.prediction import Estimate, Prediction, spelt
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress
from geoopt_gui.project.predictions import predict_table
from geoopt_gui.project.project import Project
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import Finding, Study
from geoopt_gui.tables.sheet import Table

# Each case's own marks say these already.
_SAID_BY_MARKS = ("empty-cells", "missing-value")


@dataclass(frozen=True, eq=False)
class Answers:
    """`comparable` holds the known cases' inputs for each new case."""

    project: Project
    table: Table
    values: TableValues
    prediction: Prediction | None
    remarks: list[str]
    follow_ups: dict[str, list[str]]
    unreliable: frozenset[str]
    check: ClassicalCheck | None
    comparable: Floats | None
    problems: tuple[Problem, ...]
    columns: dict[str, Any]

    @property
    def estimates(self) -> tuple[Estimate, ...]:
        return self.prediction.estimates if self.prediction else ()

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.check.findings if self.check else ()


def model_inputs(project: Project) -> tuple[Variable, ...]:
    """The model's inputs; before there is one, those that it would have."""
    if project.model:
        return project.model.cases.inputs
    return project.dataset.assembly.inputs if project.dataset else ()


def title_of(variable: Variable, study: Study) -> str:
    column = study.columns.get(variable.name)
    return _(column.label) if column and column.levels else variable.caption


def answering(project: Project, table: Table, earlier: Answers | None = None) -> Job[Answers]:
    """The classical check of `earlier` answers is kept if it still holds, since it can be slow."""
    yield Progress(0.0, _("Working out the new cases"))
    study, dataset = STUDIES[project.study], project.dataset
    values = read_like(table, study, model_inputs(project), dataset.roles if dataset else ())
    prediction, problems = _predicted(project, table)
    check = None
    if earlier and _checks_alike(earlier, project, table):
        check = earlier.check
    elif study.check:
        check = yield from checking(table, study.key, project.thresholds, dataset)
    if check and not prediction:
        problems += [problem for problem in check.problems if problem.code != "check-incomplete"]
    if len(table.frame) == 1:
        problems = [replace(problem, row=None, column=None) for problem in problems]
    yield Progress(1.0, _("Working out the new cases"))

    estimates = prediction.estimates if prediction else ()
    model = project.model
    answers = Answers(
        project,
        table,
        values,
        prediction,
        prediction.remarks() if prediction else [""] * len(table.frame),
        study.follow_ups({it.target.name: it.values for it in estimates}, project.thresholds),
        frozenset(
            estimate.target.name
            for index, estimate in enumerate(estimates)
            if model and verdict(model, index).beats_mean is False
        ),
        check,
        comparable_inputs(dataset, table) if dataset else None,
        tuple(problem for problem in problems if problem.code not in _SAID_BY_MARKS),
        {},
    )
    return replace(answers, columns=every_case(answers) if len(table.frame) > 1 else {})


def one_case(answers: Answers, row: int) -> dict[str, Any]:
    """A table with a row for each target, class and classical result."""
    study, lines = answers.values.study, []
    for estimate in answers.estimates:
        target = estimate.target
        value = spelt(target, estimate.values[[row]])[0]
        ends = [None if end is None else end[row] for end in (estimate.low, estimate.high)]
        lines.append((title_of(target, study), _("Network"), value, *ends))
        for title, chances in _chances(estimate).items():
            lines.append((title, _("Network"), chances[row], None, None))
    for key, words in answers.follow_ups.items():
        lines.append((_(study.columns[key].label), _("Network"), words[row], None, None))
    for finding in answers.findings:
        cells = [finding.text(row) if finding.words else finding.values[row], None, None]
        if finding.upper is not None:
            cells = [None, finding.values[row], finding.upper[row]]
        lines.append((finding.caption, _("Classical check"), *cells))
    headers = _("Result"), _("Given by"), _("Value"), _("From"), _("To")
    return dict(zip(headers, zip(*lines, strict=True), strict=False))


def _predicted(project: Project, table: Table) -> tuple[Prediction | None, list[Problem]]:
    if project.model is None:
        return None, list(table.problems)
    try:
        cases, prediction = predict_table(project, table)
    except ProblemError as error:
        return None, [error.problem]
    return prediction, [*prediction.problems, *cases.problems]


def _checks_alike(earlier: Answers, project: Project, table: Table) -> bool:
    old = earlier.project
    before = earlier.table, old.study, old.dataset, old.thresholds
    return before == (table, project.study, project.dataset, project.thresholds)


def every_case(answers: Answers) -> dict[str, Any]:
    study, values = answers.values.study, answers.values
    columns: list[tuple[str, Any]] = [(_("Row"), answers.table.frame.index.to_numpy() + 1)]
    if any(values.names):
        columns.append((_("Case"), values.names))
    if any(answers.remarks):
        columns.append((_("Marks"), answers.remarks))
    for estimate in answers.estimates:
        columns.append((title_of(estimate.target, study), spelt(estimate.target, estimate.values)))
    columns += [(_(study.columns[key].label), words) for key, words in answers.follow_ups.items()]
    for estimate in answers.estimates:
        columns += _chances(estimate).items()
        if estimate.low is not None:
            name = estimate.target.caption
            columns.append((_("{name}, from").format(name=name), estimate.low))
            columns.append((_("{name}, to").format(name=name), estimate.high))
    if answers.check:
        columns += [(str(name), it) for name, it in answers.check.frame(titled=True).items()]
    inputs = model_inputs(answers.project)
    for variable, column in zip(inputs, values.matrix(inputs).T, strict=True):
        columns.append((title_of(variable, study), spelt(variable, column)))

    table: dict[str, Any] = {}
    for header, column in columns:
        while header in table:
            header += " "
        table[header] = column
    return table


def _chances(estimate: Estimate) -> dict[str, Floats]:
    if estimate.probabilities is None:
        return {}
    percents = np.round(100 * estimate.probabilities.T, 1)
    return {
        _("Chance of {level} (%)").format(level=level): percent
        for level, percent in zip(estimate.target.levels, percents, strict=True)
    }
