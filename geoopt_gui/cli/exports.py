"""The workbook and the report, from the command line."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from geoopt_gui.cli.console import run_job
from geoopt_gui.i18n import _

if TYPE_CHECKING:
    from geoopt_gui.project.project import Project


def add_export_options(parser: ArgumentParser) -> None:
    parser.add_argument("--excel", metavar="R.xlsx", help=_("Write the results workbook here."))
    parser.add_argument("--report", metavar="R.docx", help=_("Write the Word report here."))


def write_exports(project: "Project", arguments: Namespace) -> None:
    if arguments.excel:
        from geoopt_gui.api.export import export_workbook

        run_job(export_workbook(project, arguments.excel))
    if arguments.report:
        from geoopt_gui.word_report import reporting

        run_job(reporting(project, arguments.report))
