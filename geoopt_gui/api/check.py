"""What a study offers with no trained model, as Python programs see it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from geoopt_gui.api.tables import as_frame, dataset_of, table_of
from geoopt_gui.dataset import classical
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.similar import comparable_inputs, similar_table
from geoopt_gui.dataset.standard import ROWS_PER_GRADE, Standard, standard_rows
from geoopt_gui.dataset.suggestion.recognition import recognised_study
from geoopt_gui.export import template
from geoopt_gui.files import back_up, has_content
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import finish
from geoopt_gui.settings import check_choice
from geoopt_gui.studies import study_named
from geoopt_gui.studies.thresholds import STANDARD, Thresholds
from geoopt_gui.tables.dataframes import table_from_frame
from geoopt_gui.tables.sheet import Table
from geoopt_gui.views.problems import warn_of


def classical_check(
    table: Any,
    study: str | None = None,
    known: Any = None,
    thresholds: Mapping[str, Any] | None = None,
    standard: Any = None,
    columns: Mapping[str, str | None] | None = None,
) -> pd.DataFrame:
    """A row of results for each row of `table`. `attrs["notes"]` says what they cover.

    `known` are the cases on record, over which the seismic indicators are scaled. `thresholds`
    replace the figures of threshold tables, by key. A grading `standard` adds fuzzy evaluation.
    `columns` gives, by input, a header that is not matched by its name, or None for no column.
    """
    frame = as_frame(table)
    cases = table_from_frame(frame)
    record = None if known is None else dataset_of(known, study)
    study = study or (record.study if record else recognised_study(cases).key)
    edits: Thresholds = dict(thresholds or {})
    check = study_named(study).check
    for key in edits:
        check_choice(key, [each.key for each in check.tables] if check else [])
    if standard is not None:
        edits[STANDARD] = standard_rows(table_of(standard))
    matches = classical.matches_for(study, edits, cases, columns)
    result = finish(classical.checking(cases, study, edits, record, matches))
    warn_of([*cases.problems, *result.problems])
    results = result.frame().set_axis(frame.index)
    results.attrs["notes"] = list(result.notes)
    return results


def similar_cases(known: Any, table: Any, study: str | None = None, count: int = 5) -> pd.DataFrame:
    """For each row of `table`, under its index, the nearest `known` cases and their values."""
    frame = as_frame(table)
    results, problems = nearest_known(dataset_of(known, study), table_from_frame(frame), count)
    warn_of(problems)
    return results.set_axis(frame.index[results.index])


def nearest_known(
    known: Dataset, table: Table, count: int, matches: Mapping[str, str] | None = None
) -> tuple[pd.DataFrame, list[Problem]]:
    cases, x = known.assembly.cases, comparable_inputs(known, table, matches)
    if count < 1:
        raise ProblemError("bad-setting", _("Ask for at least one similar case."))
    absent = [
        it.name for it, column in zip(cases.inputs, x.T, strict=True) if pd.isna(column).all()
    ]
    if len(absent) == len(cases.inputs):
        message = _("The new cases have none of the known cases' inputs: {names}.")
        raise ProblemError("missing-input", message.format(names=name_list(absent)))
    problems = []
    if absent:
        message = _("These inputs are not given, so they are not compared: {names}.")
        problems.append(Problem("not-compared", message.format(names=name_list(absent)), "notice"))
    if cases.from_standard:
        problems.append(Problem("synthetic", _("The known cases are drawn from your standard.")))
    elif cases.synthetic:
        message = _("The known cases are synthetic: demonstration data, not for design.")
        problems.append(Problem("synthetic", message))
    return similar_table(cases, x, count), problems


def standard_cases(
    standard: Any, rows_per_grade: int = ROWS_PER_GRADE, seed: int = 0
) -> pd.DataFrame:
    """Training rows drawn from a table of indicators by grades, marked as synthetic."""
    dataset = Standard.of(standard_rows(table_of(standard))).drawn(rows_per_grade, seed)
    frame = dataset.table.frame.reset_index(drop=True)
    frame.attrs |= {"synthetic": True, "origin": "\n".join(dataset.table.notes)}
    return frame


def write_template(study: str, path: str | Path) -> None:
    """Write a study's blank Excel workbook, or that of a grading standard for "standard"."""
    if has_content(Path(path)):  # it may have been filled in
        warn_of([back_up(Path(path))])
    finish(template.write_template(study, path))
