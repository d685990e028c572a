"""The classical check, or the similar cases, for each of a table's rows, as one table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from geoopt_gui.api.check import nearest_known
from geoopt_gui.api.estimate import estimating
from geoopt_gui.dataset.classical import checking, matches_for
from geoopt_gui.dataset.new_cases import read_like
from geoopt_gui.dataset.standard import standard_rows
from geoopt_gui.dataset.suggestion.recognition import recognised_study
from geoopt_gui.dataset.values import TableValues
from geoopt_gui.i18n import _, prose
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job
from geoopt_gui.project.project import Project
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.groundwater import GROUNDWATER
from geoopt_gui.studies.subsidence import SUBSIDENCE
from geoopt_gui.studies.thresholds import STANDARD
from geoopt_gui.tables.sheet import Table
from geoopt_gui.views.estimate import basis_notes, estimate_frame
from geoopt_gui.views.own_columns import with_own_columns


class CheckResults(NamedTuple):
    """A table of results, the `notes` that stand above it, and all that its reader is told."""

    frame: pd.DataFrame
    notes: tuple[str, ...]
    problems: list[Problem]


def project_to_check(
    table: Table,
    study: str | None,
    known: Project | None,
    standard: Table | None,
    columns: Mapping[str, str | None],
) -> Project:
    """`table` is its new cases, and `columns` the headers of inputs that are not found by name.

    A grading `standard` brings its own study, and another study's known cases are then dropped.
    """
    project = known or Project(study or recognised_study(table).key)
    if standard is not None:
        dataset = project.dataset if project.study == GROUNDWATER.key else None
        thresholds = project.thresholds | {STANDARD: standard_rows(standard)}
        project = replace(project, study=GROUNDWATER.key, dataset=dataset, thresholds=thresholds)
    project = project.with_new_cases(table)
    matches = matches_for(project.study, project.thresholds, table, columns)
    return replace(project, matches=project.matches | matches)


def check_results(project: Project, table: Table) -> Job[CheckResults]:
    """For subsidence, the estimated parameters follow. The user's other columns come last."""
    study = STUDIES[project.study]
    check = yield from checking(
        table, study.key, project.thresholds, project.dataset, project.matches
    )
    frame, notes = check.frame(), check.notes
    problems = [*table.problems, *check.problems, *_notices(notes)]
    if study is SUBSIDENCE:
        estimate = yield from _estimate(project, table)
        frame, notes = frame.join(estimate.frame), (prose([*notes, *estimate.notes]),)
        problems += estimate.problems
    values = _values(project, table)
    checked = [key for key, column in study.columns.items() if column not in study.outputs]
    return CheckResults(with_own_columns(_named(frame, values), values, checked), notes, problems)


def similar_results(project: Project, table: Table, count: int) -> CheckResults:
    if project.dataset is None:
        raise ProblemError("no-table", _("Similar cases need the cases on record: give --known."))
    frame, problems = nearest_known(project.dataset, table, count, project.matches)
    notes = tuple(problem.message for problem in problems)
    return CheckResults(_named(frame, _values(project, table)), notes, [*table.problems, *problems])


def _estimate(project: Project, table: Table) -> Job[CheckResults]:
    """Faces that cannot be estimated still get their check."""
    job = estimating(table, project.dataset, project.thresholds, project.level, project.matches)
    try:
        estimation = yield from job
    except ProblemError as error:
        message = _("No parameters are estimated. {cause}").format(cause=error.problem.message)
        problem = replace(error.problem, statement=message, severity="warning")
        return CheckResults(pd.DataFrame(), (), [problem])
    level = _("The estimates have {percent:g} % intervals.").format(percent=100 * project.level)
    frame = estimate_frame(estimation, "_estimate").round(4)
    notes = (level, *basis_notes(estimation))
    return CheckResults(frame, notes, [*estimation.problems, *_notices(notes)])


def _values(project: Project, table: Table) -> TableValues:
    roles = project.dataset.roles if project.dataset else ()
    return read_like(table, STUDIES[project.study], (), roles, project.matches)


def _named(frame: pd.DataFrame, values: TableValues) -> pd.DataFrame:
    """With a first column of each case's own name, or else its row on the sheet."""
    rows = values.table.frame.index
    names = [values.names[at] or str(rows[at] + 1) for at in frame.index]
    frame.insert(0, "case", names, allow_duplicates=True)
    return frame


def _notices(notes: tuple[str, ...]) -> list[Problem]:
    return [Problem("note", note, "notice") for note in notes]
