"""Blank workbooks for a study's cases and for a grading standard, in the current language."""

from pathlib import Path

import pandas as pd

from geoopt_gui.export.sheets import write_workbook
from geoopt_gui.export.table import ExportTable
from geoopt_gui.i18n import _, about, name_list
from geoopt_gui.progress import Job
from geoopt_gui.studies import study_named
from geoopt_gui.studies.study import Study, full_name, heading, level_words


def write_template(key: str, path: str | Path) -> Job[None]:
    """`key` is that of a study, or "standard" for a grading standard."""
    table = _standard_table() if key == "standard" else _cases_table(study_named(key))
    return write_workbook(path, [table])


def _standard_table() -> ExportTable:
    headers = [_("Indicator"), _("Unit"), "I", "II", "III", "IV", "V", _("Weight")]
    notes = (
        _("A grading standard: one indicator to a row, and one grade to a column."),
        _("A cell holds a range (5~10), a limit (<5) or the grade's typical value."),
        _("Rename or add grades as needed. Unused grades, units and weights can be left empty."),
    )
    return ExportTable(_("Grading standard"), pd.DataFrame(columns=headers, dtype=object), notes)


def _cases_table(study: Study) -> ExportTable:
    unnamed = [*(_("Input {number}").format(number=number) for number in (1, 2, 3)), _("Target")]
    headers = list(map(heading, study.columns.values())) or unnamed
    notes = [
        _("{study}: one case to a row. Leave a cell empty where it is not known.").format(
            study=_(study.title)
        ),
        _(study.advice),
    ]
    for column in study.columns.values():
        explanation = _(column.help) or name_list(level_words(column))
        if explanation:
            notes.append(about(full_name(column), explanation))
    frame = pd.DataFrame(columns=[_("Case name"), *headers], dtype=object)
    return ExportTable(_("Cases"), frame, tuple(notes))
