"""geoopt check"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from geoopt_gui.cli import options
from geoopt_gui.cli.console import check_outputs, print_csv, report, run_job
from geoopt_gui.i18n import _, prose
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.project.project import Project
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.subsidence import SUBSIDENCE

if TYPE_CHECKING:
    import pandas as pd

    from geoopt_gui.tables.sheet import Table

Result = tuple["pd.DataFrame", tuple[str, ...]]


def add_arguments(parser: ArgumentParser) -> None:
    options.add_table_options(parser)
    parser.add_argument(
        "--study", choices=STUDIES, help=_("Left out, it is told from the headers.")
    )
    parser.add_argument(
        "--known",
        metavar="FILE",
        help=_("The cases on record: a table, or a project, whose edited thresholds then apply."),
    )
    parser.add_argument(
        "--similar",
        type=int,
        metavar="N",
        help=_("Print each case's N most similar known cases instead of the check."),
    )
    parser.add_argument(
        "--standard", metavar="FILE", help=_("A grading standard, for fuzzy evaluation.")
    )
    options.add_match_option(parser)
    parser.add_argument("--excel", metavar="R.xlsx", help=_("Also write the table to a workbook."))


def run(arguments: Namespace) -> None:
    from geoopt_gui.dataset.classical import matches_for
    from geoopt_gui.export.sheets import SheetTable, write_workbook

    check_outputs([arguments.excel], arguments.file, arguments.known, arguments.standard)
    table = options.table_from(arguments)
    project = _with_standard(_known(arguments, table), arguments.standard).with_new_cases(table)
    columns = dict(arguments.match)
    matches = project.matches | matches_for(project.study, project.thresholds, table, columns)
    project = replace(project, matches=matches)
    if arguments.similar is None:
        frame, notes = _check(project, table)
    else:
        frame, notes = _similar(project, table, arguments.similar)
    frame = _with_users_columns(frame, project, table, is_check=arguments.similar is None)
    if arguments.excel:
        run_job(write_workbook(arguments.excel, [SheetTable(_("Results"), frame, notes)]))
    print_csv(frame)


def _known(arguments: Namespace, table: "Table") -> Project:
    from geoopt_gui.dataset.dataset import Dataset
    from geoopt_gui.dataset.recognition import recognised_study
    from geoopt_gui.project.file import load_project
    from geoopt_gui.tables.reading import open_table

    if arguments.known is None:
        return Project(arguments.study or recognised_study(table.frame).key)
    if Path(arguments.known).suffix.lower() == ".geoopt":
        return load_project(arguments.known)
    dataset = Dataset.suggest(run_job(open_table(arguments.known)), arguments.study)
    return Project(dataset.study, dataset=dataset)


def _with_standard(project: Project, path: str | None) -> Project:
    from geoopt_gui.dataset.standard import standard_rows
    from geoopt_gui.studies.thresholds import STANDARD
    from geoopt_gui.tables.reading import open_table

    if path is None:
        return project
    study = next(key for key, declared in STUDIES.items() if declared.takes_standard)
    rows = standard_rows(run_job(open_table(path, cases_in="rows")))
    known = project.dataset if study == project.study else None
    return replace(
        project, study=study, dataset=known, thresholds={**project.thresholds, STANDARD: rows}
    )


def _check(project: Project, table: "Table") -> Result:
    from geoopt_gui.dataset.classical import checking

    job = checking(table, project.study, project.thresholds, project.dataset, project.matches)
    result = run_job(job)
    notes = (Problem("note", note, "notice") for note in result.notes)
    report([*table.problems, *result.problems, *notes])
    if project.study != SUBSIDENCE.key:
        return result.frame(), result.notes
    frame, basis = _estimate(project, table)
    return result.frame().join(frame), (prose([*result.notes, *basis]),)


def _estimate(project: Project, table: "Table") -> Result:
    """Faces that cannot be estimated still get their check."""
    import pandas as pd

    from geoopt_gui.api.estimate import estimating
    from geoopt_gui.views.estimate import basis_notes, estimate_frame

    job = estimating(table, project.dataset, project.thresholds, project.level, project.matches)
    try:
        estimation = run_job(job)
    except ProblemError as error:
        message = _("No parameters are estimated. {cause}").format(cause=error.problem.message)
        report([replace(error.problem, message=message, severity="warning")])
        return pd.DataFrame(), ()
    level = _("The estimates have {percent:g} % intervals.").format(percent=100 * project.level)
    notes = (level, *basis_notes(estimation))
    report([*estimation.problems, *(Problem("note", note, "notice") for note in notes)])
    return estimate_frame(estimation, "_estimate").round(4), notes


def _similar(project: Project, table: "Table", count: int) -> Result:
    from geoopt_gui.api.check import nearest_known

    if project.dataset is None:
        raise ProblemError("no-table", _("Similar cases need the cases on record: give --known."))
    frame, problems = nearest_known(project.dataset, table, count, project.matches)
    report([*table.problems, *problems])
    return frame, tuple(problem.message for problem in problems)


def _with_users_columns(
    frame: "pd.DataFrame", project: Project, table: "Table", is_check: bool
) -> "pd.DataFrame":
    """First each case's own name, or else its row on the sheet. A check's others come last."""
    from geoopt_gui.dataset.new_cases import read_like
    from geoopt_gui.views.own_columns import with_own_columns

    study, roles = STUDIES[project.study], project.dataset.roles if project.dataset else ()
    values = read_like(table, study, (), roles, project.matches)
    names = [values.names[at] or str(table.frame.index[at] + 1) for at in frame.index]
    frame.insert(0, "case", names, allow_duplicates=True)
    checked = [key for key, column in study.columns.items() if column not in study.outputs]
    return with_own_columns(frame, values, checked) if is_check else frame
