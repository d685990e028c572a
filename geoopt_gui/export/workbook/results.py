"""The sheets of the results workbook."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.export import data_tables, model_tables
from geoopt_gui.export.comparison import comparison_sheets
from geoopt_gui.export.contents import Contents
from geoopt_gui.export.ground.fit import station_tables
from geoopt_gui.export.ground.tables import ground_tables
from geoopt_gui.export.questions import question_sheets
from geoopt_gui.export.reproduction import reproduction_sheets
from geoopt_gui.export.table import Chart, ExportTable, facts_table
from geoopt_gui.export.text import without_marks
from geoopt_gui.export.workbook.calculator import Calculator, calculator
from geoopt_gui.export.workbook.weights import scaling_table, weights_table
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases, symbol_title
from geoopt_gui.learning.evaluation import scores
from geoopt_gui.learning.evaluation.explanation import importances, principal_components
from geoopt_gui.learning.model.head import likeliest
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.project.answers import Answers
from geoopt_gui.studies import STUDIES
from geoopt_gui.views.answers import answer_notes, every_case
from geoopt_gui.views.comparison import stale_problems
from geoopt_gui.views.frames import frame_of
from geoopt_gui.views.physics import disagreement_problems, physics_problems
from geoopt_gui.views.review import (
    Review,
    components_table,
)

AnySheet = ExportTable | Calculator


def worksheets(contents: Contents) -> Iterator[AnySheet]:
    """A sheet is marked if anything that it rests on is synthetic or out of date."""
    project, review = contents.project, contents.review
    dataset, cases = project.dataset, data_tables.used_cases(project)
    marks = contents.marks
    of_data = marks(bool(dataset and dataset.table.synthetic))
    of_model = marks(project.synthetic, of_model=True)
    yield from _marked(contents.warnings, [_summary(contents)])
    if cases is not None:
        table = data_tables.data_table(project, cases)
        yield from _marked(marks(cases.synthetic, of_model=True), [table])
    if answers := contents.answers:
        synthetic = project.synthetic or answers.table.synthetic
        notes = *marks(synthetic, of_model=True), *contents.cautions
        yield from _marked(notes, _new_cases(answers))
        yield from _marked(notes, question_sheets(contents.questions))
    if review:
        alone = _("This is the model's answer alone. Hold it against the classical check.")
        unchecked = [alone] * bool(STUDIES[project.answering_study].check)
        yield from _marked((*of_model, *contents.cautions, *unchecked), [calculator(project)])
        yield from _marked(of_model, _results(review))
        yield from _marked(of_model, model_tables.physics_tables(contents.physics))
    yield from _marked(of_data, _checks(contents))
    if comparison := project.comparison:
        sheets = comparison_sheets(comparison, stale_problems(project))
        yield from _marked(marks(comparison.synthetic), sheets)
    yield from reproduction_sheets(project)
    if ground := contents.ground:
        synthetic = project.synthetic or ground.site.synthetic
        yield from _marked(marks(synthetic), ground_tables(ground, contents.scenarios))
    for account in contents.stations:
        yield from _marked(marks(project.synthetic or account.synthetic), station_tables(account))
    if model := project.model:
        settings = model_tables.settings_table(model, project.level)
        yield from _marked(of_model, [settings, weights_table(model), scaling_table(model)])


def _marked(notes: tuple[str, ...], sheets: Iterable[AnySheet]) -> Iterator[AnySheet]:
    """Tables with no rows are left out."""
    for sheet in (sheet for sheet in sheets if sheet.size):
        yield replace(sheet, notes=(*notes, *without_marks(sheet.notes)))


def _summary(contents: Contents) -> ExportTable:
    rows = model_tables.facts(contents)
    if review := contents.review:
        for target, verdict in zip(review.model.cases.targets, review.verdicts, strict=True):
            rows.append((_("Verdict on {target}").format(target=target.title), verdict.text))
        rows += [(_("Note"), problem.message) for problem in review.problems]
    warnings = [it.message for it in physics_problems(contents.physics)] if contents.physics else []
    if answers := contents.answers:
        warnings += (it.message for it in disagreement_problems(answers.opinions))
        warnings += (it.message for it in answers.problems if it.code == "far-outside")
    rows += [(_("Warning"), text) for text in warnings]
    rows += [(_("Note"), omission) for omission in contents.omissions]
    return facts_table(_("Summary"), rows)


def _checks(contents: Contents) -> Iterator[ExportTable]:
    project = contents.project
    if dataset := project.dataset:
        yield data_tables.roles_table(project, dataset)
        yield data_tables.problems_table(_("Data checks"), dataset.problems)
        if contents.check:
            yield data_tables.check_table(contents.check, dataset.table.frame.index)
    yield model_tables.thresholds_table(project)


def _new_cases(answers: Answers) -> Iterator[ExportTable]:
    notes = *data_tables.interval_notes(answers), *(answers.check.notes if answers.check else ())
    frame = pd.DataFrame(every_case(answers))
    yield ExportTable(_("Predictions"), frame, (*answer_notes(answers), *notes))
    yield data_tables.problems_table(_("Checks of new cases"), answers.problems)


def _results(review: Review) -> Iterator[ExportTable]:
    model = review.model
    note = _("Every score is on rows that the model did not see.")
    yield ExportTable(_("Scores"), pd.DataFrame(review.scores), (note,))
    yield from model_tables.kinds_tables(model)
    for index in sorted(set(review.score_targets)):
        if model.has_cases:
            yield from _fit(review, index)
        yield from model_tables.recall_tables(model, index)
    if model.validated:
        yield _importance(model.cases, importances(model))
    if principal_components(model):
        chart = Chart("bars", _("Principal components"), 0, [1], _("Share of variance (%)"))
        note = _("From the first network's training rows. Each input's column holds its loadings.")
        frame = pd.DataFrame(components_table(model))
        yield ExportTable(_("Principal components"), frame, (note,), charts=(chart,))
    yield from _convergence(model)


def _fit(review: Review, index: int) -> Iterator[ExportTable]:
    cases, answers = review.model.cases, review.answers[index]
    target, measured = cases.targets[index], cases.y[:, index]
    frame = pd.DataFrame(review.rows_table(index, scores.answered(measured, answers)))
    frame = frame.rename(columns=lambda header: header.replace("\n", " "))
    name = _("Fit of {target}").format(target=target.title)
    notes = (_("Each row is predicted by members that did not see it."),)
    if target.levels:
        yield ExportTable(name, frame, notes)
        yield _confusion(cases, index, answers)
        return
    first = 2 if any(cases.names) else 1
    chart = Chart("agreement", target.caption, first, [first + 1], frame.columns[first + 1])
    yield ExportTable(name, frame, notes, charts=(chart,))


def _confusion(cases: Cases, index: int, answers: Floats) -> ExportTable:
    target = cases.targets[index]
    counts, levels = (
        scores.confusion_matrix(cases.y[:, index], likeliest(answers), len(target.levels)),
        list(map(str, target.levels)),
    )
    frame = frame_of([(_("Measured class"), levels), *zip(levels, counts.T, strict=True)])
    chart = Chart("bars", _("Predicted class"), 0, range(1, len(levels) + 1), _("Cases"))
    note = _("Cases by measured class, down the side, and by predicted class, along the top.")
    name = _("Classes of {target}").format(target=target.title)
    return ExportTable(name, frame, (note,), charts=(chart,))


def _importance(cases: Cases, growth: Floats) -> ExportTable:
    headers = [f"{target.title} (%)" for target in cases.targets]
    inputs = _("Input"), [variable.title for variable in cases.inputs]
    frame = frame_of([inputs, *zip(headers, 100 * growth, strict=True)])
    meaning = _("Growth in error when the input is shuffled (%)")
    charts = tuple(
        Chart("bars", _("What drives {target}").format(target=it.title), 0, [at], meaning)
        for at, it in enumerate(cases.targets, 1)
    )
    notes = meaning, _("These show what the model has learnt, not cause and effect.")
    return ExportTable(_("Importance"), frame, notes, dict.fromkeys(headers, ".1f"), charts)


def _convergence(model: TrainedModel) -> Iterator[ExportTable]:
    note = _("The mean squared error on scaled data, averaged over each target's networks.")
    for stage, name, step in (
        ("swarm", _("Convergence, swarm"), _("Iteration")),
        ("bp", _("Convergence, BP"), _("Epoch")),
    ):
        means = [
            (symbol_title(curve.label), pd.Series(curve.errors.mean(axis=0)))
            for curve in model.log.curves
            if curve.stage == stage
        ]
        if means:
            steps = np.arange(max(len(errors) for _label, errors in means))
            frame = frame_of([(step, pd.Series(steps)), *means])
            places, label = range(1, len(means) + 1), _("MSE on scaled data")
            is_positive = all((errors > 0).all() for _label, errors in means)
            chart = Chart("lines", name, 0, places, label, logarithmic=is_positive)
            yield ExportTable(name, frame, (note,), charts=(chart,))
