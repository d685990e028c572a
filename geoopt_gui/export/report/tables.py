"""The report's own tables, which are shorter than the workbook's."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.export.contents import heading_of
from geoopt_gui.export.data_tables import Columns, data_table, frame_of, interval_notes
from geoopt_gui.export.ground.tables import sheet_table
from geoopt_gui.export.report.columns import shown
from geoopt_gui.export.report.document import MOST_ROWS
from geoopt_gui.export.sheets import SheetTable, number_format
from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases, Variable
from geoopt_gui.learning.model.prediction import Estimate, spelt
from geoopt_gui.project.answers import Answers
from geoopt_gui.project.project import Project
from geoopt_gui.tables.sheet import cell_text
from geoopt_gui.views.answers import answer_notes, marks_of, results, title_of, users_columns
from geoopt_gui.views.ground.buildings import damage_listing

MOST_LEVELS = 8


def ranges_table(project: Project, cases: Cases) -> SheetTable:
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
    return SheetTable(_("The cases that were used"), pd.DataFrame(rows, columns=headers))


def unused_table(project: Project, cases: Cases) -> SheetTable:
    frame = data_table(project, cases).frame
    marked = frame[frame.iloc[:, -1] != _("Used")]
    places = [0, 1, -1] if any(cases.names) else [0, -1]
    return SheetTable(_("Rows that were treated differently"), marked.iloc[:, places])


def new_case_tables(answers: Answers) -> Iterator[SheetTable]:
    study, inputs = answers.values.study, answers.predictor.inputs
    rows = (answers.table.frame.index + 1).astype(str)
    key = (_("Case"), answers.values.names) if any(answers.values.names) else (_("Row"), rows)
    # As text, since a chainage or a coordinate must keep every digit.
    own = [
        (header, [cell_text(cell) if cell == cell else "" for cell in cells])
        for header, cells in users_columns(answers)
    ]
    given = zip(inputs, answers.values.matrix(inputs).T, strict=True)
    yield SheetTable(
        _("New cases"),
        frame_of([key, *own, *((title_of(it, study), spelt(it, x)) for it, x in given)]),
    )
    if answers.estimates:
        columns: Columns = results(answers, [_texts(it) for it in answers.estimates])
        marks = marks_of(answers)
        columns += [(_("Marks"), marks)] * any(marks)
        notes = *interval_notes(answers), *answer_notes(answers)
        yield SheetTable(_("Predictions"), frame_of([key, *own[:1], *columns]), notes)
    if check := answers.check:
        columns = [
            (
                finding.caption,
                _first(list(map(finding.text, range(len(rows))[:MOST_ROWS])), len(rows)),
            )
            for finding in check.findings
            if not np.isnan(finding.values).all()
        ]
        if columns:
            yield SheetTable(check.title, frame_of([key, *own[:1], *columns]), check.notes)


def damage_table(assessment: Assessment) -> SheetTable:
    assert assessment.damage is not None
    listing = damage_listing(assessment)
    table = sheet_table(listing, _("Buildings, the worst damaged first"))
    kept = (
        "name",
        "grade",
        "why_ungraded",
        "final_grade",
        "W",
        "worst_tension",
        "worst_compression",
        "worst_curvature",
        "worst_tilt",
    )
    wanted = [key in kept or key.startswith("chance_") for key in listing.columns]
    order = np.argsort(-assessment.damage.grade, kind="stable")
    return replace(table, frame=table.frame.iloc[order, wanted])


def _spread(variable: Variable, values: Floats) -> tuple[str, str]:
    known = values[~np.isnan(values)]
    if not len(known):
        return "", ""
    if not variable.levels:
        ends = _("{low:g} to {high:g}").format(low=known.min(), high=known.max())
        return ends, f"{known.mean():.5g}"
    counts = np.bincount(known.astype(int), minlength=len(variable.levels))
    pairs = zip(variable.levels[:MOST_LEVELS], counts, strict=False)
    more = ["…"] * (len(counts) > MOST_LEVELS)
    return "; ".join([*(f"{level} ({count})" for level, count in pairs), *more]), ""


def _texts(estimate: Estimate) -> list[str]:
    """Each answer with its interval, or with the model's confidence."""
    values = estimate.values[:MOST_ROWS]
    digits, texts = number_format(values), []
    for row, (value, label) in enumerate(zip(values, spelt(estimate.target, values), strict=True)):
        if np.isnan(value):
            texts.append("")
        elif estimate.probabilities is not None:
            texts.append(
                _("{label} (confidence {share:.0%})").format(
                    label=label, share=estimate.probabilities[row].max()
                )
            )
        elif estimate.low is None or estimate.high is None or np.isnan(estimate.low[row]):
            texts.append(shown(value, digits))
        else:
            low, high = shown(estimate.low[row], digits), shown(estimate.high[row], digits)
            texts.append(f"{shown(value, digits)}\n({low} – {high})")
    return _first(texts, len(estimate.values))


def _first(texts: list[str], rows: int) -> list[str]:
    """Rows that the report will not show stay empty."""
    return texts + [""] * (rows - len(texts))
