"""The answers for new cases: a few in full, and a batch by its counts and its worst."""

import numpy as np

from geoopt_gui.export.contents import Contents
from geoopt_gui.export.questions import question_tables
from geoopt_gui.export.report.batch_findings import cautious_batch, stretches_of
from geoopt_gui.export.report.blocks import Blocks, Figure, Text, drawing
from geoopt_gui.export.report.case_table import case_table
from geoopt_gui.export.table import AS_IT_IS, ExportTable
from geoopt_gui.i18n import _
from geoopt_gui.project.questions.overview import Batch
from geoopt_gui.project.questions.results import QuestionResults
from geoopt_gui.project.questions.sweep import Tornado
from geoopt_gui.views.questions import batch as batch_views
from geoopt_gui.views.report import MOST_CASES_SIDE_BY_SIDE

WORST_CASES, MOST_CASES_LISTED, _MOST_STRETCHES = 10, 5000, 40


def predictions(contents: Contents) -> Blocks:
    if not (answers := contents.answers) or not (answers.estimates or answers.findings):
        return
    count, batch = len(answers.table.frame), contents.replies.batch
    if count <= MOST_CASES_SIDE_BY_SIDE:
        yield case_table(answers, np.arange(count), _("Inputs, answers and classical check"))
    elif batch:
        yield from _batch(batch)
    if count > MOST_CASES_LISTED:
        text = _("The {count:,} cases are too many to print. The Excel workbook lists them all.")
        yield Text(text.format(count=count))
    if test := contents.replies.test:
        notes = tuple(it.statement for it in test.problems)
        frame = batch_views.outside_scores_table(test)
        yield ExportTable(_("Test on the new cases"), frame, notes)


def every_case(contents: Contents) -> Blocks:
    if not (answers := contents.answers) or not (answers.estimates or answers.findings):
        return
    if MOST_CASES_SIDE_BY_SIDE < (count := len(answers.table.frame)) <= MOST_CASES_LISTED:
        yield case_table(answers, np.arange(count), _("Inputs, answers and classical check"))


def questions(contents: Contents) -> Blocks:
    tables = question_tables(contents.replies)
    for table, figure in zip(tables, _figures(contents.replies), strict=True):
        yield from (table, figure)


def _batch(batch: Batch) -> Blocks:
    overview = batch.overview
    counts = batch_views.counts_table(batch)
    if cautious := cautious_batch(batch):
        counts[_("By the cautious reading")] = batch_views.counts_table(cautious).iloc[:, 1]
    title = batch_views.result_title(batch)
    yield ExportTable(_("Cases by grade"), counts.rename(columns={counts.columns[0]: title}))
    if overview.chainage:
        yield Figure(_("The cases along the chainage"), [drawing("profile", batch)])
        if len(stretches := stretches_of(batch)) <= _MOST_STRETCHES:
            formats = dict.fromkeys(stretches.columns[:2], AS_IT_IS)
            yield ExportTable(_("Stretches of one grade"), stretches, formats=formats)
    if overview.east and overview.north:
        yield Figure(_("The cases on the map"), [drawing("case_map", batch)], "map")
    if batch.is_ranked:
        places = dict.fromkeys(filter(None, (overview.chainage, overview.east, overview.north)))
        rows = batch.ranking[:WORST_CASES]
        yield case_table(batch.answers, rows, _("The worst cases"), list(places))


def _figures(replies: QuestionResults) -> Blocks:
    what_if, chance = replies.what_if, replies.chance
    if isinstance(what_if, Tornado):
        yield Figure(_("Tornado"), [drawing("tornado", what_if)])
    elif what_if:
        yield Figure(
            _("What if"), [drawing("curve" if len(what_if.varied) == 1 else "contours", what_if)]
        )
    if replies.solved:
        yield Figure(_("Value needed"), [drawing("solved", replies.solved)])
    if chance and chance.bishop:
        plots = drawing("chance", chance), drawing("circle", chance.bishop)
        yield Figure(_("How likely"), plots, "half")
    elif chance:
        yield Figure(_("How likely"), [drawing("chance", chance)])
