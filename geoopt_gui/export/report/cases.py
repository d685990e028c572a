"""The answers for new cases: a few in full, and a batch by its counts and its worst."""

from dataclasses import replace

import numpy as np

from geoopt_gui.export import questions as sheets
from geoopt_gui.export.report.batch_findings import cautious_batch, stretches_of
from geoopt_gui.export.report.blocks import Blocks, Figure, Text, drawing
from geoopt_gui.export.report.case_table import every_case_table, side_by_side, worst_cases_table
from geoopt_gui.export.table import AS_IT_IS, ExportTable
from geoopt_gui.i18n import _
from geoopt_gui.project.answers import Answers
from geoopt_gui.project.questions.overview import Batch
from geoopt_gui.project.questions.results import QuestionResults
from geoopt_gui.project.questions.sweep import Sweep, Tornado
from geoopt_gui.views.questions import batch as batch_views
from geoopt_gui.views.report import MOST_CASES_SIDE_BY_SIDE

MOST_CASES_LISTED, _MOST_STRETCHES = 5000, 40
_SWEEP_STEP = 10


def predictions(answers: Answers, asked: QuestionResults) -> Blocks:
    count = len(answers.table.frame)
    if count <= MOST_CASES_SIDE_BY_SIDE:
        yield side_by_side(answers, _caption(answers))
    elif asked.batch:
        yield from _batch(asked.batch)
    if count > MOST_CASES_LISTED:
        text = _("The {count:,} cases are too many to print. The Excel workbook lists them all.")
        yield Text(text.format(count=count))
    if asked.test:
        yield sheets.outside_test_sheet(asked.test)


def every_case(answers: Answers) -> Blocks:
    if MOST_CASES_SIDE_BY_SIDE < len(answers.table.frame) <= MOST_CASES_LISTED:
        yield every_case_table(answers, _caption(answers))


def questions(asked: QuestionResults) -> Blocks:
    what_if, chance = asked.what_if, asked.chance
    if isinstance(what_if, Tornado):
        yield sheets.what_if_sheet(what_if)
        yield Figure(_("Tornado"), [drawing("tornado", what_if)])
    elif what_if:
        yield _thinned(what_if)
        kind = "curve" if len(what_if.varied) == 1 else "contours"
        yield Figure(_("What if"), [drawing(kind, what_if)])
    if asked.solved:
        yield sheets.solutions_sheet(asked.solved)
        yield Figure(_("Value needed"), [drawing("solved", asked.solved)])
    if chance:
        yield sheets.chance_sheet(chance)
        circle = [drawing("circle", chance.bishop)] if chance.bishop else []
        plots = [drawing("chance", chance), *circle]
        yield Figure(_("How likely"), plots, "half" if circle else "wide")


def _caption(answers: Answers) -> str:
    return _("Inputs, answers and classical check") if answers.findings else _("Inputs and answers")


def _thinned(sweep: Sweep) -> ExportTable:
    """A few of its rows, since the figure shows the whole curve."""
    table = sheets.what_if_sheet(sweep)
    rows = np.arange(len(table.frame)).reshape(tuple(map(len, sweep.grids)))
    steps = (1 if it.variable.levels else _SWEEP_STEP for it in sweep.varied)
    kept = rows[tuple(slice(None, None, step) for step in steps)].ravel()
    return replace(table, frame=table.frame.iloc[kept])


def _batch(batch: Batch) -> Blocks:
    overview = batch.overview
    counts = batch_views.counts_table(batch)
    if cautious := cautious_batch(batch):
        counts[_("By the cautious reading")] = batch_views.counts_table(cautious).iloc[:, 1]
    title = batch_views.result_title(batch)
    yield ExportTable(_("Cases by grade"), counts.rename(columns={counts.columns[0]: title}))
    if overview.chainage:
        yield Figure(_("The cases along the chainage"), [drawing("profile", batch)])
        captions = _("Stretches of one grade"), _("Stretches by the cautious reading")
        for caption, graded in zip(captions, (batch, cautious), strict=True):
            if graded and len(stretches := stretches_of(graded)) <= _MOST_STRETCHES:
                formats = dict.fromkeys(stretches.columns[:2], AS_IT_IS)
                yield ExportTable(caption, stretches, formats=formats)
    if overview.east and overview.north:
        yield Figure(_("The cases on the map"), [drawing("case_map", batch)], "map")
    if batch.is_ranked:
        yield worst_cases_table(batch)
