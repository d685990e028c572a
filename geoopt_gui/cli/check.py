"""geoopt check"""

from argparse import ArgumentParser, Namespace

from geoopt_gui.cli import options
from geoopt_gui.cli.console import check_outputs, print_csv, report, run_job
from geoopt_gui.i18n import _


def add_arguments(parser: ArgumentParser) -> None:
    options.add_table_options(parser)
    options.add_study_option(parser)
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
    from geoopt_gui.api import check_results as api
    from geoopt_gui.export.sheets import write_workbook
    from geoopt_gui.export.table import ExportTable

    check_outputs([arguments.excel], arguments.file, arguments.known, arguments.standard)
    table = options.table_from(arguments)
    known = options.known_project(arguments.known, arguments.study) if arguments.known else None
    standard = options.table_at(arguments.standard, cases_in="rows") if arguments.standard else None
    project = api.project_to_check(table, arguments.study, known, standard, dict(arguments.match))
    if arguments.similar is None:
        frame, notes, problems = run_job(api.check_results(project, table))
    else:
        frame, notes, problems = api.similar_results(project, table, arguments.similar)
    report(problems)
    if arguments.excel:
        run_job(write_workbook(arguments.excel, [ExportTable(_("Results"), frame, notes)]))
    print_csv(frame)
