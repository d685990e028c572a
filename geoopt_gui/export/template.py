"""Blank workbooks for a study's cases and for a grading standard, in the current language."""

from pathlib import Path

import pandas as pd

from geoopt_gui.export.sheets import write_workbook
from geoopt_gui.export.table import ExportTable
from geoopt_gui.i18n import _, name_list
from geoopt_gui.progress import Job
from geoopt_gui.studies import study_named
from geoopt_gui.studies.study import Study, full_name, heading, level_words


def writing_template(key: str, path: str | Path) -> Job[None]:
    """`key` is that of a study, or "standard"."""
    if key == "standard":
        return write_standard_template(path)
    return write_template(path, study_named(key))


def write_template(path: str | Path, study: Study) -> Job[None]:
    frame = pd.DataFrame(columns=[_("Case name"), *_headings(study)], dtype=object)
    yield from write_workbook(path, [ExportTable(_("Cases"), frame, _notes(study))])


def write_standard_template(path: str | Path) -> Job[None]:
    headers = [_("Indicator"), _("Unit"), "I", "II", "III", "IV", "V", _("Weight")]
    notes = (
        _("A grading standard: one indicator to a row, and one grade to a column."),
        _("A cell holds a range (5~10), a limit (<5) or the grade's typical value."),
        _("Rename or add grades as needed. Unused grades, units and weights can be left empty."),
    )
    frame = pd.DataFrame(columns=headers, dtype=object)
    yield from write_workbook(path, [ExportTable(_("Grading standard"), frame, notes)])


def _headings(study: Study) -> list[str]:
    if study.columns:
        return [heading(column) for column in study.columns.values()]
    return [*(_("Input {number}").format(number=number) for number in (1, 2, 3)), _("Target")]


def _notes(study: Study) -> tuple[str, ...]:
    notes = [
        _("{study}: one case to a row. Leave a cell empty where it is not known.").format(
            study=_(study.title)
        ),
        _(study.advice),
    ]
    for column in study.columns.values():
        explanation = _(column.help) or name_list(level_words(column))
        if explanation:
            notes.append(_("{name}: {meaning}").format(name=full_name(column), meaning=explanation))
    return tuple(notes)
