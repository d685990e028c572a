"""geoopt check"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from geoopt_gui.cli import options
from geoopt_gui.cli.console import check_outputs, print_csv, report, run_job
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.project.project import Project
from geoopt_gui.studies import STUDIES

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
    parser.add_argument("--excel", metavar="R.xlsx", help=_("Also write the table to a workbook."))


def run(arguments: Namespace) -> None:
    from geoopt_gui.export.sheets import SheetTable, write_workbook

    check_outputs([arguments.excel], arguments.file, arguments.known, arguments.standard)
    table = options.table_from(arguments)
    report(table.problems)
    project = _known(arguments, table)
    wants_check = arguments.similar is None
    frame, notes = (_check if wants_check else _similar)(arguments, project, table)
    frame.insert(0, "case", _case_names(project, table)[frame.index], allow_duplicates=True)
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


def _check(arguments: Namespace, project: Project, table: "Table") -> Result:
    from geoopt_gui.dataset.classical import checking
    from geoopt_gui.dataset.standard import standard_rows
    from geoopt_gui.studies.thresholds import STANDARD
    from geoopt_gui.tables.reading import open_table

    study, thresholds = project.study, dict(project.thresholds)
    if arguments.standard:
        study = next(key for key, declared in STUDIES.items() if declared.takes_standard)
        standard = run_job(open_table(arguments.standard, cases_in="rows"))
        thresholds[STANDARD] = standard_rows(standard)
    known = project.dataset if study == project.study else None
    result = run_job(checking(table, study, thresholds, known))
    report([*result.problems, *(Problem("note", note, "notice") for note in result.notes)])
    return result.frame(), result.notes


def _similar(arguments: Namespace, project: Project, table: "Table") -> Result:
    from geoopt_gui.api.check import nearest_known

    if project.dataset is None:
        raise ProblemError("no-table", _("Similar cases need the cases on record: give --known."))
    frame, problems = nearest_known(project.dataset, table, arguments.similar)
    report(problems)
    return frame, tuple(problem.message for problem in problems)


def _case_names(project: Project, table: "Table") -> "pd.Index":
    """Each case's own name, or else its row on the sheet."""
    import pandas as pd

    from geoopt_gui.dataset.new_cases import read_like

    roles = project.dataset.roles if project.dataset else ()
    names = read_like(table, STUDIES[project.study], (), roles).names
    rows = table.frame.index + 1
    return pd.Index([name or str(row) for name, row in zip(names, rows, strict=True)])
