"""geoopt standard"""

from argparse import ArgumentParser, Namespace

from geoopt_gui.cli import options
from geoopt_gui.cli.console import check_outputs, run_job
from geoopt_gui.i18n import _


def add_arguments(parser: ArgumentParser) -> None:
    options.add_table_options(parser)
    parser.set_defaults(cases_in="rows")  # a standard is turned by its grades' names
    parser.add_argument("out", metavar="ROWS.xlsx", help=_("The workbook of rows to train on."))
    parser.add_argument("--rows", type=int, metavar="N", help=_("Rows for each grade."))
    parser.add_argument("--seed", type=int, default=0, metavar="N")


def run(arguments: Namespace) -> None:
    from geoopt_gui.dataset.standard import ROWS_PER_GRADE, Standard, standard_rows
    from geoopt_gui.export.sheets import write_workbook
    from geoopt_gui.export.table import ExportTable

    check_outputs([arguments.out], arguments.file)
    standard = Standard.of(standard_rows(options.table_from(arguments)))
    rows = ROWS_PER_GRADE if arguments.rows is None else arguments.rows
    table = standard.drawn(rows, arguments.seed).table
    run_job(write_workbook(arguments.out, [ExportTable(_("Cases"), table.frame, table.notes)]))
