"""The questions that follow a prediction, for workbooks and reports."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import pandas as pd

from geoopt_gui.export.table import Chart, ExportTable
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.project.questions.chance import Chance
from geoopt_gui.project.questions.outside_test import OutsideTest
from geoopt_gui.project.questions.overview import Batch
from geoopt_gui.project.questions.results import QuestionResults
from geoopt_gui.project.questions.solve import Solved
from geoopt_gui.project.questions.sweep import Sweep, Tornado
from geoopt_gui.views.questions import batch as batch_views
from geoopt_gui.views.questions import chance as chance_views
from geoopt_gui.views.questions import solve as solve_views
from geoopt_gui.views.questions import what_if as what_if_views
from geoopt_gui.views.questions.case import case_text
from geoopt_gui.views.report import MOST_CASES_SIDE_BY_SIDE


def question_sheets(questions: QuestionResults) -> Iterator[ExportTable]:
    if (batch := questions.batch) and len(batch.grades) > MOST_CASES_SIDE_BY_SIDE:
        counts, title = batch_views.counts_table(batch), batch_views.result_title(batch)
        chart = Chart("bars", title, 0, [1], _("Cases"))
        notes = tuple(batch_views.counts_notes(batch))
        yield ExportTable(_("Cases by grade"), counts, notes, charts=(chart,))
        if batch.is_ranked:
            yield ExportTable(_("The worst cases"), batch_views.worst_table(batch), notes)
    if test := questions.test:
        yield outside_test_sheet(test)
    if questions.batch and questions.batch.overview.chainage:
        yield _profile(questions.batch)
    if questions.what_if:
        yield what_if_sheet(questions.what_if)
    if solved := questions.solved:
        yield solutions_sheet(solved)
        yield replace(what_if_sheet(solved.sweep), name=_("Curve of the value needed"))
    if chance := questions.chance:
        yield chance_sheet(chance)
        frame, label = chance_views.curve_table(chance), chance_views.curve_label(chance)
        places = range(1, frame.shape[1])
        chart = Chart("lines" if len(chance.limits) else "bars", label, 0, places, label)
        if not pd.isna(chance.chance):
            yield ExportTable(_("Curve of the chance"), frame, (label,), charts=(chart,))


def outside_test_sheet(test: OutsideTest) -> ExportTable:
    frame = batch_views.outside_scores_table(test)
    return ExportTable(_("Test on the new cases"), frame, _statements(test.problems))


def what_if_sheet(answer: Sweep | Tornado) -> ExportTable:
    frame, target = what_if_views.what_if_table(answer), answer.case.targets[answer.target]
    notes = case_text(answer.case), *_statements(what_if_views.what_if_problems(answer))
    if isinstance(answer, Tornado):
        measure = what_if_views.tornado_measure(answer)
        chart = Chart("bars", _("Swing"), 0, [frame.columns.get_loc(_("Swing"))], measure)
        base = _("{measure} for the case itself: {value:.4g}.").format(
            measure=measure, value=answer.base
        )
        return ExportTable(_("Tornado"), frame, (*notes, base), charts=(chart,))
    if len(answer.varied) > 1:
        return ExportTable(_("What if"), frame, notes)
    places = [at for at in range(1, frame.shape[1]) if frame.dtypes.iloc[at].kind == "f"]
    if target.levels:
        first = frame.columns.get_loc(_("{name}, model").format(name=target.caption)) + 1
        places = list(range(first, first + len(target.levels)))
    label = _("Confidence (%)") if target.levels else target.caption
    chart = Chart("bars" if answer.varied[0].variable.levels else "lines", label, 0, places, label)
    return ExportTable(_("What if"), frame, notes, charts=(chart,))


def solutions_sheet(solved: Solved) -> ExportTable:
    notes = case_text(solved.sweep.case), *_statements(solve_views.solve_problems(solved))
    return ExportTable(_("Value needed"), solve_views.solutions_table(solved), notes)


def chance_sheet(chance: Chance) -> ExportTable:
    problems = _statements(chance_views.chance_problems(chance))
    notes = case_text(chance.case), *problems, chance_views.method_note(chance)
    return ExportTable(_("How likely"), chance_views.chance_table(chance), notes)


def _profile(batch: Batch) -> ExportTable:
    frame, title = batch_views.profile_table(batch), batch_views.result_title(batch)
    places = [at for at in range(1, frame.shape[1]) if frame.dtypes.iloc[at].kind == "f"]
    chart = Chart("lines", title, 0, places, frame.columns[places[0]])
    return ExportTable(_("Profile"), frame, tuple(batch_views.counts_notes(batch)), charts=(chart,))


def _statements(problems: Iterable[Problem]) -> tuple[str, ...]:
    return tuple(it.statement for it in problems)
