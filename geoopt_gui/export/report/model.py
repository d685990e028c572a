"""The evidence behind a model: its scores, its training, its data and its settings."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.export import data_tables, model_tables
from geoopt_gui.export.contents import Contents, heading_of
from geoopt_gui.export.report.blocks import Blocks, Figure, Text, bullets, drawing, statement
from geoopt_gui.export.report.method import References, method_paragraphs
from geoopt_gui.export.reproduction import reproduction_tables
from geoopt_gui.export.table import ExportTable, facts_table
from geoopt_gui.i18n import _, about, name_list, prose
from geoopt_gui.learning.cases import Cases, Variable
from geoopt_gui.learning.comparison.folds import error_label
from geoopt_gui.learning.comparison.ranking import comparison_problems, ranking
from geoopt_gui.learning.comparison.record import Comparison
from geoopt_gui.learning.comparison.reproduction import Reproduction
from geoopt_gui.learning.evaluation.explanation import principal_components
from geoopt_gui.learning.evaluation.scores import confusion_matrix
from geoopt_gui.learning.model.head import likeliest
from geoopt_gui.problems import Problem
from geoopt_gui.project.project import Project
from geoopt_gui.views import reproduction_notes
from geoopt_gui.views import review as views
from geoopt_gui.views.comparison import conclusions, stale_problems
from geoopt_gui.views.comparison_tables import captioned, ranking_table
from geoopt_gui.views.physics import reversal_problems
from geoopt_gui.views.problems import SEVERITIES, grouped

_MOST_LEVELS, _MOST_WORDINGS, _MOST_PLACES = 8, 3, 40


def reliability(review: views.Review, contents: Contents) -> Blocks:
    model, targets = review.model, review.model.cases.targets
    if contents.model_is_evidence:
        pairs = zip(targets, review.verdicts, strict=True)
        yield from bullets(about(target.title, verdict.text) for target, verdict in pairs)
    if review.score_targets:
        meanings = prose(about(*it) for it in views.score_help().items() if it[0] in review.scores)
        frame = pd.DataFrame(review.scores).drop(columns=_("Verdict"), errors="ignore")
        title, keys = _("Scores on rows that the model did not see"), 1 + (_("Scored on") in frame)
        yield ExportTable(title, frame, (meanings,), keys=keys, alarming=review.failures)
    for index in range(len(targets)):
        yield from model_tables.recall_tables(model, index)
    yield from _unseen(review, contents.project)
    if contents.physics:
        yield from bullets(it.statement for it in reversal_problems(contents.physics.trends))
        yield from model_tables.physics_tables(contents.physics)


def training(review: views.Review, study: str) -> Blocks:
    model, references = review.model, References()
    yield from map(Text, method_paragraphs(model, study, references))
    yield from bullets(map(statement, review.problems))
    yield from model_tables.kinds_tables(model)
    if components := principal_components(model):
        plot = drawing("components", components.shares, components.loadings.shape[1])
        yield Figure(_("The variance held by each principal component"), [plot])
    if stages := dict.fromkeys(curve.stage for curve in model.log.curves):
        plots = [drawing(stage, model) for stage in stages]
        caption = _("The training error, averaged over the networks")
        yield Figure(caption, plots, "half" if len(plots) > 1 else "wide")
    if lines := references.lines():
        yield Text(_("References"), "Lead")
        yield from map(Text, lines)


def paper(result: Reproduction) -> Blocks:
    yield from map(Text, reproduction_notes.method_notes(result))
    yield from map(Text, (reproduction_notes.findings(result), reproduction_notes.legend()))
    yield from reproduction_tables(result)
    for index, target in enumerate(result.cases.targets):
        caption = _("Methods compared on {target}").format(target=target.title)
        yield Figure(caption, [drawing(it, result, index) for it in ("answers", "overlay")])


def comparison(compared: Comparison, project: Project) -> Blocks:
    problems = *stale_problems(project), *comparison_problems(compared)
    yield from bullets(statement(it) for it in problems if it.code != "synthetic")
    yield from map(Text, conclusions(compared))
    for index, target in enumerate(compared.targets):
        standings = ranking(compared, index)
        title = _("Methods compared on {target}").format(target=target.title)
        yield ExportTable(title, captioned(ranking_table(compared, index), target))
        yield Figure(title, [drawing("ranking", standings, error_label(target))])


def data(contents: Contents) -> Blocks:
    project = contents.project
    cases, dataset = data_tables.used_cases(project), data_tables.current_dataset(project)
    if cases is None:
        return
    yield facts_table(_("The project"), model_tables.facts(contents))
    if not project.model or project.model.has_cases:
        yield _ranges(project, cases)
        yield _treated_differently(project, cases)
        if dataset is None:
            yield Text(_("These rows trained the model. The table has been changed since."))
        elif dataset.problems:
            yield _by_kind(_("Data checks"), dataset.problems)
        else:
            yield Text(_("The checks of the data found nothing to report."))
    if contents.answers and project.new_cases:
        yield _by_kind(_("Checks of new cases"), contents.answers.problems)


def settings(project: Project) -> Blocks:
    if project.model:
        yield Text(_("Training on the same data with these settings gives the same model."))
        table = model_tables.settings_table(project.model, project.level)
        # The names that programs use are the workbook's to give.
        in_words = table.frame.iloc[:, [0, -1]].set_axis([_("Setting"), _("Value")], axis=1)
        yield ExportTable(table.name, in_words)
    if (thresholds := model_tables.thresholds_table(project)).size:
        yield thresholds


def _unseen(review: views.Review, project: Project) -> Blocks:
    model, cases = review.model, review.model.cases
    for index in sorted(set(review.score_targets)) if model.has_cases else ():
        target, answers = cases.targets[index], review.answers[index]
        plots = [drawing("agreement", cases, index, answers)]
        if target.levels:
            counts = confusion_matrix(cases.y[:, index], likeliest(answers), len(target.levels))
            plots = [drawing("confusion", target, counts), drawing("roc", cases, index, answers)]
        if model.validated:
            importances = model.scorecards[index].importances
            plots.append(drawing("importance", cases.inputs, target, importances))
        caption = _("The model on unseen cases: {target}").format(
            target=heading_of(target, project)
        )
        yield Figure(caption, plots, "square")


def _by_kind(caption: str, problems: Iterable[Problem]) -> ExportTable:
    """One row for each kind, however many cells it concerns."""
    rows = []
    for group in grouped(it for it in problems if it.code != "synthetic"):
        wordings = list(dict.fromkeys(it.statement for it in group.problems))
        places = [
            it.place.rpartition("!")[2].partition(":")[0] for it in group.problems if it.place
        ]
        if len(wordings) > _MOST_WORDINGS and places:
            wordings = [_("For example: {finding}").format(finding=wordings[0])]
        more = ["…"] * (len(places) > _MOST_PLACES)
        cells = ", ".join([*places[:_MOST_PLACES], *more])  # a space lets the line wrap
        rows.append((_(SEVERITIES[group.first.severity]), "\n".join(wordings), group.count, cells))
    headers = [_("Kind"), _("Finding"), _("Of this kind"), _("Cells, rows or columns")]
    return ExportTable(caption, pd.DataFrame(rows, columns=headers))


def _ranges(project: Project, cases: Cases) -> ExportTable:
    rows = [
        (
            heading_of(variable, project),
            role,
            int(np.isnan(values).sum()),
            *_spread(variable, values),
        )
        for role, variables, matrix in (
            (_("Input"), cases.inputs, cases.x),
            (_("Target"), cases.targets, cases.y),
        )
        for variable, values in zip(variables, matrix.T, strict=True)
    ]
    headers = [_("Variable"), _("Role"), _("Missing"), _("Range, or cases by class"), _("Mean")]
    return ExportTable(_("The cases that were used"), pd.DataFrame(rows, columns=headers))


def _treated_differently(project: Project, cases: Cases) -> ExportTable:
    frame = data_tables.data_table(project, cases).frame
    by_use = frame.iloc[:, 0].astype(str).groupby(frame.iloc[:, -1].to_numpy(), sort=False)
    rows = [(use, len(it), name_list(it)) for use, it in by_use if use != _("Used")]
    frame = pd.DataFrame(rows, columns=[_("Note"), _("Cases"), _("Row")])
    return ExportTable(_("Rows that were treated differently"), frame)


def _spread(variable: Variable, values: Floats) -> tuple[str, str]:
    known = values[~np.isnan(values)]
    if not len(known):
        return "", ""
    if not variable.levels:
        ends = _("{low:g} to {high:g}").format(low=known.min(), high=known.max())
        return ends, f"{known.mean():.5g}"
    counts = np.bincount(known.astype(int), minlength=len(variable.levels))
    pairs = zip(variable.levels[:_MOST_LEVELS], counts, strict=False)
    more = ["…"] * (len(counts) > _MOST_LEVELS)
    return "; ".join([*(f"{level} ({count})" for level, count in pairs), *more]), ""
