"""The workbook and the report, from the command line."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from geoopt_gui.cli.console import run_job
from geoopt_gui.i18n import _
from geoopt_gui.project.report import CHAPTERS, Cover

if TYPE_CHECKING:
    from geoopt_gui.ground.site import Site
    from geoopt_gui.project.project import Project


def add_export_options(parser: ArgumentParser) -> None:
    parser.add_argument("--excel", metavar="R.xlsx", help=_("Write the results workbook here."))
    add_report_options(parser)


def add_report_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(_("for the Word report")).add_argument
    add("--report", metavar="R.docx", help=_("Write the Word report here."))
    add(
        "--cover",
        nargs="+",
        action="extend",
        default=[],
        type=_cover_line,
        metavar="NAME=TEXT",
        help=_("What the cover says. The names are: {names}.").format(
            names=", ".join(Cover.model_fields)
        ),
    )
    add(
        "--leave-out",
        nargs="*",
        action="extend",
        choices=CHAPTERS,
        metavar="CHAPTER",
        help=_("Chapters to leave out, of: {names}.").format(names=", ".join(CHAPTERS)),
    )


def with_report_options(project: "Project", arguments: Namespace) -> "Project":
    report = project.report.changed(dict(arguments.cover), arguments.leave_out)
    return replace(project, report=report)


def project_around(site: "Site", arguments: Namespace) -> "Project":
    """For the report on a plan. One that came from a project keeps that project's other parts."""
    from geoopt_gui.project.file import load_project
    from geoopt_gui.project.project import Project

    is_saved = arguments.report and Path(arguments.panels).suffix.lower() == ".geoopt"
    project = load_project(arguments.panels) if is_saved else Project()
    return with_report_options(replace(project, site=site), arguments)


def write_exports(project: "Project", arguments: Namespace) -> None:
    if arguments.excel:
        from geoopt_gui.api.export import export_workbook

        run_job(export_workbook(project, arguments.excel))
    if arguments.report:
        from geoopt_gui.word_report import reporting

        run_job(reporting(with_report_options(project, arguments), arguments.report))


def _cover_line(text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign or name not in Cover.model_fields:
        message = _("Write NAME=TEXT, in quotes if it has spaces. The names are: {names}.")
        raise ArgumentTypeError(message.format(names=", ".join(Cover.model_fields)))
    return name, value
