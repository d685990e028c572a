"""geoopt template"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from geoopt_gui.cli.console import run_job
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.studies import STUDIES


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("study", choices=[*STUDIES, "standard"])
    parser.add_argument("out", metavar="FILE.xlsx", help=_("The new workbook."))


def run(arguments: Namespace) -> None:
    from geoopt_gui.export.template import write_template

    if Path(arguments.out).exists():
        message = _("{file} exists, and may hold your cases. Choose another name.")
        raise ProblemError("file-exists", message.format(file=arguments.out))
    run_job(write_template(arguments.study, arguments.out))
